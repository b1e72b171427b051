package match

import (
	"context"
	"fmt"
	"io"
	"math"
	"sync"
	"time"
	"unicode/utf8"

	"hearsay/internal/copies"
	"hearsay/internal/infer"
	"hearsay/internal/infer/backbone"
	"hearsay/internal/language"
	"hearsay/thread"
)

const (
	englishEncoder      = "intfloat/e5-small-v2@ffb93f3bd4047442299a41ebb6fa998a38507c52"
	multilingualEncoder = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2" +
		"@e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
)

// Role is the prefix with which the English encoder was trained to read a kind of text.
type Role string

// The roles.
const (
	Post      Role = "query: "
	FactCheck Role = "passage: "
)

// Embedder turns texts into claims. It is safe for concurrent use.
type Embedder struct {
	english, multilingual *infer.Sentences
	vocabulary            *backbone.Backbone
}

// process holds the one Embedder, whose weights are mapped files, so that all who compare claims share it.
var process struct {
	sync.Mutex
	library  infer.Library
	embedder *Embedder
	err      error
	failed   time.Time
}

// Open returns the Embedder, and on its first use downloads the encoders. Progress may be nil.
func Open(ctx context.Context, progress io.Writer) (*Embedder, error) {
	const retryAfter = time.Minute // spares each request of a server the wait for a network that is not there
	process.Lock()
	defer process.Unlock()
	if process.embedder != nil || time.Since(process.failed) < retryAfter {
		return process.embedder, process.err
	}
	process.library.Progress = progress
	if process.embedder, process.err = open(ctx, &process.library); process.err != nil && ctx.Err() == nil {
		process.failed = time.Now()
	}
	return process.embedder, process.err
}

func open(ctx context.Context, library *infer.Library) (_ *Embedder, err error) {
	sentences := func(name string) (*infer.Sentences, error) {
		return library.Sentences(ctx, infer.SentenceOptions{Backbone: name, Pooling: new(backbone.MeanPooling)})
	}
	e := &Embedder{}
	if e.english, err = sentences(englishEncoder); err == nil {
		e.multilingual, err = sentences(multilingualEncoder)
	}
	if err == nil {
		e.vocabulary, err = library.Backbone(ctx, multilingualEncoder)
	}
	if err != nil {
		return nil, fmt.Errorf("opening the encoders that compare claims: %w", err)
	}
	return e, nil
}

// Claims returns the claim of each text.
func (e *Embedder) Claims(ctx context.Context, role Role, texts ...string) ([]Claim, error) {
	claims := make([]Claim, len(texts))
	var worded, english []string
	for i, text := range texts {
		text = Clean(text)
		if claims[i] = e.read(text); len(claims[i].Terms) > 0 {
			worded = append(worded, text)
		}
		if claims[i].Language == language.English {
			english = append(english, string(role)+text)
		}
	}
	multilingualVectors, err := e.multilingual.Embed(ctx, worded)
	if err != nil {
		return nil, err
	}
	englishVectors, err := e.english.Embed(ctx, english)
	if err != nil {
		return nil, err
	}
	for i := range claims {
		if len(claims[i].Terms) > 0 {
			claims[i].Multilingual, multilingualVectors = quantise(multilingualVectors[0]), multilingualVectors[1:]
		}
		if claims[i].Language == language.English {
			claims[i].English, englishVectors = quantise(englishVectors[0]), englishVectors[1:]
		}
	}
	return claims, nil
}

// read returns all of a claim but its vectors.
func (e *Embedder) read(text string) Claim {
	all, unspaced := words(text), 0
	if len(all) == 0 {
		return Claim{}
	}
	for _, word := range all {
		if first, _ := utf8.DecodeRuneInString(word); copies.Unspaced(first) {
			unspaced++
		}
	}
	return Claim{
		Language: language.Of(thread.Thread{Posts: []thread.Post{{Text: text}}}),
		Unspaced: 2*unspaced > len(all), Terms: termsOf(all, e.rarity),
	}
}

// rarity estimates a word's inverse document frequency in ordinary text. The multilingual vocabulary lists its pieces
// by frequency, so by Zipf's law a piece's id stands for that.
func (e *Embedder) rarity(word string) float64 {
	const most, wordsInText, furtherPiece = 12, 3, 1.5 // in nats
	if framing[word] {
		return 0
	}
	pieces, surprisal := e.vocabulary.Encode(word), 0.0
	for _, id := range pieces {
		surprisal += math.Log(float64(id) + 10)
	}
	if len(pieces) > 1 {
		surprisal -= furtherPiece
	}
	return max(min(surprisal, most)-wordsInText, 0)
}
