package linear

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Pool joins the scores of several models: a weighted sum, plus a bias for each class.
type Pool struct {
	Weights []float64 // one a model
	Biases  []float64 // one a class
}

// Scores joins one item's scores, which are indexed [model, class].
func (p Pool) Scores(parts [][]float64) []float64 {
	scores := slices.Clone(p.Biases)
	for m, part := range parts {
		floats.AddScaled(scores, p.Weights[m], part)
	}
	return scores
}

// FitPool fits a pool to held-out scores, indexed [item, model, class], by the
// weighted log loss. A penalty of pull on the squared distance keeps it near
// start while there are few items.
func FitPool(items [][][]float64, targets Targets, start Pool, pull float64) (Pool, error) {
	models := len(start.Weights)
	origin := slices.Concat(start.Weights, start.Biases)
	x, err := minimise(origin, func(x, gradient []float64) float64 {
		floats.SubTo(gradient, x, origin)
		loss := pull * floats.Dot(gradient, gradient) / 2
		floats.Scale(pull, gradient)
		for i, parts := range items {
			slopes := Pool{x[:models], x[models:]}.Scores(parts)
			loss += logLoss(slopes, targets.Labels[i], targets.weight(i))
			for m, part := range parts {
				gradient[m] += floats.Dot(slopes, part)
			}
			floats.Add(gradient[models:], slopes)
		}
		return loss
	})
	if err != nil {
		return Pool{}, err
	}
	x = widen(narrow(x)) // as it will be stored
	return Pool{x[:models], x[models:]}, nil
}

// ScalePool multiplies a pool by the one positive factor that suits held-out
// scores best, by the weighted log loss. The likeliest class stays the same.
func ScalePool(items [][][]float64, targets Targets, pool Pool) (Pool, error) {
	x, err := minimise([]float64{0}, func(x, gradient []float64) float64 {
		loss := x[0] * x[0] / 2 // keeps the factor finite where the items are all right or all wrong
		gradient[0] = x[0]
		for i, parts := range items {
			scores := pool.scaled(math.Exp(x[0])).Scores(parts)
			slopes := slices.Clone(scores)
			loss += logLoss(slopes, targets.Labels[i], targets.weight(i))
			gradient[0] += floats.Dot(slopes, scores)
		}
		return loss
	})
	if err != nil {
		return Pool{}, err
	}
	pool = pool.scaled(math.Exp(x[0]))
	return Pool{widen(narrow(pool.Weights)), widen(narrow(pool.Biases))}, nil
}

func (p Pool) scaled(factor float64) Pool {
	times := func(x float64) float64 { return factor * x }
	return Pool{Map(p.Weights, times), Map(p.Biases, times)}
}

// PutPool stores a pool.
func (s *Store) PutPool(name string, pool Pool) {
	s.PutFloats(name+".weights", narrow(pool.Weights))
	s.PutFloats(name+".biases", narrow(pool.Biases))
}

// Pool reads a pool of the given shape.
func (s *Store) Pool(name string, models, classes int) Pool {
	return Pool{widen(s.Floats(name+".weights", models)), widen(s.Floats(name+".biases", classes))}
}
