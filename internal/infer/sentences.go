package infer

import (
	"context"
	"fmt"
	"math"
	"slices"

	lru "github.com/hashicorp/golang-lru/v2"

	"hearsay/chain"
	"hearsay/internal/infer/backbone"
	"hearsay/preprocess"
)

const (
	sentenceTokens = 126 // beside the two special ones
	// rememberedSentences holds every post of PHEME, and bounds a server's memory.
	rememberedSentences = 120_000
)

// SentenceOptions choose a sentence encoder.
type SentenceOptions struct {
	Backbone          string
	Layers            int // 0 is all
	Device, Precision string
	// Pooling is what a stored model was trained on. Nil takes the sentence model's own.
	Pooling *string
}

// Sentences is a frozen backbone that gives each text one vector of length 1, from the mean of
// its first 128 tokens or from the first. It is safe for concurrent use.
type Sentences struct {
	Pooler
	backbone   *backbone.Backbone
	start, end int
	pooling    string
	known      *lru.Cache[string, []float32]
}

type sentenceKey struct {
	backbone *backbone.Backbone
	options  EncoderOptions
	pooling  string
}

// Sentences returns a sentence encoder, until the library's Close.
func (l *Library) Sentences(ctx context.Context, options SentenceOptions) (*Sentences, error) {
	b, err := l.Backbone(ctx, options.Backbone)
	if err != nil {
		return nil, err
	}
	key := sentenceKey{backbone: b, options: EncoderOptions{
		Layers: b.Config.Cut(options.Layers).Layers, Device: options.Device, Precision: options.Precision,
	}}
	if options.Pooling != nil {
		key.pooling = *options.Pooling
	} else if key.pooling, err = b.Pooling(ctx); err != nil {
		return nil, fmt.Errorf("backbone %s: %w", options.Backbone, err)
	}
	return l.sentences.get(key, func() (*Sentences, error) { return l.newSentences(b, key.options, key.pooling) })
}

func (l *Library) newSentences(b *backbone.Backbone, options EncoderOptions, pooling string) (*Sentences, error) {
	start, end, found := b.Specials()
	if !found {
		return nil, fmt.Errorf("backbone %s: a sentence encoder must read both ways, as BERT does", b.Name)
	}
	known, err := lru.New[string, []float32](rememberedSentences)
	if err != nil {
		return nil, err
	}
	pooler, err := l.frozen(b, options)
	if err != nil {
		return nil, fmt.Errorf("backbone %s: %w", b.Name, err)
	}
	return &Sentences{pooler, b, start, end, pooling, known}, nil
}

// Pooling is what a stored model keeps, to ask for the same again.
func (s *Sentences) Pooling() string { return s.pooling }

// Width is the length of a vector.
func (s *Sentences) Width() int { return s.backbone.Config.Width }

// Vectors is Embed that computes a text's vector once. Callers must not change them.
func (s *Sentences) Vectors(ctx context.Context, texts []string) ([][]float32, error) {
	return remembered(s.known, texts, func(unknown []string) ([][]float32, error) { return s.Embed(ctx, unknown) })
}

// Embed returns the vector of each text.
func (s *Sentences) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	const rowTokens = 256
	chains := make([]chain.Chain, len(texts))
	for i, text := range texts {
		chains[i].Tokens = slices.Concat([]int{s.start}, firstTokens(s.backbone, text, sentenceTokens), []int{s.end})
	}
	rows := chain.Separate(chains, rowTokens)
	if s.pooling == backbone.FirstPooling {
		poolFirst(rows)
	}
	vectors, err := s.Pool(ctx, rows, nil)
	for _, vector := range vectors {
		squares := 1e-12
		for _, value := range vector {
			squares += float64(value) * float64(value)
		}
		length := float32(math.Sqrt(squares))
		for i := range vector {
			vector[i] /= length
		}
	}
	return vectors, err
}

func firstTokens(b *backbone.Backbone, text string, limit int) []int {
	tokens := b.Encode(preprocess.Light(text))
	return tokens[:min(len(tokens), limit)]
}

// poolFirst narrows each target to its first token.
func poolFirst(rows []chain.Row) {
	for _, row := range rows {
		for i := range row.Targets {
			row.Targets[i].To = row.Targets[i].From + 1
		}
	}
}

// remembered returns a value for each key, and computes those that are not known, each once.
func remembered[Key comparable, Value any](
	known *lru.Cache[Key, Value], keys []Key, compute func([]Key) ([]Value, error),
) ([]Value, error) {
	var unknown []Key
	values, places := make([]Value, len(keys)), map[Key][]int{}
	for i, key := range keys {
		var found bool
		if values[i], found = known.Get(key); !found {
			if places[key] = append(places[key], i); len(places[key]) == 1 {
				unknown = append(unknown, key)
			}
		}
	}
	computed, err := compute(unknown)
	if err != nil {
		return nil, err
	}
	for i, key := range unknown {
		known.Add(key, computed[i])
		for _, place := range places[key] {
			values[place] = computed[i]
		}
	}
	return values, nil
}
