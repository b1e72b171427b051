//go:build libtorch

// Package models holds the networks, one to a file, and the one loop that
// trains them all.
package models

// The ways in which a pretrained backbone can learn.
const (
	Adapters = "adapters"
	Full     = "full"
	Frozen   = "frozen"
)
