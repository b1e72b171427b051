package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"hearsay/internal/config"
	"hearsay/internal/infer/kernel"
	"hearsay/internal/rundir"
	"hearsay/internal/train/experiment"
	"hearsay/internal/view/table"
	"hearsay/task"
)

func recipesCommand() *cobra.Command {
	return &cobra.Command{
		Use:       "recipes [NAME]",
		Short:     "List the recipes, or print every setting of one as a file for --recipe",
		Example:   "  pipeline recipes\n  pipeline recipes blcu > mine.toml",
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: config.Names(),
		RunE: func(cmd *cobra.Command, names []string) error {
			if len(names) == 0 {
				return listRecipes(cmd)
			}
			recipes, err := forEachTask(names[0])
			for _, r := range recipes {
				fmt.Fprintln(cmd.OutOrStdout(), r.TOML())
			}
			return err
		},
	}
}

func listRecipes(cmd *cobra.Command) error {
	var rows [][]string
	for _, name := range config.Names() {
		recipes, err := forEachTask(name)
		if err != nil {
			return err
		}
		var tasks []string
		for _, r := range recipes {
			tasks = append(tasks, r.TaskName)
		}
		rows = append(rows, []string{name, strings.Join(tasks, ", "), recipes[0].About})
	}
	return table.Write(cmd.OutOrStdout(), []string{"recipe", "tasks", "what"}, rows)
}

func forEachTask(name string) (recipes []config.Recipe, err error) {
	for _, t := range task.All {
		r, err := config.Load(name, t.Name)
		if err == nil {
			recipes = append(recipes, r)
		} else if !errors.Is(err, config.ErrOtherTask) {
			return nil, err
		}
	}
	return recipes, nil
}

func versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "version",
		Short:   "Print the versions, and the device and precision that this machine gets",
		Example: "  pipeline version",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			v, err := experiment.VersionsFor("auto", "auto")
			if err != nil {
				return err
			}
			runtime := "libtorch " + v.Libtorch
			if v.Libtorch == "" {
				runtime = "portable build, no libtorch"
			}
			_, err = fmt.Fprintf(cmd.OutOrStdout(),
				"hearsay %s (%s, run format %d)\n%s, device %s, precision %s, %s kernels, %d threads\n",
				v.Hearsay, v.Go, rundir.FormatVersion, runtime, v.Device, v.Precision, kernel.Best().Name, v.Threads)
			return err
		},
	}
}
