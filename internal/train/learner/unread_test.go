package learner

import (
	"errors"
	"strings"
	"testing"

	"hearsay/internal/config"
)

func TestUnreadSettings(t *testing.T) {
	for request, want := range map[string]string{
		"bag rumour normalise=handles seed=4 corpus=twitter16": "normalise",
		"default A model=bag":                    "",
		"default B dropout=0.5 precision=fp32":   "dropout",
		"default rumour layers=3 epochs=9":       "epochs",
		"default rumour layers=3 sentence=false": "layers",
		"clahi rumour epochs=9":                  "",
	} {
		words := strings.Fields(request)
		r, err := config.Load(words[0], words[1], words[2:]...)
		if got := strings.Join(Unread(r), " "); err != nil || got != want {
			t.Errorf("%s leaves %q unread (%v), want %q", request, got, err, want)
		}
	}
}

func TestACopyOfABuiltInRecipeLeavesNothingUnread(t *testing.T) {
	for _, name := range config.Names() {
		for _, task := range []string{"A", "B", "rumour"} {
			r, err := config.Load(name, task)
			r.Name = "mine"
			if keys := Unread(r); !errors.Is(err, config.ErrOtherTask) && (err != nil || len(keys) > 0) {
				t.Errorf("%s for %s leaves %v unread (%v)", name, task, keys, err)
			}
		}
	}
}
