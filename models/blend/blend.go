// Package blend classifies whole threads by pooling small models of the
// source's words, the replies' words and stances, the source's sentence vector and
// how the thread spreads. It reads no id, author or date. A Model is safe for concurrent use.
package blend

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"hearsay/models/bag"
	"hearsay/models/linear"
	"hearsay/thread"
)

// Example is a thread with the sentence vector of its source.
type Example struct {
	Thread thread.Thread
	// Sentence is a frozen encoder's mean over the source's preprocess.Light
	// text, at unit length; nil does without.
	Sentence []float32
	// Stances has a row for each post, in the order of thread.Stances; nil does without.
	Stances [][]float64
}

// Options says what a model is meant for.
type Options struct {
	// ByEvent fits it for events that it has not seen: the inner folds keep
	// events whole. Otherwise they are random.
	ByEvent bool  `json:"by_event"`
	Seed    int64 `json:"seed"`
}

type settings struct {
	Options
	Classes       []string `json:"classes"`
	SentenceWidth int      `json:"sentence_width"`
	// TwoPools is off in stored models that have no pool for a source alone.
	TwoPools bool `json:"two_pools"`
	Stances  bool `json:"stances"`
}

// Model is a fitted blend.
type Model struct {
	parts *parts
	// The parts deserve other weights where nothing has answered the source yet.
	pool, alonePool linear.Pool
}

// sample is a thread to learn from.
type sample struct {
	evidence
	label int
	group string // of the inner folds
	early []evidence
	alone evidence // of its source
}

// stages returns each sample whole, and then as it was early on.
func stages(samples []sample) (all []sample) {
	for _, l := range samples {
		all = append(all, l)
		for _, e := range l.early {
			all = append(all, sample{evidence: e, label: l.label, group: l.group})
		}
	}
	return all
}

// earlyStages cuts a thread at a random number of posts and at a random time, since people ask while a rumour is new.
func earlyStages(t thread.Thread, whole evidence, random *rand.Rand) []evidence {
	const mostPosts, mostMinutes = 30, 240
	posts := int(math.Pow(mostPosts, random.Float64()))
	delay := time.Duration(math.Pow(mostMinutes, random.Float64()) * float64(time.Minute))
	return []evidence{whole.withReplies(t.First(posts)), whole.withReplies(t.Within(delay))}
}

func groupsOf(samples []sample) []string {
	return linear.Map(samples, func(l sample) string { return l.group })
}

// Fit learns from the examples that bag.Labelled finds. Their sentence vectors
// must be of one width, or all nil.
func Fit(examples []Example, classes []string, options Options) (*Model, error) {
	indices, labels, err := bag.Labelled(linear.Map(examples, func(e Example) thread.Thread { return e.Thread }), classes)
	if err != nil {
		return nil, err
	}
	first := examples[indices[0]]
	s := settings{options, slices.Clone(classes), len(first.Sentence), true, first.Stances != nil}
	samples, random := make([]sample, len(indices)), rand.New(rand.NewPCG(uint64(options.Seed), 0))
	for i, example := range linear.Pick(examples, indices) {
		if len(example.Sentence) != s.SentenceWidth {
			return nil, fmt.Errorf(
				"thread %q has a sentence vector of width %d, not %d", example.Thread.ID, len(example.Sentence), s.SentenceWidth,
			)
		}
		samples[i] = sample{evidence: gather(example), label: labels[i]}
		samples[i].early = earlyStages(example.Thread, samples[i].evidence, random)
		samples[i].alone = samples[i].withReplies(example.Thread.First(1))
		if options.ByEvent {
			samples[i].group = example.Thread.Event
		}
	}
	m := &Model{}
	if m.pool, m.alonePool, err = s.fitPools(samples); err != nil {
		return nil, err
	}
	if m.parts, err = s.fitParts(samples); err != nil {
		return nil, err
	}
	return m, nil
}

// heldOut is what the parts say of a sample that they did not train on, as [part, class].
type heldOut struct {
	stages [][][]float64
	alone  [][]float64
}

// fitPools weighs the parts by what they say of threads that they did not train on.
func (s settings) fitPools(samples []sample) (pool, alonePool linear.Pool, err error) {
	const folds = 4
	splits := linear.Splits(groupsOf(samples), folds, s.Seed)
	if len(splits) == 0 {
		return s.startingPool(), s.startingPool(), nil
	}
	said, err := linear.HeldOut(samples, splits, func(train []sample) (func(sample) heldOut, error) {
		p, err := s.fitParts(train)
		return func(l sample) heldOut {
			return heldOut{linear.Map(append([]evidence{l.evidence}, l.early...), p.scores), p.scores(l.alone)}
		}, err
	})
	if err != nil {
		return pool, alonePool, err
	}
	staged := slices.Concat(linear.Map(said, func(h heldOut) [][][]float64 { return h.stages })...)
	if pool, err = s.fitPool(staged, stages(samples)); err != nil {
		return pool, alonePool, err
	}
	alonePool, err = s.fitPool(linear.Map(said, func(h heldOut) [][]float64 { return h.alone }), samples)
	return pool, alonePool, err
}

func (s settings) fitPool(scores [][][]float64, samples []sample) (linear.Pool, error) {
	const pull = 3
	pool, err := linear.FitPool(scores, s.targets(samples), s.startingPool(), pull)
	if s.ByEvent {
		clear(pool.Biases) // they fit the events at hand, and mislead on the next
	}
	return pool, err
}

// Classes returns the labels, in the order of Predict.
func (m *Model) Classes() []string { return slices.Clone(m.parts.Classes) }

// ReadsStances reports whether it was fitted on examples with stances.
func (m *Model) ReadsStances() bool { return m.parts.Stances }

// Predict returns the probability of each class. It ignores a sentence vector
// of another width than those that it trained on.
func (m *Model) Predict(example Example) []float64 {
	pool := m.pool
	later := func(e thread.Edge) bool { return e.Minutes > 0 }
	if len(example.Thread.Posts) == 1 && !slices.ContainsFunc(example.Thread.Cascade, later) {
		pool = m.alonePool
	}
	return linear.Softmax(pool.Scores(m.parts.scores(gather(example))))
}
