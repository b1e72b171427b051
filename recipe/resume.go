package recipe

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// once returns what was stored at path, or else computes and stores it. This is
// how a run that was killed keeps its finished stages.
func once[T any](path string, compute func() (T, error)) (result T, err error) {
	if err = recall(path, &result); !errors.Is(err, fs.ErrNotExist) {
		return result, err
	}
	if result, err = compute(); err != nil {
		return result, err
	}
	return result, remember(path, result)
}

// eachOnce computes a result for each of count items, in order. It stores those
// so far at path, now and then and when compute fails, and goes on from them. An
// empty path stores nothing. The meter may be nil.
func eachOnce[T any](path string, count int, progress *meter, compute func(i int) (T, error)) (results []T, err error) {
	if progress != nil {
		defer progress.clear()
	}
	save := func() error { return nil }
	if path != "" {
		if err := recall(path, &results); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		save = func() error { return remember(path, results) }
	}
	lastSave, lastSaved := time.Now(), len(results)
	for len(results) < count {
		result, err := compute(len(results))
		if err != nil {
			return nil, errors.Join(err, save())
		}
		if results = append(results, result); progress != nil {
			progress.show(len(results), count, "")
		}
		elapsed, tenth := time.Since(lastSave), (len(results)-lastSaved)*11 >= count || len(results) == count
		if elapsed > time.Minute || (tenth && elapsed > time.Second) {
			if err := save(); err != nil {
				return nil, err
			}
			lastSave, lastSaved = time.Now(), len(results)
		}
	}
	return results[:count], nil
}

func recall[T any](path string, into *T) error {
	return readJSON(Folder(filepath.Dir(path)), filepath.Base(path), into)
}

func remember[T any](path string, value T) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return writeJSON(path, value)
}
