package format

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"hearsay/thread"
)

// AnyClass among the classes of Options lets every other label through, in lower case.
const AnyClass = "*"

// ErrUnknownLabel is wrapped when a post's stance or a thread's label is none of the classes.
var ErrUnknownLabel = errors.New("is none of")

// noneOf is what becomes of a word that is none of a field's choices.
func noneOf(what, word string, choices []string) (string, error) {
	switch {
	case slices.Contains(choices, AnyClass):
		return strings.ToLower(word), nil
	case what == "stance" || what == "label":
		return "", fmt.Errorf("the %s %.40q %w %s", what, word, ErrUnknownLabel, strings.Join(choices, ", "))
	}
	return "", fmt.Errorf("the %s %.40q is none of %s", what, word, strings.Join(choices, ", "))
}

// Stance returns the class that a cell spells, or "" for an empty cell.
func (o Options) Stance(cell Scalar) (string, error) {
	return class("stance", cell, o.Stances, thread.Stances)
}

// ThreadLabel is Stance for the label of a thread.
func (o Options) ThreadLabel(cell Scalar) (string, error) {
	return class("label", cell, o.Labels, Labels)
}

func class(what string, cell Scalar, given, usual []string) (string, error) {
	if given == nil {
		given = usual
	}
	// A class of the user's may be spelled like an empty cell, as "none" is.
	if i := slices.IndexFunc(given, func(name string) bool { return strings.EqualFold(name, cell.Trimmed()) }); i >= 0 {
		return given[i], nil
	}
	return OneOf(what, cell, given)
}
