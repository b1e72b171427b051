// Package verdict says whether a thread's rumour is true, false or unverified.
// It pools three small models: of the source's words, of the replies' words,
// and of signals that are not about the topic. A Model is safe for concurrent use.
package verdict

import (
	"errors"

	"hearsay/models/bag"
	"hearsay/models/linear"
	"hearsay/thread"
)

// Example is a thread with the stances predicted for it.
type Example struct {
	Thread thread.Thread
	// Stances has a row a post, in the order of thread.Stances; nil does without.
	Stances [][]float64
	// Entailments has a row a post: the probabilities that it entails the source and
	// that it contradicts it. A row, or all of them, may be nil.
	Entailments [][]float64
}

// Options chooses what a model reads.
type Options struct {
	Source  bool `json:"source"`  // the source's words
	Replies bool `json:"replies"` // the replies' words
	Stances bool `json:"stances"` // predicted stances by depth and time
	Wording bool `json:"wording"` // hedging, attribution, calls for proof and the like
	Sites   bool `json:"sites"`   // the kinds of site that are linked
	Account bool `json:"account"` // the age, reach and verification of the source's account
	Spread  bool `json:"spread"`  // the thread's size, shape and pace
	// Calibrate fits the parts' weights on predictions for held-out events.
	Calibrate bool  `json:"calibrate"`
	Seed      int64 `json:"seed"`
	// Entailment reads what an entailment model says of replies against the source.
	Entailment bool `json:"entailment,omitempty"`
	// KeepLabels has Calibrate fit one factor for all parts, which changes confidences alone.
	KeepLabels bool `json:"keep_labels,omitempty"`
}

// DefaultOptions switches on all that needs no network, which suits RumourEval alone as well as with extra threads.
func DefaultOptions() Options {
	return Options{
		Source: true, Replies: true, Stances: true, Wording: true, Sites: true, Account: true, Spread: true, Calibrate: true,
	}
}

func (o Options) signals() []signal {
	var signals []signal
	for _, group := range []struct {
		on      bool
		signals []signal
	}{
		{o.Stances, stanceSignals}, {o.Wording, wordingSignals}, {o.Sites, siteSignals},
		{o.Account, accountSignals}, {o.Spread, spreadSignals}, {o.Entailment, entailmentSignals},
	} {
		if group.on {
			signals = append(signals, group.signals...)
		}
	}
	return signals
}

// Model is a fitted verdict.
type Model struct {
	options Options
	parts   *parts
	pool    linear.Pool
	classes []string
}

// evidence is all that a model sees of a thread.
type evidence struct {
	source, replies []linear.Terms
	signals         []float64
}

func (o Options) gather(v *view) evidence {
	e := evidence{make([]linear.Terms, sourceBags), make([]linear.Terms, replyBags), nil}
	if o.Source {
		e.source = []linear.Terms{linear.WordGrams(v.words[0]), linear.CharGrams(v.words[0])}
	}
	if o.Replies {
		e.replies = []linear.Terms{linear.WordGrams(v.words[1:]...)}
	}
	e.signals = linear.Map(o.signals(), func(s signal) float64 { return s.measure(v) })
	return e
}

// sample is a thread to learn from.
type sample struct {
	evidence
	label         int
	corpus, event string
}

// Fit learns from the examples labelled true, false or unverified. Of several
// with one id, it takes the first.
func Fit(examples []Example, options Options) (*Model, error) {
	return FitClasses(examples, thread.Veracities, options)
}

// FitClasses is Fit for any classes of threads.
func FitClasses(examples []Example, classes []string, options Options) (*Model, error) {
	if !options.Source && !options.Replies && len(options.signals()) == 0 {
		return nil, errors.New("the verdict has nothing to read: every group of signals is switched off")
	}
	indices, labels, err := bag.Labelled(linear.Map(examples, func(e Example) thread.Thread { return e.Thread }), classes)
	if err != nil {
		return nil, err
	}
	var samples []sample
	seen := map[string]bool{}
	for i, example := range linear.Pick(examples, indices) {
		if t := example.Thread; !seen[t.ID] {
			seen[t.ID] = true
			samples = append(samples, sample{options.gather(newView(example)), labels[i], t.Corpus, t.Event})
		}
	}
	return fit(samples, classes, options)
}

func fit(samples []sample, classes []string, options Options) (*Model, error) {
	m := &Model{options: options, pool: plainPool(len(classes)), classes: classes}
	var err error
	if m.parts, err = fitParts(samples, len(classes)); err != nil {
		return nil, err
	}
	if options.Calibrate {
		if m.pool, err = calibrate(samples, len(classes), options); err != nil {
			return nil, err
		}
	}
	return m, nil
}

// plainPool adds the parts up. An SVM's margin is worth about two logits.
func plainPool(classes int) linear.Pool {
	weights := []float64{sourcePart: 2, repliesPart: 2, signalsPart: 1}
	return linear.Pool{Weights: weights, Biases: make([]float64, classes)}
}

// calibrate fits the pool to what the parts say of events that they did not train on.
func calibrate(samples []sample, classes int, options Options) (linear.Pool, error) {
	const folds, pull = 4, 100
	splits := linear.Splits(eventsOf(samples), folds, options.Seed)
	if len(splits) == 0 {
		return plainPool(classes), nil
	}
	scores, err := linear.HeldOut(samples, splits, func(train []sample) (func(sample) [][]float64, error) {
		p, err := fitParts(train, classes)
		return func(l sample) [][]float64 { return p.scores(l.evidence) }, err
	})
	if err != nil {
		return linear.Pool{}, err
	}
	if options.KeepLabels {
		return linear.ScalePool(scores, targetsOf(samples, classes), plainPool(classes))
	}
	return linear.FitPool(scores, targetsOf(samples, classes), plainPool(classes), pull)
}

// Predict returns the probabilities of thread.Veracities, or of the classes that FitClasses got.
func (m *Model) Predict(example Example) []float64 {
	return linear.Softmax(m.pool.Scores(m.parts.scores(m.options.gather(newView(example)))))
}
