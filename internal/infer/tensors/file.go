// Package tensors reads files of weights: safetensors, and what torch.save wrote.
package tensors

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/edsrzf/mmap-go"
	"github.com/nlpodyssey/safetensors"

	"hearsay/internal/infer/tensors/pickled"
)

// The two ways in which a file can fail to hold a weight.
var (
	ErrMissing    = errors.New("missing tensor")
	ErrWrongShape = errors.New("wrong shape")
)

// File is a file of tensors, or several read as one. Only the tensors that are asked for are read.
type File struct {
	name     string
	mappings []mmap.MMap
	tensors  map[string]Tensor
	notes    map[string]string
}

// Map maps a whole file into memory, for reading.
func Map(path string) (mmap.MMap, error) {
	opened, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	mapped, err := mmap.Map(opened, mmap.RDONLY, 0)
	if err != nil {
		return nil, fmt.Errorf("%s is empty or unreadable: %w", path, err)
	}
	return mapped, nil
}

// Open maps the parts of a model as one file, until Close. A part is safetensors,
// or what torch.save wrote if it ends in .bin. The name is for errors.
func Open(name string, paths ...string) (*File, error) { return open(name, paths, 0) }

// OpenWithTrailer maps a safetensors file whose last bytes are something else.
func OpenWithTrailer(path string, trailer int) (*File, error) {
	return open(path, []string{path}, trailer)
}

func open(name string, paths []string, trailer int) (*File, error) {
	f := &File{name: name, tensors: map[string]Tensor{}}
	for _, path := range paths {
		content, err := Map(path)
		if err != nil {
			return nil, errors.Join(err, f.Close())
		}
		if f.mappings = append(f.mappings, content); filepath.Ext(path) == ".bin" {
			err = f.addPickled(path, content)
		} else {
			err = f.addSafetensors(path, path, content[:max(0, len(content)-trailer)])
		}
		if err != nil {
			return nil, errors.Join(err, f.Close())
		}
	}
	return f, nil
}

// Parse reads a safetensors file that is already in memory.
func Parse(name string, content []byte) (*File, error) {
	f := &File{name: name, tensors: map[string]Tensor{}}
	if err := f.addSafetensors(name, "", content); err != nil {
		return nil, err
	}
	return f, nil
}

func (f *File) addSafetensors(name, path string, content []byte) error {
	const lengthBytes = 8 // before the header
	headerBytes, header, err := safetensors.ReadMetadata(content)
	if err != nil {
		return fmt.Errorf("%s is damaged or not a safetensors file: %w", name, err)
	}
	f.notes = header.Metadata()
	for tensor, info := range header.Tensors() {
		from, to := lengthBytes+headerBytes+info.DataOffsets[0], lengthBytes+headerBytes+info.DataOffsets[1]
		t := Tensor{Type: info.DType, Data: content[from:to], path: path, offset: int64(from)}
		for _, size := range info.Shape {
			t.shape = append(t.shape, int(size))
		}
		f.tensors[tensor] = t
	}
	return nil
}

func (f *File) addPickled(path string, content []byte) error {
	tensors, err := pickled.Read(content)
	if err != nil {
		return fmt.Errorf("%s cannot be read as PyTorch weights: %w", path, err)
	}
	for name, t := range tensors {
		stored := Tensor{Type: t.Type, Data: t.Data, shape: t.Shape}
		if t.Offset >= 0 {
			stored.path, stored.offset = path, t.Offset
		}
		f.tensors[name] = stored
	}
	return nil
}

// Close releases the mappings, and with them the data of every Tensor.
func (f *File) Close() (err error) {
	for _, mapped := range f.mappings {
		err = errors.Join(err, mapped.Unmap())
	}
	f.mappings = nil
	return err
}

// Note returns an entry of the file's header.
func (f *File) Note(key string) string { return f.notes[key] }

// Has reports whether the file holds a tensor.
func (f *File) Has(name string) bool {
	_, found := f.tensors[name]
	return found
}

// Find returns a tensor of floats that has the given shape.
func (f *File) Find(name string, shape ...int) (Tensor, error) {
	t, found := f.tensors[name]
	switch {
	case !found:
		return Tensor{}, fmt.Errorf("%s: %w %s", f.name, ErrMissing, name)
	case !slices.Equal(t.shape, shape):
		return Tensor{}, fmt.Errorf("%s: %w: %s is %v, want %v", f.name, ErrWrongShape, name, t.shape, shape)
	case t.Type != safetensors.F32 && t.Type != safetensors.F16 && t.Type != safetensors.BF16:
		return Tensor{}, fmt.Errorf("%s: %s holds %s, want F32, F16 or BF16", f.name, name, t.Type)
	}
	return t, nil
}
