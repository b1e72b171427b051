package expand

import (
	"regexp"
	"slices"
	"strings"

	"hearsay/internal/textio"
	"hearsay/thread"
)

const sentiment140 = "sentiment140"

var sentiment140Date = regexp.MustCompile(`^\w{3} \w{3} +\d+ \d+:\d+:\d+ \w{3} \d{4}$`)

// sentiment140Layout knows the set by a row, as it has no header: polarity, id,
// date, query, user and text.
func sentiment140Layout(row []string) (layout, bool) {
	found := layout{
		origin:  sentiment140,
		label:   0,
		text:    5,
		stances: map[string]string{"4": thread.Support, "4.0": thread.Support, "0": thread.Deny, "0.0": thread.Deny},
		clean:   textio.Unescape,
	}
	return found, len(row) > found.text && slices.Contains([]string{"0", "2", "4"}, strings.TrimSuffix(row[0], ".0")) &&
		(row[3] == "no_query" || sentiment140Date.MatchString(row[2]))
}
