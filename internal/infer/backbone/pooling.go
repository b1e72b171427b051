package backbone

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	json "github.com/go-json-experiment/json/v1"
)

// The ways in which a sentence model makes one vector of its tokens'.
const (
	MeanPooling  = ""
	FirstPooling = "cls"
)

// Pooling reads the steps that sentence-transformers puts after a backbone. A plain backbone gets the mean.
func (b *Backbone) Pooling(ctx context.Context) (pooling string, err error) {
	var modules []struct{ Path, Type string }
	if err := b.ReadJSON(ctx, "modules.json", &modules); errors.Is(err, fs.ErrNotExist) {
		return MeanPooling, nil
	} else if err != nil {
		return "", err
	}
	for _, module := range modules {
		switch kind := module.Type[strings.LastIndex(module.Type, ".")+1:]; kind {
		case "Transformer", "Normalize":
		case "Pooling":
			if pooling, err = b.poolingMode(ctx, path.Join(module.Path, "config.json")); err != nil {
				return "", err
			}
		default:
			return "", refuse(true, "the module "+kind+" of modules.json", "pooling alone after a sentence model")
		}
	}
	return pooling, nil
}

// poolingMode reads both spellings: a flag for each mode, or the mode's name.
func (b *Backbone) poolingMode(ctx context.Context, name string) (string, error) {
	var settings map[string]json.RawMessage
	if err := b.ReadJSON(ctx, name, &settings); err != nil {
		return "", err
	}
	var modes []string
	for key, value := range settings {
		if mode, isFlag := strings.CutPrefix(key, "pooling_mode_"); isFlag && string(value) == "true" {
			modes = append(modes, mode)
		} else if key == "pooling_mode" && string(value) != "null" {
			modes = append(modes, strings.Trim(string(value), "[]\" \n"))
		}
	}
	slices.Sort(modes)
	switch mode := strings.Join(modes, "+"); mode {
	case "", "mean", "mean_tokens":
		return MeanPooling, nil
	case "cls", "cls_token":
		return FirstPooling, nil
	default:
		return "", refuse(true, fmt.Sprintf("the pooling %s of %s", mode, name), "the mean or [CLS]")
	}
}
