package table

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"hearsay/internal/format"
)

// sheetCells spells out what a sheet's raw values hide: a date is a count of days, TRUE is 1, and of merged
// cells only the first has a value.
type sheetCells struct {
	shown    *excelize.Rows // as Excel shows them, which takes long, and so is read only for rows in doubt
	line     int            // of shown
	from1904 bool
	columns  []columnHabit
	merges   map[int][]merge // by their first line
	open     []merge
}

// columnHabit counts, for numbers that may be dates and for those that may be truth values, how many were and were not.
type columnHabit struct {
	seen  [2][2]int
	words int
}

type merge struct {
	column, lastLine int
	value            string
}

// tallMerge finds a sheet worth asking for its merged cells, which the library can tell only with all of it in memory.
var tallMerge = regexp.MustCompile(`mergeCell ref="[A-Z]+(\d+):[A-Z]+(\d+)"`)

func newSheetCells(book *excelize.File, sheet string) (*sheetCells, error) {
	c := &sheetCells{merges: map[int][]merge{}}
	if props, err := book.GetWorkbookProps(); err == nil && props.Date1904 != nil {
		c.from1904 = *props.Date1904
	}
	var err error
	if c.shown, err = book.Rows(sheet); err != nil {
		return nil, err
	}
	tall := false
	book.Pkg.Range(func(_, part any) bool {
		content, _ := part.([]byte)
		for _, lines := range tallMerge.FindAllSubmatch(content, -1) {
			tall = tall || string(lines[1]) != string(lines[2])
		}
		return !tall
	})
	if !tall {
		return c, nil
	}
	merged, err := book.GetMergeCells(sheet, true)
	for _, m := range merged {
		column, first, _ := excelize.CellNameToCoordinates(m.GetStartAxis()) // the library has checked both
		_, last, _ := excelize.CellNameToCoordinates(m.GetEndAxis())
		if column >= 1 && column <= format.MaxColumns {
			c.merges[first] = append(c.merges[first], merge{column: column - 1, lastLine: last})
		}
	}
	return c, err
}

func (c *sheetCells) spell(line int, cells []string) ([]string, error) {
	const proof = 5
	var shown []string
	c.columns = append(c.columns, make([]columnHabit, max(len(cells)-len(c.columns), 0))...)
	for i, cell := range cells {
		habit, isTruth := &c.columns[i], cell == "0" || cell == "1"
		days, err := strconv.ParseFloat(cell, 64)
		if habit.words += format.One(err != nil && cell != ""); !isTruth && (err != nil || days < 1e4 || days > 1e5) {
			continue
		}
		seen := &habit.seen[format.One(isTruth)]
		// Among words, each number may be of another type.
		hides := seen[1] > 0
		if seen[0]+seen[1] < proof || seen[0] > 0 && seen[1] > 0 || 2*habit.words > line {
			if shown == nil {
				if shown, err = c.shownAt(line, len(cells)); err != nil {
					return nil, err
				}
			}
			hides = isFlag(shown[i]) || !isTruth && looksLikeDate.MatchString(shown[i])
			seen[format.One(hides)]++
		}
		if hides && isTruth {
			cells[i] = strconv.FormatBool(cell == "1")
		} else if hides {
			cells[i] = c.date(days)
		}
	}
	return c.fillMerged(line, cells), nil
}

var looksLikeDate = regexp.MustCompile(`\d[-/:]\d|\d\.\d+\.\d|\d[ -]\pL{3}|\pL{3}[ .-]+\d|\d[年月]`)

func (c *sheetCells) shownAt(line, width int) ([]string, error) {
	for c.line < line && c.shown.Next() {
		c.line++
	}
	shown, err := c.shown.Columns()
	return append(shown, make([]string, max(width-len(shown), 0))...), err
}

func (c *sheetCells) date(days float64) string {
	epoch := time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)
	if c.from1904 {
		epoch = time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
	}
	when := epoch.Add(time.Duration(math.Round(days*24*3600*1000)) * time.Millisecond)
	return strings.TrimSuffix(when.Format("2006-01-02 15:04:05.999"), " 00:00:00")
}

func (c *sheetCells) fillMerged(line int, cells []string) []string {
	open := c.open[:0]
	for _, m := range c.open {
		if len(cells) > 0 { // a row with nothing of its own is only the lower part of a tall one
			cells = append(cells, make([]string, max(m.column+1-len(cells), 0))...)
			cells[m.column] = m.value
		}
		if m.lastLine > line {
			open = append(open, m)
		}
	}
	for _, m := range c.merges[line] {
		if m.column < len(cells) && m.lastLine > line {
			m.value = cells[m.column]
			open = append(open, m)
		}
	}
	c.open = open
	return cells
}
