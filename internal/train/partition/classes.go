package partition

import (
	"context"
	"errors"
	"maps"
	"slices"

	"hearsay/corpus"
	"hearsay/internal/dataset"
	"hearsay/thread"
)

// mostOwnClasses tells a column of classes from one of free text.
const mostOwnClasses = 50

// OwnClasses returns the labels of a request's posts, if its recipe names none and none is a usual stance. Where
// only some are, the others may be typing errors, and the reader's error stands.
func (l *Loader) OwnClasses(ctx context.Context, request Request) ([]string, error) {
	one := &loading{l, request, request.Recipe.Task()}
	if !one.task.Posts || request.Recipe.Labels != "" || len(request.Data) == 0 {
		return nil, nil
	}
	_, refusal := one.read(ctx, request.Data...)
	if !errors.Is(refusal, corpus.ErrUnknownLabel) {
		return nil, refusal
	}
	options, lenient := one.readOptions(), corpus.AnyLabels()
	options.Stances, options.Labels = lenient.Stances, lenient.Labels
	found := map[string]bool{}
	if _, err := dataset.Stream(ctx, options, request.Data, func(t thread.Thread) error {
		for _, label := range one.task.Gold([]thread.Thread{t}) {
			found[label] = true
		}
		return nil
	}); err != nil {
		return nil, refusal // standard input cannot be read twice
	}
	usual := slices.ContainsFunc(thread.Stances, func(stance string) bool { return found[stance] })
	if usual || len(found) < 2 || len(found) > mostOwnClasses {
		return nil, refusal
	}
	return slices.Sorted(maps.Keys(found)), nil
}
