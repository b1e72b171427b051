package main

import (
	"context"
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"hearsay/internal/match"
	"hearsay/thread"
)

func readTable(path ...string) ([][]string, error) {
	file, err := os.Open(filepath.Join(path...))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	table := csv.NewReader(file)
	table.Comma, table.LazyQuotes = '\t', true
	return table.ReadAll()
}

// checked is CheckThat!'s fact-checks. It has some twice, and those have one wording.
type checked struct {
	ids, texts, wordings []string
	claims               []match.Claim
}

func (c *checked) add(id, text string) {
	letters := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.In(r, unicode.L, unicode.N) })
	c.ids, c.texts, c.wordings = append(c.ids, id), append(c.texts, text), append(c.wordings, strings.Join(letters, ""))
}

func readChecked(ctx context.Context, folder string) (c checked, err error) {
	rows, err := readTable(folder, "verified_claims.docs.tsv")
	if err != nil {
		return c, err
	}
	var texts []string
	for _, row := range rows[1:] {
		c.add(row[0], row[1])
		texts = append(texts, row[1]+" "+row[2])
	}
	c.claims, err = embed(ctx, match.FactCheck, texts)
	return c, err
}

// index returns an index of the checks that keep lets through, and their places among all.
func (c checked) index(keep func(place int) bool) (_ *match.Index, places []int) {
	var claims []match.Claim
	var texts []string
	for place, claim := range c.claims {
		if keep(place) {
			places, claims, texts = append(places, place), append(claims, claim), append(texts, c.texts[place])
		}
	}
	return match.NewIndex(claims, texts), places
}

func every(int) bool { return true }

// checks also searches a hundredth of the checks, as a newsroom's own table might be, and groups the tweets.
func checks(ctx context.Context, paths []string) error {
	c, err := readChecked(ctx, paths[0])
	if err != nil {
		return err
	}
	for _, split := range []string{"train", "dev"} {
		tweets, gold, err := c.readSplit(ctx, paths[0], split)
		if err != nil {
			return err
		}
		fmt.Printf("%s, %d tweets\n  all checks:  %s\n", split, len(tweets), c.score(tweets, gold, 10, every))
		fmt.Printf("  a hundredth: %s\n", c.score(tweets, gold, 100, func(place int) bool { return place%100 == 0 }))
		var events []string
		for _, place := range gold {
			events = append(events, c.wordings[place])
		}
		precision, recall, _, err := bCubed(ctx, tweets, events)
		if err != nil {
			return err
		}
		fmt.Printf("  as stories:  B-cubed precision %.3f, recall %.3f\n", precision, recall)
	}
	if len(paths) > 1 {
		err = c.ordinary(ctx, paths[1:])
	}
	if err != nil {
		return err
	}
	return c.translated(ctx)
}

// score searches for each post twice, among the checks that keep lets through: with its own check, and with all
// checks of that wording gone. The posts' checks come and go in folds.
func (c checked) score(posts []match.Claim, gold []int, folds int, keep func(int) bool) string {
	var ranks, right, wrong, unchecked float64
	for fold := range folds {
		own := map[string]bool{}
		for _, place := range gold {
			own[c.wordings[place]] = own[c.wordings[place]] || place%folds == fold
		}
		with, places := c.index(func(place int) bool { return keep(place) || own[c.wordings[place]] })
		without, _ := c.index(func(place int) bool { return keep(place) && !own[c.wordings[place]] })
		for i, post := range posts {
			if gold[i]%folds != fold {
				continue
			}
			hits := with.Search(post)[:5]
			rank := slices.IndexFunc(hits, func(h match.Hit) bool { return places[h.Place] == gold[i] })
			if rank >= 0 {
				ranks += 1 / float64(rank+1)
			}
			if rank >= 0 && hits[rank].Accepted() {
				right++
			} else if hits[0].Accepted() {
				wrong++
			}
			if without.Search(post)[0].Accepted() {
				unchecked++
			}
		}
	}
	all := float64(len(posts))
	return fmt.Sprintf("MAP@5 %.3f; its check accepted %.3f, only another %.3f; matched with its check gone %.3f",
		ranks/all, right/all, wrong/all, unchecked/all)
}

// ordinary counts the matches of the first posts that are labelled as no rumour.
func (c checked) ordinary(ctx context.Context, paths []string) error {
	texts, _, err := sources(ctx, paths, func(t thread.Thread) bool { return t.Label == thread.NonRumour })
	if err != nil {
		return err
	}
	posts, err := embed(ctx, match.Post, texts)
	index, _ := c.index(every)
	matched := slices.DeleteFunc(posts, func(post match.Claim) bool {
		hits := index.Search(post)
		return len(hits) == 0 || !hits[0].Accepted()
	})
	fmt.Printf("of %d ordinary posts, %d get a match\n", len(texts), len(matched))
	return err
}

// readSplit returns the tweets, and the place of the first check of each.
func (c checked) readSplit(ctx context.Context, folder, split string) (tweets []match.Claim, gold []int, err error) {
	pairs, err := readTable(folder, split, "tweet-vclaim-pairs.qrels")
	if err != nil {
		return nil, nil, err
	}
	rows, err := readTable(folder, split, "tweets.queries.tsv")
	if err != nil {
		return nil, nil, err
	}
	var texts []string
	for _, row := range rows[1:] {
		if at := slices.IndexFunc(pairs, func(pair []string) bool { return pair[0] == row[0] }); at >= 0 {
			texts, gold = append(texts, row[1]), append(gold, slices.Index(c.ids, pairs[at][2]))
		}
	}
	tweets, err = embed(ctx, match.Post, texts)
	return tweets, gold, err
}
