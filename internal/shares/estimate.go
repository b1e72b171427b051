// Package shares estimates which share of the replies has each class, with a 95% interval. A labelled random sample
// corrects the model's bias, by prediction-powered inference with power tuning (Angelopoulos, Duchi and Zrnic, 2023).
package shares

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

const (
	// leastTuned is the fewest labels from which the model's weight is tuned. Fewer stand alone.
	leastTuned = 20
	// leastThreads is the fewest threads, counted by Kish's rule, that show how threads differ.
	leastThreads = 3
)

// Unlabelled is the Label of a reply that no person has judged.
const Unlabelled = -1

// Reply is one reply, as the model and perhaps a person read it.
type Reply struct {
	Thread int       // a number that the replies of one thread share
	P      []float64 // the model's probability of each class
	Label  int       // a person's class, or Unlabelled
}

// Share is the share of one class, with its 95% interval.
type Share struct {
	Estimate float64 `json:"estimate"`
	Low      float64 `json:"low"`
	High     float64 `json:"high"`
	// Counted is the share of the replies whose likeliest class this is.
	Counted float64 `json:"counted"`
}

// Method says what an estimate rests on.
type Method string

// The methods.
const (
	ByModel  Method = "model"  // the mean of the model's probabilities
	ByLabels Method = "labels" // the labels alone
	ByBoth   Method = "ppi"    // prediction-powered inference
)

// What an interval takes to have been drawn at random.
const (
	Threads = "thread"
	Replies = "reply"
)

// Estimates are the shares of all classes in some replies.
type Estimates struct {
	Shares []Share
	Method Method
	Unit   string
	Labels int
}

// Estimate gives each class's share in at least one reply. With ByBoth, it falls back on what the labels allow.
func Estimate(replies []Reply, method Method) Estimates {
	var labelled, rest []Reply
	for _, reply := range replies {
		if reply.Label == Unlabelled || method == ByModel {
			rest = append(rest, reply)
		} else {
			labelled = append(labelled, reply)
		}
	}
	e := Estimates{Method: method, Unit: Threads, Labels: len(labelled)}
	switch {
	case len(labelled) == 0:
		e.Method = ByModel
	case len(labelled) < leastTuned || len(rest) == 0:
		e.Method = ByLabels
	}
	if effectiveThreads(replies) < leastThreads {
		e.Unit = Replies
	}
	for class := range replies[0].P {
		share := e.share(labelled, rest, class)
		if e.Method == ByModel && method != ByModel { // among corrected shares, and nothing bounds its own error
			share.Low, share.High = 0, 1
		}
		e.Shares = append(e.Shares, share)
	}
	for _, reply := range replies {
		e.Shares[floats.MaxIdx(reply.P)].Counted++
	}
	for class := range e.Shares {
		e.Shares[class].Counted /= float64(len(replies))
	}
	return e
}

func (e Estimates) share(labelled, rest []Reply, class int) Share {
	predicted, others := probabilities(labelled, class), probabilities(rest, class)
	if e.Method == ByModel {
		return e.interval(float64(len(rest)), mean{rest, others})
	}
	gold := make([]float64, len(labelled))
	for i, reply := range labelled {
		if reply.Label == class {
			gold[i] = 1
		}
	}
	if e.Method == ByLabels {
		return e.interval(float64(len(labelled)), mean{labelled, gold})
	}
	// The estimate is mean(gold − λ·predicted) + λ·mean(others).
	weight := tune(gold, predicted, others)
	floats.AddScaled(gold, -weight, predicted)
	floats.Scale(weight, others)
	return e.interval(float64(len(labelled)+len(rest)), mean{labelled, gold}, mean{rest, others})
}

func probabilities(replies []Reply, class int) []float64 {
	p := make([]float64, len(replies))
	for i, reply := range replies {
		p[i] = reply.P[class]
	}
	return p
}

// tune returns the weight λ of the model that gives the least variance, as ppi-python does.
func tune(gold, predicted, others []float64) float64 {
	n := float64(len(gold))
	spread := stat.Variance(append(predicted[:len(predicted):len(predicted)], others...), nil)
	if spread < 1e-12 {
		return 0
	}
	covariance := stat.Covariance(gold, predicted, nil) * (n - 1) / n
	return min(max(covariance/((1+n/float64(len(others)))*spread), 0), 1)
}

// mean is one term of an estimate: the mean of a value for each reply.
type mean struct {
	replies []Reply
	values  []float64
}

// interval is Korn and Graubard's, for the sum of some means. It finds how many independent labels would give the same
// variance, but no more than most, and takes the exact binomial interval of those. Unlike ±1.96 standard errors, it
// holds for a rare class. The first mean is that of the smallest sample.
func (e Estimates) interval(most float64, means ...mean) Share {
	estimate, variance := 0.0, 0.0
	for _, m := range means {
		centre, spread := stat.PopMeanVariance(m.values, nil)
		estimate += centre
		variance += spread / max(float64(len(m.values)-1), 1)
	}
	estimate = min(max(estimate, 0), 1)
	size := float64(len(means[0].values))
	if e.Unit == Threads {
		variance = max(variance, varianceByThread(means))
	}
	worth := size
	if estimate > 0 && estimate < 1 {
		worth = min(estimate*(1-estimate)/variance, most)
	}
	if e.Unit == Threads && size > 1 {
		worth *= math.Pow(studentT(size-1)/studentT(max(effectiveThreads(means[0].replies)-1, 1)), 2)
	}
	return Binomial(estimate, worth)
}

// Binomial gives the Clopper-Pearson interval of a share among so many independent labels.
func Binomial(share, labels float64) Share {
	s, hits := Share{Estimate: share, High: 1}, share*labels
	const least = 1e-3 // of a label; the bound then rounds to 0 or 1
	if hits > least {
		s.Low = distuv.Beta{Alpha: hits, Beta: labels - hits + 1}.Quantile(0.025)
	}
	if labels-hits > least {
		s.High = distuv.Beta{Alpha: hits + 1, Beta: labels - hits}.Quantile(0.975)
	}
	return s
}

func studentT(freedom float64) float64 {
	return distuv.StudentsT{Sigma: 1, Nu: freedom}.Quantile(0.975)
}

// varianceByThread is the cluster-robust variance. A large thread pulls the mean towards itself and so hides its own
// deviation, which is therefore scaled up (CR2).
func varianceByThread(means []mean) (variance float64) {
	var deviations []float64
	place := map[int]int{} // so that the sum has one order
	for _, m := range means {
		centre, size, sizes := stat.Mean(m.values, nil), float64(len(m.values)), threadSizes(m.replies)
		for i, reply := range m.replies {
			if _, found := place[reply.Thread]; !found {
				place[reply.Thread], deviations = len(deviations), append(deviations, 0)
			}
			if outside := 1 - float64(sizes[reply.Thread])/size; outside > 0 {
				deviations[place[reply.Thread]] += (m.values[i] - centre) / size / math.Sqrt(outside)
			}
		}
	}
	return floats.Dot(deviations, deviations)
}

func threadSizes(replies []Reply) map[int]int {
	sizes := map[int]int{}
	for _, reply := range replies {
		sizes[reply.Thread]++
	}
	return sizes
}

// effectiveThreads is how many threads of one size would spread the replies as evenly (Kish).
func effectiveThreads(replies []Reply) float64 {
	squares := 0
	for _, size := range threadSizes(replies) {
		squares += size * size
	}
	return float64(len(replies)*len(replies)) / float64(squares)
}
