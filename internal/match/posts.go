package match

import (
	"hash/crc32"
	"slices"
	"strings"

	"hearsay/evidence"
	"hearsay/thread"
)

// Pages names the pages that a post links to. A site's front page says nothing of a claim, and is left out.
func Pages(post thread.PostReading) []string {
	return slices.DeleteFunc(evidence.Pages(post), func(page string) bool {
		return strings.HasSuffix(page, "?") && !strings.Contains(page, "/")
	})
}

// Source is the first post of a thread.
type Source struct {
	Claim
	// Pages are those that it links to.
	Pages []string
	// Pin, if not 0, is the user's choice: sources with one pin are one story, and those with two never are.
	Pin int64
}

// Posts compares the sources of some threads. It is safe for concurrent use.
type Posts struct {
	sources []Source
	words   []weighted // nil for a source that says too little to be compared
	frequencies
	hashes []uint32 // of each source's terms
}

// NewPosts keeps the sources, which must not change.
func NewPosts(sources []Source) *Posts {
	p := &Posts{sources: sources, words: make([]weighted, len(sources)), hashes: make([]uint32, len(sources))}
	for _, s := range sources {
		p.add(s.Terms)
	}
	for i, s := range sources {
		if p.hashes[i] = crc32.ChecksumIEEE(s.Bytes()); s.telling() {
			p.words[i] = p.tfIDF(s.Terms)
		}
	}
	return p
}

// mix is a weighted mean of two posts' cosines, with the line from which they are on one rumour.
type mix struct{ words, multilingual, english, line float64 }

var (
	englishMix = mix{words: 0.6, multilingual: 0.2, english: 0.2, line: 0.36}
	spacedMix  = mix{words: 0.6, multilingual: 0.4, line: 0.38}
	// The multilingual encoder finds any two Chinese posts on one topic alike, so words count for more.
	unspacedMix = mix{words: 0.8, multilingual: 0.2, line: 0.275}
)

const (
	// translated is the line for the multilingual cosine alone, between posts in two languages.
	translated = 0.75
	// A shared link adds to the likeness of two posts, and settles it where one has little else. It does no more, since
	// two rumours about one event may well cite one live blog.
	linkShare = 0.5
	// The English encoder gives two unrelated texts this cosine.
	englishFloor = 0.75
)

// Likeness is 1 or more where two sources, taken by themselves, are on one rumour.
func (p *Posts) Likeness(i, j int) float64 {
	likeness, _ := p.compare(i, j)
	return likeness
}

// compare also returns the similarity, which is 1 for copies.
func (p *Posts) compare(i, j int) (likeness, similarity float64) {
	a, b := &p.sources[i], &p.sources[j]
	linked := slices.ContainsFunc(a.Pages, func(page string) bool { return slices.Contains(b.Pages, page) })
	if p.words[i] == nil || p.words[j] == nil {
		if linked {
			return 1 + linkShare, 1
		}
		return 0, 0
	}
	m, meaning := spacedMix, cosine(a.Multilingual, b.Multilingual)
	switch {
	case a.English != nil && b.English != nil:
		m = englishMix
	case a.Unspaced && b.Unspaced:
		m = unspacedMix
	}
	similarity = m.words*p.words[i].dot(p.words[j]) + m.multilingual*meaning +
		m.english*(cosine(a.English, b.English)-englishFloor)/(1-englishFloor)
	if likeness = similarity / m.line; a.Language != b.Language {
		likeness = max(likeness, meaning*meaning/(translated*translated))
	}
	if linked {
		likeness += linkShare
	}
	return likeness, similarity
}
