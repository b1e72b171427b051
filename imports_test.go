package hearsay

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

func TestWhatPackagesDependOn(t *testing.T) {
	const reading = ". ./corpus ./evidence ./server ./internal/bulk ./internal/dataset ./internal/evaluate"
	for _, rule := range []struct{ packages, forbidden string }{
		{"./...", "gotch hearsay/internal/train/torch"},
		{"-tags libtorch " + reading, "gotch hearsay/internal/train/ hearsay/expand"},
		{"-tags libtorch ./models", "hearsay/internal/train/allocator"},
		{"./internal/model ./internal/train/learner", "hearsay/corpus"},
		// A published rating would give away the answer of subtask B.
		{"-tags libtorch . ./models/... ./internal/train/...", "hearsay/internal/match/factcheck"},
		{"./internal/progress", "hearsay/internal/report"},
	} {
		list := exec.Command("go", append([]string{"list", "-deps"}, strings.Fields(rule.packages)...)...)
		list.Env = append(os.Environ(), "CGO_ENABLED=1")
		listed, err := list.Output()
		if err != nil {
			t.Fatalf("listing %s: %v", rule.packages, err)
		}
		for forbidden := range strings.FieldsSeq(rule.forbidden) {
			if strings.Contains(string(listed), forbidden) {
				t.Errorf("one of %s imports %s", rule.packages, forbidden)
			}
		}
	}
}
