package format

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
	"2006-01-02 15:04", time.DateOnly, "2006/01/02 15:04:05", "2006/01/02 15:04", "2006/01/02", time.RFC1123Z, time.ANSIC,
	"Mon, 02 Jan 2006 15:04:05 GMT",
}

// Each of these dates goes with each of these clocks.
var (
	writtenDates = []string{"Jan 2, 2006", "January 2, 2006", "2 Jan 2006", "2 January 2006", "2-Jan-2006", "2.1.2006",
		"Monday, January 2, 2006", "Monday, 2 January 2006"}
	clocks       = []string{"15:04:05", "15:04", "3:04:05 PM", "3:04 PM", "3:04PM"}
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
	clock, ok := parseFirst(clocks, strings.TrimSuffix(strings.ToUpper(parts[2]), " UTC"))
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

// Time reads the forms that have one meaning. No zone means UTC.
func (s Scalar) Time() (time.Time, error) {
	text := s.Present()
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

// TimeOrZero is for the platforms' own records, where a user can mend nothing.
func (s Scalar) TimeOrZero() time.Time {
	when, _ := s.Time()
	return when
}
