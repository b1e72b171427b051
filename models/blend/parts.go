package blend

import (
	"slices"

	"hearsay/models/bag"
	"hearsay/models/linear"
	"hearsay/thread"
)

const (
	sourceBags, replyBags = 2, 1
	maxTerms              = 200_000
	treeCount             = 100
	svmC                  = 0.3
	// On events that it has seen, the model does better to learn the sources by heart.
	familiarSourceC = 1.0
	tableC          = 0.05
)

// evidence is all that a model sees of a thread.
type evidence struct {
	source, replies []linear.Terms
	numbers         []float64
	sentence        []float32
	stances         map[string][]float64
	shares          []float64
}

func gather(example Example) evidence {
	words := bag.Words(example.Thread.Source())
	source := []linear.Terms{linear.WordGrams(words), linear.CharGrams(words)}
	return evidence{source: source, sentence: example.Sentence, stances: stancesByPost(example)}.
		withReplies(example.Thread)
}

// withReplies fills in what changes as a thread grows.
func (e evidence) withReplies(t thread.Thread) evidence {
	words := linear.Map(t.Posts, bag.Words)
	e.replies = []linear.Terms{linear.WordGrams(words[1:]...)}
	e.numbers = slices.Concat(spread(t), profile(t.Source(), words[0]))
	e.shares = stanceShares(t, e.stances)
	return e
}

// parts are the models that a blend pools.
type parts struct {
	settings
	source, replies linear.BagSVM
	trees           *linear.Trees
	table, shares   linear.Table
	sentence        *linear.Model
	neighbours      *linear.KernelSVM
}

// startingPool is what the weights are drawn towards, in the order of scores.
func (s settings) startingPool() linear.Pool {
	weights := []float64{1, 1, 0.5, 0.5, 1, 1}
	if s.Stances {
		weights = append(weights, 0.5)
	}
	return linear.Pool{Weights: weights, Biases: make([]float64, len(s.Classes))}
}

func (p *parts) scores(e evidence) [][]float64 {
	sentence := make([]float64, len(p.Classes))
	neighbours := sentence
	if len(e.sentence) == p.SentenceWidth {
		sentence, neighbours = p.sentence.Scores(linear.Dense(e.sentence)), p.neighbours.Scores(e.sentence)
	}
	scores := [][]float64{
		p.source.Scores(e.source),
		p.replies.Scores(e.replies),
		p.trees.Scores(e.numbers),
		p.table.Scores(e.numbers),
		sentence,
		neighbours,
	}
	if p.Stances {
		scores = append(scores, p.shares.Scores(e.shares))
	}
	return scores
}

func (s settings) fitParts(samples []sample) (*parts, error) {
	targets, staged := s.targets(samples), stages(samples)
	stagedTargets := s.targets(staged)
	numbers := linear.Map(staged, func(l sample) []float64 { return l.numbers })
	sentences := linear.Map(samples, func(l sample) []float32 { return l.sentence })
	sourceC, remembered := familiarSourceC, sentences
	if s.ByEvent {
		sourceC = svmC
	}
	// The nearest sources tell of the event alone.
	if s.ByEvent || s.SentenceWidth == 0 {
		remembered = nil
	}
	table, err := linear.FitTable(numbers, stagedTargets, tableC)
	var shares linear.Table
	if s.Stances && err == nil {
		shares, err = linear.FitTable(linear.Map(staged, func(l sample) []float64 { return l.shares }), stagedTargets, tableC)
	}
	return &parts{
		settings: s,
		source: linear.FitBagSVM(
			linear.Map(samples, func(l sample) []linear.Terms { return l.source }), targets, maxTerms, sourceC,
		),
		replies: linear.FitBagSVM(
			linear.Map(samples, func(l sample) []linear.Terms { return l.replies }), targets, maxTerms, svmC,
		),
		trees:  linear.FitTrees(numbers, stagedTargets.Labels, targets.Classes, treeCount, s.Seed),
		table:  table,
		shares: shares,
		sentence: linear.FitSVM(
			linear.Data{Targets: targets, Rows: linear.Map(sentences, linear.Dense), Columns: s.SentenceWidth}, svmC,
		),
		neighbours: linear.FitKernelSVM(remembered, targets.Labels, targets.Classes),
	}, err
}

// targets holds large events back and makes the classes equal, where the model
// is meant for new events: their mix of classes is not that of the old ones.
func (s settings) targets(samples []sample) linear.Targets {
	targets := linear.Targets{Labels: linear.Map(samples, func(l sample) int { return l.label }), Classes: len(s.Classes)}
	if s.ByEvent {
		targets.Weights = linear.Balance(targets.Labels, linear.GroupWeights(groupsOf(samples)))
	}
	return targets
}
