package report

import (
	"bytes"
	"fmt"
	"image/color"
	"io"
	"math"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/plotutil"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"

	"hearsay/internal/view/plain"
)

// Series is one line of a plot. A point that is not finite is left out.
type Series struct {
	Name string
	X, Y []float64
}

const (
	plotWidth  vg.Length = 400
	plotHeight vg.Length = 270
	legendRow  vg.Length = 16
)

// palette is Okabe and Ito's, which holds up under colour blindness. Dashes and
// markers tell the lines apart without it.
var palette = []color.RGBA{
	{0, 114, 178, 255}, {213, 94, 0, 255}, {0, 158, 115, 255}, {204, 121, 167, 255},
	{230, 159, 0, 255}, {86, 180, 233, 255}, {60, 60, 60, 255},
}

// figure is a plot with our fonts, grid and legend.
type figure struct {
	*plot.Plot
	legend       plot.Legend
	legendHeight vg.Length
}

func newFigure(title, xLabel, yLabel string) *figure {
	p := plot.New()
	p.Title.Text, p.X.Label.Text, p.Y.Label.Text = plain.Line(title), plain.Line(xLabel), plain.Line(yLabel)
	p.Title.TextStyle.Font, p.Title.Padding = sans(14), 8
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		axis.Label.TextStyle.Font, axis.Tick.Label.Font = sans(12), sans(11)
		axis.Label.Padding = 4
		axis.Tick.Marker = plot.TickerFunc(roundTicks)
	}
	grid := plotter.NewGrid()
	grid.Horizontal.Color, grid.Vertical.Color = color.Gray{Y: 225}, color.Gray{Y: 225}
	p.Add(grid)

	// The legend has room of its own below the axes, where it hides no line.
	legend := plot.NewLegend()
	legend.TextStyle.Font, legend.Left, legend.Top = sans(11), true, true
	legend.XOffs, legend.Padding, legend.ThumbnailWidth = 44, 4, 30
	return &figure{Plot: p, legend: legend}
}

// name adds a row to the legend.
func (f *figure) name(name string, look ...plot.Thumbnailer) {
	if name != "" {
		f.legend.Add(plain.Line(name), look...)
		f.legendHeight += legendRow
	}
}

func (f *figure) write(w io.Writer, width, height vg.Length) error {
	canvas := vgsvg.New(width, height+f.legendHeight)
	whole := draw.New(canvas)
	whole.SetColor(color.White)
	whole.Fill(whole.Path())
	f.Draw(draw.Crop(whole, 8, -14, f.legendHeight+10, -8))
	f.legend.Draw(draw.Crop(whole, 0, 0, 0, 4-height))
	var svg bytes.Buffer
	if _, err := canvas.WriteTo(&svg); err != nil {
		return err
	}
	// Few machines have the font that the text was measured in; Arial has its metrics.
	_, err := w.Write(
		bytes.ReplaceAll(
			svg.Bytes(), []byte("font-family:Liberation Sans"), []byte("font-family:Liberation Sans,Arial,sans-serif"),
		),
	)
	return err
}

// Plot writes a line plot as SVG. The same input gives the same bytes.
func Plot(w io.Writer, title, xLabel, yLabel string, series ...Series) error {
	p := newFigure(title, xLabel, yLabel)
	wholeX := true
	for i, s := range series {
		points, err := s.points()
		if err != nil {
			return fmt.Errorf("plot %q: %w", title, err)
		}
		line, marks, err := plotter.NewLinePoints(points)
		if err != nil {
			return fmt.Errorf("plot %q: %w", title, err)
		}
		line.Color, line.Width, line.Dashes = palette[i%len(palette)], 1.5, plotutil.Dashes(i)
		marks.Color, marks.Shape, marks.Radius = line.Color, plotutil.Shape(i), 2.5
		p.Add(line, marks)
		p.name(s.Name, line, marks)
		for _, point := range points {
			wholeX = wholeX && point.X == math.Trunc(point.X)
		}
	}
	if wholeX {
		p.X.Tick.Marker = plot.TickerFunc(wholeTicks)
	}
	return p.write(w, plotWidth, plotHeight)
}

func (s Series) points() (plotter.XYs, error) {
	if len(s.X) != len(s.Y) {
		return nil, fmt.Errorf("series %q has %d x and %d y values", s.Name, len(s.X), len(s.Y))
	}
	var points plotter.XYs
	for i, x := range s.X {
		if plotter.CheckFloats(x, s.Y[i]) == nil {
			points = append(points, plotter.XY{X: x, Y: s.Y[i]})
		}
	}
	return points, nil
}

func sans(size vg.Length) font.Font {
	return font.Font{Typeface: "Liberation", Variant: "Sans", Size: size}
}

// roundTicks marks multiples of 1, 2 or 5. The library's own choice has as few
// as three marks, at values such as 0.35.
func roundTicks(low, high float64) []plot.Tick { return ticks(low, high, 0) }

// wholeTicks keeps an axis of epochs or posts free of fractions.
func wholeTicks(low, high float64) []plot.Tick { return ticks(low, high, 1) }

func ticks(low, high, leastStep float64) []plot.Tick {
	const mostSteps = 7
	rough := max((high-low)/mostSteps, leastStep, 1e-9*math.Abs(high))
	power := math.Pow(10, math.Floor(math.Log10(rough)))
	step := 10 * power
	for _, factor := range []float64{5, 2, 1} {
		if factor*power >= rough {
			step = factor * power
		}
	}
	decimals := max(0, int(math.Ceil(-math.Log10(step)-1e-9)))
	var marks []plot.Tick
	for n := int(math.Ceil(low / step)); float64(n) <= high/step+1e-9; n++ {
		value := float64(n) * step
		marks = append(marks, plot.Tick{Value: min(value, high), Label: strconv.FormatFloat(value, 'f', decimals, 64)})
	}
	return marks
}
