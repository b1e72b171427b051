package infer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	json "github.com/go-json-experiment/json/v1"
	"github.com/nlpodyssey/safetensors"

	"hearsay/chain"
	"hearsay/internal/config"
	"hearsay/internal/infer/backbone"
	"hearsay/internal/infer/kernel"
	"hearsay/internal/infer/tensors"
	"hearsay/internal/tiny"
	"hearsay/thread"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// references are PyTorch's outputs, which the tests of training use too.
func references(t *testing.T) (all map[string]struct{ Output []float32 }) {
	t.Helper()
	check(t, json.Unmarshal(must(os.ReadFile("../../models/testdata/expected.json")), &all))
	return all
}

func largestDifference(got, want []float32) (largest float64) {
	if len(got) != len(want) {
		return math.Inf(1)
	}
	for i := range want {
		largest = math.Max(largest, math.Abs(float64(got[i]-want[i])))
	}
	return largest
}

func encoderOf(t *testing.T, folder string, options EncoderOptions, learned []byte) *Encoder {
	t.Helper()
	e, err := NewEncoder(must(backbone.Open(t.Context(), folder, nil)), options, Learned{"weights", learned})
	check(t, err)
	t.Cleanup(e.Close)
	return e
}

// states returns the last state of every token of the segments that reference.py has.
func states(t *testing.T, e *Encoder) []float32 {
	t.Helper()
	row := chain.Row{Segments: []chain.Segment{
		{Tokens: []int{0, 17, 250, 33, 1}},
		{Tokens: []int{0, 99, 1}, Position: 5, Sees: []int{0}},
		{Tokens: []int{0, 7, 8, 399, 1}, Position: 8, Sees: []int{0, 1}},
		{Tokens: []int{0, 64, 65, 1}, Position: 5, Sees: []int{0}},
	}}
	for i, segment := range row.Segments {
		for token := range segment.Tokens {
			row.Targets = append(row.Targets, chain.Target{Segment: i, From: token, To: token + 1})
		}
	}
	return slices.Concat(must(e.Pool(t.Context(), []chain.Row{row}, nil))...)
}

func TestEncodersMatchPyTorch(t *testing.T) {
	all := references(t)
	for _, name := range []string{
		"bert", "roberta", "xlm-roberta", "distilbert", `roberta {"hidden_act": "gelu_fast", "pad_token_id": 3}`,
	} {
		kind, changes, _ := strings.Cut(name, " ")
		folder, settings := tiny.Backbone(t, kind), map[string]json.RawMessage{}
		path := filepath.Join(folder, "config.json")
		check(t, json.Unmarshal(must(os.ReadFile(path)), &settings))
		check(t, json.Unmarshal([]byte(cmp.Or(changes, "{}")), &settings))
		check(t, os.WriteFile(path, must(json.Marshal(settings)), 0o666))
		for precision, limit := range map[string]float64{"fp32": 1e-4, "int8": 0.1} {
			got := states(t, encoderOf(t, folder, EncoderOptions{Precision: precision}, nil))
			if off := largestDifference(got, all[name].Output); !(off < limit) {
				t.Errorf("%s in %s is off by %g", name, precision, off)
			}
		}
	}
}

func TestEntailmentMatchesPyTorch(t *testing.T) {
	var library Library
	folder := tiny.Backbone(t, backbone.RoBERTa)
	defer library.Close()
	e := must(library.Entailment(t.Context(), folder, EncoderOptions{Precision: "fp32"}))
	rows := chain.Separate([]chain.Chain{{Tokens: []int{0, 17, 250, 33, 1}}, {Tokens: []int{0, 99, 1}}}, 0)
	poolFirst(rows)
	var got []float32
	for _, first := range must(e.Pool(t.Context(), rows, nil)) {
		for _, output := range e.order {
			got = append(got, e.logits(first)[output])
		}
	}
	if off := largestDifference(got, references(t)["entailment"].Output); !(off < 1e-4) {
		t.Errorf("off by %g", off)
	}
	replies := must(e.Replies(t.Context(), randomThread(rand.New(rand.NewPCG(1, 1)), 60)))
	read := slices.DeleteFunc(replies, func(row []float64) bool { return len(row) != 3 })
	if len(read) != entailedReplies {
		t.Errorf("%d replies were read", len(read))
	}
}

type weightsFile map[string]safetensors.TensorView

func (f weightsFile) put(name string, values []float32, shape ...uint64) {
	f[name] = must(safetensors.NewTensorView(safetensors.F32, shape, tensors.Bytes(values)))
}

func (f weightsFile) formula(name string, rows, columns int) []float32 {
	values := tiny.Values(name, rows*columns)
	f.put(name, values, uint64(rows), uint64(columns))
	return values
}

func (f weightsFile) bytes() []byte { return must(safetensors.Serialize(f, nil)) }

