package expand

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"

	"hearsay/internal/testenv"
	"hearsay/thread"
)

var fixtures = []string{"coqa.json", "emergent.csv", "semeval.csv", "semeval.txt", "sentiment140.csv", "squad.json"}

func fixture(t testing.TB, name string) string {
	content, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func gathering(into *[]Candidate) func(Candidate) error {
	return func(candidate Candidate) error {
		*into = append(*into, candidate)
		return nil
	}
}

func parse(files ...string) (candidates []Candidate, counts Counts, err error) {
	c := newCollector(gathering(&candidates))
	for _, content := range files {
		err = errors.Join(err, c.readFile("file", strings.NewReader(content)))
	}
	return candidates, c.counts, err
}

func statement(origin, stance, text string) Candidate { return Candidate{origin, stance, text, text} }

func TestReadTellsTheSetsApart(t *testing.T) {
	var got []Candidate
	counts, err := Read(t.Context(), []string{"testdata"}, gathering(&got))
	want := []Candidate{
		{coqa, thread.Query, "For how long?", "A fox slept."},
		statement(emergent, thread.Support, "Goat takes the helm, says harbour"),
		statement(emergent, thread.Deny, "No goat on the ferry"),
		statement(emergent, thread.Deny, "No goat on the ferry"),
		statement(semEval, thread.Support, "Trams are quick, clean and cheap"),
		statement(semEval, thread.Deny, `"Progress" they call it, and the café closes`),
		statement(semEval, thread.Support, `"More rails now`),
		statement(sentiment140, thread.Deny, "missed the bus, again"),
		statement(sentiment140, thread.Support, "@user1 tea & cake"),
		{squad, thread.Query, "Who built the mill?", "The mill grinds rye."},
	}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Fatalf("got %q, %v", got, err)
	}
	if !maps.Equal(counts.Candidates, map[string]int{thread.Support: 4, thread.Deny: 4, thread.Query: 2}) ||
		counts.Origins[semEval] != 3 ||
		!maps.Equal(counts.Skipped, map[string]int{otherLabel: 3, answerable: 2, noText: 1, duplicate: 1}) {
		t.Errorf("got %v", counts)
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	for _, name := range fixtures {
		clean := fixture(t, name)
		want, _, _ := parse(clean)
		variants := []string{
			"\ufeff" + clean, strings.ReplaceAll(clean, "\n", "\r\n"), strings.ReplaceAll(clean, "\n", "\r"),
			"\n" + clean + "\n\n", strings.TrimSpace(clean),
		}
		if !strings.HasSuffix(name, ".json") {
			variants = append(variants, "An export\n\n"+clean)
		}
		for _, variant := range variants {
			var got []Candidate
			err := newCollector(gathering(&got)).readFile(name, iotest.OneByteReader(strings.NewReader(variant)))
			if err != nil || !reflect.DeepEqual(got, want) {
				t.Errorf("%q gave %q, %v", variant, got, err)
			}
		}
	}
	for _, content := range []string{
		"TWEET; Target; STANCE\n;;\n\"a; \"\"b\"\"\";t;favor;\n",
		"Tweet\tTarget\tStance\n\"a; \"\"b\"\"\"\tt\tFAVOR",
		"Article Headline\tarticle_headline_stance\na; \"b\"\tFor",
		"4.0,1,,NO_QUERY,user1,a; &quot;b&quot;",
	} {
		if got, _, err := parse(content); err != nil || len(got) != 1 || got[0].Text != `a; "b"` {
			t.Errorf("%q gave %q, %v", content, got, err)
		}
	}
}

func TestGarbledCopiesAreDuplicates(t *testing.T) {
	got, counts, err := parse(
		"Tweet,Target,Stance\rone \x90\xa2 two,t,FAVOR\r", "Target\tTweet\tStance\nt\tone \xcd\xa2\x91 two\tFAVOR\n",
	)
	if err != nil || len(got) != 1 || counts.Skipped[duplicate] != 1 {
		t.Errorf("got %q, %v, %v", got, counts, err)
	}
}

func TestOtherFilesAreSkipped(t *testing.T) {
	files := []string{
		"", "\x00\xff\xfe", "{broken", `[{"qas": []}]`, `{"data": [{"id": "1", "text": "\"qas\": ["}]}`,
		"thread_id,id,parent_id,text,time,stance\n0,1,,hello,,support\n",
	}
	if got, counts, err := parse(files...); err != nil || got != nil || counts.Skipped[otherFile] != len(files) {
		t.Errorf("got %q, %v, %v", got, counts, err)
	}
}

func TestDamageIsNamedWithItsPlace(t *testing.T) {
	questions := fixture(t, "squad.json")
	for _, c := range []struct{ content, want string }{
		{"Title\r\nTweet,Target,Stance\r\na,t,FAVOR\r\nb,t\r\n", "file: line 4: the row has 2 fields"},
		{"Tweet,Target,Stance\na, b,t,FAVOR\n", "file: line 2: the row has 4 fields"},
		{"Tweet,Target,Stance\n\"open,t,FAVOR\nb,t,FAVOR\n", `file: line 2: broken CSV: extraneous or missing "`},
		{"Tweet\tTarget\tStance\n" + strings.Repeat("a", maxRecord+1<<20), "file: line 2: past a limit: a record is larger"},
		{questions[:200], "file: entry 1 of the squad2 data: the file is cut off"},
		{questions[:len(questions)-2], "the file is cut off"},
		{questions + questions, "more follows"},
		{strings.Replace(questions, "true", `"yes"`, 1), `unexpected string at "data.paragraphs.0.qas.1.is_impossible"`},
	} {
		if _, _, err := parse(c.content); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestVisitsErrorComesBackAsItIs(t *testing.T) {
	enough := errors.New("enough")
	for _, name := range fixtures {
		_, err := Read(t.Context(), []string{filepath.Join("testdata", name)}, func(Candidate) error { return enough })
		if !errors.Is(err, enough) || err.Error() != "enough" {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestRealSets(t *testing.T) {
	got := map[string]int{}
	counts, err := Read(t.Context(), []string{testenv.Shared(t, "data/external.tar.xz")}, func(c Candidate) error {
		got[fmt.Sprint(c.Origin, " ", c.Stance)]++
		return nil
	})
	if err != nil || counts.Skipped[otherFile] != 0 {
		t.Fatal(counts, err)
	}
	// SemEval's figures are those of its two CSV files, of which the text file is a part.
	for set, want := range map[string]int{
		"emergent support": 1238, "emergent deny": 395, "semeval2016 support": 1205, "semeval2016 deny": 2409,
		"squad2 query": 3168,
	} {
		if got[set] != want {
			t.Errorf("%s: got %d, want %d", set, got[set], want)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, name := range fixtures {
		f.Add(fixture(f, name))
	}
	f.Fuzz(func(t *testing.T, content string) {
		candidates, counts, _ := parse(content)
		total := counts.Candidates[thread.Support] + counts.Candidates[thread.Deny] + counts.Candidates[thread.Query]
		if total != len(candidates) {
			t.Fatalf("%d candidates were counted as %d", len(candidates), total)
		}
		for _, candidate := range candidates {
			if candidate.Text == "" || !utf8.ValidString(candidate.Text) {
				t.Fatalf("got %q", candidate)
			}
		}
	})
}
