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
	ids, wordings []string
	claims        []match.Claim
}

func readChecked(ctx context.Context, folder string) (c checked, err error) {
	rows, err := readTable(folder, "verified_claims.docs.tsv")
	if err != nil {
		return c, err
	}
	var texts []string
	for _, row := range rows[1:] {
		letters := strings.FieldsFunc(row[1], func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
		c.ids, c.wordings = append(c.ids, row[0]), append(c.wordings, strings.ToLower(strings.Join(letters, "")))
		texts = append(texts, row[1]+" "+row[2])
	}
	c.claims, err = embed(ctx, match.FactCheck, texts)
	return c, err
}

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
		index := match.NewIndex(c.claims)
		var ranks, right, wrong float64
		for i, tweet := range tweets {
			hits := index.Search(tweet)[:5]
			if rank := slices.IndexFunc(hits, func(h match.Hit) bool { return h.Place == gold[i] }); rank >= 0 {
				ranks += 1 / float64(rank+1)
			}
			if slices.ContainsFunc(hits, func(h match.Hit) bool { return h.Accepted() && h.Place == gold[i] }) {
				right++
			} else if hits[0].Accepted() {
				wrong++
			}
		}
		all := float64(len(tweets))
		fmt.Printf("%s, %d tweets: MAP@5 %.3f; its check accepted %.3f, only another %.3f; matched with its check gone %.3f\n",
			split, len(tweets), ranks/all, right/all, wrong/all, c.matchedUnchecked(tweets, gold)/all)
	}
	return nil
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

// matchedUnchecked counts the tweets that get a match although their check is gone. A tenth of the checks go at a time.
func (c checked) matchedUnchecked(tweets []match.Claim, gold []int) (matched float64) {
	const folds = 10
	for fold := range folds {
		gone := map[string]bool{}
		for _, place := range gold {
			gone[c.wordings[place]] = gone[c.wordings[place]] || place%folds == fold
		}
		var left []match.Claim
		for place, claim := range c.claims {
			if !gone[c.wordings[place]] {
				left = append(left, claim)
			}
		}
		index := match.NewIndex(left)
		for i, tweet := range tweets {
			if gold[i]%folds == fold && index.Search(tweet)[0].Accepted() {
				matched++
			}
		}
	}
	return matched
}
