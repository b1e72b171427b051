package infer

import (
	"encoding/binary"
	"sort"

	"hearsay/chain"
	"hearsay/internal/infer/kernel"
	"hearsay/internal/infer/schedule"
)

// batch is rows laid end to end, with no padding. A segment that stands in several rows, as a
// thread's source does, is in it once: the same tokens in the same context have the same states.
type batch struct {
	tokens, positions []int
	spanOf            []int // of each token
	spans             []span
	known             map[string]int // spans, by all that decides their states
	targets           []target
}

// stretch is a run of a batch's tokens.
type stretch struct{ first, count int }

func (s stretch) end() int { return s.first + s.count }

// span is a run of tokens that attend to each other and to earlier spans.
type span struct {
	stretch
	sees []int // itself last
}

// target wants the mean of its tokens' last states.
type target struct {
	stretch
	mean []float32
}

// add takes in rows, with a vector to fill for each of their targets.
func (b *batch) add(rows []chain.Row, means [][]float32) {
	for _, row := range rows {
		spans := make([]int, len(row.Segments))
		for i, segment := range row.Segments {
			sees := make([]int, len(segment.Sees), len(segment.Sees)+1)
			for j, seen := range segment.Sees {
				sees[j] = spans[seen]
			}
			spans[i] = b.span(segment, sees)
		}
		for _, t := range row.Targets {
			b.targets = append(b.targets, target{stretch{b.spans[spans[t.Segment]].first + t.From, t.To - t.From}, means[0]})
			means = means[1:]
		}
	}
}

func (b *batch) span(segment chain.Segment, sees []int) int {
	var key []byte
	for _, numbers := range [][]int{{segment.Position, len(sees)}, sees, segment.Tokens} {
		for _, number := range numbers {
			key = binary.AppendUvarint(key, uint64(number))
		}
	}
	if index, found := b.known[string(key)]; found {
		return index
	}
	index := len(b.spans)
	b.known[string(key)] = index
	b.spans = append(b.spans, span{stretch{len(b.tokens), len(segment.Tokens)}, append(sees, index)})
	b.tokens = append(b.tokens, segment.Tokens...)
	for offset := range segment.Tokens {
		b.positions, b.spanOf = append(b.positions, segment.Position+offset), append(b.spanOf, index)
	}
	return index
}

// keyRun is a stretch of one block's tokens.
type keyRun struct {
	block *block
	stretch
}

// matrix returns the run's keys or values for one head: [width, tokens], or transposed.
func (r keyRun) matrix(row, width int, transposed bool) kernel.Matrix {
	data := r.block.keys[row*stride+r.first:]
	if transposed {
		return kernel.Matrix{Data: data, Rows: r.count, Columns: width, RowStride: 1, ColumnStride: stride}
	}
	return kernel.Matrix{Data: data, Rows: width, Columns: r.count, RowStride: stride, ColumnStride: 1}
}

// appendRuns finds a stretch in the blocks, and joins it to the last run where it goes on from that.
func appendRuns(runs []keyRun, blocks []*block, s stretch) []keyRun {
	at := sort.Search(len(blocks), func(i int) bool { return blocks[i].first+blocks[i].count > s.first })
	for first := s.first; first < s.end(); at++ {
		k := blocks[at]
		run := keyRun{k, stretch{first - k.first, min(s.end(), k.first+k.count) - first}}
		if last := len(runs) - 1; last >= 0 && runs[last].block == k && runs[last].end() == run.first {
			runs[last].count += run.count
		} else {
			runs = append(runs, run)
		}
		first += run.count
	}
	return runs
}

// keyRuns returns what each span attends to.
func (b *batch) keyRuns(blocks []*block) [][]keyRun {
	runs := make([][]keyRun, len(b.spans))
	for i, s := range b.spans {
		for _, seen := range s.sees {
			runs[i] = appendRuns(runs[i], blocks, b.spans[seen].stretch)
		}
	}
	return runs
}

// pool sums each target's tokens in their order, wherever the panels are cut.
func (b *batch) pool(blocks []*block, width int) error {
	tasks := min(len(b.targets), len(blocks))
	return schedule.Each(tasks, func(task int) error {
		for _, t := range b.targets[task*len(b.targets)/tasks : (task+1)*len(b.targets)/tasks] {
			for _, run := range appendRuns(nil, blocks, t.stretch) {
				for token := run.first; token < run.end(); token++ {
					states := run.block.panel(token / lanes)[token%lanes:]
					for i := range t.mean[:width] {
						t.mean[i] += states[i*lanes]
					}
				}
			}
			for i := range t.mean {
				t.mean[i] /= float32(max(1, t.count))
			}
		}
		return nil
	})
}
