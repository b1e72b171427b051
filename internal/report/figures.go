// Package report writes the figures of a run or an evaluation as tables, plots and a page.
package report

import (
	"fmt"
	"io"
	"strconv"

	"hearsay/internal/view/plain"
	"hearsay/internal/view/table"
	"hearsay/submission"
)

const rmseName = "RMSE"

// headline is one of the figures that sum up a split.
type headline struct {
	Name, Value, Interval string
}

func headlines(f submission.Figures) []headline {
	lines := []headline{
		{Name: "macro-F1", Value: plain.Decimal(f.MacroF1)}, {Name: "accuracy", Value: plain.Decimal(f.Accuracy)},
	}
	if f.RMSE != nil {
		lines = append(lines, headline{Name: rmseName, Value: plain.Decimal(*f.RMSE)})
	}
	if in := f.Intervals; in != nil {
		for i, interval := range []*submission.Interval{&in.MacroF1, &in.Accuracy, in.RMSE}[:len(lines)] {
			if interval != nil {
				lines[i].Interval = fmt.Sprintf("[%.4f, %.4f]", interval.Low, interval.High)
			}
		}
	}
	return lines
}

// footnotes say how far figures can be trusted.
func footnotes(f submission.Figures) []string {
	var notes []string
	if f.Intervals != nil {
		notes = append(notes, resampling(f.Intervals.Resamples, f.Intervals.Unit))
	}
	if f.Missing > 0 {
		notes = append(
			notes,
			fmt.Sprintf("Missing: %d of %s. They count as wrong in accuracy, and are left out of the other figures.",
				f.Missing, plain.Counted(f.Count, "id", "ids")),
		)
	}
	return notes
}

func resampling(resamples int, unit string) string {
	return fmt.Sprintf("Intervals: 95%%, from %d bootstrap resamples of the %ss.", resamples, unit)
}

func classGrid(f submission.Figures) table.Grid {
	g := table.Grid{Header: []string{"class", "precision", "recall", "F1", "count"}}
	for _, c := range f.Classes {
		g.Rows = append(g.Rows, []string{
			c.Label, plain.Decimal(c.Precision), plain.Decimal(c.Recall), plain.Decimal(c.F1), strconv.Itoa(c.Support),
		})
	}
	return g
}

func confusionGrid(f submission.Figures) table.Grid {
	g := table.Grid{Header: []string{`gold \ predicted`}}
	for i, c := range f.Classes {
		g.Header = append(g.Header, c.Label)
		row := []string{c.Label}
		for _, count := range f.Confusion[i] {
			row = append(row, strconv.Itoa(count))
		}
		g.Rows = append(g.Rows, row)
	}
	return g
}

// Figures writes a split's figures with their intervals, those of each class,
// the confusion matrix, and how many ids are missing.
func Figures(w io.Writer, title string, f submission.Figures) error {
	var out table.Sheet
	out.Text(fmt.Sprintf("%s (%s)", title, plain.Counted(f.Count, "label", "labels")))
	var top table.Grid
	for _, line := range headlines(f) {
		top.Rows = append(top.Rows, []string{line.Name, line.Value, line.Interval})
	}
	out.Table(top)
	out.Table(classGrid(f))
	out.Table(confusionGrid(f))
	out.Text(footnotes(f)...)
	return out.Write(w)
}

// Comparison writes the paired differences between two answers, which first and second name.
func Comparison(w io.Writer, first, second string, c submission.Comparison) error {
	var out table.Sheet
	out.Text("first:  "+first, "second: "+second)
	for i, d := range []*submission.Differences{c.A, c.B, c.Rumour} {
		if d == nil {
			continue
		}
		title := []string{"Subtask A", "Subtask B", "Rumour detection"}[i]
		out.Text(fmt.Sprintf("%s (%s)", title, plain.Counted(d.Count, "label", "labels")))
		g := table.Grid{
			Header: []string{"", "first", "second", "second - first", "interval", "better"},
			Rows:   [][]string{differenceRow("macro-F1", d.MacroF1, false), differenceRow("accuracy", d.Accuracy, false)},
		}
		if d.RMSE != nil {
			g.Rows = append(g.Rows, differenceRow("RMSE", *d.RMSE, true))
		}
		out.Table(g)
		notes := []string{resampling(d.Resamples, d.Unit)}
		if d.MissingFirst+d.MissingSecond > 0 {
			notes = append(
				notes, fmt.Sprintf("Missing ids: %d in the first, %d in the second.", d.MissingFirst, d.MissingSecond),
			)
		}
		out.Text(notes...)
	}
	return out.Write(w)
}

func differenceRow(name string, d submission.Difference, lowerIsBetter bool) []string {
	better := "first"
	if !d.Clear() {
		better = "cannot tell"
	} else if (d.Interval.High < 0) == lowerIsBetter {
		better = "second"
	}
	return []string{
		name, plain.Decimal(d.First), plain.Decimal(d.Second), fmt.Sprintf("%+.4f", d.Difference),
		fmt.Sprintf("[%+.4f, %+.4f]", d.Interval.Low, d.Interval.High), better,
	}
}
