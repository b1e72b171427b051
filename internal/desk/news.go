package desk

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"hearsay/internal/view/plain"
	"hearsay/thread"
)

// NothingNew is the change of a copy that brought none.
const NothingNew = "Nothing new."

// News is what one further copy of a thread changed in its case.
type News struct {
	Time   time.Time `json:"time"`
	Text   string    `json:"text"`
	Unread bool      `json:"unread,omitempty"`
}

func (t *transaction) news(id int64) []News {
	return rows(t, func(n *News) []any { return []any{&n.Time, &n.Text, &n.Unread} },
		"SELECT time, text, unread FROM news WHERE case_id = ? ORDER BY version DESC", id)
}

// MarkRead marks a case's news as read, up to the version seen.
func (d *Desk) MarkRead(ctx context.Context, id int64, seen int) (Case, error) {
	if err := d.write(ctx, func(t *transaction) {
		t.exec("UPDATE news SET unread = 0 WHERE case_id = ? AND version <= ?", id, seen)
	}); err != nil {
		return Case{}, err
	}
	return d.Case(ctx, id)
}

// report adds to a case's news what a copy changed, and returns that.
func (t *transaction) report(c *Case, text string) string {
	if text != NothingNew {
		t.exec("INSERT INTO news (case_id, version, time, text) VALUES (?, ?, ?, ?)",
			c.ID, c.Version, timestamp(t.now), text)
		c.News = t.news(c.ID)
	}
	return text
}

func verdict(r thread.Reading) string {
	if r.Declined != "" {
		return "none"
	}
	return r.Veracity
}

// change says what a copy did to a case's posts, then the further clauses, and what became of the verdict before.
func change(r thread.Reading, m merger, further []string, before string) string {
	var clauses []string
	posts := byID(r.Posts)
	// replies leaves out the source, and adds a clause if it was there.
	replies := func(ids []string, ofSource string) []string {
		return slices.DeleteFunc(slices.Clone(ids), func(id string) bool {
			if posts[id].Parent == "" {
				clauses = append(clauses, ofSource)
			}
			return posts[id].Parent == ""
		})
	}
	if added := replies(m.added, "the first post is new"); len(added) > 0 {
		denials := slices.DeleteFunc(slices.Clone(added), func(id string) bool { return posts[id].Stance != thread.Deny })
		clauses = append(clauses, newReplies(len(added), len(denials)))
	}
	if edited := len(replies(m.edited, "the first post was edited")); edited > 0 {
		clauses = append(clauses, plain.Counted(edited, "reply was", "replies were")+" edited")
	}
	if lost := len(replies(m.lost, "the first post is not in this copy")); lost > 0 {
		clauses = append(clauses, plain.Counted(lost, "earlier reply is not in this copy, and is kept",
			"earlier replies are not in this copy, and are kept"))
	}
	clauses = append(clauses, further...)
	switch after := verdict(r); {
	case after != before:
		clauses = append(clauses, fmt.Sprintf("the verdict moved from %s to %s", before, after))
	case len(clauses) == 0:
		return NothingNew
	case r.Declined == "":
		clauses = append(clauses, "the verdict is still "+after)
	}
	text := strings.Join(clauses, "; ") + "."
	return strings.ToUpper(text[:1]) + text[1:]
}

// turned tells that a first post has come to be read as a debunk, or has ceased to.
func turned(debunk, corrected bool) string {
	text := "the first post is no longer read as a debunk"
	if debunk {
		text = "the first post is now read as denying the rumour"
	}
	if corrected {
		text += ", so supports and denials that were set by hand have changed sides"
	}
	return text
}

func newReplies(count, denials int) string {
	text := plain.Counted(count, "new reply", "new replies")
	switch {
	case denials == 0:
		return text
	case count == 1:
		return text + ", a denial"
	}
	return text + ", " + plain.Counted(denials, "of them a denial", "of them denials")
}
