package config

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"hearsay/task"
)

func writeTemp(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestBaseGivesEverySetting(t *testing.T) {
	file, err := readRecipe(baseRecipe)
	if err != nil {
		t.Fatal(err)
	}
	for _, setting := range (Recipe{}).List() {
		if _, given := file.shared[setting.Key]; !given {
			t.Errorf("base.toml lacks %s", setting.Key)
		}
	}
}

func TestPrintedRecipesLoadAgainHoweverTheyAreSaved(t *testing.T) {
	loaded := 0
	for _, name := range Names() {
		for _, taskName := range task.Names() {
			want, err := Load(name, taskName)
			if errors.Is(err, ErrOtherTask) {
				continue
			}
			got, again := Load(
				writeTemp(t, "mine.toml", "\ufeff"+strings.ReplaceAll(want.TOML(), "\n", "\r\n\r\n")), strings.ToLower(taskName),
			)
			if loaded++; errors.Join(err, again) != nil || got.Differences(want) != nil {
				t.Errorf("%s for %s: %v %v", name, taskName, errors.Join(err, again), got.Differences(want))
			}
		}
	}
	if loaded < len(Names()) {
		t.Errorf("only %d recipes loaded", loaded)
	}
}

func TestMistakesAreNamed(t *testing.T) {
	for setting, want := range map[string]string{
		"layer=3": "the nearest is layers", "layers=2.5": "a whole number from 0", "dropout=1": "from 0 to 0.9",
		"rate=NaN":    "want a number",
		"slice=maybe": "true or false", "tuning=some": "adapters, full, frozen", "layers": "KEY=VALUE",
		"labels=a": "different names", "labels=a,b,A": "different names", "corpus_weights=a": "NAME:WEIGHT",
		"signals=luck": `"luck" is none of`,
	} {
		if _, err := Load("default", "A", setting); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want %q", setting, err, want)
		}
	}
	for content, want := range map[string]string{
		"layers = [1]": "line 1", "\nlayers = ": "line 2", "[C]\nlayers = 1": "[C] is no task",
		`extends = "mine.toml"`: "extends itself",
	} {
		if _, err := Load(
			writeTemp(t, "mine.toml", content), "A",
		); !strings.Contains(fmt.Sprint(err), want) ||
			!strings.Contains(fmt.Sprint(err), "mine.toml") {
			t.Errorf("%q: got %v, want the file and %q", content, err, want)
		}
	}
}

func FuzzRecipe(f *testing.F) {
	f.Add("about = \"x\"\nlayers = 2\n[A]\nrate = 1e-3\nslice = true")
	f.Add("[A.b]\n[[B]]\nseed = 1e99")
	f.Fuzz(func(t *testing.T, content string) {
		r := Recipe{TaskName: "A"}
		if file, err := parseRecipe(content); err == nil && r.setFrom(file) == nil && (r.Seed < 0 || r.Dropout > 0.9) {
			t.Errorf("accepted %+v", r)
		}
	})
}
