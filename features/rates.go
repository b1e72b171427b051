package features

import (
	"cmp"
	"maps"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// Rate says how a word-level feature, or one value of a tweet-level one, is
// spread over the classes.
type Rate struct {
	Feature    string             `json:"feature"`
	Level      string             `json:"level"` // "word" or "tweet"
	Posts      int                `json:"posts"`
	ByClass    map[string]float64 `json:"by_class"` // the share of a class's posts that have it
	ChiSquared float64            `json:"chi_squared"`
	Kept       bool               `json:"kept"`
}

// Rates lists the word-level features, the most telling first, and then the
// values of the tweet-level ones, which are all kept. A level that is off is left out.
func Rates(examples []Example, options Options) []Rate {
	rates := []Rate{}
	if options.Word {
		rates = append(rates, wordRates(examples, options.Keep)...)
	}
	if options.Tweet {
		rates = append(rates, tweetRates(examples)...)
	}
	return rates
}

// tally counts posts by class.
type tally map[string]int

func classSizes(examples []Example) tally {
	sizes := tally{}
	for _, example := range examples {
		sizes[example.Class]++
	}
	return sizes
}

func wordRates(examples []Example, keep int) []Rate {
	present := make([]tally, len(wordFeatures))
	for i := range present {
		present[i] = tally{}
	}
	for _, example := range examples {
		words := readWords(example.Post)
		for i := range wordFeatures {
			if words.has(i) {
				present[i][example.Class]++
			}
		}
	}
	sizes := classSizes(examples)
	rates := make([]Rate, len(wordFeatures))
	for i, feature := range wordFeatures {
		rates[i] = newRate(feature.name, "word", present[i], sizes)
	}
	slices.SortStableFunc(rates, func(a, b Rate) int { return cmp.Compare(b.ChiSquared, a.ChiSquared) })
	for i := range rates {
		rates[i].Kept = i < keep && rates[i].ChiSquared > 0
	}
	return rates
}

func tweetRates(examples []Example) []Rate {
	edges, sizes := fitEdges(examples), classSizes(examples)
	var rates []Rate
	for _, feature := range tweetFeatures {
		values := feature.values(edges)
		present := map[string]tally{}
		for _, value := range values {
			present[value] = tally{}
		}
		for _, example := range examples {
			present[feature.value(example, edges)][example.Class]++
		}
		for _, value := range values {
			rate := newRate(feature.token(value), "tweet", present[value], sizes)
			rate.Kept = true
			rates = append(rates, rate)
		}
	}
	return rates
}

// newRate takes Pearson's chi-squared over the table of class by present or absent.
func newRate(feature, level string, present, sizes tally) Rate {
	rate := Rate{Feature: feature, Level: level, ByClass: map[string]float64{}}
	total := 0
	for class, size := range sizes {
		rate.ByClass[class] = float64(present[class]) / float64(size)
		rate.Posts += present[class]
		total += size
	}
	var observed, expected []float64
	for _, class := range slices.Sorted(maps.Keys(sizes)) {
		even := float64(sizes[class]*rate.Posts) / float64(total)
		observed = append(observed, float64(present[class]), float64(sizes[class]-present[class]))
		expected = append(expected, even, float64(sizes[class])-even)
	}
	rate.ChiSquared = stat.ChiSquare(observed, expected)
	return rate
}
