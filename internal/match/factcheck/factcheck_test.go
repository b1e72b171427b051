package factcheck

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"hearsay/internal/progress"
	"hearsay/internal/sqlite"
	"hearsay/thread"
)

var quiet = progress.To(nil)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func read(t *testing.T, name, content string) (*File, error) {
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
	return Read(t.Context(), path)
}

const review = `{"@type": "ClaimReview", "claimReviewed": " The dam  has burst ", "url": "https://facts.example/dam",
	"author": {"@type": "Organization", "name": "Facts &amp; Co"}, "datePublished": "2024-03-01T23:30:00-05:00",
	"itemReviewed": {"@type": "Claim", "author": {"name": "A user"}, "datePublished": "2020-01-01"},
	"reviewRating": {"@type": "Rating", "ratingValue": 1, "alternateName": "False"}}`

var shapes = map[string]string{
	"feed.json":   `{"@type": "DataFeed", "dataFeedElement": [{"item": null}, {"url": "x", "item": [` + review + `]}]}`,
	"one.jsonld":  "\ufeff" + review,
	"lines.jsonl": "{}\n" + strings.ReplaceAll(review, "\n", "") + "\n",
	"graph.json": `{"@graph": [{"@type": "WebPage", "name": "x"}, {"@type": ["Review", "ClaimReview"],
		"claimReviewed": {"@value": "The dam has burst"}, "@id": "https://facts.example/dam", "datePublished": "2024-03-01",
		"author": [{"@type": "Person", "name": "Ana"}], "publisher": {"name": "Facts & Co"},
		"reviewRating": [{"alternateName": ["False"]}]}]}`,
	"page.html": `<!doctype html><script type="application/ld+json">{broken</script>
		<script type="application/ld+json">[` + review + `]</script>`,
	"google.json": `{"claims": [{"text": "The dam has burst", "claimant": "A user", "claimDate": "2020-01-01T00:00:00Z",
		"claimReview": [{"publisher": {"name": "Facts & Co", "site": "facts.example"}, "url": "https://facts.example/dam",
		"reviewDate": "2024-03-01T00:00:00Z", "textualRating": "False", "languageCode": "en"}]}], "nextPageToken": "a"}`,
	"pages.json": `{"claimReviewMarkupPages": [{"pageUrl": "https://facts.example/dam", "publishDate": "2024-03-01",
		"claimReviewAuthor": {"name": "Facts & Co"},
		"claimReviewMarkups": [{"claimReviewed": "The dam has burst", "rating": {"textualRating": "False"}}]}]}`,
	"saved.csv": "\ufeffOur checks\r\n\r\nClaim;Rating;URL;Publisher;Date\r\n" +
		"The dam has burst;False;facts.example/dam;Facts & Co;1 March 2024\r\n;;;;\r\n",
	"serial.csv": "claim,rating,url,publisher,date\nThe dam has burst,False,facts.example/dam,Facts & Co,45352\n",
	"records.json": `[{"claim": "The dam has burst", "rating": "False", "url": "https://facts.example/dam",
		"publisher": "Facts & Co", "date": "2024-03-01"}]`,
}

func TestEveryShapeGivesTheSameCheck(t *testing.T) {
	want := thread.Check{
		Claim: "The dam has burst", Rating: "False", Publisher: "Facts & Co", Date: "2024-03-01",
		URL: "https://facts.example/dam",
	}
	for name, content := range shapes {
		if f, err := read(t, name, content); err != nil || len(f.Checks) != 1 || f.Checks[0] != want {
			t.Errorf("%s gives %+v, %v", name, f, err)
		}
	}
}

func TestOddAndBadFiles(t *testing.T) {
	f := must(read(t, "odd.json", `[{"@type": "ClaimReview"},
		{"claimReviewed": "a", "url": "javascript:alert(1)", "reviewRating": {"ratingValue": "1", "bestRating": 6}}]`))
	if want := (thread.Check{Claim: "a", Rating: "1 of 6"}); f.Skipped != 1 || f.Checks[0] != want {
		t.Errorf("got %+v", f)
	}
	for content, cause := range map[string]string{
		"[" + review + ",\n{\"url\": ": "cut off",
		"[" + review + ",":             "cut off",
		"text,author\nhello,ana\n":     "a column named claim",
		"":                             "a column named claim",
	} {
		if _, err := read(t, "bad", content); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%.30q gives %v, want %q", content, err, cause)
		}
	}
}

func FuzzMarkup(f *testing.F) {
	for _, content := range shapes {
		f.Add([]byte(content))
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		var file File
		_ = file.readMarkup("", bytes.NewReader(content))
		for _, c := range file.Checks {
			if c.Claim == "" || c.URL != "" && !strings.HasPrefix(c.URL, "http") {
				t.Errorf("got %+v", c)
			}
		}
	})
}

