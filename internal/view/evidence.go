package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"hearsay/evidence"
	"hearsay/internal/copies"
	"hearsay/internal/crowd"
	"hearsay/internal/view/plain"
	"hearsay/thread"
)

// mostShown is how many items of a list a view shows before it folds or counts the rest.
const mostShown = 3

// listing is one list of replies to read.
type listing struct {
	Title  string
	Role   string // of each reply, in a spreadsheet
	None   string // says that it is empty, where that is worth saying
	Quotes []quote
}

// quote is a Quote with its reply looked up.
type quote struct {
	thread.Quote
	Reply *node
}

const witnessRole = "witness"

// Listings returns the lists of replies to read, less the empty ones that say nothing.
func (d *digest) Listings() []listing {
	e := d.Evidence
	all := []listing{
		{"Strongest denials", "denial", "No one denies it.", d.quotes(e.Denials)},
		{"Strongest supports", "support", "No one supports it.", d.quotes(e.Supports)},
		{"Witnesses", witnessRole, "", d.quotes(e.Witnesses)},
		{"Open questions", "open question", "No question is left unanswered.", d.quotes(e.Questions)},
	}
	for i, stance := range []string{thread.Deny, thread.Support} {
		if slices.ContainsFunc(d.Replies, func(n *node) bool { return n.Stance == stance }) {
			all[i].None = "None is worth quoting."
		}
	}
	if d.ownClasses() {
		all = nil
		for _, class := range d.classes {
			all = append(all, listing{Title: "Clearest replies: " + class, Role: class, Quotes: d.clearest(class)})
		}
	}
	return slices.DeleteFunc(all, func(l listing) bool {
		return len(l.Quotes) == 0 && (l.None == "" || len(d.Replies) == 0 || e.Claim == "")
	})
}

// quoted reports whether a reply is among the denials or the supports that every view shows.
func (d *digest) quoted(n *node) bool {
	shown := slices.Concat(first(mostShown, d.Evidence.Denials), first(mostShown, d.Evidence.Supports))
	return slices.ContainsFunc(shown, func(q thread.Quote) bool { return q.Post == n.ID })
}

func (d *digest) quotes(picked []thread.Quote) (found []quote) {
	for _, q := range picked {
		if n := d.byID[q.Post]; n != nil {
			found = append(found, quote{q, n})
		}
	}
	return found
}

// clearest goes by probability, which is all that a user's own classes have.
func (d *digest) clearest(class string) (found []quote) {
	for _, n := range d.Replies {
		if n.Stance == class && n.CopyOf == nil && !crowd.Insult(n.PostReading) {
			found = append(found, quote{Reply: n})
		}
	}
	slices.SortStableFunc(found, func(a, b quote) int { return cmp.Compare(b.Reply.Sure(), a.Reply.Sure()) })
	return first(mostShown, found)
}

// Shown returns the best of the list, and Folded the others.
func (l listing) Shown() []quote  { return first(mostShown, l.Quotes) }
func (l listing) Folded() []quote { return l.Quotes[len(l.Shown()):] }

// About says all of a listed reply but its author: what it rests on, when it came, and how others took it.
func (l listing) About(q quote) string {
	about := []string{q.Reply.Grounds(), plain.Date(q.Reply.Time)}
	if l.Role == witnessRole {
		about[0] = map[string]string{thread.Support: "supports it", thread.Deny: "denies it"}[q.Stance]
	}
	agree := [2]string{"person agrees", "people agree"}
	if q.Stance == thread.Query {
		agree = [2]string{"person asks too", "people ask too"}
	}
	for _, count := range []struct {
		n     int
		words [2]string
	}{
		{q.Likes, [2]string{"like", "likes"}}, {q.Agree, agree},
		{q.Disagree, [2]string{"person disagrees", "people disagree"}}, {q.Copies, [2]string{"copy", "copies"}},
	} {
		if count.n > 0 {
			about = append(about, plain.Counted(count.n, count.words[0], count.words[1]))
		}
	}
	if q.Reply.Review != "" {
		about = append(about, q.Reply.Mark())
	}
	if q.Reply.History.Absent {
		about = append(about, "not in the latest copy")
	}
	if len(q.Reply.History.Earlier) > 0 {
		about = append(about, "edited")
	}
	return plain.Joined(about...)
}

// link is a Link with its replies looked up.
type link struct {
	thread.Link
	Replies []*node
	Cited   string // by how many, and on which side
}

// Links checks each address again, since a reading may come from a file.
func (d *digest) Links() (links []link) {
	for _, l := range d.Evidence.Links {
		if l.URL, l.Site = evidence.Address(l.URL); l.URL == "" {
			continue
		}
		var sides []string
		for _, stance := range d.classes {
			if l.Stances[stance] > 0 {
				sides = append(sides, plain.Number(l.Stances[stance])+" "+stance)
			}
		}
		cited := fmt.Sprintf("cited by %s: %s", plain.Counted(l.People, "person", "people"), strings.Join(sides, ", "))
		links = append(links, link{l, d.nodes(l.Posts), cited})
	}
	return links
}

// Page is the address after its host.
func (l link) Page() string {
	_, page, _ := strings.Cut(strings.SplitN(l.URL, "://", 2)[1], "/")
	return strings.TrimSuffix("/"+page, "/")
}

// copyGroup is Copies with its replies looked up.
type copyGroup struct {
	thread.Copies
	First *node
	Rest  []*node
}

// Copies returns the groups of near-copies, the largest first.
func (d *digest) Copies() (groups []copyGroup) {
	for _, c := range d.Evidence.Copies {
		if replies := d.nodes(c.Posts); len(replies) > 1 {
			groups = append(groups, copyGroup{c, replies[0], replies[1:]})
		}
	}
	return groups
}

// Stock reports whether the group is a short phrase that takes no side, such as "wow".
func (g copyGroup) Stock() bool {
	return g.Stance != thread.Support && g.Stance != thread.Deny && copies.Short(g.First.Text)
}

// About counts the copies and their authors.
func (g copyGroup) About() string {
	return repliesOf(len(g.Posts), g.Stance) + " by " + plain.Counted(g.Accounts, "account", "accounts") +
		" have nearly the same words"
}
