package view

import (
	"encoding/csv"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	json "github.com/go-json-experiment/json/v1"

	"hearsay/corpus"
	"hearsay/thread"
)

func TestJSONIsLossless(t *testing.T) {
	want := bridge()
	want.Posts[1].Text = strings.ToValidUTF8(hostile, "") + "\x7f\u2028\\"
	var out strings.Builder
	render(t, NewJSON(&out), want, want)
	lines := strings.Split(strings.TrimSuffix(out.String(), "\n"), "\n")
	var got thread.Reading
	if err := json.Unmarshal([]byte(lines[0]), &got); err != nil {
		t.Fatal(err)
	}
	if len(lines) != 2 || !reflect.DeepEqual(got, want) {
		t.Errorf("%d lines, the first %+v", len(lines), got)
	}
}

func TestCSVRows(t *testing.T) {
	r := flat("123456789012", thread.Deny)
	r.Event, r.Caveat, r.Posts[1].ID, r.Posts[1].Text = "-ferry", "No fact check.", "12345678901", "@user1 no"
	r.Posts[0].Author, r.Posts[0].URL = "ana", "javascript:alert(1)"
	r.Posts[1].Author, r.Posts[1].URL, r.Posts[1].Basis = "@bo", "https://social.example/1", thread.BasisReason
	var out strings.Builder
	render(t, NewCSV(&out), r)
	want := `thread_id,id,parent_id,text,time,stance,label,event,confidence,p_support,p_deny,p_query,p_comment,caveat,` +
		`summary,warnings,coverage,language,model,evidence,cites,copy_of,review,basis,declined,author,url,` +
		`restated,note,note_by,status,reviewed_by,first_seen,last_seen,absent,earlier_text,` +
		`veracity,label_review,model_version,` +
		`missing_replies,skipped_rows,orphans
'123456789012,'123456789012,,Claim of 123456789012,2021-03-04T08:00:00Z,support,unverified,'-ferry,` +
		`0.4990,0.9000,0.0333,0.0333,0.0333,No fact check.,,,,,,,,,,,,ana,,,,,,,,,,,unverified,,,0,0,0
'123456789012,12345678901,'123456789012,'@user1 no,2021-03-04T08:00:00Z,deny,,,,0.0300,0.9100,0.0300,0.0300,` +
		`,,,,,,denial 1,,,,reason,,'@bo,https://social.example/1,,,,,,,,,,,,,,,
`
	if out.String() != want {
		t.Errorf("got:\n%s", out.String())
	}
}

// reviewed has one stance that a user corrected, and one that they confirmed.
func reviewed() thread.Reading {
	r := dam()
	r.Posts[1].SetStance(thread.Query)
	r.Posts[2].SetStance(thread.Support)
	return r
}

// sameLabel reports whether a post has the user's stance as its label, and none where it had the model's guess.
func sameLabel(read thread.Post, written thread.PostReading) bool {
	if written.Review == "" {
		return read.Stance == ""
	}
	return read.Stance == written.Stance && read.Basis == written.Basis && read.Review == written.Review
}

func TestCSVFeedsBackToTheReader(t *testing.T) {
	awkward := flat("1234567890123456789")
	for i, text := range []string{
		"=1+1", "+1", "-1", "@user1", "\tx", "\rx", "'=1", "''@x", "'tis so", "'", `"so", he said; no`, "a\nb",
		"1234567890123", "'1234567890123", " spaced ", "", "\u202bשלום\u202c", "R&amp;D",
	} {
		id := []string{"98765432109876543", "00000000000000", "-", "'="}[i%4] + string(rune('0'+i/4))
		awkward.Posts = append(awkward.Posts, post(id, awkward.ID, thread.Query, 0.5, i, text))
	}
	readings := []thread.Reading{bridge(), awkward, reviewed()}
	var out strings.Builder
	render(t, NewCSV(&out), readings...)

	rows, err := csv.NewReader(strings.NewReader(out.String())).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	for _, row := range rows {
		for _, cell := range row {
			if strings.IndexAny(cell, "=+-@\t\r") == 0 {
				t.Errorf("a spreadsheet would run %q", cell)
			}
		}
	}

	path := filepath.Join(t.TempDir(), "corrected.csv")
	if err := os.WriteFile(path, []byte(out.String()), 0o644); err != nil {
		t.Fatal(err)
	}
	read, err := corpus.Read(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	if len(read.Threads) != len(readings) {
		t.Fatalf("%d threads", len(read.Threads))
	}
	for i, got := range read.Threads {
		want := readings[i]
		if got.ID != want.ID || got.Note != want.Note || got.Event != want.Event || len(got.Posts) != len(want.Posts) {
			t.Fatalf("got %+v, want %+v", got, want)
		}
		for j, p := range got.Posts {
			w := want.Posts[j]
			if p.ID != w.ID || p.Parent != w.Parent || p.Text != w.Text || !p.Time.Equal(w.Time) || p.Author != w.Author ||
				!sameLabel(p, w) {
				t.Errorf("got %q %q %q %s %s, want %+v", p.ID, p.Parent, p.Text, p.Stance, p.Time, w)
			}
		}
	}
}

func TestAWorkbookFeedsBackToTheReader(t *testing.T) {
	want, path := reviewed(), filepath.Join(t.TempDir(), "corrected.xlsx")
	if err := asWorkbook(t, want).SaveAs(path); err != nil {
		t.Fatal(err)
	}
	read, err := corpus.Read(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	if len(read.Threads) != 1 || read.Threads[0].Note != want.Note || len(read.Threads[0].Posts) != len(want.Posts) {
		t.Fatalf("%d threads, the first of %d posts", len(read.Threads), len(read.Threads[0].Posts))
	}
	for i, p := range read.Threads[0].Posts {
		if w := want.Posts[i]; p.Text != w.Text || !sameLabel(p, w) || p.Meta.URL != w.URL {
			t.Errorf("got %+v, want %+v", p, w)
		}
	}
}
