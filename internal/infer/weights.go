package infer

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"unsafe"

	lru "github.com/hashicorp/golang-lru/v2"

	"hearsay/internal/infer/backbone"
	"hearsay/internal/infer/kernel"
	"hearsay/internal/infer/schedule"
	"hearsay/internal/infer/tensors"
)

// The values of the setting tuning that store weights of the backbone.
const (
	adapterTuning = "adapters"
	fullTuning    = "full"
)

// weights are an encoder's, ready for the kernels. They lie in one block of memory, which can be a mapped file.
type weights struct {
	words     words
	positions []float32 // [positions, width], with the first token type added
	norm      layerNorm
	layers    []layer
}

type layer struct {
	qkv, attended, up, down    projection
	attentionNorm, forwardNorm layerNorm
}

type layerNorm struct{ weight, bias []float32 }

// words is the table of token vectors, which stays in the backbone's file. Checking all of that file
// would be much of a cold start, so each row is checked as it is read.
type words struct {
	table  *tensors.Table
	sums   []uint32
	added  []float32 // the vectors that a run learned for further tokens
	recent *lru.Cache[int, []float32]
}

// recentWords spare most tokens a system call.
const recentWords = 4096

// vector returns a token's, which callers must not change.
func (w words) vector(token int) ([]float32, error) {
	width := w.table.Width
	if added := token - w.table.Rows; added >= 0 {
		return w.added[added*width:][:width], nil
	}
	if vector, found := w.recent.Get(token); found {
		return vector, nil
	}
	vector := floats(width)
	if err := w.table.Read(vector, token); err != nil {
		return nil, err
	}
	if crc32.ChecksumIEEE(tensors.Bytes(vector)) != w.sums[token] {
		return nil, fmt.Errorf(
			"%s is damaged; if it was downloaded, delete it and it will be downloaded again", w.table.Path())
	}
	w.recent.Add(token, vector)
	return vector, nil
}

// arena hands out parts of a block of memory, or without one only counts.
type arena struct {
	memory []byte
	used   int
}

func take[T float32 | uint32 | kernel.Group](a *arena, count int) []T {
	const cacheLine = 64
	var one T
	first, size := a.used, count*int(unsafe.Sizeof(one))
	if a.used += roundUp(size, cacheLine); a.memory == nil {
		return nil
	}
	return unsafe.Slice((*T)(unsafe.Pointer(&a.memory[first : first+size][0])), count)
}

// lay gives every weight its place in memory, which may be nil, and returns how many bytes they need.
func (w *weights) lay(c backbone.Config, quantised bool, memory []byte) int {
	a := &arena{memory: memory}
	norm := func() layerNorm { return layerNorm{take[float32](a, c.Width), take[float32](a, c.Width)} }
	matmul := func(inputs, outputs int) projection {
		p := projection{inputs: padded(inputs), outputs: padded(outputs), bias: take[float32](a, padded(outputs))}
		if quantised {
			p.groups = take[kernel.Group](a, p.inputs/kernel.Depth*p.outputs/lanes)
		} else {
			p.floats = take[float32](a, p.inputs*p.outputs)
		}
		return p
	}
	w.words.sums, w.positions, w.norm = take[uint32](a, c.Vocabulary), take[float32](a, c.Positions*c.Width), norm()
	w.layers = make([]layer, c.Layers)
	for i := range w.layers {
		w.layers[i] = layer{
			matmul(c.Width, 3*c.Width), matmul(c.Width, c.Width), matmul(c.Width, c.Inner), matmul(c.Inner, c.Width),
			norm(), norm(),
		}
	}
	return a.used
}

// loader finds each weight in the backbone or in what a run learned. After its first failure it does nothing.
type loader struct {
	EncoderOptions
	pretrained backbone.Weights
	learned    *tensors.File // nil for a frozen backbone
	kernels    *kernel.Set
	err        error
}

type finder func(name string, shape ...int) (tensors.Tensor, error)

// inherited finds the weights that only full fine-tuning changes.
func (l *loader) inherited() finder {
	if l.Tuning == fullTuning {
		return l.learned.Find
	}
	return l.pretrained.Find
}

