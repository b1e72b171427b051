// Command pipeline trains, scores and serves Hearsay's models.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"

	json "github.com/go-json-experiment/json/v1"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"hearsay/corpus"
	"hearsay/internal/dataset"
	"hearsay/internal/progress"
	"hearsay/internal/view/plain"
)

const (
	exitFailure     = 1
	exitInterrupted = 130
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // the first signal saves; a second one kills
	os.Exit(launch(func(arguments []string) int { return execute(ctx, arguments, os.Stdout, os.Stderr) }))
}

func execute(ctx context.Context, arguments []string, stdout, stderr io.Writer) int {
	root := &cobra.Command{
		Use:           "pipeline",
		Short:         "Hearsay reads a thread about a rumour: what each reply thinks of it, and whether it is true",
		Example:       "  pipeline predict thread.json\n  pipeline run --task A --data rumoureval2019.tar.bz2 --out runs/a",
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	for _, command := range commands() {
		refuseRepeats(command)
		root.AddCommand(command)
	}
	root.SetArgs(arguments)
	root.SetOut(stdout)
	root.SetErr(stderr)
	err := root.ExecuteContext(ctx)
	if err == nil {
		return 0
	}
	words := strings.Fields(strings.ReplaceAll(err.Error(), "context canceled", "interrupted"))
	fmt.Fprintln(stderr, "pipeline:", plain.Line(strings.Join(words, " ")))
	if errors.Is(err, context.Canceled) {
		return exitInterrupted
	}
	return exitFailure
}

func commands() []*cobra.Command {
	return []*cobra.Command{
		predictCommand(), serveCommand(), factChecksCommand(), sharesCommand(),
		runCommand(), sweepCommand(), ensembleCommand(), keepCommand(),
		evaluateCommand(), scoreCommand(), compareCommand(), inspectCommand(), recipesCommand(), versionCommand(),
	}
}

// notes is where a command talks to people: its standard error.
type notes struct{ progress.Log }

func console(cmd *cobra.Command) notes { return notes{progress.To(cmd.ErrOrStderr())} }

// Account tells what reading an input repaired and skipped.
func (n notes) Account(read *corpus.Corpus) { dataset.Account(n.Log, read) }

func terminalWidth(w io.Writer) (width int, isTerminal bool) {
	file, isFile := w.(*os.File)
	if !isFile {
		return 0, false
	}
	width, _, err := term.GetSize(int(file.Fd()))
	return width, err == nil
}

func printJSON[T any](cmd *cobra.Command, value T) error {
	encoder := json.NewEncoder(cmd.OutOrStdout())
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// complete offers choices for a flag in the shell, and file names too if files is set.
func complete(cmd *cobra.Command, flag string, files bool, choices ...string) {
	directive := cobra.ShellCompDirectiveNoFileComp
	if files {
		directive = cobra.ShellCompDirectiveDefault
	}
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(choices, directive)))
}
