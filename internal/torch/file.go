//go:build libtorch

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

// File is a file of tensors, or several read as one. Only the tensors that are asked for are read.
type File struct {
	name     string
	mappings [][]byte
	tensors  map[string]storedTensor
	notes    map[string]string
}

type storedTensor struct {
	dtype safetensors.DType
	shape []int
	data  []byte
	// Where the data lies on disk; the path is empty if it is in memory alone.
	path   string
	offset int64
}

// OpenFile maps a safetensors file into memory until Close.
func OpenFile(path string) (*File, error) { return OpenFileWithTrailer(path, 0) }

// OpenFileWithTrailer is OpenFile for a file whose last bytes are something else.
func OpenFileWithTrailer(path string, trailer int) (*File, error) {
	file := &File{name: path, tensors: map[string]storedTensor{}}
	content, err := file.mapFile(path, trailer)
	if err == nil {
		err = file.addSafetensors(path, content, true)
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}

func (f *File) mapFile(path string, trailer int) ([]byte, error) {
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
	f.mappings = append(f.mappings, mapped)
	return mapped, nil
}

// ParseFile reads a safetensors file that is already in memory.
func ParseFile(name string, content []byte) (*File, error) {
	file := &File{name: name, tensors: map[string]storedTensor{}}
	if err := file.addSafetensors(name, content, false); err != nil {
		return nil, err
	}
	return file, nil
}

func (f *File) addSafetensors(name string, content []byte, onDisk bool) error {
	const lengthBytes = 8 // before the header
	headerBytes, header, err := safetensors.ReadMetadata(content)
	if err != nil {
		return fmt.Errorf("%s is damaged or not a safetensors file: %w", name, err)
	}
	f.notes = header.Metadata()
	for tensor, info := range header.Tensors() {
		from, to := lengthBytes+headerBytes+info.DataOffsets[0], lengthBytes+headerBytes+info.DataOffsets[1]
		stored := storedTensor{dtype: info.DType, shape: convert[int](info.Shape), data: content[from:to]}
		if onDisk {
			stored.path, stored.offset = name, int64(from)
		}
		f.tensors[tensor] = stored
	}
	return nil
}

// Close releases the mappings. Tensors that were loaded are copies and stay valid.
func (f *File) Close() (err error) {
	for _, mapped := range f.mappings {
		err = errors.Join(err, unix.Munmap(mapped))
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

func (s *Scope) find(f *File, name string, shape []int) storedTensor {
	stored, found := f.tensors[name]
	if !found {
		s.Check(fmt.Errorf("%s: %w %s", f.name, ErrMissingTensor, name))
	}
	if !slices.Equal(stored.shape, shape) {
		s.Check(fmt.Errorf("%s: %w: %s is %v, want %v", f.name, ErrWrongShape, name, stored.shape, shape))
	}
	if _, isFloat := floatTypes[stored.dtype]; !isFloat {
		s.Check(fmt.Errorf("%s: %s holds %s, want F32, F16 or BF16", f.name, name, stored.dtype))
	}
	return stored
}

// Load copies a tensor of the given shape out of a file, as fp32.
func (s *Scope) Load(f *File, name string, shape ...int) Tensor {
	stored := s.find(f, name, shape)
	count := len(stored.data) / int(stored.dtype.Size())
	loaded := s.Single(s.copyIn(unsafe.Pointer(unsafe.SliceData(stored.data)), count, shape, floatTypes[stored.dtype]))
	for _, mapped := range f.mappings {
		s.Check(unix.Madvise(mapped, unix.MADV_DONTNEED)) // or the file would stay resident beside its copy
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
