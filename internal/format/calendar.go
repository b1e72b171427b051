package format

import (
	"regexp"
	"strings"
	"time"
)

// Calendar reads the dates of one file, which as a whole may tell whether 01/02/2024 is in February.
type Calendar struct{ dayFirst, monthFirst bool }

var numericDate = regexp.MustCompile(`^(\d\d?)([./-])(\d\d?)[./-](\d{4}|\d\d)((?:,? .*)?)$`)

func numericParts(cell Scalar) []string {
	text := cell.Trimmed()
	if len(text) < 6 || !strings.ContainsAny(text[1:3], "./-") {
		return nil
	}
	return numericDate.FindStringSubmatch(text)
}

// IsDate reports whether a cell is a date or a time in words or with separators, whatever its order.
func IsDate(cell Scalar) bool {
	if len(cell) < 6 || len(cell) > 50 || !strings.ContainsAny(string(cell), "/-. ") || cell.Count() != nil ||
		!strings.ContainsAny(string(cell), "0123456789") {
		return false
	}
	if parts := numericParts(cell); parts != nil { // 1.2.10 is as likely a place in an outline
		return len(parts[4]) == 4 || parts[5] != "" || parts[2] == "/" || len(cell) == len("01.02.24")
	}
	return !cell.TimeOrZero().IsZero()
}

// See learns from a date.
func (c *Calendar) See(cell Scalar) {
	if parts := numericParts(cell); parts != nil {
		c.dayFirst = c.dayFirst || Scalar(parts[1]).Amount() > 12
		c.monthFirst = c.monthFirst || Scalar(parts[3]).Amount() > 12
	}
}

// Time is Scalar.Time that also reads the dates whose order is known. With dots the day is first.
func (c *Calendar) Time(cell Scalar) (time.Time, error) {
	parts := numericParts(cell)
	if parts == nil || c.dayFirst == c.monthFirst && parts[2] != "." && parts[1] != parts[3] {
		return cell.Time()
	}
	day, month, year := parts[1], parts[3], parts[4]
	if c.monthFirst && !c.dayFirst {
		day, month = month, day
	}
	if len(year) == 2 {
		year = "20" + year
	}
	if when, ok := written(day+"."+month+"."+year+parts[5], "2.1.2006"); ok {
		return when, nil
	}
	return cell.Time()
}
