package table

import (
	"encoding/csv"
	"io"
	"slices"
	"strings"

	"hearsay/internal/view/plain"
)

var (
	markdownText = strings.NewReplacer(
		`\`, `\\`, "|", `\|`, "*", `\*`, "_", `\_`, "`", "\\`", "<", `\<`, "[", `\[`, "&", `\&`, "~", `\~`, "$", `\$`,
	)
	latexText = strings.NewReplacer(
		`\`, `\textbackslash{}`, "&", `\&`, "%", `\%`, "$", `\$`, "#", `\#`, "_", `\_`, "{", `\{`, "}", `\}`,
		"~", `\textasciitilde{}`, "^", `\textasciicircum{}`, "<", `\textless{}`, ">", `\textgreater{}`, "|", `\textbar{}`,
		"[", "{[}", "*", "{*}", "±", `$\pm$`,
	)
)

func escapedRow(cells []string, escape *strings.Replacer, separator string) string {
	escaped := make([]string, len(cells))
	for i, cell := range cells {
		escaped[i] = escape.Replace(plain.Line(cell))
	}
	return strings.Join(escaped, separator)
}

// alignments gives each column left, or right where it holds only figures.
func alignments(columns int, rows [][]string, left, right string) []string {
	aligned := slices.Repeat([]string{right}, columns)
	for _, row := range rows {
		for c, cell := range row {
			if !figureCell.MatchString(cell) {
				aligned[c] = left
			}
		}
	}
	return aligned
}

// Markdown writes rows that are as long as the header as a table in GitHub's Markdown.
func Markdown(w io.Writer, header []string, rows [][]string) error {
	rule := strings.Join(alignments(len(header), rows, "---", "---:"), " | ")
	lines := []string{escapedRow(header, markdownText, " | "), rule}
	for _, row := range rows {
		lines = append(lines, escapedRow(row, markdownText, " | "))
	}
	_, err := io.WriteString(w, "| "+strings.Join(lines, " |\n| ")+" |\n")
	return err
}

// LaTeX writes rows that are as long as the header as a tabular that needs no package.
func LaTeX(w io.Writer, header []string, rows [][]string) error {
	columns := strings.Join(alignments(len(header), rows, "l", "r"), "")
	lines := []string{`\begin{tabular}{` + columns + "}", `\hline`, escapedRow(header, latexText, " & ") + ` \\`, `\hline`}
	for _, row := range rows {
		lines = append(lines, escapedRow(row, latexText, " & ")+` \\`)
	}
	_, err := io.WriteString(w, strings.Join(append(lines, `\hline`, `\end{tabular}`), "\n")+"\n")
	return err
}

// CSV writes rows as CSV in which no text is a formula.
func CSV(w io.Writer, header []string, rows [][]string) error {
	records := [][]string{header}
	for _, row := range rows {
		record := make([]string, len(row))
		for c, cell := range row {
			record[c] = plain.Cell(cell)
		}
		records = append(records, record)
	}
	return csv.NewWriter(w).WriteAll(records)
}
