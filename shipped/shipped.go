// Package shipped embeds the model that predicts when the user names none. It
// is part of a run of task B, made by `make shipped`; see docs/model-card.md.
package shipped

import (
	"embed"
	"io/fs"
)

//go:embed run
var files embed.FS

// Run returns the run's folder.
func Run() fs.FS {
	run, err := fs.Sub(files, "run")
	if err != nil {
		panic(err) // the name is well formed
	}
	return run
}
