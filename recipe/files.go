package recipe

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"hearsay/internal/atomicfile"
)

// Place is a folder on disk, or one that is embedded in the binary.
type Place struct {
	Files fs.FS
	Name  string // its path, if it is on disk
}

// Folder returns a place on disk.
func Folder(dir string) Place { return Place{os.DirFS(dir), dir} }

func (p Place) sub(name string) Place {
	files, err := fs.Sub(p.Files, name)
	if err != nil {
		panic(err) // only for a malformed name, and the names are ours
	}
	return Place{files, p.path(name)}
}

func (p Place) path(name string) string { return filepath.Join(p.Name, name) }

func (p Place) has(name ...string) bool {
	_, err := fs.Stat(p.Files, path.Join(name...))
	return err == nil
}

func (p Place) read(name string) ([]byte, error) {
	content, err := fs.ReadFile(p.Files, name)
	if cause := (*fs.PathError)(nil); errors.As(err, &cause) {
		return nil, fmt.Errorf("%s: %w", p.path(name), cause.Err)
	}
	return content, err
}

func readJSON[T any](p Place, name string, into *T) error {
	content, err := p.read(name)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(content, into); err != nil {
		return fmt.Errorf("%s is damaged: %w", p.path(name), err)
	}
	return nil
}

// WriteFile makes a file appear whole or not at all.
func WriteFile(path string, write func(io.Writer) error) error { return atomicfile.Write(path, write) }

func writeBytes(path string, produce func() ([]byte, error)) error {
	content, err := produce()
	if err != nil {
		return err
	}
	return WriteFile(path, func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	})
}

func writeJSON[T any](path string, value T) error {
	return WriteFile(path, func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", " ")
		return encoder.Encode(value)
	})
}

func writeJSONLines[T any](path string, values []T) error {
	return WriteFile(path, func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		for _, value := range values {
			if err := encoder.Encode(value); err != nil {
				return err
			}
		}
		return nil
	})
}
