// Package backbone opens a pretrained transformer's files: its configuration, tokenizer and weights.
package backbone

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/sync/errgroup"

	"hearsay/internal/infer/hub"
	"hearsay/internal/infer/tokenizer"
)

// Backbone is safe for concurrent use.
type Backbone struct {
	// Name finds the same files again: a folder, or a hub name with its commit.
	Name      string
	Config    Config
	Tokenizer *tokenizer.Tokenizer

	repo    *hub.Repo
	weights weightFiles
}

// Open finds a backbone and downloads what is not cached, reporting to progress.
func Open(ctx context.Context, name string, progress io.Writer) (*Backbone, error) {
	b, err := open(ctx, name, progress)
	switch {
	case err == nil:
		return b, nil
	case strings.HasPrefix(err.Error(), "model "+name):
		return nil, fmt.Errorf("backbone %w", err)
	}
	return nil, fmt.Errorf("backbone %s: %w", name, err)
}

func open(ctx context.Context, name string, progress io.Writer) (*Backbone, error) {
	repo, err := hub.Open(ctx, name, progress)
	if err != nil {
		return nil, err
	}
	b := &Backbone{Name: name, repo: repo}
	if commit := repo.Revision(); commit != "" {
		b.Name = strings.Split(name, "@")[0] + "@" + commit
	}
	if err := b.readConfig(ctx); err != nil {
		return nil, err
	}
	readTokenizer, err := b.findTokenizer(ctx)
	if err != nil {
		return nil, err
	}
	var loading errgroup.Group
	loading.Go(func() (err error) {
		if b.Tokenizer, err = readTokenizer(); err == nil && b.Tokenizer.Size() > b.Config.Vocabulary {
			err = fmt.Errorf("the tokenizer has %d tokens, but the model only %d", b.Tokenizer.Size(), b.Config.Vocabulary)
		}
		return err
	})
	b.weights, err = b.findWeights(ctx)
	return b, errors.Join(err, loading.Wait())
}

func (b *Backbone) readConfig(ctx context.Context) error {
	path, err := b.file(ctx, "config.json")
	if err != nil {
		return err
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if b.Config, err = ParseConfig(content); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

// Encode tokenizes normalised text. The blank makes a first word the same token as any other.
func (b *Backbone) Encode(text string) []int {
	if text == "" {
		return nil
	}
	return b.Tokenizer.Encode(" " + text)
}

// Specials returns the tokens that open and close a sequence; GPT has none.
func (b *Backbone) Specials() (start, end int, found bool) {
	for _, pair := range [][2]string{{"<s>", "</s>"}, {"[CLS]", "[SEP]"}} {
		start, hasStart := b.Tokenizer.ID(pair[0])
		end, hasEnd := b.Tokenizer.ID(pair[1])
		if hasStart && hasEnd && !b.Config.Causal {
			return start, end, true
		}
	}
	return 0, 0, false
}
