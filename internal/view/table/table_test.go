package table

import (
	"io"
	"strings"
	"testing"
)

func TestTablesKeepTextAsText(t *testing.T) {
	for want, write := range map[string]func(io.Writer, []string, [][]string) error{
		"| name | F1 |\n| --- | ---: |\n| =a\\|b\\_c% | 0.5 ± 0.1 |\n": Markdown,
		"name,F1\n'=a|b_c%,0.5 ± 0.1\n":                                CSV,
		"\\begin{tabular}{lr}\n\\hline\nname & F1 \\\\\n\\hline\n=a\\textbar{}b\\_c\\% & 0.5 $\\pm$ 0.1 \\\\\n" +
			"\\hline\n\\end{tabular}\n": LaTeX,
	} {
		var got strings.Builder
		if err := write(
			&got, []string{"name", "F1"}, [][]string{{"=a|b_c%", "0.5 ± 0.1"}},
		); err != nil ||
			got.String() != want {
			t.Errorf("got %q and %v, want %q", &got, err, want)
		}
	}
}

func TestTableAlignsWideAndRaggedRows(t *testing.T) {
	got := Grid{[]string{"name", "score", "note"}, [][]string{{"橋", "0.5", "a\nb"}, {"bridge", "-12.25"}}}.String()
	if want := "name     score  note\n橋         0.5  a b\nbridge  -12.25\n"; got != want {
		t.Errorf("got:\n%s", got)
	}
}
