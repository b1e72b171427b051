package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"hearsay"
	"hearsay/corpus"
	"hearsay/internal/atomicfile"
	"hearsay/internal/dataset"
	"hearsay/internal/desk"
	"hearsay/internal/format"
	"hearsay/internal/infer/schedule"
	"hearsay/internal/model"
	"hearsay/internal/report"
	"hearsay/internal/shares"
	"hearsay/thread"
)

var plotFile = fileKind{
	flag: "--plot", name: "a plot", ours: func(file *os.File, _ int64) bool { return report.IsPlot(file) },
}

type sharing struct {
	inputFlags
	runs                    []string
	by, labels, claim, plot string
	sampler                 shares.Sampler
	asJSON                  bool
}

func sharesCommand() *cobra.Command {
	s := &sharing{}
	cmd := &cobra.Command{
		Use:   "shares INPUT...",
		Short: "Estimate the share of the replies in each class, with 95% intervals",
		Long: "Estimate the share of the replies in each class, with 95% intervals. An input is anything that predict " +
			"takes, or what it saved, which is not read again. To publish a share, label a --sample and give it as --labels.",
		Example: `  pipeline shares export.jsonl --by day --plot days.svg
  pipeline shares export.jsonl --sample 300 > sample.csv
  pipeline shares parts --labels sample.csv --by story --json`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, inputs []string) error {
			if cmd.Flags().Changed("sample") {
				return s.sample(cmd, inputs)
			}
			return s.estimate(cmd, inputs)
		},
	}
	s.registerInput(cmd)
	flags := cmd.Flags()
	flags.StringVar(&s.by, "by", "", "group the replies by thread, story, day (in UTC) or a `column` of the input")
	flags.StringVar(&s.labels, "labels", "", "correct the model's bias with this `file`, a labelled random sample")
	flags.IntVar(&s.sampler.Size, "sample", 0, "print a random sample of `N` replies to label, as CSV")
	flags.IntVar(&s.sampler.Seed, "seed", 1, "decides the sample")
	flags.BoolVar(&s.asJSON, "json", false, "print JSON Lines, a line a group")
	flags.StringVar(&s.plot, "plot", "", "also draw the shares as SVG, to this `file`")
	flags.StringArrayVar(&s.runs, "model", nil, modelHelp)
	flags.StringVar(&s.claim, "claim", "", claimHelp)
	complete(cmd, "by", false, shares.ByThread, shares.ByStory, shares.ByDay)
	for _, other := range []string{"labels", "json", "plot"} {
		cmd.MarkFlagsMutuallyExclusive("sample", other)
	}
	return cmd
}

func (s *sharing) stream(cmd *cobra.Command, inputs []string, to func(thread.Thread) error) (*corpus.Corpus, error) {
	options, err := s.withInput(corpus.AnyLabels())
	if err != nil {
		return nil, err
	}
	if options.Claim, options.Text = s.claim, true; shares.IsColumn(s.by) {
		options.Keep = []string{s.by}
	}
	read, err := dataset.Stream(cmd.Context(), options, inputs, to)
	if err == nil { // that note is advice for training
		read.Notes = slices.DeleteFunc(read.Notes, func(note string) bool {
			return strings.HasPrefix(note, format.GuessesNote)
		})
	}
	return read, err
}

func (s *sharing) sample(cmd *cobra.Command, inputs []string) error {
	if s.sampler.Size < 1 {
		return fmt.Errorf("--sample %d: want at least 1", s.sampler.Size)
	}
	read, err := s.stream(cmd, inputs, s.sampler.Add)
	if err != nil {
		return err
	}
	console(cmd).Account(read)
	rows := s.sampler.Rows()
	if len(rows) == 0 {
		return shares.ErrNoReplies
	}
	console(cmd).Notef("%s", s.sampler.Promise())
	console(cmd).Notef("Fill in the column stance from the top, skipping no row, and give the file as --labels.")
	return rows.WriteCSV(cmd.OutOrStdout())
}

