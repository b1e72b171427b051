package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"hearsay/internal/train/kept"
)

func keepCommand() *cobra.Command {
	var answers bool
	cmd := &cobra.Command{
		Use:   "keep RUN DIR",
		Short: "Copy the figures and command of a finished run, or of each in a sweep's folder, for publishing",
		Example: `  pipeline keep runs/a results/a/default
  pipeline keep runs/clahi-twitter results/clahi-twitter`,
		Args: cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, folders []string) error {
			written, err := kept.All(folders[0], folders[1], answers)
			for i := 0; i < len(written) && err == nil; i++ {
				_, err = fmt.Fprintln(cmd.OutOrStdout(), written[i])
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&answers, "answers", false, "also keep answer.json, and the probabilities that an ensemble needs")
	return cmd
}
