// Package rundir keeps a run's folder: its layout, its lock, the fingerprint of its
// inputs, the checksums of its files, and the work from which a stopped run goes on.
package rundir

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	json "github.com/go-json-experiment/json/v1"

	"hearsay/internal/atomicfile"
)

// FormatVersion numbers the layout of a run's folder and of its model.
const FormatVersion = 1

// The layout.
const (
	RecordFile   = "run.json" // the last file to appear: a folder that has it is finished
	MetricsFile  = "metrics.json"
	ReportFile   = "report.html"
	ModelFolder  = "model"
	ManifestFile = "model.json" // the last of a model's files to be written
	// TrainedFile lies beside a manifest, and holds digests of what the model was trained on. Older models lack it.
	TrainedFile = "trained-on.bin"
	// StanceFolder, in a run of B, is a copy of the run of A that gave it stances.
	StanceFolder = "stances"
)

// Dir is a folder on disk, or one that is embedded in the binary.
type Dir struct {
	Files fs.FS
	Name  string // its path, if it is on disk
}

// At returns a folder on disk.
func At(dir string) Dir { return Dir{os.DirFS(dir), dir} }

// Sub returns a folder within.
func (d Dir) Sub(name string) Dir {
	files, err := fs.Sub(d.Files, name)
	if err != nil {
		panic(err) // only for a malformed name, and the names are ours
	}
	return Dir{files, d.Path(name)}
}

// Path names a file within.
func (d Dir) Path(name string) string { return filepath.Join(d.Name, name) }

// Has reports whether a file or a folder is there.
func (d Dir) Has(name ...string) bool {
	_, err := fs.Stat(d.Files, path.Join(name...))
	return err == nil
}

// HasModel reports whether the folder is a run with a model.
func (d Dir) HasModel() bool { return d.Has(ModelFolder, ManifestFile) }

// StanceRun returns the run of A inside a run of B, if it has one.
func (d Dir) StanceRun() (Dir, bool) { return d.Sub(StanceFolder), d.Sub(StanceFolder).HasModel() }

// Read returns a file's content. An error names the file's whole path.
func (d Dir) Read(name string) ([]byte, error) {
	content, err := fs.ReadFile(d.Files, name)
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, fmt.Errorf("%s: %w", d.Path(name), cause.Err)
	}
	return content, err
}

// Copy writes one of the folder's files into the folder to.
func (d Dir) Copy(name, to string) error {
	return WriteBytes(filepath.Join(to, name), func() ([]byte, error) { return d.Read(name) })
}

// ReadJSON decodes a file over what into already holds.
func ReadJSON[T any](d Dir, name string, into *T) error {
	content, err := d.Read(name)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(content, into); err != nil {
		return fmt.Errorf("%s is damaged: %w", d.Path(name), err)
	}
	return nil
}

// WriteBytes writes what produce returns, whole or not at all.
func WriteBytes(path string, produce func() ([]byte, error)) error {
	content, err := produce()
	if err != nil {
		return err
	}
	return atomicfile.Bytes(path, content)
}

// WriteJSON writes a value, whole or not at all.
func WriteJSON[T any](path string, value T) error {
	return atomicfile.Write(path, func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", " ")
		return encoder.Encode(value)
	})
}

// WriteJSONLines writes a line a value, whole or not at all.
func WriteJSONLines[T any](path string, values []T) error {
	return atomicfile.Write(path, func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		for _, value := range values {
			if err := encoder.Encode(value); err != nil {
				return err
			}
		}
		return nil
	})
}
