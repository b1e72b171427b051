package distil

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/go-json-experiment/json"

	"hearsay/internal/model"
	"hearsay/internal/rundir"
	"hearsay/thread"
)

// Teacher is a stored model of stances whose answers are kept in the user's cache, so that all runs
// together have it read each thread once. The cache holds digests and probabilities, and no text.
type Teacher struct {
	run     rundir.Dir
	library *model.Library
	model   *model.Model // opened on first need
	cache   *os.File
	known   map[string]Answer
}

// Answer is what a teacher says of a thread, with a row for each post.
type Answer struct {
	Digest  string      `json:"digest"`
	Stances [][]float32 `json:"stances"`
	Bases   [][]float32 `json:"bases"` // empty rows where there is none
	Claim   *float64    `json:"claim,omitzero"`
}

// openTeacher reads the answers that a run's model has given so far.
func openTeacher(library *model.Library, run rundir.Dir) (*Teacher, error) {
	name, err := run.Sub(rundir.ModelFolder).Fingerprint()
	if err != nil {
		return nil, err
	}
	root, err := os.UserCacheDir()
	if err != nil {
		return nil, err
	}
	path := filepath.Join(root, "hearsay", "teachers", name+".jsonl")
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, cacheError(err)
	}
	t := &Teacher{run: run, library: library, known: map[string]Answer{}}
	if t.cache, err = os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o666); err != nil {
		return nil, cacheError(err)
	}
	content, err := io.ReadAll(t.cache)
	if err != nil {
		return nil, errors.Join(cacheError(err), t.Close())
	}
	for line := range bytes.Lines(content) {
		var answer Answer
		if json.Unmarshal(line, &answer) == nil { // else a kill has cut it short, and it is made again
			t.known[answer.Digest] = answer
		}
	}
	return t, nil
}

// Answer returns the teacher's probabilities for a thread.
func (t *Teacher) Answer(ctx context.Context, one thread.Thread) (answer Answer, err error) {
	digest := digestOf(one)
	if known := t.known[digest]; len(known.Stances) == len(one.Posts) && len(known.Bases) == len(one.Posts) {
		return known, ctx.Err()
	}
	if t.model == nil {
		if t.model, err = model.Open(ctx, t.library, t.run); err != nil {
			return answer, err
		}
	}
	in, err := t.model.Input(ctx, one)
	if err != nil {
		return answer, err
	}
	answer = Answer{digest, singles(in.Stances), singles(in.Bases), in.Claim}
	t.known[digest] = answer
	line, err := json.Marshal(answer)
	if err == nil { // one write, which starts its line, so that neither another process nor a cut line spoils it
		_, err = t.cache.Write(append([]byte("\n"), line...))
	}
	return answer, cacheError(err)
}

// Close frees the model.
func (t *Teacher) Close() error {
	if t.model != nil {
		t.model.Close()
	}
	return cacheError(t.cache.Close())
}

// digestOf covers all that a model may read of a thread, and no label.
func digestOf(t thread.Thread) string {
	sum := sha256.New()
	for i, parent := range t.Parents() {
		post := t.Posts[i]
		meta, _ := json.Marshal(post.Meta, json.OmitZeroStructFields(true)) // as far as it can be spelled
		fmt.Fprintf(sum, "%d %t %d %q %s\n", parent, post.StandIn, post.Time.Unix(), post.Text, meta)
	}
	return fmt.Sprintf("%x", sum.Sum(nil)[:16])
}

func singles(rows [][]float64) [][]float32 {
	narrow := make([][]float32, len(rows))
	for i, row := range rows {
		for _, p := range row {
			narrow[i] = append(narrow[i], float32(p))
		}
	}
	return narrow
}

func cacheError(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("keeping the teacher's answers in the cache, which XDG_CACHE_HOME can move: %w", err)
}
