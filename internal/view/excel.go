package view

import (
	"archive/zip"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/xuri/excelize/v2"

	"hearsay/internal/view/plain"
	"hearsay/thread"
)

// application is the maker that a workbook names. A spreadsheet program puts its own name there when it saves one.
const application = "Hearsay"

// The sheets, in their order. Posts is first, as the one that is read back.
const (
	postSheet = iota
	threadSheet
	evidenceSheet
	linkSheet
)

var sheetNames = []string{"Posts", "Threads", "Evidence", "Links"}

var columnWidths = map[string]float64{
	"text": 70, "first_post": 60, "quote": 70, "summary": 50, "address": 50, "about": 45, "cited": 35,
	"warnings": 35, "coverage": 30, "time": 21, "author": 20, "site": 24, "fact_check": 50,
}

type excelWriter struct {
	w      io.Writer
	book   *excelize.File
	sheets []*worksheet
	posts  postTable
	// The styles of the header, of text that is to stay text when edited, and of long text.
	bold, plain, wrapped int
	err                  error // the first, after which nothing more is written
}

type worksheet struct {
	stream *excelize.StreamWriter
	widths []float64
	rows   int
}

// NewExcel returns a Writer of a workbook, which it writes on Close. Its first sheet has the columns of NewCSV.
func NewExcel(w io.Writer) Writer {
	x := &excelWriter{w: w, book: excelize.NewFile()}
	x.err = x.open()
	x.add(evidenceSheet, texts("thread", "role", "rank", "quote", "author", "about", "address", "reply"))
	x.add(linkSheet, texts("thread", "site", "kind", "people", "cited", "address"))
	return x
}

// headThreads waits for the first reading, which tells whether there are stories and fact-checks.
func (x *excelWriter) headThreads() {
	if x.err == nil && x.sheets[threadSheet].rows == 0 {
		x.add(threadSheet, append(texts("thread", "first_post", "verdict", "summary", "warnings", "coverage",
			"language", "model", "replies", "note", "caveat", "status"), texts(x.posts.matches...)...))
	}
}

func (x *excelWriter) open() error {
	const asText = 49 // the built-in number format @
	var errs [3]error
	top, wrap := &excelize.Alignment{Vertical: "top"}, &excelize.Alignment{Vertical: "top", WrapText: true}
	x.bold, errs[0] = x.book.NewStyle(&excelize.Style{Font: &excelize.Font{Bold: true}})
	x.plain, errs[1] = x.book.NewStyle(&excelize.Style{NumFmt: asText, Alignment: top})
	x.wrapped, errs[2] = x.book.NewStyle(&excelize.Style{NumFmt: asText, Alignment: wrap})
	err := errors.Join(errors.Join(errs[:]...), x.book.SetSheetName(x.book.GetSheetName(0), sheetNames[0]),
		x.book.SetAppProps(&excelize.AppProperties{Application: application}),
		x.book.SetDocProps(&excelize.DocProperties{Creator: application}))
	for _, name := range sheetNames {
		_, sheetErr := x.book.NewSheet(name)
		err = errors.Join(err, sheetErr)
	}
	for _, name := range sheetNames {
		stream, streamErr := x.book.NewStreamWriter(name)
		x.sheets, err = append(x.sheets, &worksheet{stream: stream}), errors.Join(err, streamErr)
	}
	return err
}

func (x *excelWriter) Write(reading thread.Reading) error {
	d := newDigest(reading)
	count := func(n int) []cell { return []cell{{kind: ofCount, number: float64(n)}} }
	x.add(postSheet, x.posts.rows(d)...)
	x.headThreads()
	x.add(threadSheet, slices.Concat(
		texts(d.ID, d.Claim(), d.Veracity), d.aboutCells(), count(len(d.Replies)), texts(d.Note, d.Caveat, d.Status),
		d.matchCells(x.posts.matches)))
	for _, l := range d.Listings() {
		for rank, q := range l.Quotes {
			n := q.Reply
			x.add(evidenceSheet, slices.Concat(
				texts(d.ID, l.Role), count(rank+1), texts(n.Passage(), n.Author, l.About(q), n.Address(), n.ID)))
		}
	}
	for _, l := range d.Links() {
		x.add(linkSheet, slices.Concat(texts(d.ID, l.Site, l.Kind), count(l.People), texts(l.Cited, l.URL)))
	}
	return x.err
}

// add takes a sheet's first row for its header.
func (x *excelWriter) add(sheet int, rows ...[]cell) {
	for _, row := range rows {
		if x.err != nil {
			return
		}
		s := x.sheets[sheet]
		if s.rows == excelize.TotalRows {
			x.err = fmt.Errorf("a sheet of Excel holds %s rows; write CSV, or fewer threads", plain.Number(excelize.TotalRows))
			return
		}
		if s.rows++; s.rows == 1 {
			x.err = s.layOut(row)
		}
		values := make([]any, len(row))
		for i, c := range row {
			values[i] = x.value(c, s, i)
		}
		x.err = errors.Join(x.err, s.stream.SetRow(fmt.Sprint("A", s.rows), values))
	}
}

func (s *worksheet) layOut(header []cell) error {
	const usualWidth = 14
	err := s.stream.SetPanes(&excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"})
	for i, name := range header {
		s.widths = append(s.widths, max(columnWidths[name.text], usualWidth))
		err = errors.Join(err, s.stream.SetColWidth(i+1, i+1, s.widths[i]))
	}
	return err
}

// value needs no apostrophe: a cell of text is never run as a formula, nor rounded.
func (x *excelWriter) value(c cell, s *worksheet, column int) excelize.Cell {
	const leastWrapped = 50
	style := x.plain
	switch {
	case c.kind == ofProbability || c.kind == ofCount:
		return excelize.Cell{Value: math.Round(c.number*1e4) / 1e4}
	case c.text == "":
		return excelize.Cell{}
	case s.rows == 1:
		style = x.bold
	case s.widths[column] >= leastWrapped:
		style = x.wrapped
	}
	return excelize.Cell{StyleID: style, Value: plain.SpellOut(c.text, plain.IsControl)}
}

func (x *excelWriter) Close() error {
	defer x.book.Close()
	x.add(postSheet, x.posts.end()...)
	x.headThreads()
	for _, s := range x.sheets {
		if x.err == nil {
			x.err = s.stream.Flush()
		}
	}
	if x.err != nil {
		return x.err
	}
	return x.book.Write(x.w)
}

// IsWorkbook reports whether a file is as NewExcel wrote it, and so holds no one's corrections.
func IsWorkbook(file io.ReaderAt, size int64) bool {
	book, err := zip.NewReader(file, size)
	if err != nil {
		return false
	}
	part, err := book.Open("docProps/app.xml")
	if err != nil {
		return false
	}
	defer part.Close()
	var properties struct{ Application string }
	return xml.NewDecoder(io.LimitReader(part, 1<<20)).Decode(&properties) == nil && properties.Application == application
}
