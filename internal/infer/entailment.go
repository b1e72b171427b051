package infer

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	lru "github.com/hashicorp/golang-lru/v2"

	"hearsay/chain"
	"hearsay/internal/infer/backbone"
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
// text follows from another. It reads a pair of texts once, and is safe for concurrent use.
type Entailment struct {
	Pooler
	backbone    *backbone.Backbone
	hidden, out dense
	order       []int // the network's output for each of entailmentLabels; models differ in this
	start, end  int
	known       *lru.Cache[textPair, []float64]
}

type textPair struct{ premise, hypothesis string }

type entailmentKey struct {
	backbone *backbone.Backbone
	options  EncoderOptions
}

// Entailment returns the entailment model of that name, until the library's Close.
func (l *Library) Entailment(ctx context.Context, name string, options EncoderOptions) (*Entailment, error) {
	b, err := l.Backbone(ctx, name)
	if err != nil {
		return nil, err
	}
	return l.entailments.get(entailmentKey{b, options}, func() (*Entailment, error) {
		e := &Entailment{backbone: b}
		if err := e.load(ctx, l, options); err != nil {
			return nil, fmt.Errorf("entailment model %s: %w", name, err)
		}
		return e, nil
	})
}

func (e *Entailment) load(ctx context.Context, library *Library, options EncoderOptions) (err error) {
	c, found := e.backbone.Config, false
	e.start, e.end, found = e.backbone.Specials()
	if !found || c.Kind != backbone.RoBERTa && c.Kind != backbone.XLMRoBERTa {
		return fmt.Errorf("the architecture is %q; want roberta or xlm-roberta", c.Kind)
	}
	if e.order, err = labelOrder(ctx, e.backbone); err != nil {
		return err
	}
	if e.known, err = lru.New[textPair, []float64](rememberedPairs); err != nil {
		return err
	}
	pretrained, err := e.backbone.OpenWeights()
	if err != nil {
		return err
	}
	defer pretrained.Close()
	var l loader
	e.hidden = l.dense(pretrained.Find, "classifier.dense", c.Width, c.Width)
	if e.out = l.dense(pretrained.Find, "classifier.out_proj", c.Width, len(e.order)); l.err != nil {
		return l.err
	}
	e.Pooler, err = library.frozen(e.backbone, options)
	return err
}

func labelOrder(ctx context.Context, b *backbone.Backbone) (order []int, err error) {
	var config struct {
		Labels map[int]string `json:"id2label"`
	}
	if err := b.ReadJSON(ctx, "config.json", &config); err != nil {
		return nil, err
	}
	for _, wanted := range entailmentLabels {
		for output := range entailmentLabels {
			if strings.EqualFold(config.Labels[output], wanted) {
				order = append(order, output)
			}
		}
	}
	if len(order) != len(entailmentLabels) {
		return nil, fmt.Errorf("config.json: id2label must name %s", strings.Join(entailmentLabels, ", "))
	}
	return order, nil
}

// Replies returns a row for each post. For the first six direct replies it holds
// the probabilities that the reply entails the source, contradicts it, or does
// neither; the others are nil. Callers must not change the rows.
func (e *Entailment) Replies(ctx context.Context, t thread.Thread) ([][]float64, error) {
	var posts []int
	var pairs []textPair
	for post, parent := range t.Parents() {
		if parent == 0 && !t.Source().Blank() && !t.Posts[post].Blank() && len(posts) < entailedReplies {
			posts, pairs = append(posts, post), append(pairs, textPair{t.Posts[post].Text, t.Source().Text})
		}
	}
	read, err := remembered(e.known, pairs, func(unread []textPair) ([][]float64, error) { return e.read(ctx, unread) })
	if err != nil {
		return nil, err
	}
	rows := make([][]float64, len(t.Posts))
	for i, post := range posts {
		rows[post] = read[i]
	}
	return rows, nil
}

func (e *Entailment) read(ctx context.Context, pairs []textPair) ([][]float64, error) {
	chains := make([]chain.Chain, len(pairs))
	for i, pair := range pairs {
		chains[i].Tokens = slices.Concat([]int{e.start}, firstTokens(e.backbone, pair.premise, entailedTokens),
			[]int{e.end, e.end}, firstTokens(e.backbone, pair.hypothesis, entailedTokens), []int{e.end})
	}
	rows := chain.Separate(chains, 0)
	poolFirst(rows)
	firsts, err := e.Pool(ctx, rows, nil)
	read := make([][]float64, len(firsts))
	for i, first := range firsts {
		p := softmax(e.logits(first))
		for _, output := range e.order {
			read[i] = append(read[i], p[output])
		}
	}
	return read, err
}

func (e *Entailment) logits(first []float32) []float32 {
	hidden := e.hidden.apply(first)
	for i, value := range hidden {
		hidden[i] = float32(math.Tanh(float64(value)))
	}
	return e.out.apply(hidden)
}
