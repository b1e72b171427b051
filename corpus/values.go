package corpus

import (
	"errors"
	"fmt"
	"html"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"hearsay/thread"
)

var errWrongType = errors.New("wrong type")

// scalar is a string, number or boolean as it was written, since exports differ
// on which a field is, and an id overflows a float. Null is empty.
type scalar string

func (s *scalar) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	if kind := decoder.PeekKind(); kind == '{' || kind == '[' {
		return errWrongType
	}
	token, err := decoder.ReadToken()
	if err == nil && token.Kind() != 'n' {
		*s = scalar(token.String())
	}
	return err
}

func (s scalar) trimmed() string { return strings.TrimSpace(string(s)) }

// present knows how R, pandas and databases write an empty cell.
func (s scalar) present() string {
	text := s.trimmed()
	if slices.Contains([]string{"null", "NULL", "NA", "N/A", "#N/A", "None", "nan", "NaN", "NaT"}, text) {
		return ""
	}
	return text
}

// count is nil for anything but a number.
func (s scalar) count() *int {
	number, err := strconv.ParseFloat(string(s), 64)
	if err != nil || math.IsNaN(number) || math.Abs(number) > 1e15 {
		return nil
	}
	return new(int(number))
}

// flag takes any value but false and 0 as true: Reddit's "edited" is a time.
func (s scalar) flag() *bool {
	if s == "" {
		return nil
	}
	return new(s != "0" && !strings.EqualFold(string(s), "false"))
}

var timeLayouts = []string{
	time.RFC3339, time.RubyDate, "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05Z07", "2006-01-02T15:04:05",
	"2006-01-02 15:04:05Z07:00", "2006-01-02 15:04:05Z0700", "2006-01-02 15:04:05Z07", "2006-01-02 15:04:05 Z07:00",
	"2006-01-02 15:04:05 UTC", time.DateTime, "2006-01-02T15:04Z07:00", "2006-01-02T15:04", "2006-01-02 15:04", time.DateOnly,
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
	}
	for _, layout := range timeLayouts {
		if when, err := time.Parse(layout, text); err == nil && when.Year() > 0 && when.Year() < 9999 {
			return when.UTC(), nil
		}
	}
	return time.Time{}, fmt.Errorf("the time %.40q is unclear; write it like 2024-03-01T09:30:00Z, or as Unix seconds", text)
}

// timeOrZero is for the platforms' own records, where a user can mend nothing.
func (s scalar) timeOrZero() time.Time {
	when, _ := s.time()
	return when
}

var (
	labels = []string{thread.True, thread.False, thread.Unverified, thread.NonRumour, thread.Rumour}
	splits = []string{thread.Train, thread.Dev, thread.Test}
)

// oneOf returns the choice that a cell spells, in any case, or "" for an empty one.
func oneOf(what string, cell scalar, choices []string) (string, error) {
	word := cell.present()
	if word == "" {
		return "", nil
	}
	if i := slices.Index(choices, strings.Replace(strings.ToLower(word), "rumor", "rumour", 1)); i >= 0 {
		return choices[i], nil
	}
	return noneOf(what, word, choices)
}

var entity = regexp.MustCompile(`&(amp;)*#?\w+;`)

// unescape undoes the escaping, at times repeated, that X and Reddit apply. It
// asks for the semicolon, or an address with "&copy=1" would be mangled.
func unescape(text string) string {
	if !strings.Contains(text, "&") {
		return text
	}
	return entity.ReplaceAllStringFunc(text, func(escaped string) string {
		return html.UnescapeString(strings.ReplaceAll(escaped, "amp;", ""))
	})
}

// filled says whether a profile has a field, where the record says at all.
func filled(field *string) *bool {
	if field == nil {
		return nil
	}
	return new(*field != "")
}

// distinct keeps the first of each link, and none that is empty.
func distinct(links []string) []string {
	var kept []string
	seen := map[string]bool{"": true}
	for _, link := range links {
		if !seen[link] {
			kept, seen[link] = append(kept, link), true
		}
	}
	return kept
}

// count leaves no reason in the table that has nothing to show.
func count(counts map[string]int, reason string, n int) {
	if n > 0 {
		counts[reason] += n
	}
}
