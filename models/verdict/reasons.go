package verdict

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/floats"

	"hearsay/models/linear"
	"hearsay/thread"
)

const (
	mostSignals = 4
	mostReplies = 3
	leastWeight = 0.01
)

// Reasons returns the signals and the replies that moved the verdict most, in
// any direction, the strongest first.
func (m *Model) Reasons(example Example) []thread.Reason {
	signals, replies := m.causes(example)
	reasons := slices.Concat(
		strongest(linear.Map(signals, m.reason), mostSignals), strongest(linear.Map(replies, m.reason), mostReplies),
	)
	return strongest(reasons, len(reasons))
}

// cause is what a signal or a reply adds to each class's logit.
type cause struct {
	signal, post string
	logits       []float64
}

// causes splits the logits exactly, leaving only the biases.
func (m *Model) causes(example Example) (signals, replies []cause) {
	v := newView(example)
	e := m.options.gather(v)
	effect := func(part int, model *linear.Model, row linear.Vector) []float64 {
		logits := model.Scores(row)
		floats.Sub(logits, model.Scores(nil))
		floats.Scale(m.pool.Weights[part], logits)
		return logits
	}
	source := m.parts.source
	signals = []cause{
		{signal: "the source's choice of words", logits: effect(sourcePart, source.Model, source.Blocks.Vector(e.source))},
	}
	named := m.options.signals()
	for _, entry := range m.parts.signals.Scaler.Vector(e.signals) {
		name := named[entry.Column].high
		if entry.Value < 0 {
			name = named[entry.Column].low
		}
		signals = append(
			signals, cause{signal: name, logits: effect(signalsPart, m.parts.signals.Model, linear.Vector{entry})},
		)
	}
	bags := linear.Map(v.words[1:], func(words []string) linear.Terms { return linear.WordGrams(words) })
	for i, share := range m.parts.replies.Blocks[0].Shares(e.replies[0], bags) {
		replies = append(
			replies, cause{post: v.Thread.Posts[i+1].ID, logits: effect(repliesPart, m.parts.replies.Model, share)},
		)
	}
	return signals, replies
}

// reason names the class that gains most, and its gain over the mean of the others.
func (m *Model) reason(c cause) thread.Reason {
	best := floats.MaxIdx(c.logits)
	others := (floats.Sum(c.logits) - c.logits[best]) / float64(len(c.logits)-1)
	return thread.Reason{Signal: c.signal, Post: c.post, Towards: m.classes[best], Weight: c.logits[best] - others}
}

func strongest(reasons []thread.Reason, most int) []thread.Reason {
	reasons = slices.DeleteFunc(reasons, func(r thread.Reason) bool { return r.Weight < leastWeight })
	slices.SortStableFunc(reasons, func(a, b thread.Reason) int { return cmp.Compare(b.Weight, a.Weight) })
	return reasons[:min(most, len(reasons))]
}
