package overlap

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"hearsay/preprocess"
	"hearsay/thread"
)

// source is a thread's event and its source's words, both in letters and digits of lower case.
type source struct {
	event string
	words []string // sorted, distinct
}

func readSources(threads []thread.Thread) []source {
	sources := make([]source, len(threads))
	for i, t := range threads {
		sources[i].event = strings.Join(split(t.Event), "")
		if post := t.Source(); !post.StandIn && !post.Blank() {
			words := slices.DeleteFunc(
				split(preprocess.Light(post.Text)), func(word string) bool { return word == "http" || word == "url" },
			)
			slices.Sort(words)
			sources[i].words = slices.Compact(words)
		}
	}
	return sources
}

func split(text string) []string {
	return strings.FieldsFunc(
		strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) },
	)
}

// index finds the scored source that is nearest to another, by the cosine of
// their words weighted by rarity.
type index struct {
	squares map[string]float64 // each word's squared weight
	users   map[string][]int   // the scored sources that have a word
	lengths []float64          // of the scored sources
}

func newIndex(scored, extra []source) *index {
	x := &index{squares: map[string]float64{}, users: map[string][]int{}}
	all := slices.Concat(scored, extra)
	for _, s := range all {
		for _, word := range s.words {
			x.squares[word]++
		}
	}
	for word, n := range x.squares {
		x.squares[word] = math.Pow(1+math.Log(float64(len(all))/n), 2)
	}
	for i, s := range scored {
		x.lengths = append(x.lengths, x.length(s))
		for _, word := range s.words {
			x.users[word] = append(x.users[word], i)
		}
	}
	return x
}

func (x *index) length(s source) float64 {
	var sum float64
	for _, word := range s.words {
		sum += x.squares[word]
	}
	return math.Sqrt(sum)
}

func (x *index) nearest(s source) (which int, cosine float64) {
	products := make([]float64, len(x.lengths))
	for _, word := range s.words {
		square := x.squares[word]
		for _, i := range x.users[word] {
			products[i] += square
		}
	}
	length := x.length(s)
	for i, product := range products {
		if product > cosine*length*x.lengths[i] {
			which, cosine = i, product/(length*x.lengths[i])
		}
	}
	return which, cosine
}
