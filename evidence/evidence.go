// Package evidence draws from a reading what a fact-checker needs: the verdict, the replies to read, the links to
// open and the signs of a staged crowd. It needs no model and no network, so all can be made again after a correction.
package evidence

import (
	"cmp"
	"slices"

	"hearsay/internal/copies"
	"hearsay/internal/crowd"
	"hearsay/thread"
)

const recounted = "Stances were corrected, so this verdict counts the replies and is no longer the model's. " +
	"It is a reading of the crowd, not a fact check."

// Update makes a reading's verdict and evidence anew from its posts, as after PostReading.SetStance.
// A reading that is Declined stays so. The verdict of a trained model, which has no Summary, cannot be made again:
// it stays until a stance is corrected, and then gives way to the crowd's for good.
func Update(r *thread.Reading) {
	ours := slices.Equal(r.StanceClasses(), thread.Stances)
	switch {
	case r.Veracity == "" || r.Summary != "" || r.Declined != "":
		crowd.Judge(r)
	case ours && judgesTruth(*r) && slices.ContainsFunc(r.Posts, correctedReply):
		if r.Posts[0].Parent != "" {
			r.Declined = crowd.NoSource
		}
		r.Caveat = recounted
		crowd.Judge(r)
	}
	r.Evidence = Gather(*r)
}

func correctedReply(post thread.PostReading) bool {
	return post.Parent != "" && post.Review == thread.Corrected
}

// judgesTruth is false for a verdict in other classes, such as rumour and non-rumour.
func judgesTruth(r thread.Reading) bool {
	for class := range r.Probabilities {
		if !slices.Contains(thread.Veracities, class) {
			return false
		}
	}
	return slices.Contains(thread.Veracities, r.Veracity)
}

// Gather returns a reading's evidence, and changes nothing.
func Gather(r thread.Reading) *thread.Evidence {
	t := newTalk(r)
	e := &thread.Evidence{Claim: claim(r), Questions: t.openQuestions(), Links: t.links(), Copies: t.copies()}
	denials, supports := t.ranked(thread.Deny), t.ranked(thread.Support)
	e.Denials, e.Supports = best(denials), best(supports)
	e.Witnesses = witnesses(slices.Concat(denials, supports))
	e.Bursts = slices.Concat(t.bursts(thread.Deny), t.bursts(thread.Support))
	return e
}

func claim(r thread.Reading) string {
	if r.Restated != "" {
		return r.Restated
	}
	if len(r.Posts) == 0 || r.Posts[0].Parent != "" || blank(r.Posts[0]) ||
		r.Claim != nil && !*r.Claim || r.Declined == crowd.NoClaim {
		return ""
	}
	return r.Posts[0].Text
}

func blank(post thread.PostReading) bool { return thread.Post{Text: post.Text}.Blank() }

// talk is a reading's replies, in an order that owes nothing to the input's.
type talk struct {
	source  thread.PostReading              // empty where the input lacks it
	groups  []copies.Group                  // by stance, then the earliest first
	answers map[string][]thread.PostReading // by the id of what they answer
	copyOf  map[string]string               // the id of the original, for each copy
	reasons map[string]bool                 // the replies that decided the verdict
	quotes  func(reply string) bool         // whether it is mostly the source's words
}

func newTalk(r thread.Reading) talk {
	t := talk{answers: map[string][]thread.PostReading{}, copyOf: map[string]string{}, reasons: map[string]bool{}}
	if i := slices.IndexFunc(r.Posts, func(post thread.PostReading) bool { return post.Parent == "" }); i >= 0 {
		t.source = r.Posts[i]
	}
	t.quotes = copies.Quotes(t.source.Text)
	for _, reason := range r.Reasons {
		t.reasons[reason.Post] = true
	}
	echoes := crowd.Echoes(r.Posts)
	posts := slices.DeleteFunc(slices.Clone(r.Posts), func(post thread.PostReading) bool {
		return blank(post) || echoes[post.ID]
	})
	for _, stance := range r.StanceClasses() {
		t.groups = append(t.groups, copies.Groups(posts, stance)...)
	}
	for _, group := range t.groups {
		copied := group.Copied()
		for i, post := range group {
			t.answers[post.Parent] = append(t.answers[post.Parent], post)
			if copied && i > 0 {
				t.copyOf[post.ID] = group[0].ID
			}
		}
	}
	return t
}

// voices keeps each person's first of some replies. Copies of one text are one person's.
func (t talk) voices(posts []thread.PostReading) []thread.PostReading {
	persons, texts := map[string]bool{}, map[string]bool{}
	return where(posts, func(post thread.PostReading) bool {
		person, text := crowd.Person(post), cmp.Or(t.copyOf[post.ID], post.ID)
		heard := persons[person] || texts[text]
		persons[person], texts[text] = true, true
		return !heard
	})
}

func ids(posts []thread.PostReading) []string {
	found := make([]string, len(posts))
	for i, post := range posts {
		found[i] = post.ID
	}
	return found
}

func where(posts []thread.PostReading, keep func(thread.PostReading) bool) (kept []thread.PostReading) {
	for _, post := range posts {
		if keep(post) {
			kept = append(kept, post)
		}
	}
	return kept
}
