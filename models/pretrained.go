//go:build libtorch

package models

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	json "github.com/go-json-experiment/json/v1"

	"hearsay/internal/infer/tokenizer"
	"hearsay/internal/torch"
)

const indexSuffix = ".index.json" // of the file that lists a checkpoint's shards

// file returns the path of one of the backbone's files. Checksums catch a
// damaged cache, which could otherwise give wrong answers quietly.
func (b *Backbone) file(ctx context.Context, name string) (string, error) {
	path, err := b.repo.File(ctx, name)
	if err != nil {
		return "", err
	}
	return path, b.repo.Verify(path)
}

func (b *Backbone) readJSON(ctx context.Context, name string, into any) error {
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
	older, err := tokenizer.LoadOlder(files, b.architecture.tokenizerClass)
	return func() (*tokenizer.Tokenizer, error) { return older, nil }, err
}

// weightFiles is where a backbone's weights are.
type weightFiles struct {
	name  string // for errors: the only file, or the list of shards
	paths []string
}

func (b *Backbone) findWeights(ctx context.Context) (*weightFiles, error) {
	const safe, pickled = "model.safetensors", "pytorch_model.bin"
	name, err := b.repo.First(ctx, safe, safe+indexSuffix, pickled, pickled+indexSuffix)
	if err != nil {
		return nil, err
	}
	c, parts := &weightFiles{}, []string{name}
	if c.name, err = b.repo.File(ctx, name); err != nil {
		return nil, err
	}
	if strings.HasSuffix(name, indexSuffix) {
		var index struct {
			Shards map[string]string `json:"weight_map"`
		}
		if err := b.readJSON(ctx, name, &index); err != nil {
			return nil, err
		}
		if parts = slices.Compact(slices.Sorted(maps.Values(index.Shards))); len(parts) == 0 {
			return nil, errors.New(c.name + " has no weight_map")
		}
	}
	for _, part := range parts {
		path, err := b.file(ctx, part)
		if err != nil {
			return nil, err
		}
		c.paths = append(c.paths, path)
	}
	return c, nil
}

// pretrained reads a backbone's weights, whichever class of the hub's library saved them.
type pretrained struct {
	file   *torch.File
	prefix string
}

var oldNormNames = strings.NewReplacer("LayerNorm.weight", "LayerNorm.gamma", "LayerNorm.bias", "LayerNorm.beta")

// find returns the name under which a weight is stored, or its own if it is missing.
func (p pretrained) find(name string) string {
	for _, prefix := range []string{"", p.prefix} {
		for _, stored := range []string{prefix + name, prefix + oldNormNames.Replace(name)} {
			if p.file.Has(stored) {
				return stored
			}
		}
	}
	return name
}

func (p pretrained) load(s *torch.Scope, name string, shape ...int) torch.Tensor {
	return s.Load(p.file, p.find(name), shape...)
}
