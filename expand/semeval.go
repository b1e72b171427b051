package expand

import (
	"regexp"
	"slices"

	"hearsay/thread"
)

const semEval = "semeval2016"

// semEvalTag was put in by the organisers, and would give the set away.
var semEvalTag = regexp.MustCompile(`(?i)#SemST\b`)

// semEvalLayout knows SemEval-2016 task 6, whose releases order the columns differently.
func semEvalLayout(header []string) (layout, bool) {
	found := layout{
		origin:  semEval,
		headed:  true,
		text:    slices.Index(header, "tweet"),
		label:   slices.Index(header, "stance"),
		stances: map[string]string{"favor": thread.Support, "against": thread.Deny},
		clean:   func(text string) string { return semEvalTag.ReplaceAllString(text, "") },
	}
	return found, found.text >= 0 && found.label >= 0 && slices.Contains(header, "target")
}
