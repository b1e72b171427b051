package main

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"hearsay/internal/shares"
	"hearsay/internal/testenv"
)

// survey is 60 invented threads of ten replies. Half of the replies say "wrong", but only a fifth deny.
func survey(t *testing.T) (path string, stanceOf map[string]string) {
	t.Helper()
	table, stanceOf := "thread_id,id,parent_id,text,time,Party\n", map[string]string{}
	for n := range 60 {
		table += fmt.Sprintf("t%d,s%d,,The tram number %d has derailed,,\n", n, n, n)
		for i := range 10 {
			id := fmt.Sprint(1234567890123450000 + 10*n + i)
			said := []string{"Rubbish and wrong", "=Lovely weather"}[i/5]
			table += fmt.Sprintf("t%d,%s,s%d,%s,2024-03-0%dT23:30:00-02:00,%s\n",
				n, id, n, said, 1+n%3, []string{"red", "blue"}[n%2])
			if stanceOf[id] = "other"; i < 2 {
				stanceOf[id] = "no"
			}
		}
	}
	return write(t, "survey.csv", table), stanceOf
}

func groupsOf(t *testing.T, format string, values ...any) (groups []shares.Group) {
	t.Helper()
	stdout, _ := succeed(t, "shares --json "+format, values...)
	for line := range strings.Lines(stdout) {
		groups = append(groups, decode[shares.Group](t, line))
	}
	return groups
}

func filledIn(sample string, stanceOf map[string]string) string {
	rows := strings.Split(strings.TrimSpace(sample), "\n")
	for i, row := range rows[1:] {
		rows[i+1] += stanceOf[strings.TrimPrefix(strings.Split(row, ",")[1], "'")]
	}
	return strings.Join(rows, "\n")
}

func TestASampleCorrectsTheModel(t *testing.T) {
	data, stanceOf := survey(t)
	run := bagOn(t, inventedTable(t, 0, 20), "")
	own := groupsOf(t, "%s --model %s", data, run)[0]
	if own.Method != shares.ByModel || own.Replies != 600 || own.Shares["no"].Low < 0.3 || len(own.ModelVersion) != 12 {
		t.Errorf("the model's own: %+v", own)
	}
	sample, notes := succeed(t, "shares %s --sample 200", data)
	contains(t, notes, "200 replies out of 600", "42.9% to 57.1%")
	contains(t, sample, "thread_id,id,source_text,in_answer_to,text,stance\n", ",'=Lovely weather,\n")
	if smaller, _ := succeed(t, "shares %s --sample 50", data); !strings.HasPrefix(sample, smaller) {
		t.Error("a larger sample does not begin with a smaller one")
	}
	fail(t, "has no labels", "shares %s --labels %s", data, write(t, "empty.csv", sample))
	filled, bare := filledIn(sample, stanceOf), "ID;Label\r\n"
	for _, row := range strings.Split(filled, "\n")[1:] {
		cells := strings.Split(row, ",")
		bare += cells[1] + ";" + strings.ToUpper(cells[5]) + "\r\n"
	}
	for _, labels := range []string{filled, "\ufeff" + bare} {
		got := groupsOf(t, "%s --model %s --labels %s", data, run, write(t, "labels.csv", labels))[0]
		no := got.Shares["no"]
		if got.Method != shares.ByBoth || got.Labels != 200 || no.Low > 0.2 || no.High < 0.2 || no.High > 0.3 {
			t.Errorf("corrected: %+v", got)
		}
	}
	for cause, labels := range map[string]string{
		`line 2: the label "maybe"`: "id,stance\n1234567890123450000,maybe\n",
		"no label names a reply":    "id,stance\n7,no\n",
		"two different labels":      "id,stance\n1234567890123450000,no\n1234567890123450000,yes\n",
		"another input":             "id,text,stance\n1234567890123450000,Quite so,no\n",
	} {
		fail(t, cause, "shares %s --model %s --labels %s", data, run, write(t, "labels.csv", labels))
	}
	labels := write(t, "labels.csv", filled)
	taught := bagOn(t, labels, "")
	if got := groupsOf(t, "%s --model %s --labels %s", data, taught, labels)[0]; got.Method != shares.ByLabels {
		t.Errorf("a model that learnt the labels was corrected by them: %+v", got)
	}
}

