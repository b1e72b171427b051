package verdict

import (
	"hearsay/models/linear"
)

// The order of the parts' scores.
const (
	sourcePart = iota
	repliesPart
	signalsPart
	partCount
)

const (
	sourceBags, replyBags = 2, 1
	// A term takes 20 bytes, so three full bags stay under 2 MB.
	maxTerms = 30_000
	// Both are small: what fits the training events closely does not carry over.
	wordsC   = 0.02
	signalsC = 0.002
)

// parts are the models that a verdict pools.
type parts struct {
	source, replies linear.BagSVM
	signals         linear.Table
}

func (p *parts) scores(e evidence) [][]float64 {
	return [][]float64{p.source.Scores(e.source), p.replies.Scores(e.replies), p.signals.Scores(e.signals)}
}

func fitParts(samples []sample, classes int) (*parts, error) {
	targets := targetsOf(samples, classes)
	signals, err := linear.FitTable(linear.Map(samples, func(l sample) []float64 { return l.signals }), targets, signalsC)
	return &parts{
		source: linear.FitBagSVM(
			linear.Map(samples, func(l sample) []linear.Terms { return l.source }), targets, maxTerms, wordsC,
		),
		replies: linear.FitBagSVM(
			linear.Map(samples, func(l sample) []linear.Terms { return l.replies }), targets, maxTerms, wordsC,
		),
		signals: signals,
	}, err
}

func eventsOf(samples []sample) []string {
	return linear.Map(samples, func(l sample) string { return l.event })
}

// targetsOf holds large events back, and makes the classes equal within each
// corpus, so that recognising a thread's corpus says nothing of its label.
func targetsOf(samples []sample, classes int) linear.Targets {
	labels, weights := linear.Map(samples, func(l sample) int { return l.label }), linear.GroupWeights(eventsOf(samples))
	corpora := map[string][]int{}
	for i, l := range samples {
		corpora[l.corpus] = append(corpora[l.corpus], i)
	}
	for _, members := range corpora {
		for m, weight := range linear.Balance(linear.Pick(labels, members), linear.Pick(weights, members)) {
			weights[members[m]] = weight
		}
	}
	return linear.Targets{Labels: labels, Classes: classes, Weights: weights}
}