// Full fine-tuning that arrives at weight + up·down is the same network as those adapters.
func TestAdaptersAreMerged(t *testing.T) {
	const rank, width = 3, tiny.Width
	folder := tiny.Backbone(t, backbone.RoBERTa)
	adapters, full := weightsFile{}, weightsFile{}
	pretrained := must(safetensors.Deserialize(must(os.ReadFile(filepath.Join(folder, "model.safetensors")))))
	for _, named := range pretrained.Tensors() {
		full[named.Name] = named.TensorView
	}
	names := must(backbone.Open(t.Context(), folder, nil)).Config.BERT
	for layer := range tiny.Layers {
		for i, p := range []backbone.Projection{names.QKV, names.Attended, names.Up, names.Down} {
			prefix := fmt.Sprintf("%s.%d.%s.", names.Layers, layer, p.Name)
			inputs, outputs := width*[]int{1, 1, 1, 4}[i], width*[]int{3, 1, 4, 1}[i]
			var weight, bias []float32
			for _, part := range p.Parts {
				weight = append(weight, tiny.Values(prefix+part+".weight", inputs*outputs/len(p.Parts))...)
				bias = append(bias, tiny.Values(prefix+part+".bias", outputs/len(p.Parts))...)
			}
			if layer > 0 {
				down, up := adapters.formula(prefix+"down", rank, inputs), adapters.formula(prefix+"up", outputs, rank)
				for at := range len(weight) * rank {
					weight[at/rank] += up[at/rank/inputs*rank+at%rank] * down[at%rank*inputs+at/rank%inputs]
				}
			}
			full.put(prefix+"weight", weight, uint64(outputs), uint64(inputs))
			full.put(prefix+"bias", bias, uint64(outputs))
		}
	}
	options := EncoderOptions{Precision: "fp32", Tuning: adapterTuning, Rank: rank, FixedLayers: 1}
	got := states(t, encoderOf(t, folder, options, adapters.bytes()))
	want := states(t, encoderOf(t, folder, EncoderOptions{Precision: "fp32", Tuning: fullTuning}, full.bytes()))
	off := largestDifference(got, want)
	if !(off < 1e-4) || largestDifference(got, references(t)["roberta"].Output) < 0.01 {
		t.Errorf("off by %g, or the adapters changed nothing", off)
	}
	options.FixedLayers = 0
	_, err := NewEncoder(must(backbone.Open(t.Context(), folder, nil)), options, Learned{"weights", adapters.bytes()})
	if !errors.Is(err, tensors.ErrMissing) {
		t.Errorf("a missing adapter gave %v", err)
	}
}

func tinyStored(t *testing.T, kind string) Stored {
	t.Helper()
	f := weightsFile{}
	for name, outputs := range map[string]int{"head": 4, "head.basis": len(thread.Bases), "head.claim": 2} {
		f.formula(name+".weight", outputs, tiny.Width)
		f.put(name+".bias", tiny.Values(name, outputs), uint64(outputs))
	}
	f.put("head.source_bias", []float32{9, 0, 0, 0}, 4)
	return Stored{Classes: thread.Stances, Name: "weights", Weights: f.bytes(), Network: config.Network{
		Model: "transformer", Backbone: tiny.Backbone(t, kind), Tuning: "frozen", Normalise: "light", Layout: chain.Tree,
		SourceTokens: 70, ReplyTokens: 120, RowTokens: 256, ChainTokens: 256, BasisWeight: 1, ClaimWeight: 1,
	}}
}

func modelOf(t *testing.T, stored Stored) *Model {
	t.Helper()
	m, err := new(Library).Open(t.Context(), stored)
	check(t, err)
	t.Cleanup(m.Close)
	return m
}

func randomThread(random *rand.Rand, posts int) (t thread.Thread) {
	words := strings.Fields("is the bridge closed no way I saw it source please fake")
	for i := range posts {
		post := thread.Post{ID: fmt.Sprint("p", i)}
		if i > 0 {
			post.Parent = t.Posts[random.IntN(2)*(i-1)].ID
		}
		for range 1 + random.IntN(1<<random.IntN(6)) {
			post.Text += words[random.IntN(len(words))] + " "
		}
		t.Posts = append(t.Posts, post)
	}
	return t
}

func TestAReadingDoesNotDependOnItsBatchOrProcessor(t *testing.T) {
	stored, random := tinyStored(t, backbone.RoBERTa), rand.New(rand.NewPCG(1, 2))
	m, threads := modelOf(t, stored), []thread.Thread{randomThread(random, 120)}
	for range 12 {
		threads = append(threads, randomThread(random, 1+random.IntN(8)))
	}
	together := make([]Prediction, len(threads))
	var reading sync.WaitGroup
	for i, one := range threads {
		reading.Go(func() { together[i] = must(m.Read(t.Context(), one, nil)) })
	}
	reading.Wait()
	for _, set := range kernel.Available() {
		m := must((&Library{Kernels: set}).Open(t.Context(), stored))
		defer m.Close()
		for i, one := range threads {
			if !reflect.DeepEqual(must(m.Read(t.Context(), one, nil)), together[i]) {
				t.Errorf("thread %d reads differently alone, with the kernels %s", i, set.Name)
			}
		}
	}
	rows := m.Layout.Rows(threads[0])
	var alone [][]float32
	for i := range rows {
		alone = append(alone, must(m.Pool(t.Context(), rows[i:i+1], nil))...)
	}
	if len(rows) < 9 || !reflect.DeepEqual(alone, must(m.Pool(t.Context(), rows, nil))) {
		t.Errorf("%d rows differ when they share their context", len(rows))
	}
}

