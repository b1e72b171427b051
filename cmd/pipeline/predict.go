package main

import (
	"cmp"
	"context"
	"errors"
	"os"

	"github.com/spf13/cobra"

	"hearsay"
	"hearsay/corpus"
	"hearsay/internal/dataset"
	"hearsay/internal/infer/schedule"
	"hearsay/internal/match"
	"hearsay/internal/match/factcheck"
	"hearsay/internal/match/story"
	"hearsay/internal/progress"
	"hearsay/internal/view"
	"hearsay/thread"
)

const modelHelp = "fast, multilingual or a finished run, in place of the usual model; several are averaged (repeatable)"

const claimHelp = "the source's `text`, where the input lacks it or has the claim in a picture"

type prediction struct {
	inputFlags
	bulkFlags
	runs, keep                  []string
	asJSON, asCSV, trees, brief bool
	pages, workbooks            []string
	note, claim                 string
	stories                     bool
	checksDir                   string
	checks                      *factcheck.Store
}

func predictCommand() *cobra.Command {
	p := &prediction{}
	cmd := &cobra.Command{
		Use:   "predict INPUT...",
		Short: "Give each reply's stance and a verdict, with no training",
		Long: "Give each reply's stance and a verdict, with no training. An input is a table, a text, a platform's " +
			"export, a corpus, a folder, the address of a Bluesky or Mastodon post, or - for standard input.",
		Example: `  pipeline predict thread.json
  pipeline predict thread.json --brief > brief.md
  pipeline predict comments.xlsx --columns text=Kommentar --claim "The ferry has sunk."
  pipeline predict export.jsonl.gz --html threads.html
  pipeline predict export.jsonl --stories --fact-checks checks
  pipeline predict export.jsonl --model runs/a --csv > to-correct.csv
  pipeline predict RS.zst RC.zst --out parts --parquet`,
		Args: cobra.MinimumNArgs(1),
		RunE: p.run,
	}
	p.registerInput(cmd)
	flags := cmd.Flags()
	flags.StringVar(&p.claim, "claim", "", claimHelp)
	flags.StringArrayVar(&p.runs, "model", nil, modelHelp)
	flags.BoolVar(&p.asJSON, "json", false, "print JSON Lines, a line a thread")
	flags.BoolVar(&p.asCSV, "csv", false, "print CSV, a row a post, to correct and feed to 'run --data'")
	flags.BoolVar(&p.trees, "trees", false, "print every thread in full, not a list of them")
	flags.BoolVar(&p.brief, "brief", false, "print a page of Markdown a thread, for an editor")
	flags.StringVar(&p.note, "note", "", "your own note, for the brief")
	flags.StringArrayVar(&p.pages, "html", nil, "also write a page that works offline, to this `file`")
	flags.StringArrayVar(&p.workbooks, "xlsx", nil, "also write a workbook for Excel, to this `file`")
	flags.BoolVar(&p.stories, "stories", false, "group the threads by their rumour, and give each story a verdict")
	registerFactChecks(cmd, &p.checksDir)
	flags.StringArrayVar(&p.keep, "keep", nil, "keep this `column` of the input with each post, in JSON (repeatable)")
	cmd.MarkFlagsMutuallyExclusive("keep", "csv")
	cmd.MarkFlagsMutuallyExclusive("json", "csv", "trees", "brief")
	p.registerBulk(cmd)
	return cmd
}

func (p *prediction) run(cmd *cobra.Command, inputs []string) (err error) {
	if p.checks, err = openFactChecks(cmd, p.checksDir); err != nil {
		return err
	}
	if inBulk(cmd) {
		return p.predictParts(cmd, inputs)
	}
	files, err := createFiles(inputs, p.pages, p.workbooks)
	if err != nil {
		return err
	}
	defer files.discard()
	views := []view.Writer{p.view(cmd, len(files) > 0)}
	for _, file := range files {
		views = append(views, file)
	}
	if p.stories {
		sorter, err := story.NewSorter()
		if err != nil {
			return err
		}
		defer sorter.Close()
		views = []view.Writer{storyViews{sorter, cmd, views}}
	}
	return p.predict(cmd, inputs, views...)
}

// view is what goes to standard output.
func (p prediction) view(cmd *cobra.Command, besideFiles bool) view.Writer {
	out := cmd.OutOrStdout()
	width, terminal := terminalWidth(out)
	if besideFiles {
		out = outliveReader(out)
	}
	switch {
	case p.asJSON:
		return view.NewJSON(out)
	case p.asCSV:
		return view.NewCSV(out)
	case p.brief:
		return view.NewBrief(out)
	}
	colour := terminal && os.Getenv("NO_COLOR") == ""
	return view.NewTerminal(out, view.TerminalOptions{Colour: colour, Width: width, Trees: p.trees})
}

func (p prediction) stream(cmd *cobra.Command, inputs []string, to func(thread.Thread) error) (*corpus.Corpus, error) {
	options, err := p.withInput(corpus.AnyLabels())
	if err != nil {
		return nil, err
	}
	options.Claim, options.Text, options.Keep = p.claim, true, p.keep
	return dataset.Stream(cmd.Context(), options, inputs, to)
}

func (p prediction) load(cmd *cobra.Command) (*checkedModel, error) {
	if p.stories { // a download that fails must not wait until all is read
		if _, err := match.Open(cmd.Context(), cmd.ErrOrStderr()); err != nil {
			return nil, err
		}
	}
	model, err := hearsay.Load(cmd.Context(), hearsay.Options{Runs: p.runs, Progress: cmd.ErrOrStderr()})
	if err != nil {
		return nil, err
	}
	return &checkedModel{model, p.checks}, nil
}

func (p prediction) predict(cmd *cobra.Command, inputs []string, views ...view.Writer) error {
	var model *checkedModel
	var meter *progress.Meter
	posts := 0
	if _, shown := terminalWidth(cmd.OutOrStdout()); !shown { // where the readings are shown, they are the progress
		meter = console(cmd).Meter("reading posts")
	}
	predict := func(ctx context.Context, t thread.Thread) (thread.Reading, error) { return model.Predict(ctx, t) }
	queue := schedule.NewQueue(cmd.Context(), predict, func(_ thread.Thread, reading thread.Reading) (err error) {
		reading.Note, posts = cmp.Or(p.note, reading.Note), posts+len(reading.Posts)
		meter.Show(posts, 0, "")
		for i := 0; i < len(views) && err == nil; i++ {
			err = views[i].Write(reading)
		}
		return err
	})
	read, err := p.stream(cmd, inputs, func(t thread.Thread) (err error) {
		if model == nil { // only now, so that a bad input is refused before any download
			if model, err = p.load(cmd); err != nil {
				return err
			}
		}
		return queue.Add(t)
	})
	err = cmp.Or(queue.Wait(), err)
	if meter.Clear(); model != nil {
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
