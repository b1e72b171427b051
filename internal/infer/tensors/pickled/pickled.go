// Package pickled finds the tensors in a file that torch.save wrote. Such a file
// is a Python program, and none of it is run: what is not a tensor is refused.
package pickled

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/nlpodyssey/safetensors"
)

// Tensor holds its numbers row by row.
type Tensor struct {
	Type  safetensors.DType
	Shape []int
	Data  []byte
	// Offset is where Data lies in the file, or -1 if it had to be put in order.
	Offset int64
}

// Read returns a state dict's tensors by name. They may share memory with content.
func Read(content []byte) (map[string]Tensor, error) {
	read := readOlder
	if bytes.HasPrefix(content, []byte("PK")) {
		read = readZip
	}
	views, storages, err := read(content)
	if err != nil {
		return nil, err
	}
	tensors, spare := make(map[string]Tensor, len(views)), len(content)
	for name, v := range views {
		if tensors[name], err = v.in(content, storages[v.storage.key], &spare); err != nil {
			return nil, fmt.Errorf("the tensor %s: %w", name, err)
		}
	}
	return tensors, nil
}

// extent is where a storage's bytes lie in the file.
type extent struct{ from, to int }

var errCutShort = errors.New("the file is cut short")

// readZip reads the format of PyTorch 1.6 and later.
func readZip(content []byte) (views map[string]view, storages map[string]extent, err error) {
	archive, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		return nil, nil, err
	}
	var program []byte
	storages = map[string]extent{}
	for _, file := range archive.File {
		offset, err := file.DataOffset()
		switch {
		case err != nil:
			return nil, nil, err
		case file.Method != zip.Store:
			return nil, nil, fmt.Errorf("%s is compressed, which torch.save never does", file.Name)
		case offset < 0 || offset > int64(len(content)) || file.UncompressedSize64 > uint64(int64(len(content))-offset):
			return nil, nil, errCutShort
		}
		at := extent{int(offset), int(offset) + int(file.UncompressedSize64)}
		switch folder, name := path.Split(file.Name); {
		case strings.HasSuffix(folder, "/data/"):
			storages[name] = at
		case name == "data.pkl":
			program = content[at.from:at.to]
		case name == "byteorder" && string(content[at.from:at.to]) != "little":
			return nil, nil, errors.New("its numbers are big-endian")
		}
	}
	views, err = newUnpickler(program).stateDict()
	return views, storages, err
}

// readOlder reads three pickles of preamble, the state dict, the storages' keys, and then each storage after its size.
func readOlder(content []byte) (views map[string]view, storages map[string]extent, err error) {
	const magic, preamble, sizeBytes = "\x6c\xfc\x9c\x46\xf9\x20\x6a\xa8\x50\x19", 3, 8
	if !bytes.Contains(content[:min(len(content), 32)], []byte(magic)) {
		return nil, nil, errors.New("torch.save did not write it")
	}
	u := newUnpickler(content)
	for range preamble {
		if _, err := u.load(); err != nil {
			return nil, nil, err
		}
	}
	if views, err = u.stateDict(); err != nil {
		return nil, nil, err
	}
	keys, err := u.keys()
	at, storages := len(content)-u.Len(), map[string]extent{}
	for _, key := range keys {
		if at += sizeBytes; at > len(content) {
			return nil, nil, errCutShort
		}
		count, size := binary.LittleEndian.Uint64(content[at-sizeBytes:]), u.types[key].Size()
		if count > uint64(len(content)-at)/size {
			return nil, nil, errCutShort
		}
		storages[key] = extent{at, at + int(count*size)}
		at = storages[key].to
	}
	return views, storages, err
}

// view is a tensor as a pickle describes it: places in a storage, counted in numbers.
type view struct {
	storage        storage
	first          int
	shape, strides []int
}

// in takes a view's numbers from its storage. All that is copied comes out of spare, which bounds the memory.
func (v view) in(content []byte, at extent, spare *int) (Tensor, error) {
	size := int(v.storage.dtype.Size())
	stored := (at.to - at.from) / size
	count, last, inOrder := 1, v.first, true
	for dim := len(v.shape) - 1; dim >= 0; dim-- {
		length, stride := v.shape[dim], v.strides[dim]
		if length == 0 {
			return Tensor{v.storage.dtype, v.shape, nil, -1}, nil
		}
		if length > len(content)/count || last > stored || length > 1 && stride > stored/(length-1) {
			return Tensor{}, errors.New("it is larger than its storage")
		}
		inOrder = inOrder && (length == 1 || stride == count)
		count, last = count*length, last+(length-1)*stride
	}
	if last >= stored {
		return Tensor{}, errors.New("it is larger than its storage")
	}
	from := at.from + v.first*size
	if inOrder {
		return Tensor{v.storage.dtype, v.shape, content[from : from+count*size], int64(from)}, nil
	}
	if *spare -= count * size; *spare < 0 {
		return Tensor{}, errors.New("it is larger than the file")
	}
	data := make([]byte, 0, count*size)
	for i := range count {
		place := from
		for dim, rest := len(v.shape)-1, i; dim >= 0; dim, rest = dim-1, rest/v.shape[dim] {
			place += rest % v.shape[dim] * v.strides[dim] * size
		}
		data = append(data, content[place:place+size]...)
	}
	return Tensor{v.storage.dtype, v.shape, data, -1}, nil
}
