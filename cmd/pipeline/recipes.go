package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"hearsay/recipe"
	"hearsay/report"
)

func recipesCommand() *cobra.Command {
	return &cobra.Command{
		Use:       "recipes [NAME]",
		Short:     "List the recipes, or print every setting of one as a file for --recipe",
		Example:   "  pipeline recipes\n  pipeline recipes blcu > mine.toml",
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: recipe.Names(),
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
	for _, name := range recipe.Names() {
		recipes, err := forEachTask(name)
		if err != nil {
			return err
		}
		var tasks []string
		for _, r := range recipes {
			tasks = append(tasks, r.Task)
		}
		rows = append(rows, []string{name, strings.Join(tasks, ", "), recipes[0].About})
	}
	return report.Table(cmd.OutOrStdout(), []string{"recipe", "tasks", "what"}, rows)
}

func forEachTask(name string) (recipes []recipe.Recipe, err error) {
	for _, task := range recipe.Tasks {
		r, err := recipe.Load(name, task)
		if err == nil {
			recipes = append(recipes, r)
		} else if !errors.Is(err, recipe.ErrOtherTask) {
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
			v, err := recipe.VersionsFor("auto", "auto")
			if err != nil {
				return err
			}
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "hearsay %s (%s, run format %d)\nlibtorch %s, device %s, precision %s, %d threads\n",
				v.Hearsay, v.Go, recipe.FormatVersion, v.Libtorch, v.Device, v.Precision, v.Threads)
			return err
		},
	}
}
