package verdict

import (
	"hearsay/models/linear"
	"hearsay/thread"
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
	wordsC   = 1.0
	signalsC = 0.01
)

// parts are the models that a verdict pools.
type parts struct {
	source, replies words
	scaler          linear.Scaler
	signals         *linear.Model
}

// words is a linear model on some bags of n-grams.
type words struct {
	blocks linear.Blocks
	model  *linear.Model
}

func (w words) scores(bags []linear.Terms) []float64 { return w.model.Scores(w.blocks.Vector(bags)) }

func (p *parts) scores(e evidence) [][]float64 {
	return [][]float64{p.source.scores(e.source), p.replies.scores(e.replies), p.signals.Scores(p.scaler.Vector(e.signals))}
}

func fitParts(lessons []lesson) (*parts, error) {
	data := linear.Data{Labels: labelsOf(lessons), Weights: weigh(lessons), Classes: len(thread.Veracities)}
	signals := linear.Map(lessons, func(l lesson) []float64 { return l.signals })
	p := &parts{
		source:  fitWords(linear.Map(lessons, func(l lesson) []linear.Terms { return l.source }), data),
		replies: fitWords(linear.Map(lessons, func(l lesson) []linear.Terms { return l.replies }), data),
		scaler:  linear.FitScaler(signals),
	}
	data.Rows, data.Columns = linear.Map(signals, p.scaler.Vector), len(signals[0])
	var err error
	p.signals, err = linear.FitLogistic(data, signalsC)
	return p, err
}

func fitWords(bags [][]linear.Terms, data linear.Data) words {
	blocks := linear.FitBlocks(bags, maxTerms)
	data.Rows, data.Columns = linear.Map(bags, blocks.Vector), blocks.Columns()
	return words{blocks, linear.FitSVM(data, wordsC)}
}

func labelsOf(lessons []lesson) []int {
	return linear.Map(lessons, func(l lesson) int { return l.label })
}

// weigh makes the classes equal within each corpus, so that recognising a
// thread's corpus says nothing of its label.
func weigh(lessons []lesson) []float64 {
	members := map[string][]int{}
	for i, l := range lessons {
		members[l.corpus] = append(members[l.corpus], i)
	}
	weights := make([]float64, len(lessons))
	for _, indices := range members {
		for j, weight := range linear.Balance(labelsOf(linear.Pick(lessons, indices)), 1) {
			weights[indices[j]] = weight
		}
	}
	return weights
}
