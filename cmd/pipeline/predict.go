package main

import (
	"errors"
	"io"
	"os"

	"github.com/spf13/cobra"

	"hearsay"
	"hearsay/corpus"
	"hearsay/recipe"
	"hearsay/report"
	"hearsay/thread"
)

const modelHelp = "a finished run to use in place of the model that ships; several are averaged (repeatable)"

type prediction struct {
	runs                 []string
	asJSON, asCSV, trees bool
	html                 string
}

func predictCommand() *cobra.Command {
	var p prediction
	cmd := &cobra.Command{
		Use:   "predict INPUT...",
		Short: "Give each reply's stance and a verdict, with no training",
		Long: "Give each reply's stance and a verdict, with no training. An input is a platform's export, a corpus, " +
			"a folder, the address of a Bluesky or Mastodon post, or - for standard input.",
		Example: `  pipeline predict thread.json
  pipeline predict export.jsonl.gz --html threads.html
  pipeline predict export.jsonl --model runs/a --csv > to-correct.csv`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, inputs []string) error {
			if p.html == "" {
				return p.predict(cmd, inputs, p.view(cmd))
			}
			return recipe.WriteFile(p.html, func(page io.Writer) error { return p.predict(cmd, inputs, p.view(cmd), report.NewHTML(page)) })
		},
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&p.runs, "model", nil, modelHelp)
	flags.BoolVar(&p.asJSON, "json", false, "print JSON Lines, a line a thread")
	flags.BoolVar(&p.asCSV, "csv", false, "print CSV, a row a post, to correct and feed to 'run --data'")
	flags.BoolVar(&p.trees, "trees", false, "print every thread in full, not a list of them")
	flags.StringVar(&p.html, "html", "", "also write a page that works offline")
	cmd.MarkFlagsMutuallyExclusive("json", "csv", "trees")
	return cmd
}

func (p prediction) view(cmd *cobra.Command) report.Writer {
	out := cmd.OutOrStdout()
	switch width, terminal := terminalWidth(out); {
	case p.asJSON:
		return report.NewJSON(out)
	case p.asCSV:
		return report.NewCSV(out)
	default:
		return report.NewTerminal(out, report.TerminalOptions{Colour: terminal && os.Getenv("NO_COLOR") == "", Width: width, Trees: p.trees})
	}
}

func (p prediction) predict(cmd *cobra.Command, inputs []string, views ...report.Writer) error {
	var model *hearsay.Model
	read, err := corpus.Stream(cmd.Context(), inputs, func(t thread.Thread) (err error) {
		if model == nil { // only now, so that a bad input is refused before any download
			if model, err = hearsay.Load(cmd.Context(), hearsay.Options{Runs: p.runs, Progress: cmd.ErrOrStderr()}); err != nil {
				return err
			}
		}
		reading, err := model.Predict(cmd.Context(), t)
		for i := 0; i < len(views) && err == nil; i++ {
			err = views[i].Write(reading)
		}
		return err
	})
	if model != nil {
		defer model.Close()
	}
	if err != nil {
		return err
	}
	for _, view := range views {
		err = errors.Join(err, view.Close())
	}
	console(cmd).Account(read)
	return err
}
