package model

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/stat"

	"hearsay/internal/config"
	"hearsay/internal/crowd"
	"hearsay/internal/infer"
	"hearsay/submission"
	"hearsay/task"
	"hearsay/thread"
)

// Input is a thread, with what a model of stances says of it for a model that takes that.
type Input struct {
	Thread  thread.Thread
	Stances [][]float64 // a row for each post
	// These come with the stances, from a model that gives them.
	Bases [][]float64 // a row for each reply
	Claim *float64
	// AsTrained is set where they are those of the run that the model learnt from, which then need not read again.
	AsTrained bool
	// Progress, if set, hears the share of the thread that a network has read.
	Progress func(done float64)
}

// Predictor gives class probabilities, by post id or by thread id.
type Predictor func(context.Context, Input) (Prediction, error)

// Member is one trained model. Only Predict must be set.
type Member struct {
	Predict Predictor
	Reasons func(Input) []thread.Reason
	Explain func(thread.Thread) (*Explanation, error)
	Close   func()

	curve []Epoch
}

// ByThread makes a Predictor of a model that gives a thread one row.
func ByThread(predict func(context.Context, Input) ([]float64, error)) Predictor {
	return func(ctx context.Context, in Input) (Prediction, error) {
		p, err := predict(ctx, in)
		return Prediction{Classes: map[string][]float64{in.Thread.ID: p}}, err
	}
}

// Model is a stored model, or the mean of several, ready to predict. It is safe for concurrent use.
type Model struct {
	Recipe  config.Recipe
	Task    task.Task
	members []Member
}

// Predict returns the mean of what the members say, with the first one's vectors.
func (m *Model) Predict(ctx context.Context, in Input) (Prediction, error) {
	var classes, bases []map[string][]float64
	var claims []float64
	var vectors map[string][]float32
	for i, one := range m.members {
		own := in
		if in.Progress != nil {
			own.Progress = func(done float64) { in.Progress((float64(i) + done) / float64(len(m.members))) }
		}
		predicted, err := one.Predict(ctx, own)
		if err != nil {
			return Prediction{}, err
		}
		if classes = append(classes, predicted.Classes); len(predicted.Bases) > 0 {
			bases = append(bases, predicted.Bases)
		}
		if vectors == nil {
			vectors = predicted.Vectors
		}
		if predicted.Claim != nil {
			claims = append(claims, *predicted.Claim)
		}
	}
	mean := Prediction{Classes: meanByID(classes), Bases: meanByID(bases), Vectors: vectors}
	if claims != nil {
		mean.Claim = new(stat.Mean(claims, nil))
	}
	return mean, ctx.Err()
}

func meanByID(members []map[string][]float64) map[string][]float64 {
	means := map[string][]float64{}
	for _, predicted := range members {
		for id, probabilities := range predicted {
			if means[id] == nil {
				means[id] = make([]float64, len(probabilities))
			}
			for class, p := range probabilities {
				means[id][class] += p / float64(len(members))
			}
		}
	}
	return means
}

// Input returns a thread with all that a model of stances says of it.
func (m *Model) Input(ctx context.Context, t thread.Thread) (Input, error) {
	predicted, err := m.Predict(ctx, Input{Thread: t})
	return m.InputOf(t, predicted), err
}

// InputOf lays a prediction of stances out by post. A stand-in and a blank post get the task's class for those.
func (m *Model) InputOf(t thread.Thread, predicted Prediction) Input {
	in := Input{
		Thread: t, Stances: make([][]float64, len(t.Posts)), Bases: make([][]float64, len(t.Posts)), Claim: predicted.Claim,
	}
	blank := slices.Index(m.Task.Classes, m.Task.Blank)
	for i, post := range t.Posts {
		in.Stances[i], in.Bases[i] = predicted.Classes[post.ID], predicted.Bases[post.ID]
		switch classes := len(m.Task.Classes); {
		case blank >= 0 && (in.Stances[i] == nil || post.Blank()):
			in.Stances[i] = make([]float64, classes)
			in.Stances[i][blank] = 1
		case in.Stances[i] == nil:
			in.Stances[i] = slices.Repeat([]float64{1 / float64(classes)}, classes)
		}
	}
	return in
}

// Judge gives a reading the verdict of a model of threads.
func (m *Model) Judge(ctx context.Context, in Input, reading *thread.Reading) error {
	predicted, err := m.Predict(ctx, in)
	if err != nil {
		return err
	}
	classes, p := m.Task.Classes, predicted.Classes[in.Thread.ID]
	reading.Probabilities, reading.Reasons = crowd.ByClass(classes, p), m.Reasons(in)
	if m.Task.Verdicts {
		verdict := submission.VerdictOf(classes, p)
		reading.Veracity, reading.Leaning, reading.Confidence = verdict.Reads(), verdict.Label, verdict.Confidence
	} else {
		likeliest := classes[slices.Index(p, slices.Max(p))]
		reading.Veracity, reading.Leaning, reading.Confidence = likeliest, likeliest, slices.Max(p)
	}
	return nil
}

// Reasons returns what moved a verdict, from the first member that can say.
func (m *Model) Reasons(in Input) []thread.Reason {
	for _, one := range m.members {
		if one.Reasons != nil {
			return one.Reasons(in)
		}
	}
	return nil
}

// Explain returns where the first member's attention went; nil from a model that has none.
func (m *Model) Explain(t thread.Thread) (*Explanation, error) {
	if explain := m.members[0].Explain; explain != nil {
		return explain(t)
	}
	return nil, nil
}

// Curves returns each member's learning curve; nil for one that has none.
func (m *Model) Curves() (curves [][]Epoch) {
	for _, one := range m.members {
		curves = append(curves, one.curve)
	}
	return curves
}

// Close frees the model's memory.
func (m *Model) Close() {
	for _, one := range m.members {
		if one.Close != nil {
			one.Close()
		}
	}
	m.members = nil
}

// Prediction is all that a model says of one thread.
type Prediction = infer.Prediction

// Attended is a post with the attention that it got.
type Attended struct {
	Post   string  `json:"post"`
	Weight float64 `json:"weight"`
}

// Explanation says where ClaHi-GAT looked in one thread.
type Explanation struct {
	Thread string `json:"thread"`
	// Replies have the highest event-level attention.
	Replies []Attended `json:"replies,omitempty"`
	// Neighbours are, by post id, the other posts that it heard most in the last layer.
	Neighbours map[string][]Attended `json:"neighbours,omitempty"`
}

// InTraining wraps a network that is not stored yet, so that it can be scored.
func InTraining(t task.Task, network Member) *Model {
	return &Model{Task: t, members: []Member{network}}
}
