// Package data embeds the parts of Hearsay's own corpus that the binary needs; see docs/corpus.md.
package data

import "embed"

// Written holds the invented, model-written training threads, as JSON Lines in the folder "written".
//
//go:embed written
var Written embed.FS

// Checks holds invented, model-written threads that no model is trained on, as JSON Lines.
//
//go:embed checks.jsonl
var Checks []byte

// EventFolds divides RumourEval's train and dev threads into three folds, each Twitter event whole in one.
//
//go:embed event-folds.tsv
var EventFolds []byte
