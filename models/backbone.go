package models

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/sync/errgroup"

	"hearsay/internal/hub"
	"hearsay/internal/tokenizer"
	"hearsay/internal/torch"
)

// Backbone is a pretrained transformer's files.
type Backbone struct {
	// Name finds the same files again: a folder, or a hub name with its commit.
	Name         string
	Config       Config
	architecture *architecture
	tokenizer    *tokenizer.Tokenizer
	weights      string
	configPath   string
}

// OpenBackbone finds a backbone and downloads what is not cached, reporting to progress.
func OpenBackbone(ctx context.Context, name string, progress io.Writer) (*Backbone, error) {
	b, err := openBackbone(ctx, name, progress)
	if err != nil {
		return nil, fmt.Errorf("backbone %s: %w", name, err)
	}
	return b, nil
}

func openBackbone(ctx context.Context, name string, progress io.Writer) (*Backbone, error) {
	repo, err := hub.Open(ctx, name, progress)
	if err != nil {
		return nil, err
	}
	b := &Backbone{Name: name}
	if commit := repo.Revision(); commit != "" {
		b.Name = strings.Split(name, "@")[0] + "@" + commit
	}
	// Checksums catch a damaged cache, which could otherwise give wrong answers quietly.
	file := func(name string) (string, error) {
		path, err := repo.File(ctx, name)
		if err != nil {
			return "", err
		}
		return path, hub.Verify(path)
	}
	if b.configPath, err = file("config.json"); err != nil {
		return nil, err
	}
	if b.architecture, err = readArchitecture(b.configPath); err != nil {
		return nil, err
	}
	b.Config = b.architecture.Config
	path, err := file("tokenizer.json")
	if err != nil {
		return nil, err
	}
	var loading errgroup.Group
	loading.Go(func() (err error) {
		if b.tokenizer, err = tokenizer.Load(path); err == nil && b.tokenizer.Size() > b.Config.Vocabulary {
			err = fmt.Errorf("%s has %d tokens, but the model only %d", path, b.tokenizer.Size(), b.Config.Vocabulary)
		}
		return err
	})
	b.weights, err = file("model.safetensors")
	return b, errors.Join(err, loading.Wait())
}

// encode tokenizes normalised text. The blank makes a first word the same token as any other.
func (b *Backbone) encode(text string) []int {
	if text == "" {
		return nil
	}
	return b.tokenizer.Encode(" " + text)
}

// specials returns the tokens that open and close a sequence; GPT has none.
func (b *Backbone) specials() (start, end int, found bool) {
	for _, pair := range [][2]string{{"<s>", "</s>"}, {"[CLS]", "[SEP]"}} {
		start, hasStart := b.tokenizer.ID(pair[0])
		end, hasEnd := b.tokenizer.ID(pair[1])
		if hasStart && hasEnd && !b.Config.Causal {
			return start, end, true
		}
	}
	return 0, 0, false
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
