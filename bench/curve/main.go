// Command curve plots the figure of stance runs against the model-labelled posts that they trained on.
// Each argument is a run's folder, named after that number; see `make curve`.
package main

import (
	"log"
	"os"
	"path/filepath"
	"strconv"

	"hearsay/internal/model"
	"hearsay/internal/report"
	"hearsay/internal/rundir"
	"hearsay/thread"
)

func main() {
	all, deny := report.Series{Name: "macro-F1"}, report.Series{Name: "F1 of deny"}
	for _, run := range os.Args[1:] {
		posts, err := strconv.ParseFloat(filepath.Base(run), 64)
		if err != nil {
			log.Fatal(err)
		}
		metrics, err := model.ReadMetrics(rundir.At(run))
		if err != nil {
			log.Fatal(err)
		}
		all.X, all.Y = append(all.X, posts), append(all.Y, metrics.Folds.MacroF1)
		for _, class := range metrics.Folds.Classes {
			if class.Label == thread.Deny {
				deny.X, deny.Y = append(deny.X, posts), append(deny.Y, class.F1)
			}
		}
	}
	err := report.Plot(os.Stdout, "RumourEval, from model labels alone", "model-labelled posts", "F1", all, deny)
	if err != nil {
		log.Fatal(err)
	}
}
