package main

import (
	"cmp"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"hearsay/recipe"
)

// recipeFlags choose a recipe and change its settings.
type recipeFlags struct {
	task, name string
	settings   []string
}

func (f *recipeFlags) register(cmd *cobra.Command, defaultTask, defaultRecipe string) {
	cmd.Flags().StringVar(&f.task, "task", defaultTask, "A (stances), B (veracity) or rumour (rumour detection)")
	cmd.Flags().StringVar(&f.name, "recipe", defaultRecipe, "a name that 'pipeline recipes' lists, or a TOML file")
	cmd.Flags().StringArrayVar(&f.settings, "set", nil, "change a setting, as KEY=VALUE (repeatable)")
	complete(cmd, "task", false, recipe.Tasks...)
	complete(cmd, "recipe", true, recipe.Names()...)
}

// load takes each of the flags named in aliases as the setting of the same name.
func (f *recipeFlags) load(cmd *cobra.Command, aliases ...string) (recipe.Recipe, error) {
	return recipe.Load(f.name, f.task, append(f.settings, aliasSettings(cmd, aliases...)...)...)
}

// inherit gives a run that goes on from a model that model's shape, and defaults that suit a few corrections.
func (f *recipeFlags) inherit(cmd *cobra.Command, from string) error {
	inherited, err := recipe.Inherited(from)
	f.task, f.settings = cmp.Or(f.task, recipe.TaskA), append(inherited, f.settings...)
	if !cmd.Flags().Changed("recipe") {
		f.name = "further"
	}
	return err
}

func aliasSettings(cmd *cobra.Command, names ...string) (settings []string) {
	for _, name := range names {
		if flag := cmd.Flags().Lookup(name); flag.Changed {
			settings = append(settings, name+"="+flag.Value.String())
		}
	}
	return settings
}

const (
	extraHelp = "more labelled threads for A and B, expansion sets for A, side files for rumour (repeatable)"
	judgeHelp = "a finished run of A that filters the expansion (default: train the default recipe for it)"
)

func runCommand() *cobra.Command {
	var chosen recipeFlags
	var request recipe.Request
	cmd := &cobra.Command{
		Use:   "run --task A|B|rumour",
		Short: "Train a model, score it, and write its answers",
		Long:  "Train a model, score it, and write its answers. A run that was stopped goes on when the same command is given again.",
		Example: `  pipeline run --task A --data rumoureval2019.tar.bz2 --out runs/a
  pipeline run --task B --data my.csv --folds event --out runs/b
  pipeline run --task A --data sample --recipe bag`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if request.From != "" {
				if err := chosen.inherit(cmd, request.From); err != nil {
					return err
				}
			}
			if request.Recipe, err = chosen.load(cmd, "seed", "judge"); err != nil {
				return err
			}
			if request.Out == "" {
				request.Out = filepath.Join("runs", fmt.Sprintf("%s-%s-seed-%d", request.Recipe.Task, request.Recipe.Name, request.Recipe.Seed))
			}
			runner := recipe.NewRunner(console(cmd))
			defer runner.Close()
			metrics, err := runner.Run(cmd.Context(), request)
			if err != nil {
				return err
			}
			defer runner.Notef("the run is in %s; see report.html there", request.Out)
			if request.Data == recipe.SampleData {
				defer runner.Notef("the sample is invented and tiny: its figures mean nothing")
			}
			return runner.Print(metrics)
		},
	}
	chosen.register(cmd, "", "default")
	flags := cmd.Flags()
	flags.StringVar(&request.Data, "data", "", "a file, folder or archive, or 'sample' (default: download RumourEval 2019)")
	flags.StringArrayVar(&request.Extra, "extra", nil, extraHelp)
	flags.StringVar(&request.Folds, "folds", "", "also score by folds over train and dev: event, random, or a file of id and fold")
	flags.StringVar(&request.Out, "out", "", "the run's folder (default: runs/TASK-RECIPE-seed-N)")
	flags.StringVar(&request.From, "from", "", "go on from a run of A, or from 'shipped', and report before and after")
	flags.Int("seed", 1, "decides every random choice")
	flags.String("judge", "", judgeHelp)
	complete(cmd, "folds", true, "event", "random")
	cmd.MarkFlagsOneRequired("task", "from")
	return cmd
}

func ensembleCommand() *cobra.Command {
	var out string
	cmd := &cobra.Command{
		Use:     "ensemble RUN... --out DIR",
		Short:   "Average the predictions of finished runs; runs of A and B make one answer",
		Example: "  pipeline ensemble runs/a1 runs/a2 runs/b --out runs/submission",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, runs []string) error {
			tasks, err := recipe.Ensemble(runs, out)
			for i := 0; i < len(tasks) && err == nil; i++ {
				err = console(cmd).Print(tasks[i])
			}
			return err
		},
	}
	cmd.Flags().StringVar(&out, "out", "", "the folder to write")
	cobra.CheckErr(cmd.MarkFlagRequired("out"))
	return cmd
}
