//go:build libtorch

package models

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"

	json "github.com/go-json-experiment/json/v1"

	"hearsay/chain"
	"hearsay/internal/config"
	"hearsay/internal/torch"
	"hearsay/preprocess"
	"hearsay/thread"
)

const (
	entailedReplies = 6
	entailedTokens  = 48 // of a reply, and of the claim
	// rememberedPairs holds those of every corpus at once, and bounds a server's memory.
	rememberedPairs = 50_000
)

// entailmentLabels is the order of the probabilities that Entailment gives.
var entailmentLabels = []string{"entailment", "contradiction", "neutral"}

// Entailment is a frozen RoBERTa network that was trained to say whether one
// text follows from another. It reads a pair of texts once.
type Entailment struct {
	backbone    *Backbone
	backend     torch.Backend
	weights     weights
	encoder     encoder
	hidden, out dense
	start, end  int

	mutex sync.Mutex
	known map[textPair][]float64
}

type textPair struct{ premise, hypothesis string }

// Entailment returns the entailment model of that name, on the settings' device and in their precision.
func (l *Library) Entailment(ctx context.Context, name string, settings config.Network) (*Entailment, error) {
	settings.Backbone, settings.Layers = name, 0
	key, err := l.frozenKey(ctx, settings)
	if err != nil {
		return nil, err
	}
	if e, found := l.entailments[key]; found {
		return e, nil
	}
	e, err := newEntailment(key.backbone, settings)
	if err != nil {
		return nil, fmt.Errorf("entailment model %s: %w", name, err)
	}
	if l.entailments == nil {
		l.entailments = map[frozenKey]*Entailment{}
	}
	l.entailments[key] = e
	return e, nil
}

func newEntailment(backbone *Backbone, settings config.Network) (*Entailment, error) {
	c := backbone.Config
	start, end, found := backbone.specials()
	if !found || c.Kind != robertaKind && c.Kind != xlmRoBERTaKind {
		return nil, fmt.Errorf("the architecture is %q; want roberta or xlm-roberta", c.Kind)
	}
	order, err := labelOrder(backbone.configPath)
	if err != nil {
		return nil, err
	}
	e := &Entailment{backbone: backbone, start: start, end: end, known: map[textPair][]float64{}}
	settings.Tuning = Frozen
	e.backend, err = e.weights.build(settings, backbone, nil, func(b builder) {
		e.encoder = newEncoder(b, backbone, 0)
		b = b.under("classifier")
		inOrder := func(x torch.Tensor) torch.Tensor {
			return b.keep(func(s *torch.Scope) torch.Tensor { return s.Rows(x, order) })
		}
		e.hidden = dense{b.inherited("dense.weight", c.Width, c.Width), b.inherited("dense.bias", c.Width)}
		e.out.weight = inOrder(b.inherited("out_proj.weight", len(order), c.Width))
		e.out.bias = inOrder(b.inherited("out_proj.bias", len(order)))
	})
	return e, err
}

// labelOrder returns the network's output for each of entailmentLabels; models differ in this.
func labelOrder(configPath string) ([]int, error) {
	content, err := os.ReadFile(configPath)
	if err != nil {
		return nil, err
	}
	var config struct {
		Labels map[int]string `json:"id2label"`
	}
	if err := json.Unmarshal(content, &config); err != nil {
		return nil, fmt.Errorf("%s: %w", configPath, err)
	}
	var order []int
	for _, wanted := range entailmentLabels {
		for output := range entailmentLabels {
			if strings.EqualFold(config.Labels[output], wanted) {
				order = append(order, output)
			}
		}
	}
	if len(order) != len(entailmentLabels) {
		return nil, fmt.Errorf("%s: id2label must name %s", configPath, strings.Join(entailmentLabels, ", "))
	}
	return order, nil
}

// Replies returns a row for each post. For the first six direct replies it holds
// the probabilities that the reply entails the source, contradicts it, or does
// neither; the others are nil. Callers must not change the rows.
func (e *Entailment) Replies(ctx context.Context, t thread.Thread) ([][]float64, error) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	if len(e.known) > rememberedPairs {
		clear(e.known)
	}
	posts := firstDirectReplies(t)
	pairs := make([]textPair, len(posts))
	for i, post := range posts {
		pairs[i] = textPair{t.Posts[post].Text, t.Source().Text}
	}
	unread := slices.DeleteFunc(slices.Clone(pairs), func(p textPair) bool { return e.known[p] != nil })
	if err := e.read(unread); err != nil {
		return nil, err
	}
	rows := make([][]float64, len(t.Posts))
	for i, post := range posts {
		rows[post] = e.known[pairs[i]]
	}
	return rows, ctx.Err()
}

func firstDirectReplies(t thread.Thread) (posts []int) {
	for post, parent := range t.Parents() {
		if parent == 0 && !t.Source().Blank() && !t.Posts[post].Blank() && len(posts) < entailedReplies {
			posts = append(posts, post)
		}
	}
	return posts
}

func (e *Entailment) tokens(pair textPair) []int {
	cut := func(text string) []int {
		tokens := e.backbone.encode(preprocess.Light(text))
		return tokens[:min(len(tokens), entailedTokens)]
	}
	return slices.Concat([]int{e.start}, cut(pair.premise), []int{e.end, e.end}, cut(pair.hypothesis), []int{e.end})
}

func (e *Entailment) read(pairs []textPair) error {
	if len(pairs) == 0 {
		return nil
	}
	chains := make([]chain.Chain, len(pairs))
	for i, pair := range pairs {
		chains[i].Tokens = e.tokens(pair)
	}
	return e.backend.Run(func(s *torch.Scope) {
		for i, p := range s.Values(s.Softmax(e.logits(s, chains))) {
			pair := pairs[i/len(entailmentLabels)]
			e.known[pair] = append(e.known[pair][:i%len(entailmentLabels)], float64(p))
		}
	})
}

// logits classifies each chain by its first token.
func (e *Entailment) logits(s *torch.Scope, chains []chain.Chain) torch.Tensor {
	firsts := make([]int, len(chains))
	for i := 1; i < len(chains); i++ {
		firsts[i] = firsts[i-1] + len(chains[i-1].Tokens)
	}
	first := e.encoder.encode(s, newInput(chain.Separate(chains, 0), false), firsts)
	return e.out.apply(s, s.Tanh(e.hidden.apply(s, first)))
}
