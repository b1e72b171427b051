package experiment

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"hearsay/corpus"
	"hearsay/expand"
	"hearsay/internal/evaluate"
	"hearsay/internal/model"
	"hearsay/internal/progress"
	"hearsay/internal/report"
	"hearsay/internal/view/table"
)

// Console is where a run talks to people.
type Console struct {
	Results, Progress io.Writer
	Terminal          bool // Progress can redraw a bar
}

func (c Console) log() progress.Log { return progress.Log{Out: c.Progress, Terminal: c.Terminal} }

// Notef writes one line of progress or warning.
func (c Console) Notef(format string, values ...any) { c.log().Notef(format, values...) }

// Account tells what reading an input repaired and skipped.
func (c Console) Account(read *corpus.Corpus) {
	for _, note := range read.Notes {
		c.Notef("note: %s", note)
	}
	for _, warning := range read.Warnings {
		c.Notef("warning: %s", warning)
	}
	if len(read.Repairs) > 0 {
		c.Notef("repaired: %s", spellCounts(read.Repairs))
	}
	if len(read.Skipped) > 0 {
		c.Notef("skipped: %s", spellCounts(read.Skipped))
	}
}

func spellCounts(counts map[string]int) string {
	if len(counts) == 0 {
		return "none"
	}
	var parts []string
	for _, reason := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, fmt.Sprintf("%s: %d", reason, counts[reason]))
	}
	return strings.Join(parts, "; ")
}

// Print writes a run's figures, each split beside its floors.
func (c Console) Print(m model.Metrics) error {
	if m.Expansion != nil {
		if err := c.printExpansion(m.Expansion); err != nil {
			return err
		}
		fmt.Fprintln(c.Results)
	}
	for _, split := range model.Splits {
		figures := m.Of(split)
		if figures == nil {
			continue
		}
		if err := report.Figures(c.Results, fmt.Sprintf("Task %s, %s", m.Task, split), *figures); err != nil {
			return err
		}
		for _, name := range slices.Sorted(maps.Keys(m.Floors)) {
			if floor := m.Floors[name].Of(split); floor != nil {
				fmt.Fprintf(c.Results, "floor %s: %s\n", name, evaluate.SpellFigures(*floor))
			}
		}
		fmt.Fprintln(c.Results)
	}
	if changed := change(m); changed.Rows != nil {
		return table.Write(c.Results, changed.Header, changed.Rows)
	}
	return nil
}

// printExpansion writes the BLCU paper's table 1.
func (c Console) printExpansion(classes []expand.Row) error {
	var rows [][]string
	for _, row := range classes {
		rows = append(rows, []string{
			row.Class, fmt.Sprintf("%d (%.0f%%)", row.Original, 100*row.OriginalShare),
			strconv.Itoa(row.Added), fmt.Sprintf("%d (%.0f%%)", row.Sum, 100*row.SumShare),
		})
	}
	return table.Write(c.Results, []string{"class", "original", "added", "sum"}, rows)
}
