//go:build libtorch

package models

import (
	"context"
	"fmt"
	"strings"

	"hearsay/chain"
	"hearsay/features"
	"hearsay/internal/config"
	"hearsay/internal/model"
	"hearsay/preprocess"
	"hearsay/thread"
)

// Reader turns threads into the tokens that a network reads.
type Reader struct {
	Layout chain.Layout
	Fitted model.Fitted

	settings    config.Network
	oneCore     bool
	backbone    *Backbone // nil where word vectors take its place
	wordVectors []float32 // the first values of the word table; only before training
	size        int       // of the vocabulary, before added tokens
	added       []string
	sentences   *Sentences // for post_encoder=sentence
}

// FitReader selects features and words on the training threads of a task.
func (l *Library) FitReader(
	ctx context.Context, settings config.Network, task string, train []thread.Thread,
) (*Reader, error) {
	var fitted model.Fitted
	if settings.WordFeatures > 0 || settings.TweetFeatures {
		fitted.Features = features.Fit(features.Examples(train, task), features.Options{
			Word: settings.WordFeatures > 0, Tweet: settings.TweetFeatures, Keep: settings.WordFeatures,
		})
	}
	if model.NetworkUsesBackbone(settings) && settings.Model != "transformer" && settings.PostEncoder == sentenceEncoder {
		sentences, err := l.Sentences(ctx, settings)
		if err != nil {
			return nil, err
		}
		fitted.Pooling = sentences.pooling
	}
	var vectors []float32
	if !model.NetworkUsesBackbone(settings) {
		var err error
		if vectors, err = readWords(ctx, &fitted, settings, train); err != nil {
			return nil, err
		}
	}
	r, err := l.Reader(ctx, settings, fitted)
	if err != nil {
		return nil, err
	}
	r.wordVectors = vectors
	return r, nil
}

// Reader returns the reader of a stored model.
func (l *Library) Reader(ctx context.Context, settings config.Network, fitted model.Fitted) (*Reader, error) {
	normalise, err := preprocess.Named(settings.Normalise)
	if err != nil {
		return nil, err
	}
	r := &Reader{Fitted: fitted, settings: settings, oneCore: l.OneCore, Layout: chain.Layout{
		Vocabulary: chain.Vocabulary{Normalise: normalise}, Form: settings.Layout, Slice: settings.Slice,
		SourceTokens: settings.SourceTokens, ReplyTokens: settings.ReplyTokens, TailShare: settings.TailShare,
		ChainTokens: settings.ChainTokens, RowTokens: settings.RowTokens, SliceSource: settings.SliceSource,
	}}
	if model.NetworkUsesBackbone(settings) {
		err = r.useBackbone(ctx, l)
	} else {
		r.size, r.Layout.Encode = len(fitted.Words), wordEncoder(fitted)
		r.addSpecials()
	}
	if err != nil || fitted.Features == nil {
		return r, err
	}
	first := r.size + len(r.added)
	r.added = append(r.added, fitted.Features.Tokens()...)
	r.Layout.Features = func(post thread.Post, depth int) []int {
		tokens := fitted.Features.Of(post, depth)
		for i := range tokens {
			tokens[i] += first
		}
		return tokens
	}
	return r, fitted.Features.Validate()
}

func (r *Reader) useBackbone(ctx context.Context, l *Library) (err error) {
	if r.backbone, err = l.Backbone(ctx, r.settings.Backbone); err != nil {
		return err
	}
	config := r.backbone.Config
	r.size, r.Layout.Encode = config.Vocabulary, r.backbone.encode
	if start, end, found := r.backbone.specials(); found {
		r.Layout.Start, r.Layout.Delimiter, r.Layout.End = start, end, end
	} else {
		r.addSpecials()
	}
	if r.settings.Model == model.Transformer {
		r.Layout.Causal = config.Causal
		r.Layout.ChainTokens = min(r.Layout.ChainTokens, config.Positions-config.FirstPosition)
	} else if r.settings.PostEncoder == sentenceEncoder {
		r.sentences, err = l.StoredSentences(ctx, r.settings, r.Fitted)
	}
	return err
}

func (r *Reader) addSpecials() {
	r.Layout.Start, r.Layout.Delimiter, r.Layout.End = r.size, r.size+1, r.size+2
	r.added = append(r.added, "start", "delimiter", "classify")
}

// Spell writes tokens out for people, the added ones in angle brackets.
func (r *Reader) Spell(tokens []int) string {
	var pieces []string
	for len(tokens) > 0 {
		run := 1
		switch {
		case tokens[0] >= r.size:
			pieces = append(pieces, fmt.Sprintf("⟨%s⟩", r.added[tokens[0]-r.size]))
		case r.backbone == nil:
			pieces = append(pieces, r.Fitted.Words[tokens[0]])
		default:
			for run < len(tokens) && tokens[run] < r.size {
				run++
			}
			pieces = append(pieces, strings.TrimSpace(r.backbone.tokenizer.Decode(tokens[:run])))
		}
		tokens = tokens[run:]
	}
	return strings.Join(pieces, " ")
}
