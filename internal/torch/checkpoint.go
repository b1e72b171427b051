//go:build libtorch

package torch

import (
	"errors"
	"fmt"
	"path/filepath"

	"hearsay/internal/infer/tensors/pickled"
)

// OpenCheckpoint maps the parts of a pretrained model as one file, until Close.
// A part is safetensors, or what torch.save wrote if it ends in .bin.
func OpenCheckpoint(name string, paths []string) (*File, error) {
	file := &File{name: name, tensors: map[string]storedTensor{}}
	for _, path := range paths {
		content, err := file.mapFile(path, 0)
		switch {
		case err != nil:
		case filepath.Ext(path) == ".bin":
			err = file.addPickled(path, content)
		default:
			err = file.addSafetensors(path, content, true)
		}
		if err != nil {
			return nil, errors.Join(err, file.Close())
		}
	}
	return file, nil
}

func (f *File) addPickled(path string, content []byte) error {
	tensors, err := pickled.Read(content)
	if err != nil {
		return fmt.Errorf("%s cannot be read as PyTorch weights: %w", path, err)
	}
	for name, t := range tensors {
		stored := storedTensor{dtype: t.Type, shape: t.Shape, data: t.Data}
		if t.Offset >= 0 {
			stored.path, stored.offset = path, t.Offset
		}
		f.tensors[name] = stored
	}
	return nil
}
