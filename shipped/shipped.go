// Package shipped embeds the model that predicts when the user names none. It
// is part of a run of task B, made by `make shipped`; see docs/model-card.md.
package shipped

import (
	"embed"
	"io/fs"
)

//go:embed *
var files embed.FS

// Run returns the run's folder.
func Run() fs.FS { return folder("run") }

// Multilingual returns the folder of the run of task A that reads other languages. A build may lack it.
func Multilingual() fs.FS { return folder("multilingual") }

// Fast returns the folder of the run of task A that was distilled from Run, by `make fast`.
func Fast() fs.FS { return folder("fast") }

func folder(name string) fs.FS {
	run, err := fs.Sub(files, name)
	if err != nil {
		panic(err) // the name is well formed
	}
	return run
}