func TestSavedReadingsAreNotReadAgain(t *testing.T) {
	data, _ := survey(t)
	run, dir := bagOn(t, inventedTable(t, 0, 20), ""), t.TempDir()
	want := groupsOf(t, "%s --model %s --by day", data, run)
	if len(want) != 3 || want[0].Name != "2024-03-02" || want[0].Replies != 200 {
		t.Fatalf("by day: %+v", want)
	}
	asJSON, _ := succeed(t, "predict %s --model %s --json --keep party", data, run)
	asCSV, _ := succeed(t, "predict %s --model %s --csv --xlsx %s", data, run, filepath.Join(dir, "saved.xlsx"))
	saved := []string{write(t, "saved.jsonl", asJSON), write(t, "saved.csv", asCSV), filepath.Join(dir, "saved.xlsx")}
	for _, form := range []string{"json", "csv", "parquet"} {
		saved = append(saved, filepath.Join(dir, form))
		succeed(t, "predict %s --model %s --%s --out %s", data, run, form, filepath.Join(dir, form))
	}
	for _, path := range saved { // with no --model, reading again would give the usual classes
		got := groupsOf(t, "%s --by day", path)
		if len(got) != 3 || got[2].Replies != 200 || got[2].ModelVersion != want[2].ModelVersion ||
			math.Abs(got[2].Shares["no"].Estimate-want[2].Shares["no"].Estimate) > 1e-3 {
			t.Errorf("%s: %+v, want %+v", path, got, want)
		}
	}
	if _, notes := succeed(t, "shares %s", saved[1]); notes != "" {
		t.Errorf("a saved reading gave the notes %q", notes)
	}
	plot := filepath.Join(dir, "plot.svg")
	for range 2 {
		table, _ := succeed(t, "shares %s --by party --plot %s", saved[0], plot)
		contains(t, table, "blue", "red", "the model's own figures")
	}
	contains(t, text(dir, "plot.svg"), ">blue<", ">other<")
	fail(t, "would be overwritten", "shares %s --plot %s", saved[0], write(t, "mine.svg", "<svg/>"))
	fail(t, "no such column", "shares %s --by country", saved[0])
	if got := groupsOf(t, "%s --by thread", saved[0]); len(got) != 60 || got[0].Unit != shares.Replies {
		t.Errorf("by thread: %+v", got[0])
	}
}

func TestSharesByStoryHaveTheStoriesOfPredict(t *testing.T) {
	data, run := filepath.Join(testenv.Checkout, "sample", "stories.jsonl"), bagOn(t, "sample", "")
	t.Setenv("HF_HUB_OFFLINE", "") // the encoders of claims are real
	stories := func(format string, values ...any) (found []string) {
		for _, g := range groupsOf(t, format+" --by story", values...) {
			found = append(found, fmt.Sprint(g.Threads, " ", g.Replies, " ", g.Name, " ", g.Source))
		}
		return found
	}
	grouped, _ := succeed(t, "predict %s --model %s --json --stories", data, run)
	ungrouped, _ := succeed(t, "predict %s --model %s --csv", data, run)
	want := stories("%s", write(t, "grouped.jsonl", grouped))
	if len(want) != 2 || !strings.HasPrefix(want[0], "4 ") || !strings.Contains(strings.ToLower(want[0]), "shark") {
		t.Errorf("the saved stories are %q", want)
	}
	for _, got := range [][]string{stories("%s --model %s", data, run), stories("%s", write(t, "saved.csv", ungrouped))} {
		if !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
