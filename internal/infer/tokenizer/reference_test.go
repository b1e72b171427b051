package tokenizer

import (
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	json "github.com/go-json-experiment/json/v1"

	"hearsay/corpus"
	"hearsay/internal/infer/hub"
	"hearsay/internal/testenv"
	"hearsay/preprocess"
	"hearsay/thread"
)

var realModels = []string{
	"FacebookAI/roberta-base",
	"google-bert/bert-base-uncased",
	"google-bert/bert-base-cased",
	"sentence-transformers/all-MiniLM-L12-v2",
	"openai-community/gpt2",
	"openai-community/openai-gpt",
	"FacebookAI/xlm-roberta-base",
	"sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
	"distilbert/distilbert-base-uncased",
	"answerdotai/ModernBERT-base",
}

// This test downloads tokenizers, so it runs only when asked to.
func TestRealModelsAgreeWithReference(t *testing.T) {
	python := os.Getenv("HEARSAY_PYTHON")
	if python == "" {
		t.Skip("skipped: HEARSAY_PYTHON does not name a Python that has tokenizers")
	}
	read, err := corpus.Read(t.Context(), testenv.Shared(t, "data/rumoureval2019.tar.bz2"))
	if err != nil {
		t.Fatal(err)
	}
	var texts []string
	for _, thread := range append(read.Threads, multilingual(t)...) {
		for _, post := range thread.Posts {
			// RoBERTa is given a post with a blank before it.
			texts = append(texts, post.Text, preprocess.Light(post.Text), " "+preprocess.Light(post.Text))
		}
	}
	texts = append(texts, oddTexts()...)
	for _, name := range realModels {
		t.Run(name, func(t *testing.T) {
			want := referenceIDs(t, python, name, texts)
			tokenizer, wrong := fromHub(t, name), 0
			for i, text := range texts {
				if got := tokenizer.Encode(text); !slices.Equal(got, want[name][i]) {
					if wrong++; wrong <= 3 {
						t.Errorf("%s, %q:\n got %v\nwant %v", name, text, got, want[name][i])
					}
				}
			}
			t.Logf("%s: %d of %d texts differ", name, wrong, len(texts))
		})
	}
}

func TestRealModelsHaveTheSameIDsFromTheirOlderFiles(t *testing.T) {
	if os.Getenv("HEARSAY_PYTHON") == "" {
		t.Skip("skipped: it downloads tokenizers; set HEARSAY_PYTHON")
	}
	for name, kind := range map[string]string{
		"FacebookAI/roberta-base": "roberta", "google-bert/bert-base-cased": "bert", "openai-community/gpt2": "gpt2",
		"distilbert/distilbert-base-uncased": "distilbert", "openai-community/openai-gpt": "openai-gpt",
	} {
		repo, err := hub.Open(t.Context(), name, os.Stderr)
		if err != nil {
			t.Fatal(err)
		}
		older, err := LoadOlder(func(name string) (string, error) { return repo.File(t.Context(), name) }, kind)
		if err != nil {
			t.Fatal(err)
		}
		whole := fromHub(t, name)
		for _, text := range append(oddTexts(), "The Council's BRIDGE isn't closed, says the café.") {
			if got, want := older.Encode(text), whole.Encode(text); !slices.Equal(got, want) {
				t.Fatalf("%s, %q:\n got %v\nwant %v", name, text, got, want)
			}
		}
	}
}

func multilingual(t *testing.T) (threads []thread.Thread) {
	t.Helper()
	files, _ := filepath.Glob("../../../data/multilingual*/*.jsonl")
	if len(files) == 0 {
		t.Fatal("there are no multilingual threads")
	}
	for _, file := range files {
		read, err := corpus.Read(t.Context(), file)
		if err != nil {
			t.Fatal(err)
		}
		threads = append(threads, read.Threads...)
	}
	return threads
}

// oddTexts mixes scripts, emoji, combining marks and odd blanks.
func oddTexts() []string {
	characters := []rune("aaeeo..!!00   \t\n\r\u00a0\u2009\u3000\u200b\u200d\u200c\ufeff\u0301\u0308\u0323\ufe0f\u20e3" +
		"ªﬁ½²ＡｶﾞİßΣйкपुलक़्षि़لاًّﻻกำ้한\u1112\u1161\u11ab橋。，…👩🔬🏽🇧🇷❤▁<s>")
	random, texts := rand.New(rand.NewPCG(1, 1)), make([]string, 3000)
	for i := range texts {
		for range 1 + random.IntN(20) {
			texts[i] += strings.Repeat(string(characters[random.IntN(len(characters))]), 1+random.IntN(9)/7*random.IntN(12))
		}
	}
	return texts
}

func referenceIDs(t *testing.T, python, name string, texts []string) (ids map[string][][]int) {
	t.Helper()
	data, err := json.Marshal(texts)
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "texts.json")
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	command := exec.CommandContext(t.Context(), python, "testdata/reference.py", "ids", path, name)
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
