package tokenizer

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	json "github.com/go-json-experiment/json/v1"
)

// olderFiles takes a fixture apart into the files that came before tokenizer.json, with Windows' line ends.
func olderFiles(t *testing.T, name string, more map[string]string) Files {
	t.Helper()
	var f file
	if err := json.Unmarshal(fixture(t, name), &f); err != nil {
		t.Fatal(err)
	}
	vocab, _ := json.Marshal(f.Model.Vocab.ids)
	pairs, _ := parseMerges(f.Model.Merges)
	contents := map[string]string{
		"vocab.json": string(vocab), "merges.txt": "#version: 0.2\r\n",
		"vocab.txt": strings.Join(tiny(t, name).tokens, "\r\n") + "\r\n",
	}
	for _, pair := range pairs {
		contents["merges.txt"] += pair[0] + " " + pair[1] + "\r\n"
	}
	dir := t.TempDir()
	for _, files := range []map[string]string{contents, more} {
		for name, content := range files {
			if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
				t.Fatal(err)
			}
		}
	}
	return func(name string) (string, error) { return filepath.Join(dir, name), nil }
}

func TestOlderFilesGiveTheSameIDs(t *testing.T) {
	var expected struct{ Texts []string }
	if err := json.Unmarshal(fixture(t, "expected"), &expected); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ name, kind, settings string }{
		{"bytes", "roberta", `{}`}, {"bytes-prefix", "gpt2", `{"add_prefix_space": true}`},
		{"uncased", "distilbert", `{}`}, {"characters", "openai-gpt", `{}`},
		{"cased", "roberta", `{"tokenizer_class": "BertTokenizerFast", "do_lower_case": false}`},
	} {
		older, err := LoadOlder(olderFiles(t, c.name, map[string]string{"tokenizer_config.json": c.settings}), c.kind)
		if err != nil {
			t.Fatal(err)
		}
		whole := tiny(t, c.name)
		if pieces, ok := whole.model.(*wordPiece); ok {
			pieces.longestWord = 100 // which the older files cannot change
		}
		for _, text := range expected.Texts {
			if got, want := older.Encode(text), whole.Encode(text); !slices.Equal(got, want) {
				t.Errorf("%s, %q:\n got %v\nwant %v", c.name, text, got, want)
			}
		}
	}
}

func TestOlderFilesKeepAddedTokens(t *testing.T) {
	for _, files := range []map[string]string{
		{"added_tokens.json": `{"@user": 340, "<x>": 341}`, "special_tokens_map.json": `{"mask_token": "<x>"}`},
		{"tokenizer_config.json": `{"added_tokens_decoder":
			{"340": {"content": "@user"}, "341": {"content": "<x>", "special": true}}}`},
	} {
		older, err := LoadOlder(olderFiles(t, "bytes", files), "roberta")
		if err != nil {
			t.Fatal(err)
		}
		if ids := older.Encode("@user<x>"); ids[0] != 340 || slices.Contains(ids, 341) || older.Size() != 342 {
			t.Errorf("got %v of %d tokens", ids, older.Size())
		}
	}
}

func TestOtherOlderTokenizersAreNamed(t *testing.T) {
	_, err := LoadOlder(olderFiles(t, "cased", nil), "BertweetTokenizer")
	if !strings.Contains(fmt.Sprint(err), "BertweetTokenizer") {
		t.Errorf("got %v", err)
	}
}
