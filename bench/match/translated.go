package main

import (
	"context"
	_ "embed"
	"fmt"
	"strings"

	"hearsay/internal/match"
)

// translations has invented claims, which a language model wrote. A line is a kind and a text. A check in English is
// followed by a rival on its topic, and by posts that tell it in other languages.
//
//go:embed translations.tsv
var translations string

// translated sets the invented checks among the real ones, and searches for their posts.
func (c checked) translated(ctx context.Context) error {
	var texts []string
	var gold []int
	published := len(c.texts)
	for line := range strings.Lines(translations) {
		kind, text, _ := strings.Cut(strings.TrimSpace(line), "\t")
		if kind == "check" || kind == "rival" {
			c.add(kind, text)
		} else {
			texts, gold = append(texts, text), append(gold, len(c.texts)-2)
		}
	}
	claims, err := embed(ctx, match.FactCheck, c.texts[published:])
	if err != nil {
		return err
	}
	posts, err := embed(ctx, match.Post, texts)
	if err != nil {
		return err
	}
	c.claims = append(c.claims, claims...)
	fmt.Printf("%d model-written posts in other languages\n", len(posts))
	fmt.Printf("  all checks:  %s\n", c.score(posts, gold, 1, every))
	fmt.Printf("  their own:   %s\n", c.score(posts, gold, 1, func(place int) bool { return place >= published }))
	return nil
}
