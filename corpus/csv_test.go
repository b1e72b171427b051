package corpus

import (
	"encoding/csv"
	"flag"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"
)

// Property tests repeat exactly, unless -rapid.seed names another seed.
var _ = flag.Set("rapid.seed", "1")

const (
	columns  = "thread_id,id,parent_id,text,time,stance,label,event\n"
	cleanCSV = columns + "t,1,,The café is shut,2024-03-01T09:30:00Z,support,true,storm\nt,2,1,Is it?,,query,,\n"
)

func TestFilesAsPeopleSaveThem(t *testing.T) {
	want := must(parse(cleanCSV)).Threads
	equal(t, "the clean file", describe(&Corpus{Threads: want}), []string{"t,,,,storm,true"})
	changed := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(cleanCSV) }
	const pretty = "{\n \"ID\": \"t\", \"label\": true, \"event\": \"storm\", \"posts\": [\n" +
		`{"id": 1, "text": "The café is shut", "time": 1709285400000, "stance": "Support"}, {"id": 2, "parent_id": 1, ` +
		`"text": "Is it?", "stance": "query"}]}`
	for name, content := range map[string]string{
		"BOM and CRLF":  "\ufeff" + changed("\n", "\r\n"),
		"Windows-1252":  changed("é", "\xe9"),
		"CR":            changed("\n", "\r"),
		"UTF-16 tabs":   must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(changed(",", "\t"))),
		"semicolons":    "sep=;\n" + changed(",", ";"),
		"blanks":        changed(",", ", "),
		"title":         "My \"threads\"\n\n" + cleanCSV + ",,,\n\n",
		"letter case":   changed("thread_id", "Thread ID", "true", "TRUE", "query", "Query "),
		"more columns":  changed("thread_id", `"p, deny",thread_id`, "\nt,", "\n0.1,t,"),
		"pandas":        changed("t,2,1,", "t,2,1.0,", "query,,", "query,NaN,"),
		"guarded ids":   changed("t,1,", "t,'1,", "t,2,1,", "t,'2,'1,"),
		"local time":    changed("2024-03-01T09:30:00Z", "2024-03-01 10:30:00+0100"),
		"pretty object": pretty,
		"array":         "\ufeff[" + pretty + "]",
	} {
		c, err := parse(content)
		if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		equal(t, name, c.Threads, want)
	}
}

func TestAFileThatIsNotUTF8IsNamed(t *testing.T) {
	c := must(parse(columns + "t,1,,\xef\xee\xe6\xe0\xf0"))
	equal(t, "the notes", c.Notes, []string{
		"in: read as Windows-1252, since it is not UTF-8; if its letters look wrong, save it as UTF-8",
	})
}

func TestBadFilesNameLineAndCause(t *testing.T) {
	const line = `{"id":"t","posts":[{"id":1,"text":"x"}]}` + "\n"
	for content, want := range map[string]string{
		columns + "t,5.8E+17,,x":                 "in: line 2: the id 5.8E+17 was rounded by a spreadsheet",
		columns + "t,1,,x,01/02/2024":            `the time "01/02/2024" is unclear`,
		columns + "t,1,,x,,agree":                `the stance "agree" is none of`,
		columns + "t,1,,\"x\nt,2,1,y":            "line 2: broken CSV",
		columns + "t,,,x":                        "a post has no id",
		columns + ",1,,x":                        "no thread_id",
		cleanCSV + "t,3,1,x,,,false":             `line 4: thread "t": its label is "false" here and "true" above`,
		"thread_id,id,parent_id,text\nt,1,,a, b": "the row has 5 cells and the header 4",
		"thread_id,id,parent_id,words\nt,1,,x":   `its columns are "thread_id", "id", "parent_id", "words"`,
		line + line[:20] + "\n" + line:           "line 2: broken JSON in the record, at line 3",
		line + line + `{"posts":{}}`:             `line 3: the value at "/posts" has the wrong type`,
		`{"posts":[{"id":1,"words":"x"}]}`:       `its keys are "id", "words"`,
		`{"something":"else"}`:                   "no threads",
		"":                                       "the file is empty",
	} {
		_, err := parse(content)
		wantError(t, err, want)
	}
}

func TestGuardedTextComesBack(t *testing.T) {
	formula := regexp.MustCompile(`^'*[=+\-@\t\r]`)
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringMatching(`['=+\-@\t",; a1\n]{0,6}`).Draw(t, "text")
		cell := text
		if formula.MatchString(text) {
			cell = "'" + text
		}
		var file strings.Builder
		must(
			0,
			csv.NewWriter(
				&file,
			).WriteAll(
				[][]string{{"thread_id", "id", "parent_id", "text"}, {"t", "'580000000000000001", "", cell}},
			),
		)
		if got := must(parse(file.String())).Threads[0].Source(); got.Text != text || got.ID != "580000000000000001" {
			t.Fatalf("got %q, %q", got.ID, got.Text)
		}
	})
}
