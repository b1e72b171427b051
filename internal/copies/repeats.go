package copies

import "slices"

const (
	// A reply repeats a source if it has this share of the source's words,
	repeatedShare = 0.7
	// and at most this many of its own.
	ownWords = 5
	// It quotes a source from this many of its words, where they are most of the reply.
	quotedWords = 5
)

// Repeats returns a test for the replies that only pass a source on, as a retweet by hand does.
func Repeats(source string) func(reply string) bool {
	return byOverlap(source, func(shared, own, all int) bool {
		return float64(shared) >= repeatedShare*float64(all) && own <= ownWords
	})
}

// Quotes returns a test for the replies that are mostly a piece of the source, as a shortened retweet is.
func Quotes(source string) func(reply string) bool {
	return byOverlap(source, func(shared, own, _ int) bool { return shared >= quotedWords && shared > own })
}

// byOverlap judges a reply by the words that it shares with the source, its own, and all of the source's.
func byOverlap(source string, judge func(shared, own, all int) bool) func(reply string) bool {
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
		return judge(shared, own, len(distinct))
	}
}
