package main

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"hearsay/corpus"
	"hearsay/internal/config"
	"hearsay/internal/dataset"
	"hearsay/internal/train/experiment"
	"hearsay/internal/train/results"
	"hearsay/task"
)

// recipeFlags choose a recipe and change its settings.
type recipeFlags struct {
	task, name string
	settings   []string
	inherited  []string // from --from
}

func (f *recipeFlags) register(cmd *cobra.Command, defaultTask, defaultRecipe string) {
	cmd.Flags().StringVar(&f.task, "task", defaultTask, "A (stances), B (veracity) or rumour (rumour detection)")
	cmd.Flags().StringVar(&f.name, "recipe", defaultRecipe, "a name that 'pipeline recipes' lists, or a TOML file")
	cmd.Flags().StringArrayVar(&f.settings, "set", nil, "change a setting, as KEY=VALUE (repeatable)")
	complete(cmd, "task", false, task.Names()...)
	complete(cmd, "recipe", true, config.Names()...)
}

// load takes each of the flags named in aliases as the setting of the same name.
func (f *recipeFlags) load(cmd *cobra.Command, aliases ...string) (config.Recipe, error) {
	settings := slices.Concat(f.settings, aliasSettings(cmd, aliases...))
	noteOverrides(cmd, settings)
	return config.Load(f.name, f.task, append(f.inherited, settings...)...)
}

// fitTo loads the recipe of a run, with the data's own classes and with the rates that a new head needs.
func (f *recipeFlags) fitTo(
	cmd *cobra.Command, runner *experiment.Runner, request experiment.Request,
) (_ config.Recipe, err error) {
	aliases := []string{"seed", "judge"}
	if request.Recipe, err = f.load(cmd, aliases...); err != nil {
		return request.Recipe, err
	}
	classes, err := runner.OwnClasses(cmd.Context(), request)
	if err != nil {
		return request.Recipe, err
	}
	settings := slices.Concat(f.inherited, f.settings, aliasSettings(cmd, aliases...))
	if classes != nil {
		settings = append(settings, "labels="+strings.Join(classes, ","))
		runner.Notef("note: the classes are the data's own: %s", strings.Join(classes, ", "))
	}
	recipe, err := config.Load(f.name, f.task, settings...)
	if err == nil && request.From != "" && !cmd.Flags().Changed("recipe") &&
		experiment.NeedsNewHead(request.From, recipe) {
		return config.Load("new-classes", f.task, settings...)
	}
	return recipe, err
}

// inherit gives a run that goes on from a model that model's shape, and defaults that suit a few corrections.
func (f *recipeFlags) inherit(cmd *cobra.Command, from string) (err error) {
	f.inherited, err = experiment.Inherited(from)
	f.task = cmp.Or(f.task, task.A.Name)
	if !cmd.Flags().Changed("recipe") {
		f.name = "further"
	}
	return err
}

// noteOverrides says where a setting replaces an earlier one of the same command line.
func noteOverrides(cmd *cobra.Command, settings []string) {
	earlier := map[string]string{}
	for _, setting := range settings {
		key, _, _ := strings.Cut(strings.ToLower(setting), "=")
		if other, found := earlier[key]; found && other != setting {
			console(cmd).Notef("note: %s replaces %s", setting, other)
		}
		earlier[key] = setting
	}
}

// given leaves out the empty values that a script passes for an unset variable.
func given(values []string) []string {
	return slices.DeleteFunc(values, func(value string) bool { return value == "" })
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
	dataHelp  = "a file, folder or archive, or sample, written or checks; several are read as one"
	extraHelp = "more labelled threads for A and B, expansion sets for A, side files for rumour (repeatable)"
	judgeHelp = "a finished run of A that filters the expansion (default: train one for it)"
)

func runCommand() *cobra.Command {
	var chosen recipeFlags
	var input inputFlags
	var request experiment.Request
	cmd := &cobra.Command{
		Use:   "run --task A|B|rumour",
		Short: "Train a model, score it, and write its answers",
		Long: "Train a model, score it, and write its answers. " +
			"A run that was stopped goes on when the same command is given again.",
		Example: `  pipeline run --task A --data rumoureval2019.tar.bz2 --out runs/a
  pipeline run --task B --data my.csv --folds event --out runs/b
  pipeline run --task A --data sample --recipe bag
  pipeline run --task A --data my.csv --set labels=agree,disagree,neutral
  pipeline run --from shipped --data corrected.csv --out runs/mine`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if request.Columns, err = corpus.ParseColumns(input.columns...); err != nil {
				return err
			}
			request.SkipBad = input.skipBad
			if request.From != "" {
				if err := chosen.inherit(cmd, request.From); err != nil {
					return err
				}
			}
			runner := experiment.NewRunner(console(cmd).Log)
			defer runner.Close()
			request.Data = given(request.Data)
			if request.Recipe, err = chosen.fitTo(cmd, runner, request); err != nil {
				return err
			}
			name := fmt.Sprintf("%s-%s-seed-%d", request.Recipe.TaskName, request.Recipe.Name, request.Recipe.Seed)
			request.Out = cmp.Or(request.Out, filepath.Join("runs", name))
			metrics, err := runner.Run(cmd.Context(), request)
			if err != nil {
				return err
			}
			defer runner.Notef("the run is in %s; see report.html there", request.Out)
			if slices.Equal(request.Data, []string{dataset.Sample}) {
				defer runner.Notef("the sample is invented and tiny: its figures mean nothing")
			}
			return results.Print(cmd.OutOrStdout(), metrics)
		},
	}
	chosen.register(cmd, "", "default")
	input.registerInput(cmd)
	flags := cmd.Flags()
	flags.StringArrayVar(&request.Data, "data", nil, dataHelp+" (default: download RumourEval 2019)")
	flags.StringArrayVar(&request.Extra, "extra", nil, extraHelp)
	flags.StringVar(&request.Folds, "folds", "",
		"also score by folds over train and dev: event, random, "+dataset.ShippedFolds+", or a file of id and fold")
	flags.StringVar(&request.Out, "out", "", "the run's folder (default: runs/TASK-RECIPE-seed-N)")
	flags.StringVar(&request.From, "from", "",
		"go on from a run of A, or from shipped, fast or multilingual, and report before and after")
	flags.Int("seed", 1, "decides every random choice")
	flags.String("judge", "", judgeHelp)
	complete(cmd, "folds", true, dataset.EventFolds, dataset.RandomFolds, dataset.ShippedFolds)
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
			tasks, err := results.Ensemble(runs, out)
			for i := 0; i < len(tasks) && err == nil; i++ {
				err = results.Print(cmd.OutOrStdout(), tasks[i])
			}
			return err
		},
	}
	cmd.Flags().StringVar(&out, "out", "", "the folder to write")
	cobra.CheckErr(cmd.MarkFlagRequired("out"))
	return cmd
}
