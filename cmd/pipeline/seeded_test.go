package main

import (
	"maps"
	"math"
	"path/filepath"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"hearsay/internal/rundir"
	"hearsay/internal/tiny"
	"hearsay/submission"
	"hearsay/thread"
)

func items(t *testing.T, run, split string) map[string]submission.Item {
	t.Helper()
	return decode[submission.Probabilities](t, text(run, split+"-probabilities.json")).Items
}

func TestSeededRunsGiveWhatTheyAlwaysGave(t *testing.T) {
	backbone := tiny.Backbone(t, "roberta")
	t.Chdir("testdata/seeded")
	for flags, want := range decode[map[string]map[string][]float64](t, text(".", "probabilities.json")) {
		out := t.TempDir()
		succeed(t, "run --data sample --out %s --set backbone=%s --set precision=fp32 --set epochs=1 --set width=16 "+
			"--set floor=false %s", out, backbone, flags)
		got := items(t, out, "dev")
		for id, p := range want {
			if !floats.EqualApprox(got[id].P, p, 1e-3) { // processors differ in their last bits
				t.Errorf("%s: %s has %v, want %v", flags, id, got[id].P, p)
			}
		}
	}
}

func TestAModelOfSeveralCorporaOpensWithoutChecksums(t *testing.T) {
	run, input := must(filepath.Abs("testdata/seeded/corpora")), must(filepath.Abs("../../sample/threads.jsonl"))
	besideBackbone(t)
	printed, _ := succeed(t, "predict %s --json --model %s", input, run)
	want, compared := items(t, run, "dev"), 0
	for _, reading := range readings(t, printed) {
		for i, post := range reading.Posts {
			item, found := want[post.ID]
			if !found || item.Blank {
				continue
			}
			got := []float64{post.Probabilities[thread.Deny], post.BasisProbabilities[thread.BasisWitness]}
			if compared++; i > 0 && !floats.EqualApprox(got, []float64{item.P[1], item.Basis[0]}, 1e-4) {
				t.Errorf("%s: deny and witness are %v, want %+v", post.ID, got, item)
			}
		}
	}
	if compared < 30 {
		t.Errorf("only %d posts were compared", compared)
	}
}

func TestABlendReadsItsOwnStancesWhateverTheReadingShows(t *testing.T) {
	out, stances := t.TempDir(), t.TempDir()
	succeed(t, "run --task A --recipe bag --data checks --out %s", stances)
	succeed(t, "run --task rumour --data sample --set sentence=false --set stances=%s --out %s", stances, out)
	bag, _ := train(t, "bert", "--task A --recipe bag")
	printed, _ := succeed(t, "predict sample --json --model %s --model %s", out, bag)
	scored, compared := decode[submission.Probabilities](t, text(out, "dev-probabilities.json")), 0
	for _, reading := range readings(t, printed) {
		for class, want := range scored.Items[reading.ID].P {
			if compared++; math.Abs(reading.Probabilities[scored.Classes[class]]-want) > 1e-6 {
				t.Errorf("%s: predict gives %v, and the run had %v for class %d", reading.ID, reading.Probabilities, want, class)
			}
		}
	}
	if compared == 0 {
		t.Error("no thread of dev was read")
	}
}

// The recipe of an older blend may name a run of stances, which blends did not read then.
func TestABlendOpensWithoutTheStancesThatItNeverRead(t *testing.T) {
	out, shown := t.TempDir(), t.TempDir()
	succeed(t, "run --task A --recipe bag --data sample --out %s", shown)
	succeed(t, "run --task rumour --data sample --set sentence=false --set stances=none --out %s", out)
	before, _ := succeed(t, "predict sample --json --model %s --model %s", out, shown)
	manifest := filepath.Join(rundir.ModelFolder, rundir.ManifestFile)
	older := strings.Replace(text(out, manifest), `"stances": "none"`, `"stances": "runs/a"`, 1)
	if older == text(out, manifest) {
		t.Fatal("the manifest names no stances")
	}
	replace(t, filepath.Join(out, manifest), older)
	unseal(t, out)
	after, _ := succeed(t, "predict sample --json --model %s --model %s", out, shown)
	if got, want := readings(t, after)[0].Probabilities, readings(t, before)[0].Probabilities; !maps.Equal(got, want) {
		t.Errorf("it gives %v, want %v", got, want)
	}
}
