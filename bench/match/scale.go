package main

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"hearsay/internal/match"
)

// scale makes retellings of real claims: each has the terms and the vectors of one, with a part of another's. A fifth
// retell one claim, as when a rumour takes off. Run it under /usr/bin/time for CPU time and memory.
func scale(ctx context.Context, paths []string) error {
	const count, queries = 100_000, 200
	c, err := readChecked(ctx, paths[0])
	if err != nil {
		return err
	}
	random, claims := rand.New(rand.NewPCG(1, 1)), make([]match.Claim, count)
	for i := range claims {
		told := c.claims[random.IntN(len(c.claims))]
		if i%5 == 0 {
			told = c.claims[0]
		}
		claims[i] = retell(told, c.claims[random.IntN(len(c.claims))], random)
	}
	start := time.Now()
	index := match.NewIndex(claims)
	fmt.Printf("indexing %d claims: %s\n", count, time.Since(start).Round(time.Millisecond))
	times := make([]time.Duration, queries)
	for i := range times {
		start = time.Now()
		index.Search(c.claims[i])
		times[i] = time.Since(start)
	}
	slices.Sort(times)
	fmt.Printf("a search, once the query is embedded: median %s\n", times[queries/2].Round(time.Microsecond))
	start = time.Now()
	groups, err := group(ctx, claims)
	if err == nil {
		fmt.Printf("grouping: %s; %d stories, the largest of %d\n", time.Since(start).Round(time.Second),
			len(groups), len(groups[0]))
	}
	return err
}

func retell(told, other match.Claim, random *rand.Rand) match.Claim {
	sometimes := func(terms []match.Term, share float64) []match.Term {
		return slices.DeleteFunc(slices.Clone(terms), func(match.Term) bool { return random.Float64() > share })
	}
	told.Terms = append(sometimes(told.Terms, 0.8), sometimes(other.Terms, 0.2)...)
	slices.SortFunc(told.Terms, func(a, b match.Term) int { return int(a.Hash) - int(b.Hash) })
	told.Terms = slices.CompactFunc(told.Terms, func(a, b match.Term) bool { return a.Hash == b.Hash })
	told.English, told.Multilingual = blend(told.English, other.English), blend(told.Multilingual, other.Multilingual)
	return told
}

func blend(a, b *match.Vector) *match.Vector {
	if a == nil || b == nil {
		return a
	}
	v, squares := &match.Vector{}, 0.0
	for i := range v.Values {
		v.Values[i] = int8((3*int(a.Values[i]) + int(b.Values[i])) / 4)
		squares += float64(v.Values[i]) * float64(v.Values[i])
	}
	v.Scale = float32(1 / math.Sqrt(squares))
	return v
}
