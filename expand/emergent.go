package expand

import (
	"slices"
	"strings"

	"hearsay/thread"
)

const emergent = "emergent"

var joinWords = strings.NewReplacer(" ", "", "_", "")

func emergentLayout(header []string) (layout, bool) {
	find := func(want string) int {
		return slices.IndexFunc(header, func(name string) bool { return joinWords.Replace(name) == want })
	}
	found := layout{
		origin:  emergent,
		headed:  true,
		text:    find("articleheadline"),
		label:   find("articleheadlinestance"),
		stances: map[string]string{"for": thread.Support, "against": thread.Deny},
	}
	return found, found.text >= 0 && found.label >= 0
}
