// Package head learns classes from a few labels: a logistic regression on the vectors of a frozen encoder.
package head

import (
	"errors"
	"io/fs"
	"math"

	"gonum.org/v1/gonum/stat"

	"hearsay/models/linear"
)

const (
	file = "head"
	// strength is the regression's C, for vectors of about unit length. Scores are flat from 1 to 3.
	strength = 2
)

// Post is what the encoder makes of a post.
type Post struct {
	Vector []float32
	// Prior is the encoder's own probabilities, where it knows the classes. The head then learns only to move them.
	Prior []float64
}

// Example is a labelled post.
type Example struct {
	Post
	ID     string
	Class  int
	Weight float64
}

// Head is safe for concurrent use.
type Head struct {
	shape
	mean, scale []float32
	weights     *linear.Model
}

type shape struct {
	Width   int `json:"width"`
	Classes int `json:"classes"`
}

// Fit counts the classes as equal.
func Fit(examples []Example, classes int) (h *Head, err error) {
	if len(examples) == 0 {
		return nil, errors.New("no post with a text has a label to learn from")
	}
	h = &Head{shape: shape{len(examples[0].Vector), classes}}
	for column := range h.Width {
		mean, deviation := stat.PopMeanStdDev(
			linear.Map(examples, func(e Example) float64 { return float64(e.Vector[column]) }), nil)
		scale := 0.0
		if deviation > 1e-6 {
			scale = 1 / (deviation * math.Sqrt(float64(h.Width)))
		}
		h.mean, h.scale = append(h.mean, float32(mean)), append(h.scale, float32(scale))
	}
	labels := linear.Map(examples, func(e Example) int { return e.Class })
	weights := linear.Balance(labels, linear.Map(examples, func(e Example) float64 { return e.Weight }))
	h.weights, err = linear.FitLogistic(linear.Data{
		Targets: linear.Targets{Labels: labels, Classes: classes, Weights: weights},
		Rows:    linear.Map(examples, func(e Example) linear.Vector { return h.row(e.Post) }), Columns: h.Width,
		Offsets: linear.Map(examples, Example.offsets),
	}, strength)
	return h, err
}

func (h *Head) row(p Post) linear.Vector {
	row := linear.Dense(p.Vector)
	for i := range row {
		row[i].Value = (row[i].Value - h.mean[i]) * h.scale[i]
	}
	return row
}

func (p Post) offsets() []float64 {
	const least = 1e-4 // so that labels can overrule an encoder that is sure
	return linear.Map(p.Prior, func(prior float64) float64 { return math.Log(prior + least) })
}

// Predict returns the probability of each class.
func (h *Head) Predict(p Post) []float64 {
	scores := h.weights.Scores(h.row(p))
	for class, offset := range p.offsets() {
		scores[class] += offset
	}
	return linear.Softmax(scores)
}

// Save writes head.json and head.safetensors into dir.
func (h *Head) Save(dir string) error {
	return linear.Save(dir, file, h.shape, func(store *linear.Store) {
		store.PutFloats("mean", h.mean)
		store.PutFloats("scale", h.scale)
		store.PutModel("weights", h.weights)
	})
}

// Load reads a Head from the root of files. The name is for errors.
func Load(files fs.FS, name string) (*Head, error) {
	return linear.Load(files, name, file, func(s shape, store *linear.Store) *Head {
		return &Head{s, store.Floats("mean", s.Width), store.Floats("scale", s.Width),
			store.Model("weights", s.Width, s.Classes)}
	})
}
