package main

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"hearsay/internal/bulk"
	"hearsay/internal/bulk/shard"
	"hearsay/internal/model"
	"hearsay/thread"
)

// bulkFlags send a prediction to a folder of parts.
type bulkFlags struct {
	out, shard string
	asParquet  bool
}

// registerBulk follows the flags of the views.
func (b *bulkFlags) registerBulk(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&b.out, "out", "",
		"write numbered parts to this `folder`, as --json (default), --csv or --parquet; a stopped job goes on")
	flags.BoolVar(&b.asParquet, "parquet", false, "with --out, write Parquet, a row a post")
	flags.StringVar(&b.shard, "shard", "", "with --out, do share I of N of the threads, as `I/N` with I from 0")
	cobra.CheckErr(cmd.MarkFlagDirname("out"))
	cmd.MarkFlagsMutuallyExclusive("json", "csv", "parquet")
	cmd.MarkFlagsMutuallyExclusive("keep", "parquet")
	for _, view := range []string{"trees", "brief", "note", "stories", "html", "xlsx"} {
		cmd.MarkFlagsMutuallyExclusive("out", view)
	}
}

func inBulk(cmd *cobra.Command) bool {
	return cmd.Flags().Changed("out") || cmd.Flags().Changed("shard") || cmd.Flags().Changed("parquet")
}

func (p prediction) predictParts(cmd *cobra.Command, inputs []string) (err error) {
	if p.out == "" {
		return errors.New("parts, --parquet and --shard need a folder: give --out DIR")
	}
	job := bulk.Job{
		Dir: p.out, Format: bulk.JSONLines, Inputs: slices.Concat(inputs, p.runs),
		Log:  console(cmd).Log,
		Open: func() (bulk.Model, error) { return p.load(cmd) },
		Read: func(visit func(thread.Thread) error) error {
			read, err := p.stream(cmd, inputs, visit)
			if err == nil {
				console(cmd).Account(read)
			}
			return err
		},
	}
	switch {
	case p.asCSV:
		job.Format = bulk.CSV
	case p.asParquet:
		job.Format = bulk.Parquet
	}
	if job.Shard, err = shard.Parse(p.shard); err != nil {
		return err
	}
	if job.Model, err = bulk.Fingerprint(model.BuiltIn, p.runs); err != nil {
		return err
	}
	job.Model += p.checks.Fingerprint()
	return job.Run(cmd.Context())
}
