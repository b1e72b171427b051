package model

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"hearsay/internal/config"
	"hearsay/internal/language"
	"hearsay/internal/progress"
	"hearsay/internal/rundir"
	"hearsay/models/head"
	"hearsay/task"
	"hearsay/thread"
)

// Head is the model that learns only a last layer, on the vectors of a stored transformer.
const Head = "head"

// encoderFolder, in a head's folder, is a copy of that transformer's, since a later release ships another.
const encoderFolder = "encoder"

func init() {
	Register(Head, Kind{Covers: func(t task.Task) bool { return t.Posts }, Open: openHead})
}

// EncoderFor names the model that a head on these threads builds on, by the setting encoder.
func EncoderFor(r config.Recipe, threads []thread.Thread) string {
	if r.Encoder != "auto" {
		return r.Encoder
	}
	const looked = 200
	lead := 0
	for i := 0; i < len(threads); i += len(threads)/looked + 1 {
		if lead++; language.Of(threads[i]) != language.English {
			lead -= 2
		}
	}
	if lead < 0 {
		return Multilingual
	}
	return Shipped
}

// Encoder is a stored transformer that reads posts for a head.
type Encoder struct {
	*Model
	Dir     rundir.Dir
	classes []string // the head's
}

// FindEncoder returns the stored model of a name, if a head can build on it.
func FindEncoder(name string) (Stored, error) {
	stored, err := FindWhole(StanceRun(name))
	if err != nil {
		return stored, fmt.Errorf("encoder=%s: %w", name, err)
	}
	if r := stored.Recipe; r.Model != Transformer || !r.Task().Posts || r.Members > 1 {
		return stored, fmt.Errorf("encoder=%s: want shipped, fast, multilingual or a run of A with one transformer", name)
	}
	return stored, nil
}

// OpenEncoder opens the transformer in a model's own folder, for a head with these classes.
func OpenEncoder(ctx context.Context, library *Library, dir rundir.Dir, classes []string) (*Encoder, error) {
	opened, err := OpenFolder(ctx, library, dir)
	return &Encoder{opened, dir, classes}, err
}

// KnowsClasses reports whether the encoder has the head's classes, so that the head starts from its answers.
func (e *Encoder) KnowsClasses() bool { return slices.Equal(e.Task.Classes, e.classes) }

// post returns what the head gets of a post, and false for one that it leaves to the encoder. A known source stays
// as it was read, since the verdict turns on it and few sources get a label.
func (e *Encoder) post(read Prediction, t thread.Thread, id string) (head.Post, bool) {
	post := head.Post{Vector: read.Vectors[id]}
	if e.KnowsClasses() {
		post.Prior = read.Classes[id]
	}
	return post, post.Vector != nil && (post.Prior == nil || id != t.Source().ID)
}

// Examples returns the labelled posts of each thread. It reads no post that they do not rest on.
func (e *Encoder) Examples(
	ctx context.Context, threads []thread.Thread, meter *progress.Meter,
) ([][]head.Example, error) {
	const together = 32 // threads, so that small ones fill a batch
	defer meter.Clear()
	examples, done, counting := make([][]head.Example, len(threads)), 0, sync.Mutex{}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(together)
	for i, whole := range threads {
		group.Go(func() error {
			t := whole.Leading(func(post int) bool { return whole.Posts[post].Stance != "" })
			read, err := e.Predict(ctx, Input{Thread: t})
			for _, labelled := range t.Posts {
				class := slices.Index(e.classes, labelled.Stance)
				if post, taken := e.post(read, t, labelled.ID); taken && class >= 0 && !labelled.StandIn && !labelled.Blank() {
					examples[i] = append(examples[i], head.Example{Post: post, ID: labelled.ID, Class: class, Weight: 1})
				}
			}
			counting.Lock()
			defer counting.Unlock()
			done++
			meter.Show(done, len(threads), "")
			return err
		})
	}
	return examples, group.Wait()
}

// Store writes a head with its encoder into a model's folder.
func (e *Encoder) Store(fitted *head.Head, dir string) error {
	own := filepath.Join(dir, encoderFolder)
	if err := os.RemoveAll(own); err != nil { // from a run that was stopped
		return err
	}
	if err := os.CopyFS(own, e.Dir.Files); err != nil {
		return err
	}
	return fitted.Save(dir)
}

func openHead(ctx context.Context, library *Library, stored Stored) (Member, error) {
	fitted, err := head.Load(stored.Dir.Files, stored.Dir.Name)
	if err != nil {
		return Member{}, err
	}
	e, err := OpenEncoder(ctx, library, stored.Dir.Sub(encoderFolder), stored.Classes)
	if err != nil {
		return Member{}, err
	}
	return Member{Close: e.Close, Predict: func(ctx context.Context, in Input) (Prediction, error) {
		read, err := e.Predict(ctx, in)
		for id := range read.Classes {
			post, taken := e.post(read, in.Thread, id)
			switch {
			case post.Prior != nil && !taken:
			case len(post.Vector) != fitted.Width || len(stored.Classes) != fitted.Classes:
				return Prediction{}, fmt.Errorf("%s is damaged: its head does not fit its encoder", stored.Dir.Name)
			default:
				read.Classes[id] = fitted.Predict(post)
			}
		}
		if !e.KnowsClasses() {
			read.Bases = nil // they are of supports and denials
		}
		return read, err
	}}, nil
}
