package model

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"path"

	"hearsay/internal/rundir"
)

// Version names what the models of some runs hold, wherever they lie. It reads only their JSON files, which have the
// checksums of the weights.
func Version(runs ...rundir.Dir) (string, error) {
	sum := sha256.New()
	for _, run := range runs {
		dir := run.Sub(rundir.ModelFolder)
		if err := fs.WalkDir(dir.Files, ".", func(name string, _ fs.DirEntry, err error) error {
			if err != nil || path.Ext(name) != ".json" || path.Base(name)[0] == '.' { // macOS leaves ._NAME beside a file
				return err
			}
			content, err := dir.Read(name)
			sum.Write(content)
			return err
		}); err != nil {
			return "", err
		}
	}
	return fmt.Sprintf("%.6x", sum.Sum(nil)), nil
}
