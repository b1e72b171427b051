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
	const count = 100_000
	c, err := readChecked(ctx, paths[0])
	if err != nil {
		return err
	}
	random, claims, wordings := rand.New(rand.NewPCG(1, 1)), make([]match.Claim, count), make([]string, count)
	for i := range claims {
		told := c.claims[random.IntN(len(c.claims))]
		if i%5 == 0 {
			told = c.claims[0]
		}
		claims[i], wordings[i] = retell(told, c.claims[random.IntN(len(c.claims))], random), c.texts[i%len(c.texts)]
	}
	start := time.Now()
	index := match.NewIndex(claims, wordings)
	fmt.Printf("indexing %d claims: %s\n", count, time.Since(start).Round(time.Millisecond))
	embedder, err := match.Open(ctx, nil)
	if err != nil {
		return err
	}
	tweets, err := readTable(paths[0], "dev", "tweets.queries.tsv")
	if err != nil {
		return err
	}
	var times []time.Duration
	for _, tweet := range tweets[1:] {
		start = time.Now()
		query, err := embedder.Claims(ctx, match.Post, tweet[1])
		if err != nil {
			return err
		}
		index.Search(query[0])
		times = append(times, time.Since(start).Round(100*time.Microsecond))
	}
	slices.Sort(times)
	fmt.Printf("embedding a tweet and searching: least %s, median %s, ninth decile %s\n",
		times[0], times[len(times)/2], times[len(times)*9/10])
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
