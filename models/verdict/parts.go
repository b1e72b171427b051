package verdict

import (
	"math"

	"gonum.org/v1/gonum/floats"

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
	// Both are small: what fits the training events closely does not carry over.
	wordsC   = 0.02
	signalsC = 0.002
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

// weigh counts an event as the root of its size, since its threads repeat one
// another. It then makes the classes equal within each corpus, so that
// recognising a thread's corpus says nothing of its label. The mean weight is 1.
func weigh(lessons []lesson) []float64 {
	sizes := map[string]float64{}
	for _, l := range lessons {
		sizes[l.event]++
	}
	sizes[""] = 1
	weights := linear.Map(lessons, func(l lesson) float64 { return 1 / math.Sqrt(sizes[l.event]) })
	totals := map[string][]float64{} // [corpus, class]
	for i, l := range lessons {
		if totals[l.corpus] == nil {
			totals[l.corpus] = make([]float64, len(thread.Veracities))
		}
		totals[l.corpus][l.label] += weights[i]
	}
	for i, l := range lessons {
		weights[i] *= floats.Sum(totals[l.corpus]) / totals[l.corpus][l.label]
	}
	floats.Scale(float64(len(weights))/floats.Sum(weights), weights)
	return weights
}
