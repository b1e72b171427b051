package table

import (
	"math"
	"regexp"
	"strconv"
	"time"

	"hearsay/internal/format"
)

// timeColumn reads the times of a table, which as a whole may tell whether 01/02/2024 is in February.
type timeColumn struct {
	*sheet
	date string // the layout of a date with slashes, where it is known
	// strict is for our own column time. Any other was chosen for the user, who is only warned.
	strict bool
}

var slashedDate = regexp.MustCompile(`^(\d\d?)/(\d\d?)/\d{4}\b`)

func newTimeColumn(s *sheet, in *format.Input) timeColumn {
	c := timeColumn{sheet: s, strict: true}
	var dayFirst, monthFirst bool
	for _, r := range s.Rows {
		if match := slashedDate.FindStringSubmatch(s.get(r, "time").Trimmed()); match != nil {
			dayFirst, monthFirst = dayFirst || format.Scalar(match[1]).Amount() > 12, monthFirst || format.Scalar(match[2]).Amount() > 12
		}
	}
	if dayFirst != monthFirst {
		c.date = map[bool]string{true: "2/1/2006", false: "1/2/2006"}[dayFirst]
	}
	if s.own && s.isFrom("time", "time") {
		return c
	}
	for _, r := range s.Rows {
		if _, err := c.read(r); err != nil {
			in.Warn("%s: %v; such times are left out", s.file.AtLine(r.Line), err)
			break
		}
	}
	c.strict = false
	return c
}

func (c timeColumn) read(r format.Row) (time.Time, error) {
	return c.parse(c.unquoted(c.get(r, "time")))
}

func (c timeColumn) parse(cell format.Scalar) (time.Time, error) {
	if days, err := strconv.ParseFloat(string(cell), 64); c.Kind == format.SheetCells && err == nil && days > 1e4 && days < 1e5 {
		return c.Epoch.Add(time.Duration(math.Round(days*24*3600*1000)) * time.Millisecond), nil
	}
	if c.date != "" {
		if when, ok := format.Written(cell.Trimmed(), c.date); ok {
			return when, nil
		}
	}
	when, err := cell.Time()
	if !c.strict {
		err = nil
	}
	return when, err
}
