package tokenizer

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"hearsay/corpus"
	"hearsay/internal/hub"
	"hearsay/internal/testenv"
	"hearsay/preprocess"
)

var realModels = []string{
	"FacebookAI/roberta-base",
	"google-bert/bert-base-uncased",
	"google-bert/bert-base-cased",
	"sentence-transformers/all-MiniLM-L12-v2",
	"openai-community/gpt2",
	"openai-community/openai-gpt",
}

// This test downloads tokenizers, so it runs only when asked to.
func TestRealModelsAgreeWithReference(t *testing.T) {
	python := os.Getenv("HEARSAY_PYTHON")
	if python == "" {
		t.Skip("skipped: HEARSAY_PYTHON does not name a Python that has transformers")
	}
	read, err := corpus.Read(t.Context(), testenv.Shared(t, "data/rumoureval2019.tar.bz2"))
	if err != nil {
		t.Fatal(err)
	}
	var texts []string
	for _, thread := range read.Threads {
		for _, post := range thread.Posts {
			// RoBERTa is given a post with a blank before it.
			texts = append(texts, post.Text, preprocess.Light(post.Text), " "+preprocess.Light(post.Text))
		}
	}
	want := referenceIDs(t, python, texts)
	for _, name := range realModels {
		tokenizer, wrong := fromHub(t, name), 0
		for i, text := range texts {
			if got := tokenizer.Encode(text); !slices.Equal(got, want[name][i]) {
				if wrong++; wrong <= 3 {
					t.Errorf("%s, %q:\n got %v\nwant %v", name, text, got, want[name][i])
				}
			}
		}
		t.Logf("%s: %d of %d texts differ", name, wrong, len(texts))
	}
}

func referenceIDs(t *testing.T, python string, texts []string) (ids map[string][][]int) {
	t.Helper()
	data, err := json.Marshal(texts)
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "texts.json")
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	command := exec.CommandContext(t.Context(), python, append([]string{"testdata/reference.py", "ids", path}, realModels...)...)
	command.Stderr = os.Stderr
	output, err := command.Output()
	if err == nil {
		err = json.Unmarshal(output, &ids)
	}
	if err != nil {
		t.Fatal(err)
	}
	return ids
}

func fromHub(t *testing.T, name string) *Tokenizer {
	t.Helper()
	repo, err := hub.Open(t.Context(), name, os.Stderr)
	if err != nil {
		t.Fatal(err)
	}
	path, err := repo.File(t.Context(), "tokenizer.json")
	if err != nil {
		t.Fatal(err)
	}
	tokenizer, err := Load(path)
	if err != nil {
		t.Fatal(err)
	}
	return tokenizer
}
