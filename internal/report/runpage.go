package report

import (
	"bytes"
	"cmp"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"

	"hearsay/internal/view/page"
	"hearsay/internal/view/plain"
	"hearsay/internal/view/table"
	"hearsay/submission"
)

//go:embed assets/run.html
var runTemplate string

var templates = sync.OnceValue(func() *template.Template { return template.Must(page.Templates().Parse(runTemplate)) })

// Run is what the page of a training run shows. Any part may be empty.
type Run struct {
	Title     string
	Caveat    string
	Warning   string // why the figures mean little
	Settings  []Setting
	Curves    []Curve
	DevFigure string // names Curve.Dev; macro-F1 where empty
	Splits    []Split
	Charts    []Chart   // further plots, such as those of early detection
	Kind      string    // stands above the title; "Training run" where empty
	About     []Setting // the data, the model and the like
	Notes     []string  // how to read the figures
}

// Setting is one line of a run's recipe.
type Setting struct{ Name, Value string }

// Curve is how one model or fold learned, from epoch 1 on.
type Curve struct {
	Name      string
	Loss, Dev []float64
}

// Split is a set of scored predictions.
type Split struct {
	Name      string
	Figures   submission.Figures
	Floors    []Floor
	Platforms map[string]submission.Figures
	Mistakes  []Mistake // in any order; the 20 most confident are shown
	Outcomes  []Outcome // for the reliability plot
	Tables    []Breakdown
}

// Floor is a simple baseline, scored on the same labels.
type Floor struct {
	Name    string
	Figures submission.Figures
}

// Breakdown is a further table of a split.
type Breakdown struct {
	Title  string
	Header []string
	Rows   [][]string
}

// Mistake is a wrong prediction.
type Mistake struct {
	ID, Text, Gold, Predicted string
	Confidence                float64
	Leaning                   string // what Confidence is of, where that is not Predicted
	Reasons                   []string
	// Source and Parent are what a reply stands under. Parent is empty where it is the source.
	Source, Parent string
}

// Chart holds the arguments of Plot.
type Chart struct {
	Title, XLabel, YLabel string
	Series                []Series
}

const (
	mostMistakes = 20
	heatSteps    = 5 // the heat classes of the style sheet
)

// RunPage writes a training run's report as one page that works offline.
func RunPage(w io.Writer, run Run) error {
	view := runView{Run: run}
	for _, split := range run.Splits {
		view.Sections = append(view.Sections, splitView{split})
	}
	var out bytes.Buffer
	if err := (page.Frame{Title: run.Title}).Open(&out); err != nil {
		return err
	}
	if err := templates().ExecuteTemplate(&out, "run", view); err != nil {
		return err
	}
	_, err := out.WriteTo(w)
	return err
}

// IsRunPage reports whether a file is one that RunPage wrote, of this Run.Kind.
func IsRunPage(file io.Reader, kind string) bool {
	const reach = 1 << 20                              // past the styles
	head, _ := io.ReadAll(io.LimitReader(file, reach)) // what cannot be read is no page
	return bytes.HasPrefix(head, []byte("<!doctype html>")) && bytes.Contains(head, []byte(`"eyebrow">`+kind+"</p>"))
}

type runView struct {
	Run
	Sections []splitView
}

// Learning returns the charts of the loss and of the dev figure.
func (v runView) Learning() ([]picture, error) {
	figure := cmp.Or(v.DevFigure, "macro-F1")
	loss := Chart{Title: "Training loss", XLabel: "epoch", YLabel: "loss"}
	dev := Chart{Title: "Held-out " + figure, XLabel: "epoch", YLabel: figure}
	for _, curve := range v.Curves {
		loss.Series = appendEpochs(loss.Series, curve.Name, curve.Loss)
		dev.Series = appendEpochs(dev.Series, curve.Name, curve.Dev)
	}
	return pictures(loss, dev)
}

// Further returns the run's own charts.
func (v runView) Further() ([]picture, error) { return pictures(v.Charts...) }

