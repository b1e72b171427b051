package corpus

import (
	"archive/zip"
	"bytes"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/xuri/excelize/v2"

	"hearsay/internal/format/table"
)

var posted = time.Date(2024, 3, 1, 9, 30, 0, 0, time.UTC)

func workbook(sheets map[string][][]any) string {
	book := excelize.NewFile()
	for name, rows := range sheets {
		must(book.NewSheet(name))
		for i, cells := range rows {
			must(0, book.SetSheetRow(name, must(excelize.CoordinatesToCellName(1, i+1)), &cells))
		}
	}
	return must(book.WriteToBuffer()).String()
}

func zipped(name, content string) string {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	must(must(archive.Create(name)).Write([]byte(content)))
	must(0, archive.Close())
	return out.String()
}

func TestExcel(t *testing.T) {
	book := workbook(map[string][][]any{"Notes": {{"Made on", "Monday"}}, "Posts": {
		{"My threads"}, {}, {"Thread ID", "id", "parent_id", "text", "time", "stance", "label", "event"},
		{"t", 1, nil, "The café is shut", posted, "support", true, "storm"}, {}, {"t", 2, 1, "Is it?", nil, "query"},
	}})
	for _, content := range []string{book, zipped("in/book.xlsx", book)} {
		equal(t, "threads", must(parse(content)).Threads, must(parse(cleanCSV)).Threads)
	}
	equal(t, "two sheets", outline(parse(workbook(map[string][][]any{
		"Posts": {{"id", "title"}, {"p", "Fire"}}, "Comments": {{"post_id", "comment"}, {"p", "Who"}},
	}))), "Fire -Who")
	for content, want := range map[string]string{
		workbook(map[string][][]any{"Sheet1": {{"Nr", "Satz"}, {1, "x"}}}): `"Nr", "Satz"`,
		workbook(map[string][][]any{"A": {{"id", "text"}, {}, {"5.8E+17", "x"}}}): `in, sheet "A": row 3: the id ` +
			`5.8E+17 was rounded`,
		table.OldOfficeMagic + "\x00":          "save it as .xlsx",
		zipped("xl/workbook.xml", "<workbook"): "in: ",
	} {
		_, err := parse(content)
		wantError(t, err, want)
	}
	bomb := zipped("xl/workbook.xml", strings.Repeat(" ", 1<<20))
	if _, err := Parse(t.Context(), "in", strings.NewReader(bomb), 1<<16); !errors.Is(err, ErrLimit) {
		t.Error(err)
	}
}

type parquetRow struct {
	ID      int64     `parquet:"id"`
	Parent  *float64  `parquet:"in_reply_to_status_id"`
	Text    string    `parquet:"full_text,dict,zstd"`
	Created time.Time `parquet:"created_at,timestamp(microsecond)"`
	URLs    []string  `parquet:"urls,list"`
	User    struct {
		Name string `parquet:"screen_name"`
	} `parquet:"user"`
}

func parquetOf(rows ...parquetRow) string {
	var out bytes.Buffer
	must(0, parquet.Write(&out, rows, parquet.MaxRowsPerRowGroup(int64(max(len(rows)/2, 1)))))
	return out.String()
}

func TestParquet(t *testing.T) {
	links := []string{"https://a.example/1", "https://a.example/2"}
	source := parquetRow{ID: 1900000000000000101, Text: "Fire", Created: posted, URLs: links}
	source.User.Name = "a"
	content := parquetOf(
		source,
		parquetRow{ID: 1900000000000070102, Parent: new(float64(source.ID)), Text: "Who", Created: posted},
	)
	c, err := parse(content)
	equal(t, "thread", outline(c, err), "a:Fire -Who")
	got := c.Threads[0].Source()
	equal(t, "source", []any{got.ID, got.Time, got.Meta.Links}, []any{"1900000000000000101", posted, links})

	_, err = parse(content[:len(content)-20])
	wantError(t, err, "the Parquet file is damaged")
	repeated := make([]parquetRow, 200)
	for i := range repeated {
		repeated[i].Text = strings.Repeat("x", 50_000)
	}
	if _, err := Parse(t.Context(), "in", strings.NewReader(parquetOf(repeated...)), 1<<20); !errors.Is(err, ErrLimit) {
		t.Error(err)
	}
}
