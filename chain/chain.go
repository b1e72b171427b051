package chain

import (
	"slices"
	"strings"

	"hearsay/thread"
)

// The lengths, in words, to which slicing cuts a branch and the source.
const (
	sliceWords       = 70
	sliceSourceWords = 28
)

// Chain is one sequence with one target, which stands last, from Tokens[From] on.
type Chain struct {
	ID, Label string
	Source    bool
	Tokens    []int
	From      int
}

// part is a stretch of a chain between delimiters. Only its text is ever cut.
type part struct {
	text, features []int
	expendable     bool // cut before any other
}

// Chains returns a thread's sequences in any form but Tree.
func (l Layout) Chains(t thread.Thread, training bool) []Chain {
	if l.Form == Whole {
		return l.threadChains(t, training)
	}
	e, parents := l.encode(t), t.Parents()
	var chains []Chain
	for i, post := range t.Posts {
		if isTarget(post, training) {
			chain := l.join(l.postParts(e, ancestors(parents, i, l.ChainTokens), i))
			chain.ID, chain.Label, chain.Source = post.ID, post.Stance, i == 0
			chains = append(chains, chain)
		}
	}
	return chains
}

// ancestors returns the replies above a post from the top down, at most the nearest limit.
func ancestors(parents []int, post, limit int) []int {
	var above []int
	for at := parents[post]; at > 0 && len(above) < limit; at = parents[at] {
		above = append(above, at)
	}
	slices.Reverse(above)
	return above
}

func (l Layout) postParts(e encoded, above []int, post int) []part {
	whole := func(i int) part { return part{text: e.text[i], features: e.features[i]} }
	source, others, parent := whole(0), part{expendable: true}, part{}
	if len(above) > 0 {
		parent = whole(above[len(above)-1])
		for _, other := range above[:len(above)-1] {
			if l.Form != Pairs && len(others.text) < l.ChainTokens {
				others.text = append(others.text, e.text[other]...)
			}
		}
	}
	if l.Form == Roles {
		return []part{source, others, parent, whole(post)}
	}
	context := part{}
	if post > 0 {
		spare := l.ChainTokens - len(source.text) - len(parent.text) - len(e.text[post])
		context.text = slices.Concat(source.text, others.text[:min(len(others.text), max(spare, 0))], parent.text)
	}
	return []part{context, whole(post)}
}

func (l Layout) threadChains(t thread.Thread, training bool) []Chain {
	words := make([][]string, len(t.Posts))
	for i, post := range t.Posts {
		if !post.Blank() {
			words[i] = strings.Fields(l.Normalise(post.Text))
		}
	}
	sources, contents := words[:1], [][]string{slices.Concat(words[1:]...)}
	if l.Slice {
		sources, contents = sliceUp(words[0], sliceSourceWords), branchSlices(t.Parents(), words, training)
	}
	var features []int
	if l.Features != nil {
		features = l.Features(t.Source(), 0)
	}
	var chains []Chain
	add := func(replies string, source []string) {
		chain := l.join([]part{
			{text: l.Encode(replies), expendable: true}, {text: l.Encode(strings.Join(source, " ")), features: features},
		})
		chain.ID, chain.Label = t.ID, t.Label
		chains = append(chains, chain)
	}
	texts := distinctTexts(contents, l.ChainTokens)
	for _, text := range texts {
		add(text, sources[0])
	}
	if training && l.SliceSource {
		// Every slice of the source with every slice of the replies would let one long thread outweigh the rest.
		for i, source := range sources[1:] {
			add(texts[i%len(texts)], source)
		}
	}
	return chains
}

// distinctTexts joins the first words of each slice. Branches that part late begin with the same slices.
func distinctTexts(contents [][]string, words int) (texts []string) {
	seen := map[string]bool{}
	for _, content := range contents {
		if text := strings.Join(content[:min(len(content), words)], " "); !seen[text] {
			seen[text], texts = true, append(texts, text)
		}
	}
	return texts
}

// branchSlices cuts the replies on each path from the source to a leaf. Outside
// training only a branch's first slice counts.
func branchSlices(parents []int, words [][]string, training bool) [][]string {
	var all [][]string
	for leaf := range parents {
		if leaf+1 < len(parents) && parents[leaf+1] == leaf {
			continue
		}
		var branch []string
		for _, post := range append(ancestors(parents, leaf, len(parents)), leaf) {
			if post > 0 && (training || len(branch) < sliceWords) {
				branch = append(branch, words[post]...)
			}
		}
		cut := sliceUp(branch, sliceWords)
		if !training {
			cut = cut[:1]
		}
		all = append(all, cut...)
	}
	return all
}

// sliceUp cuts words into runs of size, the last of which may be shorter. There
// is always a first slice, even of no words. A size below 1 cuts nothing.
func sliceUp(words []string, size int) [][]string {
	if len(words) == 0 || size < 1 {
		return [][]string{words}
	}
	return slices.Collect(slices.Chunk(words, size))
}

// join fits parts into ChainTokens and sets delimiters between them.
func (l Layout) join(parts []part) Chain {
	excess := 1 - l.ChainTokens
	for _, p := range parts {
		excess += len(p.text) + 1
		if len(p.features) > 0 {
			excess += len(p.features) + 1
		}
	}
	trim(parts, excess)
	chain := Chain{Tokens: []int{l.Start}}
	for _, p := range parts {
		chain.From = len(chain.Tokens)
		chain.Tokens = append(append(chain.Tokens, p.text...), l.Delimiter)
		if len(p.features) > 0 {
			chain.Tokens = append(append(chain.Tokens, p.features...), l.Delimiter)
		}
	}
	chain.Tokens[len(chain.Tokens)-1] = l.End
	return chain
}

// trim takes excess tokens from the expendable parts, then from whichever is longest.
func trim(parts []part, excess int) {
	for i, p := range parts {
		if p.expendable && excess > 0 {
			cut := min(excess, len(p.text))
			parts[i].text, excess = p.text[:len(p.text)-cut], excess-cut
		}
	}
	for ; excess > 0; excess-- {
		longest := &parts[0]
		for i := range parts {
			if len(parts[i].text) > len(longest.text) {
				longest = &parts[i]
			}
		}
		if len(longest.text) <= 1 {
			return
		}
		longest.text = longest.text[:len(longest.text)-1]
	}
}

// Separate puts each chain into a segment of its own.
func Separate(chains []Chain, rowTokens int) []Row {
	var rows []Row
	free := 0
	for _, chain := range chains {
		if len(chain.Tokens) > free {
			rows, free = append(rows, Row{}), rowTokens
		}
		row := &rows[len(rows)-1]
		free -= len(chain.Tokens)
		row.Targets = append(row.Targets, chain.target(row.add(chain.Tokens, nil), chain.From, len(chain.Tokens)))
	}
	return rows
}

func (c Chain) target(segment, from, to int) Target {
	return Target{ID: c.ID, Label: c.Label, Source: c.Source, Segment: segment, From: from, To: to}
}
