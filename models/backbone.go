//go:build libtorch

package models

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/sync/errgroup"

	"hearsay/internal/infer/hub"
	"hearsay/internal/infer/tokenizer"
)

// Backbone is a pretrained transformer's files.
type Backbone struct {
	// Name finds the same files again: a folder, or a hub name with its commit.
	Name         string
	Config       Config
	architecture *architecture
	tokenizer    *tokenizer.Tokenizer
	weights      *weightFiles
	repo         *hub.Repo
	configPath   string
}

// OpenBackbone finds a backbone and downloads what is not cached, reporting to progress.
func OpenBackbone(ctx context.Context, name string, progress io.Writer) (*Backbone, error) {
	b, err := openBackbone(ctx, name, progress)
	switch {
	case err == nil:
		return b, nil
	case strings.HasPrefix(err.Error(), "model "+name):
		return nil, fmt.Errorf("backbone %w", err)
	}
	return nil, fmt.Errorf("backbone %s: %w", name, err)
}

func openBackbone(ctx context.Context, name string, progress io.Writer) (*Backbone, error) {
	repo, err := hub.Open(ctx, name, progress)
	if err != nil {
		return nil, err
	}
	b := &Backbone{Name: name, repo: repo}
	if commit := repo.Revision(); commit != "" {
		b.Name = strings.Split(name, "@")[0] + "@" + commit
	}
	if b.configPath, err = b.file(ctx, "config.json"); err != nil {
		return nil, err
	}
	if b.architecture, err = readArchitecture(b.configPath); err != nil {
		return nil, err
	}
	b.Config = b.architecture.Config
	readTokenizer, err := b.findTokenizer(ctx)
	if err != nil {
		return nil, err
	}
	var loading errgroup.Group
	loading.Go(func() (err error) {
		if b.tokenizer, err = readTokenizer(); err == nil && b.tokenizer.Size() > b.Config.Vocabulary {
			err = fmt.Errorf("the tokenizer has %d tokens, but the model only %d", b.tokenizer.Size(), b.Config.Vocabulary)
		}
		return err
	})
	b.weights, err = b.findWeights(ctx)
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
