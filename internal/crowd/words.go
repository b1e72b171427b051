package crowd

import (
	"fmt"
	"slices"
	"strings"

	"hearsay/submission"
	"hearsay/thread"
)

// mostReasons is how many replies are named for a side that settled the matter.
const mostReasons = 3

// split is the weight from which the weaker side makes a dispute.
const split = 0.5

// reasons are the replies that decided it. An open matter has none: no reply did.
func reasons(veracity string, support, deny side) (found []thread.Reason) {
	deciding := map[string][]voice{thread.True: support.voices, thread.False: deny.voices}[veracity]
	for _, v := range deciding {
		if len(found) < mostReasons && v.weight() > 0 && Quotable(v.PostReading) {
			found = append(found, thread.Reason{Post: v.ID, Towards: veracity, Weight: v.weight()})
		}
	}
	return found
}

// summary counts the two sides in plain words, the weightier first.
func summary(veracity string, support, deny side) string {
	if len(support.voices)+len(deny.voices) == 0 {
		return "No one supports or denies it." + support.spellEchoes()
	}
	text := support.spell("supports", "support") + "; " + deny.spell("denies", "deny") + "."
	if deny.weight() > support.weight() {
		text = deny.spell("denies", "deny") + "; " + support.spell("supports", "support") + "."
	}
	fewer := (deny.weight() > support.weight()) == (len(deny.voices) < len(support.voices))
	switch {
	case veracity == thread.Unverified && min(support.weight(), deny.weight()) >= split:
		text += " The replies are split."
	case veracity == thread.Unverified && diluted(support.Count, deny.Count):
		text += " That is too few in a thread of this size."
	case veracity == thread.Unverified:
		text += " That is too little to go on."
	case fewer && len(deny.voices) != len(support.voices):
		text += " The fewer give better grounds."
	}
	switch copies := support.copies + deny.copies; {
	case copies == 1:
		text += " 1 copy of another reply is not counted."
	case copies > 1:
		text += fmt.Sprintf(" %d copies of other replies are not counted.", copies)
	}
	return strings.ToUpper(text[:1]) + text[1:] + support.spellEchoes()
}

// diluted reports whether the two sides would settle the matter if no one else had replied.
func diluted(support, deny Count) bool {
	support.Others, deny.Others = deny.People, support.People
	return submission.VerdictOf(thread.Veracities, Fitted.Probabilities(Tally{support, deny})).Reads() != thread.Unverified
}

func (s side) spellEchoes() string {
	switch s.echoes {
	case 0:
		return ""
	case 1:
		return " 1 reply only passes it on."
	}
	return fmt.Sprintf(" %d replies only pass it on.", s.echoes)
}

func (s side) spell(oneDoes, manyDo string) string {
	people := len(s.voices)
	var grounds []string
	for _, kind := range [][2]string{
		{thread.BasisWitness, "from the scene"}, {thread.BasisSource, "citing a source"},
		{thread.BasisReason, "giving a reason"},
	} {
		count := len(slices.DeleteFunc(slices.Clone(s.voices), func(v voice) bool { return v.Basis != kind[0] }))
		switch {
		case count == 0:
		case count == people:
			grounds = append(grounds, kind[1])
		case grounds == nil:
			grounds = append(grounds, fmt.Sprintf("%d of them %s", count, kind[1]))
		default:
			grounds = append(grounds, fmt.Sprintf("%d %s", count, kind[1]))
		}
	}
	head := fmt.Sprintf("%d people %s it", people, manyDo)
	switch people {
	case 0:
		head = "no one " + oneDoes + " it"
	case 1:
		head = "1 person " + oneDoes + " it"
	}
	return strings.Join(append([]string{head}, grounds...), ", ")
}
