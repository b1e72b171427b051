package corpus

import (
	"errors"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/unicode/norm"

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
	if err == nil && token.Kind() == '0' { // pandas writes the id 7 as 7.0
		*s = scalar(strings.TrimSuffix(string(*s), ".0"))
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

// answer is nil for anything but a yes or a no.
func (s scalar) answer() *bool {
	switch strings.ToLower(s.trimmed()) {
	case "true", "yes", "y", "t", "1", "1.0":
		return new(true)
	case "false", "no", "n", "f", "0", "0.0":
		return new(false)
	}
	return nil
}

var (
	groupedNumber = regexp.MustCompile(`^-?\d{1,3}([,. ]\d{3})+$`)
	shortNumber   = regexp.MustCompile(`^(-?\d+(?:[.,]\d+)?)(?: ?([KkMm])|([Ee][+-]?\d+))?$`)
)

// tally is count for a number as a page or a spreadsheet shows it, such as 1,204, 1.2K or 1.2E+03.
func (s scalar) tally() *int {
	text := norm.NFKC.String(s.trimmed()) // plain digits and blanks
	if text == "" {
		return nil
	}
	if _, err := strconv.Atoi(text); err == nil {
		return scalar(text).count()
	}
	if groupedNumber.MatchString(text) {
		return scalar(strings.NewReplacer(",", "", ".", "", " ", "").Replace(text)).count()
	}
	match := shortNumber.FindStringSubmatch(text)
	if match == nil {
		return nil
	}
	exponent := map[string]string{"k": "e3", "m": "e6", "": match[3]}[strings.ToLower(match[2])]
	return scalar(strings.Replace(match[1], ",", ".", 1) + exponent).count()
}

// amount is a tally that is 0 where unknown.
func (s scalar) amount() int {
	if number := s.tally(); number != nil {
		return *number
	}
	return 0
}

// address is empty for anything but a link to the web.
func (s scalar) address() string {
	if text := s.trimmed(); isLink(text) && !strings.ContainsFunc(text, func(c rune) bool { return c <= ' ' }) {
		return text
	}
	return ""
}

// optional is a scalar that is empty where the value is an object or an array.
type optional struct{ scalar }

func (o *optional) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	raw, err := decoder.ReadValue()
	o.scalar = scalarOf(raw)
	return err
}

func scalarOf(raw jsontext.Value) scalar {
	switch raw.Kind() {
	case '"':
		text, _ := jsontext.AppendUnquote(nil, raw) // what is not UTF-8 is replaced
		return scalar(text)
	case '0', 't', 'f':
		return scalar(raw)
	}
	return ""
}

var (
	labels = []string{thread.True, thread.False, thread.Unverified, thread.NonRumour, thread.Rumour}
	splits = []string{thread.Train, thread.Dev, thread.Test}
)

var otherSpellings = map[string]string{
	"rumor": thread.Rumour, "non-rumor": thread.NonRumour, "val": thread.Dev, "validation": thread.Dev,
	"supporting": thread.Support, "denying": thread.Deny, "querying": thread.Query, "commenting": thread.Comment,
}

// oneOf returns the choice that a cell spells, in any case, or "" for an empty one.
func oneOf(what string, cell scalar, choices []string) (string, error) {
	word := cell.present()
	if word == "" {
		return "", nil
	}
	for _, spelling := range []string{word, otherSpellings[strings.ToLower(word)]} {
		if i := slices.IndexFunc(choices, func(choice string) bool { return strings.EqualFold(choice, spelling) }); i >= 0 {
			return choices[i], nil
		}
	}
	return noneOf(what, word, choices)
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

func joinTitle(title, body string) string {
	switch {
	case title == "":
		return body
	case thread.Post{Text: body}.Blank():
		return title
	}
	return title + "\n\n" + body
}
