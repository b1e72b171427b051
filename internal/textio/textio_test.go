package textio

import (
	"encoding/csv"
	"errors"
	"flag"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"pgregory.net/rapid"
)

// Property tests repeat exactly, unless -rapid.seed names another seed.
var _ = flag.Set("rapid.seed", "1")

func TestDecode(t *testing.T) {
	for content, want := range map[string]string{"\ufeffé": "é", "\xff\xfe\xe9\x00": "é", "\xfe\xff\x00\xe9": "é",
		"\xe9": "\xe9"} {
		if got, err := DecodeBytes([]byte(content)); string(got) != want || err != nil {
			t.Errorf("%q gave %q, %v", content, got, err)
		}
	}
}

func TestUnescape(t *testing.T) {
	if got := Unescape("a&amp;b &amp;amp; &amp;lt; ?x=1&copy=2 &notice; &#39;"); got != "a&b & < ?x=1&copy=2 &notice; '" {
		t.Error(got)
	}
}

// all writes each row as its line and its cells, or its error.
func all(d Dialect, content string, above, limit int) (got []string) {
	for rows := d.Rows(iotest.HalfReader(strings.NewReader(content)), above, limit); ; {
		switch cells, line, err := rows.Next(); {
		case errors.Is(err, io.EOF):
			return got
		case err != nil:
			got = append(got, fmt.Sprintf("%d %.10s", line, err))
		default:
			got = append(got, fmt.Sprint(line, " ", strings.Join(cells, "/")))
		}
	}
}

func TestRowsGoOnAfterABadOne(t *testing.T) {
	content := "A \"title\n\r\na,\"b\nc\"\n\nd,\"open\ne,say \"no\"\n,\n" + strings.Repeat("x", 100_000) + "\nf,g"
	want := []string{"3 a/b\nc", "6 broken CSV", `7 e/say "no"`, "9 past a lim", "10 f/g"}
	if got := all(Dialect{Separator: ','}, content, 1, 10_000); !slices.Equal(got, want) {
		t.Errorf("%q", got)
	}
	if got := all(
		Dialect{Separator: '\t'},
		"\"No\" he said\ta\nb\tc",
		0,
		100,
	); !slices.Equal(
		got,
		[]string{`1 "No" he said/a`, "2 b/c"},
	) {
		t.Errorf("%q", got)
	}
}

func TestRowsReadWhatCSVWrites(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		cells := rapid.SliceOfN(rapid.StringMatching(`["',;\t \n]{0,3}a["\n]?`), 2, 4)
		want := rapid.SliceOfN(cells, 1, 6).Draw(t, "rows")
		var file strings.Builder
		out := csv.NewWriter(&file)
		out.Comma = rapid.SampledFrom([]rune(separators)).Draw(t, "separator")
		if err := out.WriteAll(want); err != nil {
			t.Fatal(err)
		}
		rows := Dialect{Separator: out.Comma}.Rows(strings.NewReader(file.String()), 0, 1000)
		for _, row := range want {
			if got, _, err := rows.Next(); !reflect.DeepEqual(got, row) {
				t.Fatalf("got %q, %v, want %q", got, err, row)
			}
		}
	})
}

func TestGuessHeader(t *testing.T) {
	for content, want := range map[string]string{
		"Title, with a comma\nNr;Wer\n1;a, b\n2;c": "2 Nr/Wer", "Words\nWho, me?\nNo\nYes": "1 Words", "a\tb\r1\t2": "1 a/b",
	} {
		if h, _, _ := GuessHeader([]byte(content)); fmt.Sprint(h.Line, " ", strings.Join(h.Cells, "/")) != want {
			t.Errorf("%q gave %v", content, h)
		}
	}
}

func FuzzRows(f *testing.F) {
	f.Add("a,\"b\nc\"\n\nd,\"open\ne,\"\"f")
	f.Fuzz(func(t *testing.T, content string) {
		h, _, _ := GuessHeader([]byte(content))
		if h.Line == 0 {
			return
		}
		if rows, lines := len(all(h.Dialect, content, 0, 50)), strings.Count(content, "\n")+1; rows > lines+1 {
			t.Errorf("%d rows of %d lines", rows, lines)
		}
	})
}
