package main

import (
	"os"
	"strings"
	"testing"
	"testing/fstest"
)

func TestTheManualHasTheKeptFigures(t *testing.T) {
	pages, err := outdated(os.DirFS("../.."))
	if err != nil {
		t.Fatal(err)
	}
	for name := range pages {
		t.Errorf("a table in %s is not what results/ gives: run make tables", name)
	}
}

const head = "| system | here | *quoted* |\n|---|---|---|\n"

// invented returns a project with invented figures, and one table.
func invented(row string) fstest.MapFS {
	project := fstest.MapFS{}
	for name, text := range map[string]string{
		"README.md":    "",
		"docs/page.md": "Before.\n\n<!-- results/t.md -->\n| old |\n\n| typed | 0.123 |\n",
		"results/t.md": head + row,
		"results/one/metrics.json": `{"dev":{"rmse":0.5,"count":38,"classes":[{"f1":0.25}],` +
			`"intervals":{"rmse":{"low":0.4,"high":0.6}}}}`,
		"results/two/seed-1/metrics.json": `{"dev": {"rmse": 0.5}}`,
		"results/two/seed-2/metrics.json": `{"dev": {"rmse": 0.7}}`,
	} {
		project[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return project
}

func TestTablesAreFilled(t *testing.T) {
	for cell, want := range map[string]string{
		"{one dev.rmse}":                      "0.500",
		"{one dev.rmse interval}":             "0.500 [0.400, 0.600]",
		"{one dev.classes.0.f1}":              "0.250",
		"{two dev.rmse interval}, {two runs}": "0.600 ± 0.141, 2",
		"{two/seed-2 dev.rmse}":               "0.700",
		"{one dev.count}":                     "38",
		"{three dev.rmse}":                    "not run",
		"*quoted:* 0.614":                     "*quoted:* 0.614",
	} {
		project := invented("| a | " + cell + " | 0.891 |\n")
		pages, err := outdated(project)
		page := "Before.\n\n<!-- results/t.md -->\n" + head + "| a | " + want + " | 0.891 |\n\n| typed | 0.123 |\n"
		if err != nil || string(pages["docs/page.md"]) != page {
			t.Fatalf("%s gave %s, %v", cell, pages, err)
		}
		project["docs/page.md"].Data = []byte(page)
		if again, err := outdated(project); err != nil || len(again) > 0 {
			t.Errorf("%s: a fresh page became %s, %v", cell, again, err)
		}
	}
}

func TestFaultyTemplatesAreRefused(t *testing.T) {
	for row, cause := range map[string]string{
		"| a | 0.557 | |":                  "results/t.md:3: \" 0.557 \" is neither",
		"| a | | {one} |":                  "is neither",
		"| a | {one dev.accuracy} | |":     "results/one/metrics.json has no figure dev.accuracy",
		"| a | {one dev.classes.1.f1} | |": "has no figure",
		"| a | {one dev.rmse.low} | |":     "has no figure",
		"| a |":                            "as long as its header",
	} {
		if _, err := outdated(invented(row)); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s gave %v, want %q", row, err, cause)
		}
	}
}

func FuzzFill(f *testing.F) {
	f.Add("| a | {one dev.rmse interval} {two runs} | 0.891 |")
	f.Fuzz(func(t *testing.T, row string) {
		if table, err := fill(invented(row), "results/t.md"); err == nil && strings.ContainsAny(table, "{}") {
			t.Errorf("a placeholder is left in %q", table)
		}
	})
}
