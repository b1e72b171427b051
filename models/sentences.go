//go:build libtorch

package models

import (
	"context"
	"fmt"
	"math"
	"slices"
	"sync"

	"hearsay/chain"
	"hearsay/internal/config"
	"hearsay/internal/model"
	"hearsay/internal/torch"
	"hearsay/preprocess"
)

const (
	sentenceEncoder = "sentence"
	sentenceTokens  = 126
	// rememberedSentences holds every post of PHEME, and bounds a server's memory.
	rememberedSentences = 120_000
)

// Sentences is a frozen backbone that gives each text one vector of length 1,
// from the mean of its tokens or from the first. It computes a text's vector once.
type Sentences struct {
	backbone   *Backbone
	backend    torch.Backend
	weights    weights
	encoder    encoder
	start, end int
	pooling    string

	mutex sync.Mutex
	known map[string][]float32
}

// Sentences returns the sentence encoder on the settings' backbone, pooling as that was trained to.
func (l *Library) Sentences(ctx context.Context, settings config.Network) (*Sentences, error) {
	backbone, err := l.Backbone(ctx, settings.Backbone)
	if err != nil {
		return nil, err
	}
	pooling, err := backbone.pooling(ctx)
	if err != nil {
		return nil, fmt.Errorf("backbone %s: %w", settings.Backbone, err)
	}
	return l.StoredSentences(ctx, settings, model.Fitted{Pooling: pooling})
}

// Pooling is what a stored model keeps in Fitted.
func (e *Sentences) Pooling() string { return e.pooling }

// StoredSentences returns the sentence encoder that a stored model was trained on.
func (l *Library) StoredSentences(ctx context.Context, settings config.Network, fitted model.Fitted) (*Sentences, error) {
	key, err := l.frozenKey(ctx, settings)
	if err != nil {
		return nil, err
	}
	backbone := key.backbone
	key.pooling = fitted.Pooling
	if e, found := l.sentences[key]; found {
		return e, nil
	}
	start, end, found := backbone.specials()
	if !found {
		return nil, fmt.Errorf("backbone %s: a sentence encoder must read both ways, as BERT does", settings.Backbone)
	}
	e := &Sentences{backbone: backbone, start: start, end: end, pooling: key.pooling, known: map[string][]float32{}}
	settings.Tuning = Frozen
	e.backend, err = e.weights.build(settings, backbone, nil, func(b builder) {
		e.encoder = newEncoder(b, backbone, 0)
	})
	if err != nil {
		return nil, err
	}
	if l.sentences == nil {
		l.sentences = map[frozenKey]*Sentences{}
	}
	l.sentences[key] = e
	return e, nil
}

// Vectors returns the vector of each text. Callers must not change them.
func (e *Sentences) Vectors(ctx context.Context, texts []string) ([][]float32, error) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	if len(e.known) > rememberedSentences {
		clear(e.known)
	}
	var chains []chain.Chain
	for _, text := range slices.Compact(slices.Sorted(slices.Values(texts))) {
		if e.known[text] == nil {
			tokens := e.backbone.encode(preprocess.Light(text))
			tokens = slices.Concat([]int{e.start}, tokens[:min(len(tokens), sentenceTokens)], []int{e.end})
			chains = append(chains, chain.Chain{ID: text, Tokens: tokens})
		}
	}
	const rowTokens = 256
	for rows := range slices.Chunk(e.rows(chains, rowTokens), predictionTokens/rowTokens) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if err := e.backend.Run(func(s *torch.Scope) { e.compute(s, newInput(rows, false)) }); err != nil {
			return nil, err
		}
	}
	vectors := make([][]float32, len(texts))
	for i, text := range texts {
		vectors[i] = e.known[text]
	}
	return vectors, nil
}

// rows narrows each target to the tokens that are pooled.
func (e *Sentences) rows(chains []chain.Chain, rowTokens int) []chain.Row {
	rows := chain.Separate(chains, rowTokens)
	for _, row := range rows {
		for i := 0; i < len(row.Targets) && e.pooling == firstPooling; i++ {
			row.Targets[i].To = row.Targets[i].From + 1
		}
	}
	return rows
}

func (e *Sentences) compute(s *torch.Scope, in input) {
	means := s.Values(s.MeanRows(s.Rows(e.encoder.encode(s, in, nil), in.pooled), in.pools, len(in.targets)))
	for i, vector := range slices.Collect(slices.Chunk(means, e.backbone.Config.Width)) {
		squares := 1e-12
		for _, value := range vector {
			squares += float64(value * value)
		}
		for j := range vector {
			vector[j] /= float32(math.Sqrt(squares))
		}
		e.known[in.targets[i].ID] = vector
	}
}
