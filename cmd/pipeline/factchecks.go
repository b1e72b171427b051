package main

import (
	"bufio"
	"context"
	"fmt"
	"io"

	json "github.com/go-json-experiment/json/v1"
	"github.com/spf13/cobra"

	"hearsay"
	"hearsay/internal/format"
	"hearsay/internal/match/factcheck"
	"hearsay/internal/textio"
	"hearsay/internal/view"
	"hearsay/internal/view/plain"
	"hearsay/thread"
)

func factChecksCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "fact-checks",
		Short:   "Import published fact-checks, and search them for a claim",
		Example: "  pipeline fact-checks add --into checks\n  pipeline predict thread.json --fact-checks checks",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	for _, command := range []*cobra.Command{addChecksCommand(), searchChecksCommand()} {
		refuseRepeats(command)
		cmd.AddCommand(command)
	}
	return cmd
}

func addChecksCommand() *cobra.Command {
	var dir, feed string
	cmd := &cobra.Command{
		Use:   "add [FILE...] --into DIR",
		Short: "Import fact-checks into a folder, or update those that it has",
		Long: "Import fact-checks into a folder, or update those that it has. A file is schema.org ClaimReview, an answer " +
			"of Google's Fact Check Tools, or a table with a column named claim and optionally id, title, rating, url, " +
			"publisher and date. With no file, Data Commons' feed of about 200 MB is downloaded.",
		Example: "  pipeline fact-checks add --into checks\n  pipeline fact-checks add ours.xlsx --into checks",
		RunE: func(cmd *cobra.Command, paths []string) error {
			files, err := readChecks(cmd, paths, feed, dir)
			if err != nil {
				return err
			}
			added, err := factcheck.Add(cmd.Context(), dir, files, console(cmd).Log)
			if err != nil {
				return fmt.Errorf("%w; what was stored stays, and the same command adds the rest", err)
			}
			if added.Repeated > 0 {
				console(cmd).Notef("skipped: %s", plain.Counted(added.Repeated, "repeated fact-check", "repeated fact-checks"))
			}
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s new, %s updated, %s unchanged; %s embedded. %s holds %s.\n",
				plain.Number(added.New), plain.Number(added.Updated), plain.Number(added.Unchanged),
				plain.Number(added.Embedded), plain.Line(dir), plain.Counted(added.Total, "fact-check", "fact-checks"))
			return err
		},
	}
	cmd.Flags().StringVar(&feed, "feed", factcheck.Feed, "the `address` to download where no file is given")
	requireFolder(cmd, &dir, "into")
	return cmd
}

func requireFolder(cmd *cobra.Command, dir *string, flag string) {
	cmd.Flags().StringVar(dir, flag, "", "the `folder` of the fact-checks")
	cobra.CheckErr(cmd.MarkFlagRequired(flag))
	cobra.CheckErr(cmd.MarkFlagDirname(flag))
}

// readChecks reads all files before any is stored, so that a bad one is refused at once.
func readChecks(cmd *cobra.Command, paths []string, feed, dir string) (files []*factcheck.File, err error) {
	log := console(cmd).Log
	if len(paths) == 0 {
		log.Notef("no file was given, so the feed is downloaded from %s", feed)
		file, err := factcheck.Download(cmd.Context(), feed, dir, log)
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	for _, path := range paths {
		file, err := factcheck.Read(cmd.Context(), path)
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	for _, file := range files {
		if log.Notef("%s: %s", file.Path, plain.Counted(len(file.Checks), "fact-check", "fact-checks")); file.Skipped > 0 {
			log.Notef("skipped: %s with no claim", plain.Counted(file.Skipped, "record", "records"))
		}
	}
	return files, nil
}

func searchChecksCommand() *cobra.Command {
	var dir string
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "search TEXT --in DIR",
		Short:   "Find the fact-checks of a claim, or with - of each line of standard input",
		Example: `  pipeline fact-checks search "The north bridge has collapsed" --in checks`,
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, texts []string) error {
			store, err := factcheck.Open(cmd.Context(), dir, console(cmd).Log)
			if err != nil {
				return err
			}
			search := func(text string) error { return printSearch(cmd, store, text, asJSON) }
			if texts[0] != "-" {
				return search(texts[0])
			}
			return eachLine(cmd.InOrStdin(), search)
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON Lines, a line a query, with the best five")
	requireFolder(cmd, &dir, "in")
	return cmd
}

func eachLine(in io.Reader, visit func(string) error) error {
	lines := bufio.NewScanner(textio.Decode(in))
	lines.Buffer(nil, format.MaxRecordSize)
	for lines.Scan() {
		if err := visit(lines.Text()); err != nil {
			return err
		}
	}
	return lines.Err()
}

func printSearch(cmd *cobra.Command, store *factcheck.Store, text string, asJSON bool) error {
	if !asJSON {
		found, err := store.Find(cmd.Context(), thread.Reading{Posts: []thread.PostReading{{ID: "1", Text: text}}})
		if err != nil {
			return err
		}
		width, _ := terminalWidth(cmd.OutOrStdout())
		return view.PrintMatches(cmd.OutOrStdout(), view.TerminalOptions{Width: width}, text, found)
	}
	matches, err := store.Search(cmd.Context(), text)
	if err != nil {
		return err
	}
	line, err := json.Marshal(struct {
		Query   string         `json:"query"`
		Matches []thread.Check `json:"matches"`
	}{text, matches})
	if err == nil {
		_, err = fmt.Fprintln(cmd.OutOrStdout(), plain.Visible(string(line)))
	}
	return err
}

func registerFactChecks(cmd *cobra.Command, dir *string) {
	cmd.Flags().StringVar(dir, "fact-checks", "", "show matches from this `folder`, which 'fact-checks add' has filled")
	cobra.CheckErr(cmd.MarkFlagDirname("fact-checks"))
}

// openFactChecks gives nil without --fact-checks.
func openFactChecks(cmd *cobra.Command, dir string) (*factcheck.Store, error) {
	if !cmd.Flags().Changed("fact-checks") {
		return nil, nil
	}
	return factcheck.Open(cmd.Context(), dir, console(cmd).Log)
}

// checkedModel sets fact-checks beside a model's finished readings.
type checkedModel struct {
	*hearsay.Model
	checks *factcheck.Store
}

func (m checkedModel) Predict(ctx context.Context, t thread.Thread) (thread.Reading, error) {
	reading, err := m.Model.Predict(ctx, t)
	if err != nil {
		return reading, err
	}
	matches, err := m.checks.Find(ctx, reading)
	reading.SetMatches(matches)
	return reading, err
}
