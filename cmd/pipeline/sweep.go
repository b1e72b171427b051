package main

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"hearsay/internal/train/experiment"
	"hearsay/internal/train/sweep"
	"hearsay/internal/view/table"
)

type sweeping struct {
	overrides    sweep.Sweep
	shard, table string
	list         bool
}

func tableNames() []string { return slices.Sorted(maps.Keys(sweep.Tables)) }

func sweepCommand() *cobra.Command {
	s := &sweeping{}
	cmd := &cobra.Command{
		Use:   "sweep FILE",
		Short: "Run a grid of recipes, settings, seeds and folds, and print means and spreads",
		Example: `  pipeline sweep sweeps/blcu-table-3.toml --data rumoureval2019.tar.bz2 --set layers=2 --seeds 1
  pipeline sweep sweeps/default-a.toml --table latex > table.tex
  parallel pipeline sweep sweeps/default-a.toml --shard {}/3 ::: 0 1 2`,
		Args: cobra.ExactArgs(1),
		RunE: s.run,
	}
	flags, o := cmd.Flags(), &s.overrides
	flags.StringVar(&s.shard, "shard", "", "do part I of N, as I/N with I from 0")
	flags.BoolVar(&s.list, "list", false, "list the runs, one a line, and do none")
	flags.StringVar(&s.table, "table", "text", "the form of the table: "+strings.Join(tableNames(), ", "))
	flags.StringArrayVar((*[]string)(&o.Data), "data", nil, "replaces the file's data (repeatable)")
	flags.StringArrayVar(&o.Extra, "extra", nil, extraHelp)
	flags.StringVar(&o.Out, "out", "", "replaces the file's folder (default: runs/ and the file's name)")
	flags.StringVar(&o.Keep, "keep", "", "keep each finished run's figures in this folder, and skip the runs kept there")
	flags.IntSliceVar(&o.Seeds, "seeds", nil, "replaces the file's seeds")
	flags.StringSliceVar(&o.Folds, "folds", nil, "replaces the file's folds")
	flags.StringArrayVar(&o.Overrides, "set", nil, "change a setting in every run, as KEY=VALUE (repeatable)")
	flags.String("judge", "", judgeHelp)
	complete(cmd, "table", false, tableNames()...)
	return cmd
}

func (s *sweeping) run(cmd *cobra.Command, paths []string) error {
	table, known := sweep.Tables[strings.ToLower(s.table)]
	if !known {
		return fmt.Errorf("--table %s: want one of %s", s.table, strings.Join(tableNames(), ", "))
	}
	grid, err := sweep.Read(paths[0])
	if err != nil {
		return err
	}
	s.override(cmd, grid)
	all, err := grid.Jobs()
	if err != nil {
		return fmt.Errorf("%s: %w", paths[0], err)
	}
	ours, err := sweep.Shard(all, s.shard)
	if err != nil {
		return err
	}
	if s.list {
		return listJobs(cmd, ours)
	}
	runner := experiment.NewRunner(console(cmd).Log)
	defer runner.Close()
	failed, runErr := sweep.Run(cmd.Context(), runner, ours)
	if cmd.Context().Err() != nil {
		return runErr
	}
	rows, err := grid.Summarise(all, failed)
	if err == nil {
		err = table(cmd.OutOrStdout(), rows)
	}
	return errors.Join(runErr, err)
}

func (s *sweeping) override(cmd *cobra.Command, grid *sweep.Sweep) {
	o := s.overrides
	grid.Out, grid.Overrides = cmp.Or(o.Out, grid.Out), slices.Concat(o.Overrides, aliasSettings(cmd, "judge"))
	grid.Keep = o.Keep
	noteOverrides(cmd, grid.Overrides)
	if data := given(o.Data); len(data) > 0 {
		grid.Data = data
	}
	if o.Extra != nil {
		grid.Extra = o.Extra
	}
	if o.Seeds != nil {
		grid.Seeds = o.Seeds
	}
	if o.Folds != nil {
		grid.Folds = o.Folds
	}
}

func listJobs(cmd *cobra.Command, jobs []sweep.Job) error {
	rows := make([][]string, len(jobs))
	for i, job := range jobs {
		rows[i] = []string{strconv.Itoa(i), map[bool]string{true: "finished", false: "to-do"}[job.Finished()], job.Out}
	}
	return table.Write(cmd.OutOrStdout(), nil, rows)
}
