package backbone

import (
	"context"
	"fmt"
	"os"

	json "github.com/go-json-experiment/json/v1"

	"hearsay/internal/infer/tokenizer"
)

// file returns the path of one of the backbone's files. Checksums catch a
// damaged cache, which could otherwise give wrong answers quietly.
func (b *Backbone) file(ctx context.Context, name string) (string, error) {
	path, err := b.repo.File(ctx, name)
	if err != nil {
		return "", err
	}
	return path, b.repo.Verify(path)
}

// ReadJSON reads one of the backbone's files.
func (b *Backbone) ReadJSON(ctx context.Context, name string, into any) error {
	path, err := b.file(ctx, name)
	if err != nil {
		return err
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(content, into); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

// findTokenizer downloads the vocabulary, and returns what reads it.
func (b *Backbone) findTokenizer(ctx context.Context) (func() (*tokenizer.Tokenizer, error), error) {
	name, err := b.repo.First(ctx, "tokenizer.json", "vocab.json", "vocab.txt")
	if err != nil {
		return nil, err
	}
	if name == "tokenizer.json" {
		path, err := b.file(ctx, name)
		return func() (*tokenizer.Tokenizer, error) { return tokenizer.Load(path) }, err
	}
	files := func(name string) (string, error) { return b.file(ctx, name) }
	older, err := tokenizer.LoadOlder(files, b.Config.tokenizerClass)
	return func() (*tokenizer.Tokenizer, error) { return older, nil }, err
}
