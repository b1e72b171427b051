// Package models holds the networks, one to a file, and the one loop that
// trains them all.
package models

import "hearsay/internal/config"

// The ways in which a pretrained backbone can learn.
const (
	Adapters = "adapters"
	Full     = "full"
	Frozen   = "frozen"
)

// Settings shape a network and its training. `pipeline recipes default` explains each.
type Settings config.Network