func TestOnlyAPlainRatingSaysTrueOrFalse(t *testing.T) {
	for rating, want := range map[string]string{
		"Pants on Fire!": thread.False, "FALSO": thread.False, "谣言": thread.False, "True.": thread.True,
		"Not true": thread.False, "Half true": "", "Misleading": "", "1 of 5": "", "": "",
	} {
		if got := RatedAs(rating); got != want {
			t.Errorf("%q is %q, want %q", rating, got, want)
		}
	}
}

func TestAddingAgainUpdatesAndEmbedsOnlyWhatIsNew(t *testing.T) {
	dir := t.TempDir()
	for _, step := range []struct {
		name, rows string
		want       Added
	}{
		{"a.csv", "1,The dam has burst,Unproven\n2,The ferry sank,False\n2,The ferry sank,False",
			Added{New: 2, Repeated: 1, Embedded: 2, Total: 2}},
		{"a.csv", "1,The dam has burst,False\n2,The ferry sank,False", Added{Updated: 1, Unchanged: 1, Total: 2}},
		{"a2.csv", "2,The ferry has sunk,False", Added{Updated: 1, Embedded: 1, Total: 2}},
		{"b.csv", "1,Garlic cures flu in a day,False", Added{New: 1, Embedded: 1, Total: 3}},
		{"b.csv", "1,Garlic cures flu in a day,False", Added{Unchanged: 1, Total: 3}},
	} {
		file := must(read(t, step.name, "id,claim,rating\n"+step.rows))
		if got := must(Add(t.Context(), dir, []*File{file}, quiet)); got != step.want {
			t.Errorf("%s: got %+v, want %+v", step.rows, got, step.want)
		}
	}
	found := must(must(Open(t.Context(), dir, quiet)).Search(t.Context(), "The dam has burst!"))
	if c := found[0]; len(found) != 3 || c.ID != "1" || c.RatedAs != thread.False || !c.Accepted || found[1].Accepted {
		t.Errorf("got %+v", found)
	}
}

func TestAnImportThatFailsKeepsWhatItStored(t *testing.T) {
	file, dir := &File{}, t.TempDir()
	for i := range batchSize + 2 {
		file.Checks = append(file.Checks, thread.Check{ID: fmt.Sprint(i), Claim: "?"}) // nothing to embed
	}
	must(Add(t.Context(), dir, nil, quiet))
	db := must(sqlite.Open(storePath(dir)))
	defer db.Close()
	must(db.Exec(fmt.Sprintf(`CREATE TRIGGER stop BEFORE INSERT ON checks WHEN new.id = '%d'
		BEGIN SELECT raise(FAIL, 'stopped'); END`, batchSize+1)))
	if _, err := Add(t.Context(), dir, []*File{file}, quiet); err == nil {
		t.Fatal("the import was not stopped")
	}
	must(db.Exec("DROP TRIGGER stop"))
	if got := must(Add(t.Context(), dir, []*File{file}, quiet)); got.Unchanged != batchSize || got.New != 2 {
		t.Errorf("got %+v", got)
	}
}

func TestFind(t *testing.T) {
	dir := t.TempDir()
	if _, err := Open(t.Context(), dir, quiet); err == nil || !strings.Contains(err.Error(), "fact-checks add") {
		t.Errorf("an empty folder gives %v", err)
	}
	must(Add(t.Context(), dir, []*File{must(read(t, "a.csv", "id,claim,url\n"+
		"dam,The Northtown dam has burst,https://facts.example/dam\n"+
		"ferry,The Eastquay ferry has sunk,https://facts.example/ferry\n"+
		"garlic,Garlic cures flu,https://facts.example/\n"))}, quiet))
	store := must(Open(t.Context(), dir, quiet))
	for _, c := range []struct{ source, reply, want string }{
		{"They say the dam at Northtown has burst", "oh", "dam:"},
		{"Look at this picture", "see http://www.facts.example/ferry/?utm_source=a", "ferry:2"},
		{"The mayor has resigned & fled", "see https://facts.example", "mayor+has+resigned+%26+fled"},
	} {
		m := must(store.Find(t.Context(), thread.Reading{
			Posts: []thread.PostReading{{ID: "1", Text: c.source}, {ID: "2", Parent: "1", Text: c.reply}},
		}))
		got := ""
		for _, check := range m.FactChecks {
			got += check.ID + ":" + check.CitedBy
		}
		if got != c.want && (got != "" || m.FactChecks == nil || !strings.Contains(fmt.Sprint(m.Searches), c.want)) {
			t.Errorf("%q gives %+v, want %s", c.source, m, c.want)
		}
	}
}
