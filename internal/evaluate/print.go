package evaluate

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"

	"hearsay/internal/report"
	"hearsay/internal/view/plain"
	"hearsay/internal/view/table"
)

// PageKind heads the page of an evaluation.
const PageKind = "Evaluation"

func (s Share) row(name string) []string {
	return []string{name, fmt.Sprintf("%.4f", s.Accuracy), strconv.Itoa(s.Right), strconv.Itoa(s.Count)}
}

// tables are those that have rows.
func (r Result) tables() []report.Breakdown {
	tags := report.Breakdown{Title: "By tag", Header: []string{"tag", "accuracy", "right", "posts"}}
	for _, tag := range slices.Sorted(maps.Keys(r.Tags)) {
		tags.Rows = append(tags.Rows, r.Tags[tag].row(tag))
	}
	verdicts := report.Breakdown{
		Title: "Verdicts", Header: []string{"verdicts", "right", "opposite", "declined", "threads"},
	}
	others := report.Breakdown{Title: "Other answers", Header: []string{"answer", "accuracy", "right", "of"}}
	add := func(name string, share *Share) {
		if share != nil {
			others.Rows = append(others.Rows, share.row(name))
		}
	}
	if v := r.Verdicts; v != nil {
		if v.Settled > 0 {
			verdicts.Rows = [][]string{{
				"true or false", strconv.Itoa(v.Right), strconv.Itoa(v.Opposite), strconv.Itoa(v.Declined), strconv.Itoa(v.Settled),
			}}
		}
		add("no verdict where unverified", v.Unverified)
		add("no verdict where no claim", v.NoClaim)
	}
	add("claim or none", r.Claim)
	add("basis", r.Basis)
	return slices.DeleteFunc([]report.Breakdown{tags, verdicts, others}, func(b report.Breakdown) bool {
		return b.Rows == nil
	})
}

func (r Result) title() string {
	return fmt.Sprintf("Task %s, %s on %s%s", r.Task, r.Model, r.Data, r.TrainedOn.qualifier())
}

// Print writes the result for a terminal.
func (r Result) Print(w io.Writer) error {
	if err := report.Figures(w, r.title(), r.Figures); err != nil {
		return err
	}
	fmt.Fprintf(w, "floor, always %s: %s\n", plain.Line(r.FloorLabel), SpellFigures(r.Floor))
	fmt.Fprintln(w, r.TrainedOn.sentence())
	for _, b := range r.tables() {
		fmt.Fprintln(w)
		if err := table.Write(w, b.Header, b.Rows); err != nil {
			return err
		}
	}
	return nil
}

// Page writes the result as a page that works offline, with the most confident mistakes.
func (r Result) Page(w io.Writer) error {
	split := r.split
	split.Tables = r.tables()
	floor := fmt.Sprintf("The floor is what always answering %s, the data's commonest label, would score.", r.FloorLabel)
	return report.RunPage(w, report.Run{
		Kind: PageKind, Title: r.title(), Splits: []report.Split{split}, Warning: SampleWarning(r.Data),
		About: []report.Setting{{Name: "Model", Value: r.Model}, {Name: "Data", Value: r.Data}},
		Notes: append(FigureNotes(r.task), floor, r.TrainedOn.sentence()),
	})
}
