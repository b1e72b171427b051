package bag

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"hearsay/models/linear"
	"hearsay/thread"
)

const (
	threadBags  = 3
	threadsC    = 1.0
	threadsFile = "bag-threads"
	// sharpness scales margins to logits. It is not fitted, so the floor's probabilities are rough.
	sharpness = 2.0
)

// Threads is a linear SVM on the words of a thread's source and replies.
type Threads struct {
	classes []string
	words   linear.BagSVM
}

type threadsSettings struct {
	Classes []string `json:"classes"`
}

// grams returns a thread's bags: the source's words and word pairs, its
// character n-grams, and the replies' words and word pairs.
func grams(t thread.Thread) []linear.Terms {
	words := linear.Map(t.Posts, Words)
	return []linear.Terms{linear.WordGrams(words[0]), linear.CharGrams(words[0]), linear.WordGrams(words[1:]...)}
}

// Labelled returns the indices of the threads whose label is among classes,
// and the class of each. Where thread.Rumour is a class, it takes in the veracities.
func Labelled(threads []thread.Thread, classes []string) (indices, labels []int, err error) {
	for i, t := range threads {
		label := slices.Index(classes, t.Label)
		if label < 0 && slices.Contains(thread.Veracities, t.Label) {
			label = slices.Index(classes, thread.Rumour)
		}
		if label >= 0 {
			indices, labels = append(indices, i), append(labels, label)
		}
	}
	if len(indices) == 0 {
		return nil, nil, fmt.Errorf("no thread has a label to learn from (%s)", strings.Join(classes, ", "))
	}
	return indices, labels, nil
}

// FitThreads learns from the threads that Labelled finds, counting the classes as equal.
func FitThreads(threads []thread.Thread, classes []string) (*Threads, error) {
	indices, labels, err := Labelled(threads, classes)
	if err != nil {
		return nil, err
	}
	bags := linear.Map(linear.Pick(threads, indices), grams)
	targets := linear.Targets{Labels: labels, Classes: len(classes), Weights: linear.Balance(labels, nil)}
	return &Threads{slices.Clone(classes), linear.FitBagSVM(bags, targets, maxTerms, threadsC)}, nil
}

// Classes returns the labels, in the order of Predict.
func (m *Threads) Classes() []string { return slices.Clone(m.classes) }

// Predict returns the probability of each class.
func (m *Threads) Predict(t thread.Thread) []float64 {
	margins := m.words.Scores(grams(t))
	floats.Scale(sharpness, margins)
	return linear.Softmax(margins)
}

// Save writes bag-threads.json and bag-threads.safetensors into dir.
func (m *Threads) Save(dir string) error {
	return linear.Save(dir, threadsFile, threadsSettings{m.classes}, func(store *linear.Store) {
		store.PutBagSVM("grams", m.words)
	})
}

// LoadThreads reads the Threads that was saved in dir.
func LoadThreads(dir string) (*Threads, error) {
	return linear.Load(os.DirFS(dir), dir, threadsFile, func(settings threadsSettings, store *linear.Store) *Threads {
		return &Threads{settings.Classes, store.BagSVM("grams", threadBags, len(settings.Classes))}
	})
}
