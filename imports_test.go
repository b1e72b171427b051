package hearsay

import (
	"os/exec"
	"strings"
	"testing"
)

func TestWhatPackagesDependOn(t *testing.T) {
	for forbidden, packages := range map[string]string{
		"hearsay/internal/allocator": ". ./recipe ./models ./learner ./server",
		"hearsay/internal/torch":     "./task ./internal/config ./internal/rundir",
	} {
		listed, err := exec.Command("go", append([]string{"list", "-deps"}, strings.Fields(packages)...)...).Output()
		if err != nil || strings.Contains(string(listed), forbidden) {
			t.Errorf("one of %s imports %s, or cannot be listed: %v", packages, forbidden, err)
		}
	}
}
