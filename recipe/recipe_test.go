package recipe

import (
	"fmt"
	"io"
	"strings"
	"testing"

	json "github.com/go-json-experiment/json/v1"

	"hearsay/internal/config"
	"hearsay/models"
)

func TestFieldsAndKeysAreTheSameSettings(t *testing.T) {
	r, err := Load("default", TaskA, "labels=a,b", "members=2")
	if err != nil || r.Members != 2 || r.BagShare == 0 || r.Layers == 0 || r.Name != "default" {
		t.Fatalf("%+v, %v", r, err)
	}
	r.FoldCount, r.Layers, r.About = 7, 3, ""
	want, _ := config.Load("default", TaskA, "labels=a,b", "members=2", "fold_count=7", "layers=3")
	if differences := r.grouped().Differences(want); differences != nil {
		t.Errorf("the fields lost %v", differences)
	}
	var again Recipe
	if data, err := json.Marshal(r); err != nil || json.Unmarshal(data, &again) != nil || again != r {
		t.Errorf("through JSON it became %+v: %v", again, err)
	}
}

func TestLearnersNameWhatTheyCannotDo(t *testing.T) {
	for setting, want := range map[string]string{
		"model=clahi": "does not cover task A", "layout=thread": "does not fit task A", "model=esim": "reads chains",
		"model=oracle": "want one of bag, bigcn", "entailment=x": "is for model=verdict",
	} {
		if _, err := Load("default", TaskA, setting); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want %q", setting, err, want)
		}
	}
}

func TestAProgramRunsAndPredicts(t *testing.T) {
	runner := NewRunner(Console{Results: io.Discard, Progress: io.Discard})
	defer runner.Close()
	r, _ := Load("bag", TaskA)
	request := Request{Recipe: r, Data: SampleData, Out: t.TempDir()}
	if metrics, err := runner.Run(t.Context(), request); err != nil || metrics.Dev.Count != 32 {
		t.Fatalf("%+v, %v", metrics, err)
	}
	model, err := OpenModel(t.Context(), &models.Library{}, Folder(request.Out))
	if err != nil {
		t.Fatal(err)
	}
	defer model.Close()
	read, _ := ReadData(t.Context(), SampleData)
	if rows, err := model.Stances(
		t.Context(), read.Threads[0],
	); err != nil || len(rows) != 8 ||
		model.Recipe.Task != TaskA {
		t.Errorf("%v, %v", rows, err)
	}
}
