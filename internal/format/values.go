package format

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

// Scalar is a string, number or boolean as it was written, since exports differ
// on which a field is, and an id overflows a float. Null is empty.
type Scalar string

// UnmarshalJSONFrom refuses an object or an array.
func (s *Scalar) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	if kind := decoder.PeekKind(); kind == '{' || kind == '[' {
		return errWrongType
	}
	token, err := decoder.ReadToken()
	if err == nil && token.Kind() != 'n' {
		*s = Scalar(token.String())
	}
	if err == nil && token.Kind() == '0' { // pandas writes the id 7 as 7.0
		*s = Scalar(strings.TrimSuffix(string(*s), ".0"))
	}
	return err
}

// Trimmed has no space around it.
func (s Scalar) Trimmed() string { return strings.TrimSpace(string(s)) }

var emptyCells = []string{"null", "NULL", "NA", "N/A", "#N/A", "None", "nan", "NaN", "NaT", "<NA>"}

// Present knows how R, pandas and databases write an empty cell.
func (s Scalar) Present() string {
	text := s.Trimmed()
	if len(text) <= 4 && slices.Contains(emptyCells, text) {
		return ""
	}
	return text
}

// Count is nil for anything but a number.
func (s Scalar) Count() *int {
	number, err := strconv.ParseFloat(string(s), 64)
	if err != nil || math.IsNaN(number) || math.Abs(number) > 1e15 {
		return nil
	}
	return new(int(number))
}

// Flag takes any value but false and 0 as true: Reddit's "edited" is a time.
func (s Scalar) Flag() *bool {
	if s == "" {
		return nil
	}
	return new(s != "0" && !strings.EqualFold(string(s), "false"))
}

// Answer is nil for anything but a yes or a no.
func (s Scalar) Answer() *bool {
	switch strings.ToLower(s.Trimmed()) {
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

// Tally is count for a number as a page or a spreadsheet shows it, such as 1,204, 1.2K or 1.2E+03.
func (s Scalar) Tally() *int {
	if s == "" {
		return nil
	}
	text := norm.NFKC.String(s.Trimmed()) // plain digits and blanks
	if _, err := strconv.Atoi(text); err == nil {
		return Scalar(text).Count()
	}
	if groupedNumber.MatchString(text) {
		return Scalar(strings.NewReplacer(",", "", ".", "", " ", "").Replace(text)).Count()
	}
	match := shortNumber.FindStringSubmatch(text)
	if match == nil {
		return nil
	}
	exponent := map[string]string{"k": "e3", "m": "e6", "": match[3]}[strings.ToLower(match[2])]
	return Scalar(strings.Replace(match[1], ",", ".", 1) + exponent).Count()
}

// Amount is a tally that is 0 where unknown.
func (s Scalar) Amount() int {
	if number := s.Tally(); number != nil {
		return *number
	}
	return 0
}

// Address is empty for anything but a link to the web.
func (s Scalar) Address() string {
	if text := s.Trimmed(); IsLink(text) && !strings.ContainsFunc(text, func(c rune) bool { return c <= ' ' }) {
		return text
	}
	return ""
}

// Optional is a scalar that is empty where the value is an object or an array.
type Optional struct{ Scalar }

// UnmarshalJSONFrom takes any value.
func (o *Optional) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	raw, err := decoder.ReadValue()
	o.Scalar = ScalarOf(raw)
	return err
}

// ScalarOf is empty for null, an object or an array.
func ScalarOf(raw jsontext.Value) Scalar {
	switch raw.Kind() {
	case '"':
		text, _ := jsontext.AppendUnquote(nil, raw) // what is not UTF-8 is replaced
		return Scalar(text)
	case '0', 't', 'f':
		return Scalar(raw)
	}
	return ""
}

// The values of Thread.Label and Thread.Split.
var (
	Labels = []string{thread.True, thread.False, thread.Unverified, thread.NonRumour, thread.Rumour}
	Splits = []string{thread.Train, thread.Dev, thread.Test}
)

var otherSpellings = map[string]string{
	"rumor": thread.Rumour, "non-rumor": thread.NonRumour, "val": thread.Dev, "validation": thread.Dev,
	"supporting": thread.Support, "denying": thread.Deny, "querying": thread.Query, "commenting": thread.Comment,
}

// OneOf returns the choice that a cell spells, in any case, or "" for an empty one.
func OneOf(what string, cell Scalar, choices []string) (string, error) {
	word := cell.Present()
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

// Filled says whether a profile has a field, where the record says at all.
func Filled(field *string) *bool {
	if field == nil {
		return nil
	}
	return new(*field != "")
}

// Distinct keeps the first of each link, and none that is empty.
func Distinct(links []string) []string {
	var kept []string
	seen := map[string]bool{"": true}
	for _, link := range links {
		if !seen[link] {
			kept, seen[link] = append(kept, link), true
		}
	}
	return kept
}

// JoinTitle puts a title before its text, either of which may be blank.
func JoinTitle(title, body string) string {
	switch {
	case title == "":
		return body
	case thread.Post{Text: body}.Blank():
		return title
	}
	return title + "\n\n" + body
}

// The kinds of thing in Reddit's API.
const (
	RedditListing    = "Listing"
	RedditComment    = "t1"
	RedditSubmission = "t3"
	RedditMore       = "more"
)

// BareID takes Reddit's t1_ or t3_ off an id.
func BareID(id Scalar) string {
	return strings.TrimPrefix(strings.TrimPrefix(string(id), RedditComment+"_"), RedditSubmission+"_")
}

// IsLink tells a web address from a path.
func IsLink(path string) bool {
	return strings.HasPrefix(path, "https://") || strings.HasPrefix(path, "http://")
}

// Submatch returns the pattern's first group, or "".
func Submatch(pattern *regexp.Regexp, text string) string {
	if text == "" {
		return ""
	}
	if match := pattern.FindStringSubmatch(text); match != nil {
		return match[1]
	}
	return ""
}

// SplitTags reads a list of tags from one cell.
func SplitTags(cell Scalar) (tags []string) {
	for tag := range strings.FieldsFuncSeq(cell.Present(), func(c rune) bool { return c == ',' || c == ';' }) {
		if tag = strings.Trim(tag, ` []"'`); tag != "" { // pandas writes a list as Python does
			tags = append(tags, tag)
		}
	}
	return tags
}

// Digits matches a whole number of any length.
var Digits = regexp.MustCompile(`^\d+$`)
