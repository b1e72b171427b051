package rundir

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"hearsay/internal/progress"
)

// savesPerTask is how often long work is saved at least, so that a crash costs less than a tenth of it.
const savesPerTask = 11

// Once returns what was stored at path, or else computes and stores it. This is
// how a run that was killed keeps its finished stages.
func Once[T any](path string, compute func() (T, error)) (result T, err error) {
	if err = load(path, &result); !errors.Is(err, fs.ErrNotExist) {
		return result, err
	}
	if result, err = compute(); err != nil {
		return result, err
	}
	return result, store(path, result)
}

// EachOnce computes a result for each of count items, in order. It stores those
// so far at path, now and then and when compute fails, and goes on from them. An
// empty path stores nothing. The meter may be nil.
func EachOnce[T any](path string, count int, meter *progress.Meter, compute func(i int) (T, error)) ([]T, error) {
	defer meter.Clear()
	var results []T
	save := func() error { return nil }
	if path != "" {
		if err := load(path, &results); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		save = func() error { return store(path, results) }
	}
	savedAt, saved := time.Now(), len(results)
	for len(results) < count {
		result, err := compute(len(results))
		if err != nil {
			return nil, errors.Join(err, save())
		}
		results = append(results, result)
		meter.Show(len(results), count, "")
		due := (len(results)-saved)*savesPerTask >= count || len(results) == count
		if elapsed := time.Since(savedAt); elapsed > time.Minute || (due && elapsed > time.Second) {
			if err := save(); err != nil {
				return nil, err
			}
			savedAt, saved = time.Now(), len(results)
		}
	}
	return results[:count], nil
}

func load[T any](path string, into *T) error {
	return ReadJSON(At(filepath.Dir(path)), filepath.Base(path), into)
}

func store[T any](path string, value T) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return WriteJSON(path, value)
}
