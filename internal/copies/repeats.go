package copies

import "slices"

const (
	// A repeat has this share of the source's words, since a retweet is often cut short,
	repeatedShare = 0.7
	// and at most this many of its own.
	ownWords = 5
)

// Repeats returns a test for the replies that only pass a source on, as a retweet by hand does.
func Repeats(source string) func(reply string) bool {
	original := newWording(source)
	distinct := slices.Compact(slices.Sorted(slices.Values(original.words)))
	return func(reply string) bool {
		if original.length < shortWords {
			return false
		}
		shared, own := 0, 0
		for _, word := range slices.Compact(slices.Sorted(slices.Values(newWording(reply).words))) {
			if _, found := slices.BinarySearch(distinct, word); found {
				shared++
			} else {
				own++
			}
		}
		return float64(shared) >= repeatedShare*float64(len(distinct)) && own <= ownWords
	}
}
