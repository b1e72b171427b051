package corpus

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"
)

var timeLayouts = []string{
	time.RFC3339, time.RubyDate, "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05Z07", "2006-01-02T15:04:05",
	"2006-01-02 15:04:05Z07:00", "2006-01-02 15:04:05Z0700", "2006-01-02 15:04:05Z07", "2006-01-02 15:04:05 Z07:00",
	"2006-01-02 15:04:05 Z0700", "2006-01-02 15:04:05 UTC", time.DateTime, "2006-01-02T15:04Z07:00", "2006-01-02T15:04",
	"2006-01-02 15:04", time.DateOnly, "2006/01/02 15:04:05", "2006/01/02 15:04", "2006/01/02", time.RFC1123Z,
	"Mon, 02 Jan 2006 15:04:05 GMT",
}

// Each of these dates goes with each of these clocks.
var (
	writtenDates = []string{"Jan 2, 2006", "January 2, 2006", "2 Jan 2006", "2 January 2006", "2-Jan-2006", "2.1.2006"}
	clocks       = []string{"15:04:05", "15:04", "3:04:05 PM", "3:04 PM"}
	dateAndClock = regexp.MustCompile(`^(.*?\d{4})(?:,? +(?:at )?(.+))?$`)
)

// written reads a date in one of the given layouts, and the time of day that may follow it.
func written(text string, dates ...string) (time.Time, bool) {
	parts := dateAndClock.FindStringSubmatch(norm.NFKC.String(text)) // a narrow blank may precede PM
	if parts == nil {
		return time.Time{}, false
	}
	day, ok := parseFirst(dates, parts[1])
	if !ok || parts[2] == "" {
		return day, ok
	}
	clock, ok := parseFirst(clocks, strings.ToUpper(parts[2]))
	return clock.AddDate(day.Year(), int(day.Month())-1, day.Day()-1), ok
}

func parseFirst(layouts []string, text string) (time.Time, bool) {
	for _, layout := range layouts {
		if when, err := time.Parse(layout, text); err == nil {
			return when, true
		}
	}
	return time.Time{}, false
}

// time reads the forms that have one meaning. No zone means UTC.
func (s scalar) time() (time.Time, error) {
	text := s.present()
	if text == "" {
		return time.Time{}, nil
	}
	// A smaller number is a year, a date without dashes or a spreadsheet's day count.
	switch number, _ := strconv.ParseFloat(text, 64); {
	case number >= 1e8 && number < 1e11:
		return time.UnixMilli(int64(math.Round(number * 1000))).UTC(), nil
	case number >= 1e11 && number < 1e14:
		return time.UnixMilli(int64(number)).UTC(), nil
	case number >= 1e14 && number < 1e17:
		return time.UnixMicro(int64(number)).UTC(), nil
	}
	when, ok := parseFirst(timeLayouts, text)
	if !ok {
		when, ok = written(text, writtenDates...)
	}
	if ok && when.Year() > 0 && when.Year() < 9999 {
		return when.UTC(), nil
	}
	return time.Time{}, fmt.Errorf(
		"the time %.40q is unclear; write it like 2024-03-01T09:30:00Z, or as Unix seconds", text)
}

// timeOrZero is for the platforms' own records, where a user can mend nothing.
func (s scalar) timeOrZero() time.Time {
	when, _ := s.time()
	return when
}

// timeColumn reads the times of a table, which as a whole may tell whether 01/02/2024 is in February.
type timeColumn struct {
	*sheet
	date string // the layout of a date with slashes, where it is known
	// strict is for our own column time. Any other was chosen for the user, who is only warned.
	strict bool
}

var slashedDate = regexp.MustCompile(`^(\d\d?)/(\d\d?)/\d{4}\b`)

func newTimeColumn(s *sheet, in *input) timeColumn {
	c := timeColumn{sheet: s, strict: true}
	var dayFirst, monthFirst bool
	for _, r := range s.rows {
		if match := slashedDate.FindStringSubmatch(s.get(r, "time").trimmed()); match != nil {
			dayFirst, monthFirst = dayFirst || scalar(match[1]).amount() > 12, monthFirst || scalar(match[2]).amount() > 12
		}
	}
	if dayFirst != monthFirst {
		c.date = map[bool]string{true: "2/1/2006", false: "1/2/2006"}[dayFirst]
	}
	if s.own && s.isFrom("time", "time") {
		return c
	}
	for _, r := range s.rows {
		if _, err := c.read(r); err != nil {
			in.warn("%s: %v; such times are left out", place{s.file, r.line}, err)
			break
		}
	}
	c.strict = false
	return c
}

func (c timeColumn) read(r row) (time.Time, error) { return c.parse(c.unquoted(c.get(r, "time"))) }

func (c timeColumn) parse(cell scalar) (time.Time, error) {
	if days, err := strconv.ParseFloat(string(cell), 64); c.kind == sheetCells && err == nil && days > 1e4 && days < 1e5 {
		return c.epoch.Add(time.Duration(math.Round(days*24*3600*1000)) * time.Millisecond), nil
	}
	if c.date != "" {
		if when, ok := written(cell.trimmed(), c.date); ok {
			return when, nil
		}
	}
	when, err := cell.time()
	if !c.strict {
		err = nil
	}
	return when, err
}
