package linear

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// Scaler standardises rows of numbers, in which NaN means missing. A missing
// value gets no column at all, so it neither moves a score nor marks its row.
type Scaler struct{ means, scales []float32 }

// fitScaler measures each column where it is known. There must be a row.
func fitScaler(rows [][]float64) Scaler {
	s := Scaler{make([]float32, len(rows[0])), make([]float32, len(rows[0]))}
	for column := range s.means {
		known := slices.DeleteFunc(Map(rows, func(row []float64) float64 { return row[column] }), math.IsNaN)
		if mean, deviation := stat.PopMeanStdDev(known, nil); deviation > 1e-6 {
			s.means[column], s.scales[column] = float32(mean), float32(1/deviation)
		}
	}
	return s
}

// Vector returns a row in standard deviations from the mean, cut off at three.
func (s Scaler) Vector(row []float64) Vector {
	const farthest = 3
	vector := make(Vector, 0, len(row))
	for column, value := range row {
		if !math.IsNaN(value) {
			z := (float32(value) - s.means[column]) * s.scales[column]
			vector = append(vector, Entry{int32(column), max(-farthest, min(z, farthest))})
		}
	}
	return vector
}

// Table is a logistic regression on standardised rows of numbers.
type Table struct {
	Scaler Scaler
	Model  *Model
}

// FitTable fits the scaler, and then the regression as FitLogistic does.
func FitTable(rows [][]float64, targets Targets, c float64) (Table, error) {
	scaler := fitScaler(rows)
	model, err := FitLogistic(Data{Targets: targets, Rows: Map(rows, scaler.Vector), Columns: len(rows[0])}, c)
	return Table{scaler, model}, err
}

// Scores returns each class's logit.
func (t Table) Scores(row []float64) []float64 { return t.Model.Scores(t.Scaler.Vector(row)) }

// PutTable stores a table.
func (s *Store) PutTable(name string, table Table) {
	s.PutFloats(name+".means", table.Scaler.means)
	s.PutFloats(name+".scales", table.Scaler.scales)
	s.PutModel(name+".weights", table.Model)
}

// Table reads a table for rows of the given width.
func (s *Store) Table(name string, width, classes int) Table {
	return Table{
		Scaler{s.Floats(name+".means", width), s.Floats(name+".scales", width)}, s.Model(name+".weights", width, classes),
	}
}
