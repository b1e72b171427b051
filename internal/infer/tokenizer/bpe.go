package tokenizer

import (
	"bytes"
	"container/heap"
	"fmt"
	"strings"
	"unicode/utf8"

	json "github.com/go-json-experiment/json/v1"
)

// none stands for no token and no neighbour.
const none = -1

// bpe is byte-pair encoding: it starts from a word's characters, and merges
// the neighbours with the lowest rank until no pair has one.
type bpe struct {
	vocab   map[string]int
	merges  map[[2]int32]merge
	suffix  string // marks a word's last character
	unknown int    // none where unknown characters are dropped
}

type merge struct{ rank, id int32 }

func newBPE(m modelFile) (*bpe, error) {
	if m.Prefix != "" || m.Dropout != 0 || m.FuseUnknown || m.ByteFallback || m.IgnoreMerges {
		return nil, unsupported("BPE with continuing_subword_prefix, dropout, fuse_unk, byte_fallback or ignore_merges")
	}
	pairs, err := parseMerges(m.Merges)
	if err != nil {
		return nil, fmt.Errorf("model.merges is not a list of pairs: %w", err)
	}
	b := &bpe{vocab: m.Vocab.ids, merges: make(map[[2]int32]merge, len(pairs)), suffix: m.Suffix, unknown: none}
	if m.Unknown != "" {
		b.unknown = m.Vocab.ids[m.Unknown]
	}
	for rank, pair := range pairs {
		left, hasLeft := m.Vocab.ids[pair[0]]
		right, hasRight := m.Vocab.ids[pair[1]]
		merged, hasMerged := m.Vocab.ids[pair[0]+pair[1]]
		if !hasLeft || !hasRight || !hasMerged {
			return nil, fmt.Errorf("merge %d, %q, needs a token that is not in the vocabulary", rank+1, pair)
		}
		b.merges[[2]int32{int32(left), int32(right)}] = merge{int32(rank), int32(merged)}
	}
	return b, nil
}

// parseMerges reads both spellings: "a b" in older files, ["a", "b"] in newer.
func parseMerges(raw json.RawMessage) (pairs [][2]string, err error) {
	if inside := bytes.TrimPrefix(raw, []byte("[")); bytes.HasPrefix(bytes.TrimSpace(inside), []byte("[")) {
		err = json.Unmarshal(raw, &pairs)
		return pairs, err
	}
	var lines []string
	if err := json.Unmarshal(raw, &lines); err != nil {
		return nil, err
	}
	pairs = make([][2]string, len(lines))
	for i, line := range lines {
		pairs[i][0], pairs[i][1], _ = strings.Cut(line, " ")
	}
	return pairs, nil
}

func (b *bpe) encode(word string) []int { return b.mergeAll(b.characters(word)) }

func (b *bpe) join(tokens []string) string {
	text := strings.Join(tokens, "")
	if b.suffix == "" {
		return text
	}
	return strings.ReplaceAll(strings.TrimSuffix(text, b.suffix), b.suffix, " ")
}

func (b *bpe) characters(word string) []int {
	ids := make([]int, 0, len(word))
	for word != "" {
		_, size := utf8.DecodeRuneInString(word)
		character := word[:size]
		if word = word[size:]; word == "" {
			character += b.suffix
		}
		if id, found := b.vocab[character]; found {
			ids = append(ids, id)
		} else if b.unknown != none {
			ids = append(ids, b.unknown)
		}
	}
	return ids
}

// mergeAll works in place. A linked list and a queue of candidates make it
// n log n, where a scan for each merge would stall on a long word.
func (b *bpe) mergeAll(ids []int) []int {
	end := len(ids)
	previous, next := make([]int, end), make([]int, end)
	for at := range ids {
		previous[at], next[at] = at-1, at+1
	}
	mergeAt := func(at int) (merge, bool) {
		if at == none || next[at] == end {
			return merge{}, false
		}
		m, found := b.merges[[2]int32{int32(ids[at]), int32(ids[next[at]])}]
		return m, found
	}
	var queue candidates
	offer := func(at int) {
		if m, found := mergeAt(at); found {
			heap.Push(&queue, candidate{m.rank, int32(at)})
		}
	}
	for at := range ids {
		offer(at)
	}
	for len(queue) > 0 {
		best := heap.Pop(&queue).(candidate)
		at := int(best.at)
		m, found := mergeAt(at)
		if !found || m.rank != best.rank {
			continue // an earlier merge took one of the two
		}
		ids[at], ids[next[at]] = int(m.id), none
		if next[at] = next[next[at]]; next[at] != end {
			previous[next[at]] = at
		}
		offer(previous[at])
		offer(at)
	}
	merged := ids[:0]
	for at := 0; at != end; at = next[at] {
		merged = append(merged, ids[at])
	}
	return merged
}

type candidate struct{ rank, at int32 }

// candidates is a heap: the lowest rank first, and of equals the leftmost.
type candidates []candidate

func (c candidates) Len() int      { return len(c) }
func (c candidates) Swap(i, j int) { c[i], c[j] = c[j], c[i] }
func (c candidates) Less(i, j int) bool {
	return c[i].rank < c[j].rank || c[i].rank == c[j].rank && c[i].at < c[j].at
}
func (c *candidates) Push(x any) { *c = append(*c, x.(candidate)) }
func (c *candidates) Pop() any {
	last := (*c)[len(*c)-1]
	*c = (*c)[:len(*c)-1]
	return last
}
