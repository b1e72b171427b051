// Package preprocess normalises the text of a post before a model reads it.
package preprocess

import "fmt"

// Named returns the normalisation that a recipe calls "handles", "light" or "paper".
func Named(name string) (func(string) string, error) {
	switch name {
	case "handles":
		return withHandles, nil
	case "light":
		return Light, nil
	case "paper":
		return Paper, nil
	}
	return nil, fmt.Errorf("unknown preprocessing %q: use handles, light or paper", name)
}