func (l *loader) tensor(find finder, name string, shape ...int) tensors.Tensor {
	t, err := find(name, shape...)
	l.err = cmp.Or(l.err, err)
	return t
}

func (l *loader) floats(find finder, name string, shape ...int) []float32 {
	if t := l.tensor(find, name, shape...); l.err == nil {
		return t.Floats()
	}
	return nil
}

func (l *loader) openWords(c backbone.Config) (*tensors.Table, error) {
	find := l.inherited()
	if l.FixedWords {
		find = l.pretrained.Find
	}
	table, err := find(c.WordTable, c.Vocabulary, c.Width)
	if err != nil {
		return nil, err
	}
	return tensors.OpenTable(table)
}

func (l *loader) fill(w *weights, c backbone.Config) error {
	l.sumWords(w.words)
	copy(w.positions, l.floats(l.inherited(), backbone.PositionTable, c.Positions, c.Width))
	if c.Kind != backbone.DistilBERT {
		types := l.floats(l.inherited(), backbone.TypeTable, c.TokenTypes, c.Width)
		for i := 0; i < len(w.positions) && l.err == nil; i++ {
			w.positions[i] += types[i%c.Width]
		}
	}
	l.norm(w.norm, backbone.EmbeddingNorm)
	for i := range w.layers {
		to, names, prefix := &w.layers[i], c.BERT, fmt.Sprintf("%s.%d.", c.BERT.Layers, i)
		adapted := l.Tuning == adapterTuning && i >= l.FixedLayers
		l.projection(&to.qkv, prefix, names.QKV, c.Width, 3*c.Width, adapted)
		l.projection(&to.attended, prefix, names.Attended, c.Width, c.Width, adapted)
		l.projection(&to.up, prefix, names.Up, c.Width, c.Inner, adapted)
		l.projection(&to.down, prefix, names.Down, c.Inner, c.Width, adapted)
		l.norm(to.attentionNorm, prefix+names.AttentionNorm)
		l.norm(to.forwardNorm, prefix+names.ForwardNorm)
		l.pretrained.Evict()
	}
	return l.err
}

func (l *loader) sumWords(w words) {
	const rowsAtOnce = 64
	tasks := schedule.Cores()
	l.err = cmp.Or(l.err, schedule.Each(tasks, func(task int) error {
		width, vectors := w.table.Width, floats(rowsAtOnce*w.table.Width)
		for first := task * rowsAtOnce; first < len(w.sums); first += tasks * rowsAtOnce {
			sums := w.sums[first:min(first+rowsAtOnce, len(w.sums))]
			if err := w.table.Read(vectors[:len(sums)*width], first); err != nil {
				return err
			}
			for i := range sums {
				sums[i] = crc32.ChecksumIEEE(tensors.Bytes(vectors[i*width:][:width]))
			}
		}
		return nil
	}))
}

func (l *loader) norm(n layerNorm, name string) {
	copy(n.weight, l.floats(l.inherited(), name+".weight", len(n.weight)))
	copy(n.bias, l.floats(l.inherited(), name+".bias", len(n.bias)))
}

func (l *loader) projection(
	p *projection, prefix string, names backbone.Projection, inputs, outputs int, adapted bool,
) {
	prefix += names.Name + "."
	m, stacked := matrix{inputs: inputs, outputs: outputs}, []string{prefix}
	if l.Tuning != fullTuning && names.Parts != nil {
		stacked = nil
		for _, part := range names.Parts {
			stacked = append(stacked, prefix+part+".")
		}
	}
	for i, part := range stacked {
		rows := outputs / len(stacked)
		m.parts = append(m.parts, l.tensor(l.inherited(), part+"weight", rows, inputs))
		copy(p.bias[i*rows:], l.floats(l.inherited(), part+"bias", rows))
	}
	if adapted {
		m.down = l.floats(l.learned.Find, prefix+"down", l.Rank, inputs)
		m.up = l.floats(l.learned.Find, prefix+"up", outputs, l.Rank)
	}
	if l.err == nil {
		l.err = schedule.Each(p.outputs/kernel.Depth, func(i int) error {
			p.pack(l.kernels, m, i*kernel.Depth, (i+1)*kernel.Depth)
			return nil
		})
	}
}
