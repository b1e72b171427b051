package main

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"hearsay/corpus"
	"hearsay/expand"
	"hearsay/features"
	"hearsay/internal/config"
	"hearsay/internal/dataset"
	"hearsay/internal/train/experiment"
	"hearsay/internal/view/census"
	"hearsay/internal/view/plain"
	"hearsay/internal/view/table"
	"hearsay/task"
	"hearsay/thread"
)

type inspection struct {
	recipeFlags
	inputFlags
	asJSON, features bool
	post             string
}

// contents is what inspect prints: threads, or candidates for expansion.
type contents struct {
	census.Summary
	Candidates map[string]int `json:"candidates,omitempty"`
	Origins    map[string]int `json:"origins,omitempty"`
}

func inspectCommand() *cobra.Command {
	var i inspection
	cmd := &cobra.Command{
		Use:   "inspect INPUT...",
		Short: "Show what an input holds, its features, or what a model reads of it",
		Example: `  pipeline inspect rumoureval2019.tar.bz2
  pipeline inspect rumoureval2019.tar.bz2 --features --task B
  pipeline inspect sample --chain t01-2 --recipe default`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, inputs []string) error {
			chosen, err := i.load(cmd)
			if err != nil {
				return err
			}
			options, err := i.withInput(dataset.Options(chosen))
			if err != nil {
				return err
			}
			options.Text = true
			read, err := dataset.Read(cmd.Context(), options, inputs...)
			if errors.Is(err, corpus.ErrUnknownLabel) {
				err = fmt.Errorf("%w; name your own classes with --set labels=A,B,C", err)
			}
			switch {
			case !i.features && i.post == "":
				return i.count(cmd, inputs, read, err)
			case err != nil:
				return err
			case i.features:
				return i.showFeatures(cmd, chosen, read.Threads)
			default:
				return i.showChain(cmd, chosen, read.Threads)
			}
		},
	}
	i.register(cmd, task.A.Name, "blcu")
	i.registerInput(cmd)
	cmd.Flags().BoolVar(&i.asJSON, "json", false, "print JSON")
	cmd.Flags().BoolVar(&i.features, "features", false,
		"show each feature's rate by class, and whether the recipe keeps it")
	cmd.Flags().StringVar(&i.post, "chain", "", "show what the recipe's model reads for the post with this id")
	cmd.MarkFlagsMutuallyExclusive("features", "chain")
	return cmd
}

// count looks for expansion sets too, since the readers may fail on one, or take it for a table of posts.
func (i inspection) count(cmd *cobra.Command, inputs []string, read *corpus.Corpus, readErr error) error {
	known := readErr == nil && slices.ContainsFunc(read.Threads, func(t thread.Thread) bool { return t.Corpus != "" })
	if !known && !slices.ContainsFunc(inputs, isPipe) {
		counts, err := expand.Read(cmd.Context(), inputs, func(expand.Candidate) error { return nil })
		if err != nil && errors.Is(readErr, corpus.ErrNoThreads) {
			return err
		} else if len(counts.Origins) > 0 {
			return i.showCandidates(cmd, counts)
		}
	}
	switch {
	case readErr != nil:
		return readErr
	case i.asJSON:
		return printJSON(cmd, contents{Summary: census.Summarise(read)})
	}
	return census.Write(cmd.OutOrStdout(), census.Summarise(read))
}

// isPipe reports whether an input cannot be read a second time.
func isPipe(path string) bool {
	info, err := os.Stat(path)
	return path == "-" || err == nil && info.Mode()&fs.ModeNamedPipe != 0
}

func (i inspection) showCandidates(cmd *cobra.Command, counts expand.Counts) error {
	if i.asJSON {
		summary := census.Summarise(&corpus.Corpus{Skipped: counts.Skipped})
		return printJSON(cmd, contents{summary, counts.Candidates, counts.Origins})
	}
	var rows [][]string
	for kind, group := range []map[string]int{counts.Candidates, counts.Origins, counts.Skipped} {
		for _, name := range slices.Sorted(maps.Keys(group)) {
			rows = append(rows, []string{[]string{"candidates", "from", "skipped"}[kind], name, strconv.Itoa(group[name])})
		}
	}
	return table.Write(cmd.OutOrStdout(), nil, rows)
}

func (i inspection) showFeatures(cmd *cobra.Command, chosen config.Recipe, threads []thread.Thread) error {
	rates, err := experiment.FeatureRates(chosen, threads)
	if err != nil {
		return err
	}
	if i.asJSON {
		return printJSON(cmd, map[string][]features.Rate{"features": rates})
	}
	classes := slices.Sorted(maps.Keys(rates[0].ByClass))
	rows := make([][]string, len(rates))
	for r, rate := range rates {
		rows[r] = []string{rate.Feature, rate.Level}
		for _, class := range classes {
			rows[r] = append(rows[r], fmt.Sprintf("%.3f", rate.ByClass[class]))
		}
		rows[r] = append(rows[r], fmt.Sprintf("%.1f", rate.ChiSquared), map[bool]string{true: "yes", false: "no"}[rate.Kept])
	}
	header := slices.Concat([]string{"feature", "level"}, classes, []string{"chi-squared", "kept"})
	return table.Write(cmd.OutOrStdout(), header, rows)
}

func (i inspection) showChain(cmd *cobra.Command, chosen config.Recipe, threads []thread.Thread) error {
	runner := experiment.NewRunner(console(cmd).Log)
	defer runner.Close()
	sequences, err := runner.Sequences(cmd.Context(), chosen, threads, i.post)
	if err != nil {
		return err
	}
	if i.asJSON {
		return printJSON(cmd, map[string][]experiment.Sequence{"chains": sequences})
	}
	for _, sequence := range sequences {
		fmt.Fprintf(cmd.OutOrStdout(), "%s\n(%d tokens)\n", plain.Line(sequence.Text), len(sequence.Tokens))
	}
	return nil
}
