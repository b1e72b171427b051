package main

import (
	"github.com/spf13/cobra"

	"hearsay/corpus"
)

// inputFlags say how a command reads its input.
type inputFlags struct {
	columns []string
	skipBad bool
}

func (f *inputFlags) registerInput(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&f.columns, "columns", nil,
		"say which column of a table holds what, as `FIELD=NAME,...`, such as text=Kommentar,parent=ReplyTo")
	cmd.Flags().BoolVar(&f.skipBad, "skip-bad", false, "go on past a bad row, record or thread, and name each")
}

// withInput adds the flags to options.
func (f *inputFlags) withInput(options corpus.Options) (_ corpus.Options, err error) {
	options.SkipBad = f.skipBad
	options.Columns, err = corpus.ParseColumns(f.columns...)
	return options, err
}
