package main

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"hearsay/recipe"
	"hearsay/report"
)

func sweepCommand() *cobra.Command {
	var given recipe.Sweep
	var shard string
	var list bool
	cmd := &cobra.Command{
		Use:   "sweep FILE",
		Short: "Run a grid of recipes, settings, seeds and folds, and print means and spreads",
		Example: `  pipeline sweep sweeps/blcu-table-3.toml --data rumoureval2019.tar.bz2 --set layers=2 --seeds 1
  parallel pipeline sweep sweeps/default-a.toml --shard {}/3 ::: 0 1 2`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			sweep, err := recipe.ReadSweep(paths[0])
			if err != nil {
				return err
			}
			given.Overrides = append(given.Overrides, aliasSettings(cmd, "judge")...)
			override(sweep, given)
			all, err := sweep.Jobs()
			if err != nil {
				return fmt.Errorf("%s: %w", paths[0], err)
			}
			ours, err := recipe.Shard(all, shard)
			if err != nil {
				return err
			}
			if list {
				return listJobs(cmd, ours)
			}
			runner := recipe.NewRunner(console(cmd))
			defer runner.Close()
			if err = runner.Sweep(cmd.Context(), ours); cmd.Context().Err() != nil {
				return err
			}
			return errors.Join(err, sweep.Summarise(runner.Console, all))
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&shard, "shard", "", "do part I of N, as I/N with I from 0")
	flags.BoolVar(&list, "list", false, "list the runs, one a line, and do none")
	flags.StringVar(&given.Data, "data", "", "replaces the file's data")
	flags.StringArrayVar(&given.Extra, "extra", nil, extraHelp)
	flags.StringVar(&given.Out, "out", "", "replaces the file's folder (default: runs/ and the file's name)")
	flags.IntSliceVar(&given.Seeds, "seeds", nil, "replaces the file's seeds")
	flags.StringSliceVar(&given.Folds, "folds", nil, "replaces the file's folds")
	flags.StringArrayVar(&given.Overrides, "set", nil, "change a setting in every run, as KEY=VALUE (repeatable)")
	flags.String("judge", "", judgeHelp)
	return cmd
}

func override(sweep *recipe.Sweep, given recipe.Sweep) {
	sweep.Data, sweep.Out, sweep.Overrides = cmp.Or(given.Data, sweep.Data), cmp.Or(given.Out, sweep.Out), given.Overrides
	if given.Extra != nil {
		sweep.Extra = given.Extra
	}
	if given.Seeds != nil {
		sweep.Seeds = given.Seeds
	}
	if given.Folds != nil {
		sweep.Folds = given.Folds
	}
}

func listJobs(cmd *cobra.Command, jobs []recipe.SweepJob) error {
	rows := make([][]string, len(jobs))
	for i, job := range jobs {
		rows[i] = []string{strconv.Itoa(i), map[bool]string{true: "finished", false: "to-do"}[job.Finished()], job.Out}
	}
	return report.Table(cmd.OutOrStdout(), nil, rows)
}