func TestReadGivesEveryHeadAndTellsItsProgress(t *testing.T) {
	m, one := modelOf(t, tinyStored(t, backbone.XLMRoBERTa)), randomThread(rand.New(rand.NewPCG(1, 3)), 200)
	var told []float64
	p := must(m.Read(t.Context(), one, func(done float64) { told = append(told, done) }))
	if len(p.Classes) != 200 || len(p.Bases) != 199 || p.Claim == nil ||
		p.Classes["p0"][0] < 0.99 || p.Classes["p1"][0] > 0.99 {
		t.Errorf("%d classes, %d bases, the claim %v, the source %v", len(p.Classes), len(p.Bases), p.Claim, p.Classes["p0"])
	}
	if len(told) < 2 || !slices.IsSorted(told) || told[len(told)-1] != 1 {
		t.Errorf("the progress was %v", told)
	}
	if vectors := p.Vectors; len(vectors) != 200 || len(vectors["p7"]) != tiny.Width {
		t.Errorf("%d vectors", len(vectors))
	}
	ctx, cancel := context.WithCancel(t.Context())
	if _, err := m.Read(ctx, one, func(float64) { cancel() }); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled reading gave %v", err)
	}
	m.Close()
	if _, err := m.Read(t.Context(), one, nil); err == nil {
		t.Error("a closed model still reads")
	}
}

func TestOtherNetworksAreLeftToTorch(t *testing.T) {
	esim := tinyStored(t, backbone.RoBERTa)
	esim.Network.Model = "esim"
	for i, stored := range []Stored{tinyStored(t, backbone.GPT2), tinyStored(t, backbone.ModernBERT), esim} {
		if _, err := new(Library).Open(t.Context(), stored); !errors.As(err, new(Unsupported)) {
			t.Errorf("network %d gave %v", i, err)
		}
	}
}

func TestSentencesHaveUnitLengthAndTheirOwnPooling(t *testing.T) {
	var library Library
	folder, first := tiny.Backbone(t, backbone.RoBERTa), backbone.FirstPooling
	defer library.Close()
	texts := []string{"the bridge is closed", "", "no way", "the bridge is closed"}
	mean := must(library.Sentences(t.Context(), SentenceOptions{Backbone: folder}))
	vectors := must(mean.Vectors(t.Context(), texts))
	if !reflect.DeepEqual(vectors, must(mean.Embed(t.Context(), texts))) || !slices.Equal(vectors[0], vectors[3]) {
		t.Error("remembered vectors differ")
	}
	for i, vector := range vectors {
		if length := (dense{vector, []float32{0}}).apply(vector)[0]; math.Abs(float64(length)-1) > 1e-5 {
			t.Errorf("vector %d has the squared length %v", i, length)
		}
	}
	cls := must(library.Sentences(t.Context(), SentenceOptions{Backbone: folder, Pooling: &first}))
	if slices.Equal(must(cls.Embed(t.Context(), texts))[0], vectors[0]) {
		t.Error("the pooling changes nothing")
	}
}

func TestPackedWeightsAreCachedAndChecked(t *testing.T) {
	cache, folder := t.TempDir(), tiny.Backbone(t, backbone.RoBERTa)
	t.Setenv("XDG_CACHE_HOME", cache)
	defer func(size int) { smallestCached = size }(smallestCached)
	smallestCached = 0
	want := states(t, encoderOf(t, folder, EncoderOptions{}, nil))
	opens := func(mapped bool) {
		t.Helper()
		e := encoderOf(t, folder, EncoderOptions{}, nil)
		defer e.Close()
		if (e.mapped != nil) != mapped || !slices.Equal(states(t, e), want) {
			t.Errorf("mapped is %v, or the states differ", e.mapped != nil)
		}
	}
	opens(true)
	path := must(filepath.Glob(filepath.Join(cache, "hearsay", "packed", "*")))[0]
	content := must(os.ReadFile(path))
	content[len(content)/2]++
	for _, damaged := range [][]byte{content, content[:100], nil} {
		check(t, os.WriteFile(path, damaged, 0o666))
		opens(false)
		opens(true)
	}

	// Damage that leaves the size and the time as they were.
	path = filepath.Join(folder, "model.safetensors")
	info, content := must(os.Stat(path)), must(os.ReadFile(path))
	file := must(tensors.Parse(path, content))
	must(file.Find("embeddings.word_embeddings.weight", tiny.Vocabulary, tiny.Width)).Data[0]++
	check(t, os.WriteFile(path, content, 0o666))
	check(t, os.Chtimes(path, info.ModTime(), info.ModTime()))
	rows := chain.Separate([]chain.Chain{{Tokens: []int{0, 1}}}, 0)
	_, err := encoderOf(t, folder, EncoderOptions{}, nil).Pool(t.Context(), rows, nil)
	if !strings.Contains(fmt.Sprint(err), "is damaged") {
		t.Errorf("a damaged token vector gave %v", err)
	}
}
