package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"hearsay/internal/evaluate"
	"hearsay/internal/model"
	"hearsay/internal/report"
	"hearsay/internal/rundir"
	"hearsay/submission"
)

func compareCommand() *cobra.Command {
	var s scoring
	var split string
	cmd := &cobra.Command{
		Use:   "compare {RUN RUN | KEY FIRST SECOND}",
		Short: "Give the paired difference between two runs or two answers, with its interval",
		Example: `  pipeline compare runs/bag runs/a
  pipeline compare final-eval-key.json runs/bag/answer.json runs/a/answer.json`,
		Args: cobra.RangeArgs(2, 3),
		RunE: func(cmd *cobra.Command, paths []string) error {
			if len(paths) == 2 {
				return s.compareRuns(cmd, paths[0], paths[1], split)
			}
			if split != "" {
				return errors.New("--split is for two runs, and a key names its own posts")
			}
			return s.compareAnswers(cmd, paths)
		},
	}
	s.register(cmd)
	cmd.Flags().StringVar(&split, "split", "",
		"of two runs: folds, dev or test (default: the first that both have scored)")
	complete(cmd, "split", false, model.Splits...)
	return cmd
}

func (s *scoring) compareRuns(cmd *cobra.Command, first, second, split string) error {
	compared, err := evaluate.CompareRuns(rundir.At(first), rundir.At(second), split)
	if err != nil {
		return err
	}
	if s.asJSON {
		return printJSON(cmd, compared)
	}
	return report.Comparison(cmd.OutOrStdout(), first+", "+compared.Split, second+", "+compared.Split, compared.Comparison)
}

func (s *scoring) compareAnswers(cmd *cobra.Command, paths []string) error {
	if err := s.read(cmd, paths); err != nil {
		return err
	}
	comparison, err := submission.Compare(s.key, s.answers[0], s.answers[1], s.threadOf)
	if err != nil {
		return fmt.Errorf("%s and %s against %s: %w", paths[1], paths[2], paths[0], err)
	}
	if s.asJSON {
		return printJSON(cmd, comparison)
	}
	return report.Comparison(cmd.OutOrStdout(), paths[1], paths[2], comparison)
}
