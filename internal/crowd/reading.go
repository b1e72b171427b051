package crowd

import (
	"gonum.org/v1/gonum/floats"

	"hearsay/thread"
)

// Posts joins a thread's posts to a model's rows of probabilities, one for each post.
// The bases may be nil, or have nil rows.
func Posts(t thread.Thread, stances, bases [][]float64) []thread.PostReading {
	return PostsOfClasses(t, thread.Stances, stances, bases)
}

// PostsOfClasses is Posts for a model with any classes.
func PostsOfClasses(t thread.Thread, classes []string, stances, bases [][]float64) []thread.PostReading {
	readings := make([]thread.PostReading, 0, len(t.Posts))
	for i, depth := range t.Depths() {
		post := t.Posts[i]
		if post.StandIn {
			continue
		}
		reading := thread.PostReading{
			ID: post.ID, Parent: post.Parent, Depth: depth, Author: post.Author, Time: post.Time, Text: post.Text,
			Stance: classes[floats.MaxIdx(stances[i])], Probabilities: ByClass(classes, stances[i]),
			Given: post.Stance, GivenBasis: post.Basis, Columns: post.Columns,
			URL: post.Meta.URL, Links: post.Meta.Links, Likes: post.Meta.Likes, AccountCreated: post.Meta.AccountCreated,
		}
		if bases != nil && bases[i] != nil {
			reading.BasisProbabilities = ByClass(thread.Bases, bases[i])
			if reading.Stance == thread.Support || reading.Stance == thread.Deny {
				reading.Basis = thread.Bases[floats.MaxIdx(bases[i])]
			}
		}
		readings = append(readings, reading)
	}
	return readings
}

// ByClass names a row of probabilities.
func ByClass(classes []string, p []float64) map[string]float64 {
	named := make(map[string]float64, len(classes))
	for i, class := range classes {
		named[class] = p[i]
	}
	return named
}
