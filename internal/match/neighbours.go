package match

import (
	"cmp"
	"context"
	"slices"

	"hearsay/internal/infer/kernel"
	"hearsay/internal/infer/schedule"
)

const (
	// nearest is how many earlier sources each is compared with, by its vector and again by its words.
	nearest = 10
	// leastLikeness is what two sources need for their groups to be compared.
	leastLikeness = 0.75
)

// pair is two sources, or two groups.
type pair struct{ a, b int32 }

// neighbours returns the pairs of sources that are worth comparing. Each source looks only at earlier ones, so that
// the first of a thousand copies still finds a paraphrase.
func (p *Posts) neighbours(ctx context.Context) ([]pair, error) {
	count := len(p.sources)
	near := p.sharing()
	vector := func(i int) *Vector {
		if p.words[i] == nil {
			return nil
		}
		return p.sources[i].Multilingual
	}
	all := newPanels(kernel.Columns, count, vector)
	err := schedule.Each((count+lanes-1)/lanes, func(panel int) error {
		if err := ctx.Err(); err != nil {
			return err
		}
		start := panel * lanes
		tops := slices.Repeat([]best{{most: nearest}}, min(lanes, count-start))
		rows := newPanels(kernel.Rows, len(tops), func(i int) *Vector { return vector(start + i) })
		all.scan(rows, len(tops), start+len(tops), func(row, first int, cosines []float32) {
			top := &tops[row]
			for i, value := range cosines[:max(min(len(cosines), start+row-first), 0)] {
				top.offer(first+i, value)
			}
		})
		for row, top := range tops {
			i := start + row
			others := slices.Compact(slices.Sorted(slices.Values(append(near[i], top.places...))))
			near[i] = slices.DeleteFunc(others, func(j int32) bool { return p.Likeness(i, int(j)) < leastLikeness })
		}
		return nil
	})
	var pairs []pair
	for i, others := range near {
		for _, j := range others {
			pairs = append(pairs, pair{j, int32(i)})
		}
	}
	return pairs, err
}

// sharing returns for each source some earlier ones that share its links, or the most of its weightiest terms.
func (p *Posts) sharing() [][]int32 {
	const mostTerms, mostHolders = 16, 100
	near, sums := make([][]int32, len(p.sources)), make([]float32, len(p.sources))
	holders, citers := map[uint32][]int32{}, map[string]int32{}
	var met []int32
	for i, s := range p.sources {
		shared := slices.DeleteFunc(slices.Clone(p.words[i]), func(w weight) bool { return p.texts[w.term] < 2 })
		slices.SortStableFunc(shared, func(a, b weight) int { return cmp.Compare(b.value, a.value) })
		for _, w := range shared[:min(len(shared), mostTerms)] {
			earlier := holders[w.term]
			for _, j := range earlier[max(len(earlier)-mostHolders, 0):] {
				if sums[j] == 0 {
					met = append(met, j)
				}
				sums[j] += w.value
			}
			holders[w.term] = append(earlier, int32(i))
		}
		top := best{most: nearest}
		for _, j := range met {
			top.offer(int(j), sums[j])
			sums[j] = 0
		}
		near[i], met = top.places, met[:0]
		for _, page := range s.Pages {
			if j, cited := citers[page]; cited && int(j) != i {
				near[i] = append(near[i], j)
			}
			citers[page] = int32(i)
		}
	}
	return near
}
