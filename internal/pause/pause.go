// Package pause lets the caller of long work follow it, and hold it between its steps.
package pause

import "context"

type key struct{}

// With returns a context under which At calls between.
func With(ctx context.Context, between func(done float64) error) context.Context {
	return context.WithValue(ctx, key{}, between)
}

// At is called before each step, with no lock held, and with the share of the work that is done.
// An error ends the work.
func At(ctx context.Context, done float64) error {
	if between, ok := ctx.Value(key{}).(func(float64) error); ok && ctx.Err() == nil {
		return between(done)
	}
	return ctx.Err()
}
