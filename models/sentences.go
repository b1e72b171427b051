package models

import (
	"context"
	"fmt"
	"math"
	"slices"
	"sync"

	"hearsay/chain"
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
// the mean of its tokens'. It computes a text's vector once.
type Sentences struct {
	backbone   *Backbone
	backend    torch.Backend
	weights    weights
	encoder    encoder
	start, end int

	mutex sync.Mutex
	known map[string][]float32
}

// Sentences returns the sentence encoder on the settings' backbone.
func (l *Library) Sentences(ctx context.Context, settings Settings) (*Sentences, error) {
	key, err := l.frozenKey(ctx, settings)
	if err != nil {
		return nil, err
	}
	backbone := key.backbone
	if e, found := l.sentences[key]; found {
		return e, nil
	}
	start, end, found := backbone.specials()
	if !found {
		return nil, fmt.Errorf("backbone %s: a sentence encoder must read both ways, as BERT does", settings.Backbone)
	}
	e := &Sentences{backbone: backbone, start: start, end: end, known: map[string][]float32{}}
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
	for rows := range slices.Chunk(chain.Separate(chains, rowTokens), predictionTokens/rowTokens) {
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

func (e *Sentences) compute(s *torch.Scope, in input) {
	means := s.Values(s.MeanRows(e.encoder.encode(s, in, nil), in.pools, len(in.targets)))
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
