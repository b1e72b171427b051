package experiment

import (
	"context"
	"path/filepath"
	"time"

	"hearsay/internal/model"
	"hearsay/internal/train/results"
	"hearsay/submission"
	"hearsay/thread"
)

func (v validator) stage(ctx context.Context, p plan, scored map[string][]thread.Thread) (results.Stage, error) {
	started := time.Now()
	trained, err := v.trainer.train(ctx, p)
	if err != nil {
		return results.Stage{}, err
	}
	defer trained.Close()
	s := results.Stage{
		Predicted: map[string]submission.Probabilities{}, Curves: trained.Curves(),
		Reasons: map[string][]thread.Reason{}, Early: map[string][]results.Tally{},
	}
	for _, split := range model.Splits {
		threads := scored[split]
		if len(threads) == 0 {
			continue
		}
		path, meter := filepath.Join(p.work, split+"-predictions.json"), v.trainer.Meter(p.name+", predicting "+split)
		if s.Predicted[split], err = v.trainer.predict(ctx, trained, threads, path, meter); err != nil {
			return s, err
		}
		if err := v.explain(ctx, trained, threads, &s); err != nil {
			return s, err
		}
		if v.trainer.data.Request.Recipe.Early && split != thread.Test {
			if s.Early[split], err = v.detectEarly(ctx, trained, threads); err != nil {
				return s, err
			}
		}
	}
	s.Seconds = time.Since(started).Seconds()
	return s, nil
}

func (v validator) explain(ctx context.Context, trained *model.Model, threads []thread.Thread, s *results.Stage) error {
	for _, t := range threads {
		in, err := v.trainer.input(ctx, trained, t)
		if err != nil {
			return err
		}
		if reasons := trained.Reasons(in); len(reasons) > 0 {
			s.Reasons[t.ID] = reasons
		}
		explanation, err := trained.Explain(t)
		if err != nil {
			return err
		}
		if explanation != nil {
			s.Explanations = append(s.Explanations, explanation)
		}
	}
	return nil
}

// detectEarly scores a model trained on whole threads at each cut.
func (v validator) detectEarly(
	ctx context.Context, trained *model.Model, threads []thread.Thread,
) ([]results.Tally, error) {
	cuts := results.EarlyCuts()
	tallies := make([]results.Tally, len(cuts))
	for i, cut := range cuts {
		for _, t := range threads {
			predicted, err := v.trainer.predict(ctx, trained, []thread.Thread{cut(t)}, "", nil)
			if err != nil {
				return nil, err
			}
			if tallies[i].All++; predicted.Labels()[t.ID] == t.Label {
				tallies[i].Right++
			}
		}
	}
	return tallies, nil
}
