package desk

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"

	"hearsay/thread"
)

// matchPosts returns, for each sent post, its place among the old ones, or -1. Where ids are mere numbers of lines,
// which shift when one is added, posts are known by their author and words: first with the words that they answer.
func matchPosts(old, sent []thread.Post) []int {
	places, taken := make([]int, len(sent)), make([]bool, len(old))
	for i := range places[1:] {
		places[i+1] = -1
	}
	taken[0] = true // the sources are one post
	pairBy := func(name func(post, parent thread.Post) string) {
		free, parents := map[string][]int{}, thread.Thread{Posts: old}.Parents()
		for j, post := range old {
			if !taken[j] {
				n := name(post, old[parents[j]])
				free[n] = append(free[n], j)
			}
		}
		for i, parent := range (thread.Thread{Posts: sent}).Parents() {
			if places[i] >= 0 {
				continue
			}
			if n := name(sent[i], sent[parent]); len(free[n]) > 0 {
				places[i], taken[free[n][0]], free[n] = free[n][0], true, free[n][1:]
			}
		}
	}
	if !numbered(old) && !numbered(sent) {
		pairBy(func(post, _ thread.Post) string { return post.ID })
		return places
	}
	pairBy(func(post, parent thread.Post) string { return post.Author + "\x00" + post.Text + "\x00" + parent.Text })
	pairBy(func(post, _ thread.Post) string { return post.Author + "\x00" + post.Text })
	for i := 1; i < len(sent); i++ { // an edited line stands where its earlier form stood
		if j := places[i-1] + 1; places[i] < 0 && j > 0 && j < len(old) && !taken[j] && isEdit(old[j], sent[i]) {
			places[i], taken[j] = j, true
		}
	}
	return places
}

// isEdit reports whether a line is a later form of another. In doubt it is not: both are then kept as replies.
func isEdit(before, after thread.Post) bool {
	const shortest, longest, mostChanged = 20, 1000, 0.15
	size := utf8.RuneCountInString(before.Text)
	switch {
	case before.Author != after.Author || !before.Time.Equal(after.Time):
		return false
	case before.Author != "" && !before.Time.IsZero():
		return true
	}
	changed := levenshtein.ComputeDistance(start(before.Text, longest), start(after.Text, longest))
	return size >= shortest &&
		(strings.HasPrefix(after.Text, before.Text) || float64(changed) <= mostChanged*float64(min(size, longest)))
}

// numbered reports whether most ids are small numbers, as those of pasted lines and of a table's rows are.
func numbered(posts []thread.Post) bool {
	const slack = 100 // for rows that were skipped
	count := 0
	for _, post := range posts {
		if number, err := strconv.Atoi(post.ID); err == nil && number <= len(posts)+slack {
			count++
		}
	}
	return 2*count >= len(posts)
}
