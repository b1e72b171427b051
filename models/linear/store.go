package linear

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	json "github.com/go-json-experiment/json/v1"
	"github.com/nlpodyssey/safetensors"

	"hearsay/internal/atomicfile"
	"hearsay/internal/textio"
)

// format is the version of the stored files.
const format = 1

// header is NAME.json. Its checksum ties it to NAME.safetensors.
type header[S any] struct {
	Format   int    `json:"format"`
	SHA256   string `json:"sha256"`
	Settings S      `json:"settings"`
}

// Store holds a model's numbers on their way to or from a file. It keeps the
// first error, which Save and Load return, so its methods need no checks.
type Store struct {
	views map[string]safetensors.TensorView
	err   error
}

// Save writes settings to dir/name.json, and what put stores to dir/name.safetensors.
func Save[S any](dir, name string, settings S, put func(*Store)) error {
	store := &Store{views: map[string]safetensors.TensorView{}}
	put(store)
	numbers, err := safetensors.Serialize(store.views, nil)
	if err = errors.Join(store.err, err); err != nil {
		return fmt.Errorf("saving %s: %w", name, err)
	}
	text, err := json.MarshalIndent(header[S]{format, checksum(numbers), settings}, "", "  ")
	if err != nil {
		return fmt.Errorf("saving %s: %w", name, err)
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	path := filepath.Join(dir, name)
	if err := atomicfile.Bytes(path+".safetensors", numbers); err != nil {
		return err
	}
	return atomicfile.Bytes(path+".json", append(text, '\n'))
}

// Load reads what Save wrote, and has build make the model of it. Errors name
// the file as lying in dir, which is what files is called.
func Load[S, M any](files fs.FS, dir, name string, build func(S, *Store) *M) (*M, error) {
	fail := func(extension string, err error) (*M, error) {
		if pathError, ok := errors.AsType[*fs.PathError](err); ok {
			err = pathError.Err
		}
		return nil, fmt.Errorf("%s: %w", filepath.Join(dir, name+extension), err)
	}
	text, err := fs.ReadFile(files, name+".json")
	if err != nil {
		return fail(".json", err)
	}
	var stored header[S]
	if err := json.Unmarshal(textio.TrimMark(text), &stored); err != nil {
		return fail(".json", fmt.Errorf("damaged: %w", err))
	}
	if stored.Format != format {
		return fail(".json", fmt.Errorf("has format %d, and this version reads format %d", stored.Format, format))
	}
	numbers, err := fs.ReadFile(files, name+".safetensors")
	if err != nil {
		return fail(".safetensors", err)
	}
	if checksum(numbers) != stored.SHA256 {
		return fail(".safetensors", fmt.Errorf("damaged: its checksum is not the one in %s.json", name))
	}
	tensors, err := safetensors.Deserialize(numbers)
	if err != nil {
		return fail(".safetensors", fmt.Errorf("damaged: %w", err))
	}
	store := &Store{views: map[string]safetensors.TensorView{}}
	for _, tensor := range tensors.Tensors() {
		store.views[tensor.Name] = tensor.TensorView
	}
	model := build(stored.Settings, store)
	if len(store.views) > 0 {
		store.Fail(fmt.Errorf("tensor %q is not used", slices.Min(slices.Collect(maps.Keys(store.views)))))
	}
	if store.err != nil {
		return fail(".safetensors", fmt.Errorf("does not fit %s.json: %w", name, store.err))
	}
	return model, nil
}

func checksum(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

// Fail records an error, unless there is one already.
func (s *Store) Fail(err error) {
	if s.err == nil {
		s.err = err
	}
}

func put[N float32 | uint32](s *Store, name string, kind safetensors.DType, values []N) {
	data, err := binary.Append(nil, binary.LittleEndian, values)
	s.Fail(err)
	s.views[name], err = safetensors.NewTensorView(kind, []uint64{uint64(len(values))}, data)
	s.Fail(err)
}

// anyLength stands for a length that only the file knows.
const anyLength = -1

// take removes a tensor from the store and returns it, or nil after a failure.
func take[N float32 | uint32](s *Store, name string, kind safetensors.DType, length int) []N {
	view, found := s.views[name]
	delete(s.views, name)
	values := make([]N, view.DataLen()/4)
	switch {
	case !found:
		s.Fail(fmt.Errorf("tensor %q is missing", name))
	case view.DType() != kind:
		s.Fail(fmt.Errorf("tensor %q is of type %s, not %s", name, view.DType(), kind))
	case length != anyLength && length != len(values):
		s.Fail(fmt.Errorf("tensor %q has %d values, not %d", name, len(values), length))
	default:
		_, err := binary.Decode(view.Data(), binary.LittleEndian, values)
		s.Fail(err)
		return values
	}
	return nil
}

// PutFloats stores numbers.
func (s *Store) PutFloats(name string, values []float32) { put(s, name, safetensors.F32, values) }

// Floats reads so many numbers.
func (s *Store) Floats(name string, length int) []float32 {
	return take[float32](s, name, safetensors.F32, length)
}

// PutModel stores a linear model.
func (s *Store) PutModel(name string, model *Model) { s.PutFloats(name, model.weights) }

// Model reads a linear model of the given shape.
func (s *Store) Model(name string, columns, classes int) *Model {
	return &Model{classes, s.Floats(name, (columns+1)*classes)}
}

// PutBlocks stores the vocabularies of some bags.
func (s *Store) PutBlocks(name string, blocks Blocks) {
	for b, block := range blocks {
		put(s, fmt.Sprintf("%s.%d.hashes", name, b), safetensors.U32, block.hashes)
		s.PutFloats(fmt.Sprintf("%s.%d.idf", name, b), block.idf)
	}
}

// Blocks reads the vocabularies of so many bags.
func (s *Store) Blocks(name string, bags int) Blocks {
	blocks := make(Blocks, bags)
	for b := range blocks {
		hashes := take[uint32](s, fmt.Sprintf("%s.%d.hashes", name, b), safetensors.U32, anyLength)
		blocks[b] = newTFIDF(hashes, s.Floats(fmt.Sprintf("%s.%d.idf", name, b), len(hashes)+1))
	}
	return blocks
}
