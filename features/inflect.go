package features

import (
	"slices"
	"strings"
)

// irregular holds the forms that the spelling rules do not give.
var irregular = map[string][]string{
	"forbid":  {"forbade", "forbidden"},
	"forgive": {"forgave", "forgiven"},
	"give":    {"gave", "given"},
	"make":    {"made"},
	"prove":   {"proven"},
	"quiz":    {"quizzes"},
	"say":     {"said"},
	"speak":   {"spoke", "spoken"},
	"swear":   {"swore", "sworn"},
	"tell":    {"told"},
}

// doubling lists the verbs that double their last letter, at least in Britain.
var doubling = strings.Fields(`admit ban beg bet cancel chat confer counsel dub forbid infer label
	let permit quarrel quiz rebut recap slam sum wrap`)

// inflect returns a verb's forms. A few are no English ("telled"), which harms no look-up.
func inflect(verb string) []string {
	stem, last := verb[:len(verb)-1], verb[len(verb)-1:]
	forms := append([]string{verb}, irregular[verb]...)
	switch {
	case strings.HasSuffix(verb, "ee"):
		return append(forms, verb+"s", verb+"d", verb+"ing")
	case last == "e":
		return append(forms, verb+"s", verb+"d", stem+"ing")
	case last == "y" && !strings.ContainsAny(stem[len(stem)-1:], "aeiou"):
		return append(forms, stem+"ies", stem+"ied", verb+"ing")
	case last == "s", last == "o", strings.HasSuffix(verb, "ch"), strings.HasSuffix(verb, "sh"):
		return append(forms, verb+"es", verb+"ed", verb+"ing")
	case slices.Contains(doubling, verb):
		forms = append(forms, verb+last+"ed", verb+last+"ing")
	}
	return append(forms, verb+"s", verb+"ed", verb+"ing")
}
