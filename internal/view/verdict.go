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

// Finding is the summary, with the reason where there is no verdict.
func (d *digest) Finding() string {
	if strings.Contains(d.Summary, d.Declined) {
		return d.Summary
	}
	return strings.TrimSpace(noVerdict + " " + strings.TrimSuffix(d.Declined, ".") + ". " + d.Summary)
}

// Sureness says how sure a model's verdict is, and which way an open one leans.
func (d *digest) Sureness() string {
	words := "confidence " + plain.Confidence(d.Confidence)
	if d.Leaning != "" && d.Leaning != d.Veracity {
		return "leans " + d.Leaning + ", " + words
	}
	return words
}

// Heading says what the source is.
func (d *digest) Heading() string {
	if d.Evidence.Claim == "" || d.ownClasses() && d.Reading.Claim == nil {
		return "The first post"
	}
	return "The claim"
}

// Judged leads into the claim's own words. Under a source that is itself a debunk, a bare "true" would be misread.
func (d *digest) Judged() string {
	switch {
	case d.Evidence.Claim == "" || d.Declined != "":
		return ""
	case d.Summary == "":
		return "The claim that was judged:"
	case d.Veracity == thread.True:
		return "The replies bear this out:"
	case d.Veracity == thread.False:
		return "The replies contradict this:"
	}
	return "The replies do not settle this:"
}

// Covered says how much of the thread was read, where some of it was not.
func (d *digest) Covered() string {
	if d.Coverage == nil {
		return ""
	}
	return fmt.Sprintf("%s of %s replies were in the input; the rest were not read.",
		plain.Number(d.Coverage.Read), plain.Number(d.Coverage.Total))
}

// Staged has a sentence for each sign of a staged crowd.
func (d *digest) Staged() (signs []string) {
	const leastCampaign = 5
	for _, b := range d.Evidence.Bursts {
		signs = append(signs, burstWords(b))
	}
	for _, group := range first(mostShown, d.Copies()) {
		if len(group.Posts) >= leastCampaign && !group.Stock() {
			signs = append(signs, group.About()+": “"+plain.Cut(group.First.Text, 60)+"”")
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

// cautions are the warnings, the signs of a staged crowd, and what the user changed.
func (d *digest) cautions() []string {
	restated := ""
	if d.Opposite {
		restated = "The claim was restated as the opposite of the first post, so a reply that agrees with that denies it."
	} else if d.Restated != "" {
		restated = "The replies were read against a restated claim, “" + plain.Cut(d.Restated, claimWidth) +
			"”, and not against the first post."
	}
	return plain.NonEmpty(slices.Concat(d.Warnings, d.Staged(), []string{restated, d.Corrections()}))
}

// Notices are all that a reader must know before trusting the verdict.
func (d *digest) Notices() []string { return plain.NonEmpty(append(d.cautions(), d.Covered())) }

// Remedy says how to get a verdict where the model may have overlooked the claim.
func (d *digest) Remedy() string {
	if d.Declined != crowd.NoClaim {
		return ""
	}
	return "If it does make one, restate the claim on the server's page, or give it to predict with --claim."
}