func (s *sharing) estimate(cmd *cobra.Command, inputs []string) (err error) {
	if lower := strings.ToLower(s.by); !shares.IsColumn(lower) {
		s.by = lower
	}
	plot := ""
	if s.plot != "" {
		if !strings.HasSuffix(strings.ToLower(s.plot), ".svg") {
			return fmt.Errorf("--plot %s: want a name that ends in .svg", s.plot)
		} else if plot, err = plotFile.check(s.plot, inputs); err != nil {
			return fmt.Errorf("--plot %s: %w", s.plot, err)
		}
		cmd.SetOut(outliveReader(cmd.OutOrStdout()))
	}
	labels, err := s.readLabels(cmd)
	if err != nil {
		return err
	}
	census, err := s.count(cmd, inputs)
	if err != nil {
		return err
	}
	result, err := census.Result(labels)
	if err != nil {
		return err
	}
	for _, warning := range result.Warnings {
		console(cmd).Notef("warning: %s", warning)
	}
	if plot != "" {
		err = atomicfile.Write(plot, result.Plot)
	}
	if s.asJSON {
		return errors.Join(err, result.WriteJSON(cmd.OutOrStdout()))
	}
	return errors.Join(err, result.Print(cmd.OutOrStdout()))
}

// readLabels gives nil without --labels.
func (s *sharing) readLabels(cmd *cobra.Command) (*shares.Labels, error) {
	if s.labels == "" {
		return nil, nil
	}
	if desk.Exists(s.labels) {
		return nil, fmt.Errorf("--labels %s: a desk's corrections are no random sample; draw one with --sample, "+
			"and label it with serve --sample", s.labels)
	}
	labels, err := shares.ReadLabels(cmd.Context(), s.labels)
	if err != nil {
		return nil, fmt.Errorf("--labels: %w", err)
	}
	return labels, nil
}

// trained is nil for the models that ship. Those know a sampled reply as often as any other, so it shows their usual
// errors.
func (s *sharing) trained() (model.Trained, error) {
	own := slices.DeleteFunc(slices.Clone(s.runs), func(name string) bool {
		_, builtIn := model.BuiltIn.Lookup(name)
		return builtIn
	})
	if len(own) == 0 || s.labels == "" {
		return nil, nil
	}
	return model.TrainedOn(own, true)
}

// count has the model read each thread, unless the input is what it saved and no other model is named.
func (s *sharing) count(cmd *cobra.Command, inputs []string) (*shares.Census, error) {
	var loaded *hearsay.Model
	load := sync.OnceValue(func() (err error) {
		loaded, err = hearsay.Load(cmd.Context(), hearsay.Options{Runs: s.runs, Progress: cmd.ErrOrStderr()})
		return err
	})
	predict := func(ctx context.Context, t thread.Thread) (thread.Reading, error) {
		if reading, saved := shares.Saved(t); saved && len(s.runs) == 0 && s.claim == "" {
			return reading, nil
		}
		if err := load(); err != nil {
			return thread.Reading{}, err
		}
		return loaded.Predict(ctx, t)
	}
	trained, err := s.trained()
	if err != nil {
		return nil, err
	}
	census, meter, posts := &shares.Census{By: s.by, Trained: trained}, console(cmd).Meter("reading posts"), 0
	queue := schedule.NewQueue(cmd.Context(), predict, func(t thread.Thread, reading thread.Reading) error {
		posts += len(t.Posts)
		meter.Show(posts, 0, "")
		return census.Add(t, reading)
	})
	read, err := s.stream(cmd, inputs, queue.Add)
	err = cmp.Or(queue.Wait(), err)
	if meter.Clear(); loaded != nil {
		loaded.Close()
	}
	if err != nil {
		return nil, err
	}
	console(cmd).Account(read)
	return census, census.FindStories(cmd.Context(), console(cmd).Log)
}
