package shares

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	json "github.com/go-json-experiment/json/v1"

	"hearsay/internal/report"
	"hearsay/internal/view/plain"
	"hearsay/internal/view/table"
)

const (
	nameWidth = 40
	// plottedGroups is how many fit side by side, unless they are days.
	plottedGroups = 20
)

func percent(share float64) string { return fmt.Sprintf("%.1f%%", 100*share) }

func (s Share) bounds() string { return fmt.Sprintf("[%.1f, %.1f]", 100*s.Low, 100*s.High) }

func (g Group) title() string { return plain.Cut(cmp.Or(g.Source, g.Name, "(none)"), nameWidth) }

// WriteJSON writes a line for each group.
func (r Result) WriteJSON(w io.Writer) error {
	for _, g := range r.Groups {
		line, err := json.Marshal(g)
		if err != nil {
			return err
		}
		if _, err := fmt.Fprintln(w, plain.Visible(string(line))); err != nil {
			return err
		}
	}
	return nil
}

// Print writes a table for a terminal, and what its figures mean.
func (r Result) Print(w io.Writer) error {
	var out table.Sheet
	first := r.Groups[0]
	if first.By == "" {
		out.Text(fmt.Sprintf("%s in %s, with %s", plain.Counted(first.Replies, "reply", "replies"),
			plain.Counted(first.Threads, "thread", "threads"), plain.Counted(first.Labels, "label", "labels")))
		out.Table(first.byClass())
	} else {
		out.Table(r.byGroup())
	}
	const width = 100
	for _, caveat := range r.caveats() {
		out.Text(plain.Wrap(caveat, width)...)
	}
	out.Text(fmt.Sprintf("Model: %s (version %s)", first.Model, first.ModelVersion))
	return out.Write(w)
}

func (g Group) byClass() table.Grid {
	grid := table.Grid{Header: []string{"class", "share", "95% interval"}}
	for _, class := range g.Classes {
		grid.Rows = append(grid.Rows, []string{class, percent(g.Shares[class].Estimate), g.Shares[class].bounds()})
	}
	return grid
}

func (r Result) byGroup() table.Grid {
	first := r.Groups[0]
	grid := table.Grid{Header: slices.Concat([]string{first.By, "threads", "replies", "labels"}, first.Classes)}
	for _, g := range r.Groups {
		row := []string{g.title(), plain.Number(g.Threads), plain.Number(g.Replies), plain.Number(g.Labels)}
		for _, class := range g.Classes {
			row = append(row, percent(g.Shares[class].Estimate)+" "+g.Shares[class].bounds())
		}
		grid.Rows = append(grid.Rows, row)
	}
	return grid
}

// caveats has each sentence once, with the groups that it holds for where those are not all.
func (r Result) caveats() (caveats []string) {
	var sentences []string
	groups := map[string][]string{}
	for _, g := range r.Groups {
		for _, sentence := range []string{methodCaveat(g.Method, r.corrected), unitCaveats[g.Unit]} {
			if groups[sentence] == nil {
				sentences = append(sentences, sentence)
			}
			groups[sentence] = append(groups[sentence], g.title())
		}
	}
	for _, sentence := range sentences {
		const named = 3
		switch names := groups[sentence]; {
		case len(names) == len(r.Groups):
		case len(names) > named:
			sentence = fmt.Sprintf("%s and %d more: %s", strings.Join(names[:named], ", "), len(names)-named, sentence)
		default:
			sentence = strings.Join(names, ", ") + ": " + sentence
		}
		caveats = append(caveats, sentence)
	}
	return caveats
}

// Plot draws the shares with their intervals, as SVG.
func (r Result) Plot(w io.Writer) error {
	first, groups := r.Groups[0], slices.Clone(r.Groups)
	chart := report.Intervals{
		Title: "The model's own shares, not corrected", XLabel: first.By, YLabel: "% of replies, with 95% interval",
	}
	if r.corrected {
		chart.Title = "Shares, corrected with labels"
	}
	if first.By == ByDay {
		groups = slices.DeleteFunc(groups, func(g Group) bool { return g.Name == "" })
	} else if len(groups) > plottedGroups {
		slices.SortStableFunc(groups, func(a, b Group) int { return b.Replies - a.Replies })
		chart.XLabel += fmt.Sprintf(" (the largest %d of %d)", plottedGroups, len(groups))
		groups = groups[:plottedGroups]
	}
	chart.Series = make([]report.IntervalSeries, len(first.Classes))
	for _, g := range groups {
		if chart.Groups = append(chart.Groups, g.title()); first.By == ByDay {
			day, _ := time.Parse(time.DateOnly, g.Name) // it was made so
			chart.Days = append(chart.Days, day)
		}
		for i, class := range g.Classes {
			s := g.Shares[class]
			chart.Series[i].Name = class
			chart.Series[i].Points = append(chart.Series[i].Points,
				report.IntervalPoint{Value: 100 * s.Estimate, Low: 100 * s.Low, High: 100 * s.High})
		}
	}
	return chart.Write(w)
}
