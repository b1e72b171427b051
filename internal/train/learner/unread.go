package learner

import (
	"slices"

	"hearsay/internal/config"
	"hearsay/internal/model"
)

// Unread names the settings of a network that were changed for a model that trains none.
func Unread(r config.Recipe) []string {
	if model.KindOf(r).Network {
		return nil
	}
	read := []string{"model", "seed", "device", "precision"}
	if model.UsesBackbone(r) {
		read = append(read, "backbone", "layers")
	}
	return slices.DeleteFunc(r.OwnNetworkSettings(), func(key string) bool { return slices.Contains(read, key) })
}
