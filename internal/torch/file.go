package torch

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"unsafe"

	"github.com/nlpodyssey/safetensors"
	"golang.org/x/sys/unix"
)

// The two ways in which a file can fail to hold a weight.
var (
	ErrMissingTensor = errors.New("missing tensor")
	ErrWrongShape    = errors.New("wrong shape")
)

var floatTypes = map[safetensors.DType]int32{
	safetensors.F32: float32Type, safetensors.F16: float16Type, safetensors.BF16: bfloat16Type,
}

// File is a safetensors file. Only the tensors that are asked for are read.
type File struct {
	name    string
	mapped  []byte
	tensors safetensors.SafeTensors
	notes   map[string]string
}

// OpenFile maps a file into memory until Close.
func OpenFile(path string) (*File, error) { return OpenFileWithTrailer(path, 0) }

// OpenFileWithTrailer is OpenFile for a file whose last bytes are something else.
func OpenFileWithTrailer(path string, trailer int) (*File, error) {
	opened, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	info, err := opened.Stat()
	if err != nil {
		return nil, err
	}
	mapped, err := unix.Mmap(int(opened.Fd()), 0, int(info.Size())-trailer, unix.PROT_READ, unix.MAP_SHARED)
	if err != nil {
		return nil, fmt.Errorf("%s is empty or unreadable: %w", path, err)
	}
	file, err := ParseFile(path, mapped)
	if err != nil {
		return nil, errors.Join(err, unix.Munmap(mapped))
	}
	file.mapped = mapped
	return file, nil
}

// ParseFile reads a file that is already in memory.
func ParseFile(name string, content []byte) (*File, error) {
	file := &File{name: name}
	_, header, err := safetensors.ReadMetadata(content)
	if err == nil {
		file.notes = header.Metadata()
		file.tensors, err = safetensors.Deserialize(content)
	}
	if err != nil {
		return nil, fmt.Errorf("%s is damaged or not a safetensors file: %w", name, err)
	}
	return file, nil
}

// Close releases the mapping. Tensors that were loaded are copies and stay valid.
func (f *File) Close() error {
	if f.mapped == nil {
		return nil
	}
	return unix.Munmap(f.mapped)
}

// Note returns an entry of the file's header.
func (f *File) Note(key string) string { return f.notes[key] }

// Has reports whether the file holds a tensor.
func (f *File) Has(name string) bool {
	_, found := f.tensors.Tensor(name)
	return found
}

// Load copies a tensor of the given shape out of a file, as fp32.
func (s *Scope) Load(f *File, name string, shape ...int) Tensor {
	view, found := f.tensors.Tensor(name)
	if !found {
		s.Check(fmt.Errorf("%s: %w %s", f.name, ErrMissingTensor, name))
	}
	if stored := convert[int](view.Shape()); !slices.Equal(stored, shape) {
		s.Check(fmt.Errorf("%s: %w: %s is %v, want %v", f.name, ErrWrongShape, name, stored, shape))
	}
	scalarType, isFloat := floatTypes[view.DType()]
	if !isFloat {
		s.Check(fmt.Errorf("%s: %s holds %s, want F32, F16 or BF16", f.name, name, view.DType()))
	}
	count := int(view.DataLen() / view.DType().Size())
	loaded := s.Single(s.copyIn(unsafe.Pointer(unsafe.SliceData(view.Data())), count, shape, scalarType))
	if f.mapped != nil {
		s.Check(unix.Madvise(f.mapped, unix.MADV_DONTNEED)) // or the file would stay resident beside its copy
	}
	return loaded
}

// Save writes tensors as a safetensors file, in fp32 or, with half set, in fp16.
func (s *Scope) Save(w io.Writer, tensors map[string]Tensor, notes map[string]string, half bool) {
	dtype := safetensors.F32
	if half {
		dtype = safetensors.F16
	}
	views := make(map[string]lazyView, len(tensors))
	for name, t := range tensors {
		views[name] = lazyView{s, t, dtype}
	}
	s.Check(safetensors.SerializeToWriter(views, notes, w))
}

// lazyView copies a tensor out only when its turn to be written comes.
type lazyView struct {
	scope  *Scope
	tensor Tensor
	dtype  safetensors.DType
}

func (v lazyView) DType() safetensors.DType { return v.dtype }
func (v lazyView) Shape() []uint64          { return convert[uint64](v.tensor.Shape()) }
func (v lazyView) DataLen() uint64          { return uint64(Count(v.tensor.Shape())) * v.dtype.Size() }

func (v lazyView) Data() []byte {
	data := make([]byte, v.DataLen())
	converted := v.scope.cast(v.tensor, floatTypes[v.dtype])
	v.scope.copyOut(converted, unsafe.Pointer(unsafe.SliceData(data)), Count(v.tensor.Shape()), int(v.dtype.Size()))
	return data
}
