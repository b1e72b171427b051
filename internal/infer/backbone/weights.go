package backbone

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"hearsay/internal/infer/tensors"
)

const indexSuffix = ".index.json" // of the file that lists a checkpoint's shards

// weightFiles is where a backbone's weights are.
type weightFiles struct {
	name  string // for errors: the only file, or the list of shards
	paths []string
}

func (b *Backbone) findWeights(ctx context.Context) (files weightFiles, err error) {
	const safe, pickled = "model.safetensors", "pytorch_model.bin"
	name, err := b.repo.First(ctx, safe, safe+indexSuffix, pickled, pickled+indexSuffix)
	if err != nil {
		return files, err
	}
	parts := []string{name}
	if files.name, err = b.repo.File(ctx, name); err != nil {
		return files, err
	}
	if strings.HasSuffix(name, indexSuffix) {
		var index struct {
			Shards map[string]string `json:"weight_map"`
		}
		if err := b.ReadJSON(ctx, name, &index); err != nil {
			return files, err
		}
		if parts = slices.Compact(slices.Sorted(maps.Values(index.Shards))); len(parts) == 0 {
			return files, errors.New(files.name + " has no weight_map")
		}
	}
	for _, part := range parts {
		path, err := b.repo.File(ctx, part)
		if err != nil {
			return files, err
		}
		files.paths = append(files.paths, path)
	}
	return files, nil
}

// Weights reads a backbone's weights, whichever class of the hub's library saved them.
type Weights struct {
	*tensors.File
	prefix string
}

// OpenWeights checks the weights against their checksums, and maps them until Close.
func (b *Backbone) OpenWeights() (Weights, error) {
	for _, path := range b.weights.paths {
		if err := b.repo.Verify(path); err != nil {
			return Weights{}, fmt.Errorf("backbone %s: %w", b.Name, err)
		}
	}
	return b.OpenUnchecked()
}

// OpenUnchecked is OpenWeights for a caller that checks the little that it reads.
func (b *Backbone) OpenUnchecked() (Weights, error) {
	file, err := tensors.Open(b.weights.name, b.weights.paths...)
	return Weights{file, b.Config.prefix}, err
}

// Stamp changes whenever a file of weights is replaced or written to.
func (b *Backbone) Stamp() (stamp string, err error) {
	for _, path := range b.weights.paths {
		info, err := os.Stat(path)
		if err == nil {
			path, err = filepath.Abs(path)
		}
		if err != nil {
			return "", err
		}
		stamp += fmt.Sprintln(path, info.Size(), info.ModTime().UnixNano())
	}
	return stamp, nil
}

var oldNormNames = strings.NewReplacer("LayerNorm.weight", "LayerNorm.gamma", "LayerNorm.bias", "LayerNorm.beta")

// Name returns the name under which a weight is stored, or its own if it is missing.
func (w Weights) Name(name string) string {
	for _, prefix := range []string{"", w.prefix} {
		for _, stored := range []string{prefix + name, prefix + oldNormNames.Replace(name)} {
			if w.Has(stored) {
				return stored
			}
		}
	}
	return name
}

// Find returns a weight under any of its names.
func (w Weights) Find(name string, shape ...int) (tensors.Tensor, error) {
	return w.File.Find(w.Name(name), shape...)
}
