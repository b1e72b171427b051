// Package bag holds the floor of every task: linear models on bags of words,
// fitted in seconds. Its models are safe for concurrent use.
package bag

import (
	"errors"
	"io/fs"
	"slices"

	"hearsay/models/linear"
	"hearsay/preprocess"
	"hearsay/thread"
)

const (
	maxTerms    = 200_000 // in each bag
	stanceC     = 1.0
	stanceFolds = 5
	stanceFile  = "bag-stance"
	// A post's place is one of: source, direct reply, deeper reply.
	places = 3
)

// Link is the word that Words gives for a link.
const Link = "urlurlurl"

var errNoStances = errors.New("no post has a stance to learn from")

// Stance is a logistic regression on a post's words and its place in the thread.
type Stance struct {
	blocks linear.Blocks
	model  *linear.Model
	stanceSettings
}

type stanceSettings struct {
	Classes []string `json:"classes,omitempty"` // absent for thread.Stances
}

func (s stanceSettings) classes() []string {
	if s.Classes == nil {
		return thread.Stances
	}
	return s.Classes
}

// reading is all that Stance sees of a post.
type reading struct {
	bags  []linear.Terms
	place int
	label int // -1 where there is nothing to learn
}

func (s stanceSettings) read(t thread.Thread) []reading {
	readings := make([]reading, len(t.Posts))
	for i, depth := range t.Depths() {
		post := t.Posts[i]
		readings[i] = reading{[]linear.Terms{linear.WordGrams(Words(post))}, min(depth, places-1), s.stanceOf(post)}
	}
	return readings
}

func (s stanceSettings) stanceOf(post thread.Post) int {
	if post.StandIn {
		return -1
	}
	return slices.Index(s.classes(), post.Stance)
}

func (s stanceSettings) hasStances(t thread.Thread) bool {
	return slices.ContainsFunc(t.Posts, func(post thread.Post) bool { return s.stanceOf(post) >= 0 })
}

func (s stanceSettings) withStances(threads []thread.Thread) []thread.Thread {
	return slices.DeleteFunc(slices.Clone(threads), func(t thread.Thread) bool { return !s.hasStances(t) })
}

// Words returns a post's words; a blank post and a stand-in have none.
func Words(post thread.Post) []string {
	if post.StandIn || post.Blank() {
		return nil
	}
	words := preprocess.Words(post.Text)
	for i, word := range words {
		// Twitter15/16 write URL for a link, which would give the corpus away.
		if word == "url" {
			words[i] = Link
		}
	}
	return words
}

// FitStance learns from the posts that have a stance, counting the classes as equal.
func FitStance(threads []thread.Thread, classes []string) (*Stance, error) {
	var s stanceSettings
	if !slices.Equal(classes, thread.Stances) {
		s.Classes = classes
	}
	return fitStance(linear.Map(s.withStances(threads), s.read), s)
}

func fitStance(threads [][]reading, settings stanceSettings) (*Stance, error) {
	posts := slices.DeleteFunc(slices.Concat(threads...), func(post reading) bool { return post.label < 0 })
	if len(posts) == 0 {
		return nil, errNoStances
	}
	bags := linear.Map(posts, func(post reading) []linear.Terms { return post.bags })
	s := &Stance{blocks: linear.FitBlocks(bags, maxTerms), stanceSettings: settings}
	labels := linear.Map(posts, func(post reading) int { return post.label })
	var err error
	s.model, err = linear.FitLogistic(linear.Data{
		Targets: linear.Targets{Labels: labels, Classes: len(s.classes()), Weights: linear.Balance(labels, nil)},
		Rows:    linear.Map(posts, s.vector), Columns: s.blocks.Columns() + places,
	}, stanceC)
	if err != nil {
		return nil, err
	}
	return s, nil
}

func (s *Stance) vector(post reading) linear.Vector {
	return append(s.blocks.Vector(post.bags), linear.Entry{Column: int32(s.blocks.Columns() + post.place), Value: 1})
}

// Predict returns a row of probabilities for each post, in the order of the classes that it was fitted on.
func (s *Stance) Predict(t thread.Thread) [][]float64 {
	return linear.Map(s.read(t), func(post reading) []float64 { return linear.Softmax(s.model.Scores(s.vector(post))) })
}

// CrossFit predicts each thread's stances with a model that trained on no
// thread of its id, nor on its event if there are several. A thread's rows are
// nil if no other thread has stances.
func CrossFit(threads []thread.Thread, seed int64) ([][][]float64, error) {
	var usual stanceSettings
	var labelled []thread.Thread
	fold := map[string]int{}
	for _, t := range usual.withStances(threads) {
		if _, seen := fold[t.ID]; !seen {
			fold[t.ID] = 0
			labelled = append(labelled, t)
		}
	}
	if len(labelled) == 0 {
		return nil, errNoStances
	}
	readings := linear.Map(labelled, usual.read)
	// Model 0 trains on everything, and serves the threads that no model trains on.
	training := [][][]reading{readings}
	for _, split := range linear.Splits(linear.Map(labelled, func(t thread.Thread) string { return t.Event }), stanceFolds,
		seed) {
		for _, i := range split.Held {
			fold[labelled[i].ID] = len(training)
		}
		training = append(training, linear.Pick(readings, split.Train))
	}
	models := make([]*Stance, len(training))
	stances := make([][][]float64, len(threads))
	for i, t := range threads {
		f, trainedOn := fold[t.ID]
		if trainedOn && f == 0 {
			continue
		}
		if models[f] == nil {
			var err error
			if models[f], err = fitStance(training[f], usual); err != nil {
				return nil, err
			}
		}
		stances[i] = models[f].Predict(t)
	}
	return stances, nil
}

// Save writes bag-stance.json and bag-stance.safetensors into dir.
func (s *Stance) Save(dir string) error {
	return linear.Save(dir, stanceFile, s.stanceSettings, func(store *linear.Store) {
		store.PutBlocks("words", s.blocks)
		store.PutModel("weights", s.model)
	})
}

// LoadStance reads a Stance from the root of files, such as an embedded folder. The name is for errors.
func LoadStance(files fs.FS, name string) (*Stance, error) {
	return linear.Load(files, name, stanceFile, func(s stanceSettings, store *linear.Store) *Stance {
		blocks := store.Blocks("words", 1)
		return &Stance{blocks, store.Model("weights", blocks.Columns()+places, len(s.classes())), s}
	})
}
