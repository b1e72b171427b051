package main

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"hearsay/corpus"
	"hearsay/internal/match"
	"hearsay/thread"
)

// sources returns the first posts and the events of the threads that keep lets through, each thread once.
func sources(ctx context.Context, paths []string, keep func(thread.Thread) bool) (texts, events []string, err error) {
	met := map[string]bool{}
	_, err = corpus.AnyLabels().Stream(ctx, paths, func(t thread.Thread) error {
		if keep(t) && !met[t.ID] {
			texts, events, met[t.ID] = append(texts, t.Source().Text), append(events, cmp.Or(t.Event, t.ID)), true
		}
		return nil
	})
	return texts, events, err
}

// stories leaves out the threads that are labelled as no rumour, whose event is only their author.
func stories(ctx context.Context, paths []string) error {
	texts, events, err := sources(ctx, paths, func(t thread.Thread) bool { return t.Label != thread.NonRumour })
	if err != nil {
		return err
	}
	claims, err := embed(ctx, match.Post, texts)
	if err != nil {
		return err
	}
	precision, recall, sizes, err := bCubed(ctx, claims, events)
	if err != nil {
		return err
	}
	fmt.Printf("%d threads: B-cubed precision %.3f, recall %.3f; %d stories, the largest of %v\n",
		len(texts), precision, recall, len(sizes), sizes[:min(len(sizes), 5)])
	return samples(ctx, claims, events)
}

// samples shows the spread over smaller inputs: random thirds of the events.
func samples(ctx context.Context, claims []match.Claim, events []string) error {
	const count = 40
	var precisions, recalls []float64
	for seed := range uint64(count) {
		random, chosen := rand.New(rand.NewPCG(seed, 1)), map[string]bool{}
		var someClaims []match.Claim
		var someEvents []string
		for i, event := range events {
			if _, drawn := chosen[event]; !drawn {
				chosen[event] = random.IntN(3) == 0
			}
			if chosen[event] {
				someClaims, someEvents = append(someClaims, claims[i]), append(someEvents, event)
			}
		}
		precision, recall, _, err := bCubed(ctx, someClaims, someEvents)
		if err != nil {
			return err
		}
		precisions, recalls = append(precisions, precision), append(recalls, recall)
	}
	deciles := func(values []float64) string {
		slices.Sort(values)
		return fmt.Sprintf("%.3f (%.3f to %.3f)", values[count/2], values[count/10], values[count-1-count/10])
	}
	fmt.Printf("thirds of the events, median and outer deciles: %s, %s\n", deciles(precisions), deciles(recalls))
	return nil
}

func group(ctx context.Context, claims []match.Claim) ([][]int, error) {
	sources := make([]match.Source, len(claims))
	for i, claim := range claims {
		sources[i].Claim = claim
	}
	return match.NewPosts(sources).Group(ctx)
}

func bCubed(ctx context.Context, claims []match.Claim, events []string) (p, r float64, sizes []int, err error) {
	groups, err := group(ctx, claims)
	threads := map[string]float64{}
	for _, event := range events {
		threads[event]++
	}
	for _, places := range groups {
		here := map[string]float64{}
		for _, place := range places {
			here[events[place]]++
		}
		for event, count := range here {
			p, r = p+count*count/float64(len(places)), r+count*count/threads[event]
		}
		sizes = append(sizes, len(places))
	}
	return p / float64(len(events)), r / float64(len(events)), sizes, err
}
