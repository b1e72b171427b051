package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"hearsay/internal/crowd"
	"hearsay/internal/view/plain"
	"hearsay/thread"
)

// claimWidth is how much of the source stands beside a verdict.
const claimWidth = 280

const noVerdict = "No verdict:"

// ByCrowd reports whether the verdict is told in words, with no leaning, confidence or weights.
func (d *digest) ByCrowd() bool { return d.Summary != "" || d.Declined != "" }

const denial = "The first post denies this rumour"

// Debunk reports whether the first post denies the rumour. Stances and verdict are about the rumour all the same.
func (d *digest) Debunk() bool {
	return crowd.Debunks(d.Posts) && !d.ownClasses() && d.Evidence.Claim != ""
}

// Finding is the summary, with the reason where there is no verdict. It starts by saying so under a debunk.
func (d *digest) Finding() string {
	finding := d.Summary
	if !strings.Contains(d.Summary, d.Declined) {
		finding = strings.TrimSpace(noVerdict + " " + strings.TrimSuffix(d.Declined, ".") + ". " + d.Summary)
	}
	switch {
	case !d.Debunk() || strings.Contains(strings.ToLower(finding), strings.ToLower(denial)):
		return finding
	case d.Declined != "":
		return finding + " " + denial + "."
	}
	return strings.TrimSpace(denial + ". " + finding)
}

// Sureness says how sure a model's verdict is, and which way an open one leans.
func (d *digest) Sureness() string {
	words := "confidence " + plain.Confidence(d.Confidence)
	if d.Leaning != "" && d.Leaning != d.Veracity {
		return "leans " + d.Leaning + ", " + words
	}
	return words
}

// Heading says what the Claim is.
func (d *digest) Heading() string {
	switch {
	case d.Evidence.Claim == "" || d.ownClasses() && d.Reading.Claim == nil:
		return "The first post"
	case d.Debunk() && d.Restated == "":
		return "The first post, a debunk"
	}
	return "The claim"
}

// Judged says what the verdict means. Under a debunk, a bare "false" would be taken to speak of the first post.
func (d *digest) Judged() string {
	subject := "the claim"
	if d.Debunk() {
		subject = "the rumour"
	}
	switch {
	case d.Evidence.Claim == "" || d.Declined != "":
		return ""
	case d.Summary == "" && d.Debunk():
		return "The verdict is on the rumour, and not on the first post."
	case d.Summary == "":
		return ""
	case d.Veracity == thread.False && d.Debunk():
		return "The replies agree with the first post: the rumour is false."
	case d.Veracity == thread.True && d.Debunk():
		return "The replies disagree with the first post, and bear the rumour out."
	case d.Veracity == thread.True:
		return "The replies bear the claim out."
	case d.Veracity == thread.False:
		return "The replies contradict the claim."
	}
	return "The replies do not settle " + subject + "."
}

// Covered says how much of the thread was read, where some of it was not.
func (d *digest) Covered() string {
	c := d.Coverage
	switch {
	case c == nil || c.Read >= c.Total:
		return ""
	case c.Skipped > 0:
		return fmt.Sprintf("%s of %s replies were read.", plain.Number(c.Read), plain.Number(c.Total))
	}
	return fmt.Sprintf("%s of %s replies were in the input; the rest were not read.",
		plain.Number(c.Read), plain.Number(c.Total))
}

// leftOut tells of the rows that could not be read, and of the replies whose parents are missing.
func (d *digest) leftOut() []string {
	if d.Coverage == nil {
		return nil
	}
	return thread.LeftOut{Skipped: d.Coverage.Skipped, Orphans: d.Coverage.Orphans}.Sentences()
}

// Staged has a sentence for each sign of a staged crowd.
func (d *digest) Staged() (signs []string) {
	const leastCampaign = 5
	for _, b := range d.Evidence.Bursts {
		signs = append(signs, burstWords(b))
	}
	for _, group := range first(mostShown, d.Copies()) {
		if len(group.Posts) >= leastCampaign && !group.Stock() {
			signs = append(signs, group.About()+": "+plain.Quoted(plain.Cut(group.First.Text, 60)))
		}
	}
	return signs
}

func burstWords(b thread.Burst) string {
	who := "only " + plain.Counted(b.Accounts, "account", "accounts")
	if b.Kind == thread.NewAccounts {
		who = plain.Number(b.Accounts) + " accounts less than a month old"
	}
	if b.Minutes > 0 {
		who += ", within " + plain.Counted(b.Minutes, "minute", "minutes")
	}
	return fmt.Sprintf("A burst: %s came from %s.", repliesOf(len(b.Posts), b.Stance), who)
}

func repliesOf(count int, stance string) string {
	names := map[string]string{thread.Support: "supports", thread.Deny: "denials", thread.Query: "questions"}
	return plain.Number(count) + " " + cmp.Or(names[stance], "replies")
}

// Corrections counts the stances that the user changed, since the verdict is then not the model's alone.
func (d *digest) Corrections() string {
	corrected := 0
	for _, n := range d.Replies {
		if n.Review == thread.Corrected {
			corrected++
		}
	}
	if corrected == 0 {
		return ""
	}
	return plain.Counted(corrected, "stance was", "stances were") + " corrected by hand."
}

// absent counts the replies that a desk has kept from earlier copies.
func (d *digest) absent() string {
	count := len(slices.DeleteFunc(slices.Clone(d.Replies), func(n *node) bool { return !n.History.Absent }))
	if count == 0 {
		return ""
	}
	return plain.Counted(count, "reply is not in the latest copy of the thread, and still counts.",
		"replies are not in the latest copy of the thread, and still count.")
}

// subject says what the replies were read against, where that is not what the first post was taken to say.
func (d *digest) subject() string {
	switch source := d.Source; {
	case d.Restated != "":
		return "The claim was restated as " + plain.Quoted(plain.Cut(d.Restated, claimWidth)) + "."
	case source == nil || source.Review != thread.Corrected || d.ownClasses():
		return ""
	case source.Stance == thread.Deny:
		return "The model did not take the first post for a debunk, so it may have read agreement with that post as " +
			"support for the rumour. Restate the rumour to have the replies read again."
	case source.Predicted() == thread.Deny:
		return "The model took the first post for a debunk, so it may have read agreement with that post as denial."
	}
	return ""
}

// cautions are the warnings, the signs of a staged crowd, and what the user changed.
func (d *digest) cautions() []string {
	unsaid := slices.DeleteFunc(d.leftOut(), func(sentence string) bool { return slices.Contains(d.Warnings, sentence) })
	return plain.NonEmpty(
		slices.Concat(unsaid, d.Warnings, d.Staged(), []string{d.Disagreement(), d.absent(), d.subject(), d.Corrections()}))
}

// Notices are all that a reader must know before trusting the verdict.
func (d *digest) Notices() []string { return plain.NonEmpty(append(d.cautions(), d.Covered())) }

// Overlooked reports whether restating the claim may give a verdict.
func (d *digest) Overlooked() bool { return d.Declined == crowd.NoClaim }
