package results

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"

	"hearsay/internal/evaluate"
	"hearsay/internal/model"
	"hearsay/internal/report"
	"hearsay/internal/view/table"
	"hearsay/submission"
)

// Print writes a run's figures, each split beside its floors.
func Print(w io.Writer, m model.Metrics) error {
	if m.Expansion != nil {
		if err := printExpansion(w, m.Expansion); err != nil {
			return err
		}
		fmt.Fprintln(w)
	}
	for _, split := range model.Splits {
		figures := m.Of(split)
		if figures == nil {
			continue
		}
		if err := report.Figures(w, fmt.Sprintf("Task %s, %s", m.Task, split), *figures); err != nil {
			return err
		}
		for _, name := range slices.Sorted(maps.Keys(m.Floors)) {
			if floor := m.Floors[name].Of(split); floor != nil {
				fmt.Fprintf(w, "floor %s: %s\n", name, evaluate.SpellFigures(*floor))
			}
		}
		fmt.Fprintln(w)
	}
	if changed := change(m); changed.Rows != nil {
		return table.Write(w, changed.Header, changed.Rows)
	}
	return nil
}

// printExpansion writes the BLCU paper's table 1.
func printExpansion(w io.Writer, classes []model.ExpandedClass) error {
	var rows [][]string
	for _, row := range classes {
		rows = append(rows, []string{
			row.Class, fmt.Sprintf("%d (%.0f%%)", row.Original, 100*row.OriginalShare),
			strconv.Itoa(row.Added), fmt.Sprintf("%d (%.0f%%)", row.Sum, 100*row.SumShare),
		})
	}
	return table.Write(w, []string{"class", "original", "added", "sum"}, rows)
}

// change sets a run's figures beside its origin's. It has no rows without --from.
func change(m model.Metrics) (table report.Breakdown) {
	if m.From == nil {
		return table
	}
	table.Title, table.Header = "Before and after", []string{"from " + m.From.Model, "posts", "before", "after"}
	add := func(name string, before, after *submission.Figures) {
		if before != nil && after != nil {
			row := []string{name, strconv.Itoa(after.Count), evaluate.SpellFigures(*before), evaluate.SpellFigures(*after)}
			table.Rows = append(table.Rows, row)
		}
	}
	for _, split := range model.Splits {
		add(split, m.From.Before.Of(split), m.Of(split))
	}
	add("checks (model-written)", m.From.ChecksBefore, m.From.ChecksAfter)
	return table
}
