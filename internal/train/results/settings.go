package results

import (
	"slices"
	"strings"

	"hearsay/chain"
	"hearsay/internal/config"
	"hearsay/internal/model"
	"hearsay/internal/report"
	"hearsay/task"
)

// usedSettings leaves out those that are empty, and those that this run's model, task and data never read.
func (r Run) usedSettings() (settings []report.Setting) {
	read := readSettings(r.Recipe, r.Data.Folds != nil, len(r.Data.Request.Extra) > 0)
	for _, s := range r.Recipe.List() {
		if s.Value != "" && read(s) {
			settings = append(settings, report.Setting{Name: s.Key, Value: s.Value})
		}
	}
	return settings
}

func readSettings(r config.Recipe, folds, extra bool) func(config.Setting) bool {
	kind, posts, backbone := model.KindOf(r), r.Task().Posts, model.UsesBackbone(r)
	transformer := r.Model == model.Transformer
	onWords := kind.Network && !transformer
	sentences := slices.Contains([]string{"clahi", "bigcn"}, r.Model) && r.PostEncoder == "sentence"
	// The first rule that names a setting, or else its group, decides.
	rules := []struct {
		names string
		read  bool
	}{
		{"model seed", true},
		{"floor", r.Floor},
		{"depth", r.Depth != "all"},
		{"backbone", backbone},
		{"device precision", backbone || kind.Network},
		{"layers", transformer || sentences || r.Model == "plan" || backbone && !kind.Network},
		{"tuning row_tokens lm_weight lm_every", transformer},
		{"rank fixed_layers", transformer && r.Tuning == "adapters"},
		{"fixed_words", onWords || transformer && r.Tuning == "full"},
		{"layout word_features tweet_features", kind.Chains},
		{"chain_tokens", kind.Chains && r.Layout != chain.Tree},
		{"basis_weight claim_weight", kind.Trees && r.Layout == chain.Tree},
		{"slice slice_source", kind.Chains && r.Layout == chain.Whole},
		{"vectors word_width width word_rate", onWords},
		{"sampled_replies", kind.Network && !kind.Chains},
		{"post_encoder post_pooling graph", r.Model == "clahi" || r.Model == "bigcn"},
		{"claim graph_attention event_attention", r.Model == "clahi"},
		{"watch Network", kind.Network},
		{"fold_count folds_only", folds},
		{"early", r.Early},
		{"fit_biases Mix", posts},
		{"Corpora", posts && extra},
		{"Distilling", r.Teacher != ""},
		{"Expansion", r.Expand},
		{"train_unverified", r.TaskName == task.B.Name},
		{"stances", kind.Stances},
		{"Verdict", r.Model == "verdict"},
		{"Blend", r.Model == "blend"},
		{"Head", r.Model == "head"},
	}
	return func(s config.Setting) bool {
		for _, name := range []string{s.Key, s.Group} {
			for _, rule := range rules {
				if slices.Contains(strings.Fields(rule.names), name) {
					return rule.read
				}
			}
		}
		return true
	}
}
