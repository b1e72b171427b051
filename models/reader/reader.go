// Package reader turns threads into the tokens that a network reads.
package reader

import (
	"context"
	"fmt"
	"strings"

	"hearsay/features"
	"hearsay/internal/config"
	"hearsay/internal/infer"
	"hearsay/internal/infer/backbone"
	"hearsay/internal/model"
	"hearsay/thread"
)

// SentenceEncoder is the value of the setting post_encoder that reads posts with a frozen backbone.
const SentenceEncoder = "sentence"

// Reader is a network's vocabulary and layout.
type Reader struct {
	backbone.Vocabulary
	Fitted   model.Fitted
	Settings config.Network

	Backbone    *backbone.Backbone // nil where word vectors take its place
	WordVectors []float32          // the first values of the word table; only before training
	Sentences   *infer.Sentences   // for post_encoder=sentence
	OneCore     bool               // as the library says
}

// Fit selects features and words on the training threads of a task.
func Fit(
	ctx context.Context, l *model.Library, settings config.Network, task string, train []thread.Thread,
) (*Reader, error) {
	var fitted model.Fitted
	if settings.WordFeatures > 0 || settings.TweetFeatures {
		fitted.Features = features.Fit(features.Examples(train, task), features.Options{
			Word: settings.WordFeatures > 0, Tweet: settings.TweetFeatures, Keep: settings.WordFeatures,
		})
	}
	if readsSentences(settings) {
		sentences, err := l.Sentences(ctx, settings, nil)
		if err != nil {
			return nil, err
		}
		fitted.Pooling = sentences.Pooling()
	}
	var vectors []float32
	if !model.NetworkUsesBackbone(settings) {
		var err error
		if vectors, err = readWords(ctx, &fitted, settings, train); err != nil {
			return nil, err
		}
	}
	r, err := Open(ctx, l, settings, fitted)
	if err != nil {
		return nil, err
	}
	r.WordVectors = vectors
	return r, nil
}

// Open returns the reader of a stored model.
func Open(ctx context.Context, l *model.Library, settings config.Network, fitted model.Fitted) (*Reader, error) {
	r := &Reader{Fitted: fitted, Settings: settings, OneCore: l.OneCore}
	size, encode := len(fitted.Words), wordEncoder(fitted)
	var err error
	if model.NetworkUsesBackbone(settings) {
		if r.Backbone, err = l.Encoders().Backbone(ctx, settings.Backbone); err != nil {
			return nil, err
		}
		size, encode = r.Backbone.Config.Vocabulary, r.Backbone.Encode
	}
	if readsSentences(settings) {
		if r.Sentences, err = l.Sentences(ctx, settings, &fitted.Pooling); err != nil {
			return nil, err
		}
	}
	r.Vocabulary, err = backbone.NewVocabulary(settings, r.Backbone, size, encode, fitted.Features)
	return r, err
}

func readsSentences(n config.Network) bool {
	return n.Model != model.Transformer && n.PostEncoder == SentenceEncoder
}

// Spell writes tokens out for people, the added ones in angle brackets.
func (r *Reader) Spell(tokens []int) string {
	var pieces []string
	for len(tokens) > 0 {
		run := 1
		switch {
		case tokens[0] >= r.Size:
			pieces = append(pieces, fmt.Sprintf("⟨%s⟩", r.Added[tokens[0]-r.Size]))
		case r.Backbone == nil:
			pieces = append(pieces, r.Fitted.Words[tokens[0]])
		default:
			for run < len(tokens) && tokens[run] < r.Size {
				run++
			}
			pieces = append(pieces, strings.TrimSpace(r.Backbone.Tokenizer.Decode(tokens[:run])))
		}
		tokens = tokens[run:]
	}
	return strings.Join(pieces, " ")
}
