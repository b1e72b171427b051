package match

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"hearsay/internal/infer/kernel"
)

// ranker weighs the signs that a post is about a checked claim, in log-odds. The weights are those of a conditional
// logit on CheckThat!'s training pairs; docs/fact-checks.md has the method.
type ranker struct {
	english, multilingual, tfIDF, bm25 float32
	// line is what a check needs where no other is anything like the post.
	line float32
}

var (
	bothEnglish  = ranker{english: 86.5, multilingual: 7.3, tfIDF: 6.7, bm25: 0.117, line: 80.7}
	oneLanguage  = ranker{multilingual: 16.2, tfIDF: 27.5, line: 16}
	twoLanguages = ranker{multilingual: 33.2, tfIDF: 10, line: 22}
)

const (
	// lead is the log-odds by which a check must beat its rivals together.
	lead       = 3.65
	mostRivals = 10
	// Two checks whose multilingual cosine is above twins are of one claim, and so no rivals.
	twins = 0.75
	// A check this far above the line needs no lead: a famous rumour has many checks, in many wordings.
	beyondDoubt = 5.65
	// shortlist is how many checks get exact cosines.
	shortlist = 64
)

// Index finds the checked claims that a post is about. It is safe for concurrent use.
type Index struct {
	claims                []Claim
	wordings              []string
	english, multilingual panels
	frequencies
	postings map[uint32][]posting
}

type posting struct {
	place            int32
	tfIDF, saturated float32
}

// Hit is a claim of an index that is like the one searched for.
type Hit struct {
	Place int
	// Score is 0.5 or more where the two can be taken for one claim.
	Score float64
}

// Accepted reports whether the hit is a match.
func (h Hit) Accepted() bool { return h.Score >= 0.5 }

// NewIndex keeps the claims, which must not change. A claim may take in its check's title; its wording is without that.
func NewIndex(claims []Claim, wordings []string) *Index {
	const k1, b, usualLength = 1.2, 0.3, 30 // BM25's
	x := &Index{claims: claims, wordings: wordings}
	x.english = newPanels(kernel.Columns, len(claims), func(i int) *Vector { return claims[i].English })
	x.multilingual = newPanels(kernel.Columns, len(claims), func(i int) *Vector { return claims[i].Multilingual })
	for _, c := range claims {
		x.add(c.Terms)
	}
	x.postings = make(map[uint32][]posting, len(x.texts))
	for term, count := range x.texts {
		x.postings[term] = make([]posting, 0, count)
	}
	for place, c := range claims {
		var length float32
		for _, term := range c.Terms {
			length += float32(term.Count)
		}
		for i, w := range x.tfIDF(c.Terms) {
			count := float32(c.Terms[i].Count)
			saturated := count * (k1 + 1) / (count + k1*(1-b+b*length/usualLength))
			x.postings[w.term] = append(x.postings[w.term], posting{int32(place), w.value, saturated})
		}
	}
	return x
}

func rankerOf(a, b *Claim) *ranker {
	switch {
	case a.English != nil && b.English != nil:
		return &bothEnglish
	case a.Language == b.Language:
		return &oneLanguage
	}
	return &twoLanguages
}

// signs are how alike two claims are, by each measure.
type signs struct{ english, multilingual, tfIDF, bm25 float32 }

// odds are above the line.
func (r *ranker) odds(s signs) float32 {
	return r.english*s.english + r.multilingual*s.multilingual + r.tfIDF*s.tfIDF + r.bm25*s.bm25 - r.line
}

// Search returns the claims that are most like a post's, the best first. Of equal ones, the earlier stands first.
func (x *Index) Search(post Claim) []Hit {
	if post.Multilingual == nil {
		return nil
	}
	all := x.measure(post)
	top := best{most: shortlist, least: -math.MaxFloat32}
	for place, s := range all {
		if c := &x.claims[place]; c.Multilingual != nil {
			top.offer(place, rankerOf(&post, c).odds(s))
		}
	}
	hits := make([]Hit, len(top.places))
	for i, place := range top.places {
		c, s := &x.claims[place], all[place]
		s.english = float32(cosine(post.English, c.English))
		s.multilingual = float32(cosine(post.Multilingual, c.Multilingual))
		hits[i] = Hit{int(place), float64(rankerOf(&post, c).odds(s))}
	}
	x.level(hits)
	slices.SortFunc(hits, func(a, b Hit) int { return cmp.Or(cmp.Compare(b.Score, a.Score), a.Place-b.Place) })
	x.calibrate(hits, post.telling())
	return hits
}

func (x *Index) measure(post Claim) []signs {
	all := make([]signs, len(x.claims))
	scan := func(p panels, v *Vector, sign func(*signs) *float32) {
		p.scan(newPanels(kernel.Rows, 1, func(int) *Vector { return v }), 1, len(all), func(_, first int, cosines []float32) {
			for i, value := range cosines {
				*sign(&all[first+i]) = value
			}
		})
	}
	scan(x.multilingual, post.Multilingual, func(s *signs) *float32 { return &s.multilingual })
	if post.English != nil {
		scan(x.english, post.English, func(s *signs) *float32 { return &s.english })
	}
	for i, w := range x.tfIDF(post.Terms) {
		idf := float32(x.idf(post.Terms[i]))
		for _, p := range x.postings[w.term] {
			all[p.place].tfIDF += w.value * p.tfIDF
			all[p.place].bm25 += idf * p.saturated
		}
	}
	return all
}

// level gives all checks of one wording the score of the best, whatever their titles and punctuation.
func (x *Index) level(hits []Hit) {
	keys, best := make([]string, len(hits)), map[string]float64{}
	for i, hit := range hits {
		keys[i] = strings.Join(words(Clean(x.wordings[hit.Place])), " ")
		if score, met := best[keys[i]]; !met || hit.Score > score {
			best[keys[i]] = hit.Score
		}
	}
	for i, key := range keys {
		if key != "" {
			hits[i].Score = best[key]
		}
	}
}

// calibrate turns odds into scores. A claim that was never checked is about as like several checks on its topic,
// while a checked one has a check that stands out.
func (x *Index) calibrate(hits []Hit, telling bool) {
	const steepness, someChecks, manyChecks = 0.6, 1000, 10_000
	// One rival is assumed, for the checks that an index lacks. The fewer it lacks, the less that one weighs.
	against, rivals := math.Exp(-lead)/(1+float64(min(len(x.claims), manyChecks))/someChecks), 0
	for _, hit := range hits {
		if rivals < mostRivals && cosine(x.claims[hits[0].Place].Multilingual, x.claims[hit.Place].Multilingual) < twins {
			against, rivals = against+math.Exp(hit.Score), rivals+1
		}
	}
	needed := min(math.Log(against)+lead, beyondDoubt)
	for i, hit := range hits {
		if hits[i].Score = 1 / (1 + math.Exp(-steepness*(hit.Score-needed))); !telling {
			hits[i].Score *= 0.49
		}
	}
}
