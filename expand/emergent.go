package expand

import (
	"slices"

	"hearsay/thread"
)

const emergent = "emergent"

func emergentLayout(header []string) (layout, bool) {
	found := layout{
		origin:  emergent,
		headed:  true,
		text:    slices.Index(header, "articleheadline"),
		label:   slices.Index(header, "articleheadlinestance"),
		stances: map[string]string{"for": thread.Support, "against": thread.Deny},
	}
	return found, found.text >= 0 && found.label >= 0
}
