package blend

import (
	"strings"
	"unicode"

	"hearsay/models/bag"
	"hearsay/models/linear"
	"hearsay/thread"
)

// profile describes the source's form, its reception and its account's reach.
// NaN marks what is unknown.
func profile(source thread.Post, words []string) []float64 {
	count := func(match func(word string) bool) (n float64) {
		for _, word := range words {
			n += linear.Number(match(word))
		}
		return n
	}
	meta := source.Meta
	followers := linear.LogCount(meta.Followers)
	likes := linear.LogCount(meta.Likes)
	reposts := linear.LogCount(meta.Reposts)
	row := []float64{
		linear.Flag(meta.Verified), followers, linear.LogCount(meta.Friends), linear.LogCount(meta.Statuses),
		linear.LogCount(meta.Listed) - followers, likes, reposts, likes - reposts, reposts - followers,
		linear.Flag(meta.HasPicture), float64(len(words)),
		count(func(word string) bool { return strings.ContainsFunc(word, unicode.IsDigit) }),
	}
	for _, mark := range []string{bag.Link, "#", "@", "?", "!", ":", `"`} {
		row = append(row, count(func(word string) bool { return strings.HasPrefix(word, mark) }))
	}
	return row
}
