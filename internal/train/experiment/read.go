package experiment

import (
	"context"
	"errors"
	"fmt"

	"hearsay/corpus"
	"hearsay/internal/dataset"
)

func (j *job) readOptions() corpus.Options {
	options := dataset.Options(j.Recipe)
	options.Columns, options.SkipBad = j.Columns, j.SkipBad
	return options
}

// read is ReadData that remembers, since the runs of a sweep share their data.
func (j *job) read(ctx context.Context, paths ...string) (*corpus.Corpus, error) {
	options := j.readOptions()
	key := fmt.Sprintf("%q %v", paths, options)
	if c, found := j.corpora[key]; found {
		return c, nil
	}
	c, err := dataset.Read(ctx, options, paths...)
	if errors.Is(err, corpus.ErrUnknownLabel) {
		return nil, fmt.Errorf("%w; name your own classes with --set labels=A,B,C", err)
	} else if err != nil {
		return nil, err
	}
	j.Account(c)
	j.corpora[key] = c
	return c, nil
}