func appendEpochs(series []Series, name string, values []float64) []Series {
	if len(values) == 0 {
		return series
	}
	epochs := make([]float64, len(values))
	for i := range epochs {
		epochs[i] = float64(i + 1)
	}
	return append(series, Series{name, epochs, values})
}

// picture is a chart as an image, in which its inline styles escape the page's policy.
type picture struct {
	Source      template.URL
	Description string
}

func pictures(charts ...Chart) ([]picture, error) {
	var drawn []picture
	for _, c := range charts {
		if len(c.Series) == 0 {
			continue
		}
		var svg bytes.Buffer
		if err := Plot(&svg, c.Title, c.XLabel, c.YLabel, c.Series...); err != nil {
			return nil, err
		}
		sentences := []string{fmt.Sprintf("%s: %s by %s.", c.Title, c.YLabel, c.XLabel)}
		for _, s := range c.Series {
			if len(s.Y) > 0 {
				sentences = append(
					sentences, fmt.Sprintf("%s goes from %.3f to %.3f.", cmp.Or(s.Name, "It"), s.Y[0], s.Y[len(s.Y)-1]),
				)
			}
		}
		source := "data:image/svg+xml;base64," + base64.StdEncoding.EncodeToString(svg.Bytes())
		drawn = append(drawn, picture{template.URL(source), plain.Line(strings.Join(sentences, " "))})
	}
	return drawn, nil
}

type splitView struct{ Split }

type statView struct {
	headline
	Better string
	Floors []floorView
}

type floorView struct {
	Name, Value string
	Ahead       bool // of the model
}

// Stats returns the headline figures, each with the floors'.
func (v splitView) Stats() []statView {
	var stats []statView
	for i, line := range headlines(v.Figures) {
		stat, sign := statView{headline: line, Better: "higher is better"}, 1
		if line.Name == rmseName {
			stat.Better, sign = "lower is better", -1
		}
		for _, floor := range v.Floors {
			if theirs := headlines(floor.Figures); i < len(theirs) {
				// All have one digit before the point, so they compare as text, and as the reader sees them.
				ahead := cmp.Compare(theirs[i].Value, line.Value) == sign
				stat.Floors = append(stat.Floors, floorView{floor.Name, theirs[i].Value, ahead})
			}
		}
		stats = append(stats, stat)
	}
	return stats
}

// Footnotes say how far the figures can be trusted.
func (v splitView) Footnotes() []string { return footnotes(v.Figures) }

// ByClass returns the table of classes.
func (v splitView) ByClass() table.Grid { return classGrid(v.Figures) }

// ByPlatform returns the table of platforms.
func (v splitView) ByPlatform() table.Grid {
	g := table.Grid{Header: []string{"platform"}}
	for _, line := range headlines(v.Figures) {
		g.Header = append(g.Header, line.Name)
	}
	g.Header = append(g.Header, "count")
	for _, platform := range slices.Sorted(maps.Keys(v.Platforms)) {
		row := []string{cmp.Or(platform, "unknown")}
		for _, line := range headlines(v.Platforms[platform]) {
			row = append(row, line.Value)
		}
		g.Rows = append(g.Rows, append(row, strconv.Itoa(v.Platforms[platform].Count)))
	}
	return g
}

// Heat shades a cell of the confusion matrix by its share of the gold class.
func (v splitView) Heat(gold, count int) int {
	total := 0
	for _, n := range v.Figures.Confusion[gold] {
		total += n
	}
	return int(math.Ceil(heatSteps * float64(count) / float64(max(total, 1))))
}

// Reliability returns the reliability plot, where the outcomes fill more than one bin.
func (v splitView) Reliability() ([]picture, error) {
	chart := reliability(v.Outcomes)
	if len(chart.Series[0].X) < 2 {
		return nil, nil
	}
	return pictures(chart)
}

// Worst returns the most confident mistakes.
func (v splitView) Worst() []Mistake {
	worst := slices.SortedFunc(slices.Values(v.Mistakes), func(a, b Mistake) int {
		return cmp.Or(cmp.Compare(b.Confidence, a.Confidence), cmp.Compare(a.ID, b.ID))
	})
	return worst[:min(len(worst), mostMistakes)]
}
