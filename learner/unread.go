package learner

import (
	"slices"

	"hearsay/internal/config"
	"hearsay/models"
)

// Unread names the settings of a network that were changed for a model that trains none.
func Unread(r config.Recipe) []string {
	if _, isNetwork := models.Networks()[r.Model]; isNetwork {
		return nil
	}
	read := []string{"model", "seed", "device", "precision"}
	if UsesBackbone(r) {
		read = append(read, "backbone", "layers")
	}
	return slices.DeleteFunc(r.OwnNetworkSettings(), func(key string) bool { return slices.Contains(read, key) })
}
