package sweep

import (
	"fmt"
	"io"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/stat"

	"hearsay/internal/view/table"
)

// Table writes results in one form.
type Table func(io.Writer, []Result) error

// Tables are the values of --table.
var Tables = map[string]Table{
	"text":     forPeople(table.Write),
	"markdown": forPeople(table.Markdown),
	"latex":    forPeople(table.LaTeX),
	"csv":      writeCSV,
}

func forPeople(write func(w io.Writer, header []string, rows [][]string) error) Table {
	return func(w io.Writer, results []Result) error {
		rows := make([][]string, len(results))
		for i, r := range results {
			rows[i] = []string{r.System, fmt.Sprintf("%d/%d", r.Finished, r.Planned), r.Split}
			for _, values := range [][]float64{r.Accuracy, r.MacroF1, r.RMSE} {
				cell := meanAndDeviation(values)
				if cell[1] != "" {
					cell[0] += " ± " + cell[1]
				}
				rows[i] = append(rows[i], cell[0])
			}
			rows[i] = append(rows[i], r.Published)
		}
		return write(w, []string{"system", "runs", "split", "accuracy", "macro-F1", "RMSE", "published"}, rows)
	}
}

// writeCSV gives each number its own cell.
func writeCSV(w io.Writer, results []Result) error {
	rows := make([][]string, len(results))
	for i, r := range results {
		rows[i] = slices.Concat(
			[]string{r.System, strconv.Itoa(r.Finished), strconv.Itoa(r.Planned), r.Split},
			meanAndDeviation(r.Accuracy), meanAndDeviation(r.MacroF1), meanAndDeviation(r.RMSE), []string{r.Published},
		)
	}
	return table.CSV(w, []string{
		"system", "runs", "planned", "split", "accuracy", "accuracy_sd", "macro_f1", "macro_f1_sd", "rmse", "rmse_sd",
		"published",
	}, rows)
}

// meanAndDeviation leaves empty what too few values do not give.
func meanAndDeviation(values []float64) []string {
	cells := make([]string, 2)
	if len(values) > 0 {
		cells[0] = fmt.Sprintf("%.4f", stat.Mean(values, nil))
	}
	if len(values) > 1 {
		cells[1] = fmt.Sprintf("%.4f", stat.StdDev(values, nil))
	}
	return cells
}
