package results

import (
	"slices"
	"strings"
	"testing"

	"hearsay/internal/config"
)

func TestAReportListsOnlyTheSettingsThatWereUsed(t *testing.T) {
	for _, c := range []struct{ recipe, task, used, unused string }{
		{
			"bag", "A", "model seed deny_boost",
			"backbone epochs rate signals fold_count teacher_share expand_limit early encoder",
		},
		{"default", "A", "backbone rank epochs layout", "graph width slice signals sentence train_unverified"},
		{"head", "A", "encoder", "rank epochs signals"},
		{"clahi", "rumour", "graph width epochs", "rank layout deny_boost calibrate"},
	} {
		recipe, err := config.Load(c.recipe, c.task)
		if err != nil {
			t.Fatal(err)
		}
		read := readSettings(recipe, false, false)
		for _, s := range recipe.List() {
			if wrong := map[bool]string{true: c.unused, false: c.used}[read(s)]; slices.Contains(strings.Fields(wrong), s.Key) {
				t.Errorf("%s: %s is listed: %t", c.recipe, s.Key, read(s))
			}
		}
	}
}
