package thread

import "fmt"

// LeftOut is what the input held of a thread, and reading it could not use.
type LeftOut struct {
	// Skipped counts the rows and records that could not be read.
	Skipped int `json:",omitempty"`
	// Orphans counts the replies whose parent is not in the input, and which so hang from the source.
	Orphans int `json:",omitempty"`
	// Warnings are whole sentences on any other doubt about how the thread was read.
	Warnings []string `json:",omitempty"`
}

// Coverage says how many of a thread's replies were read.
type Coverage struct {
	Read  int `json:"read"`
	Total int `json:"total"`
	// Skipped of the Total are in the input, but could not be read. The platform counts the rest.
	Skipped int `json:"skipped,omitempty"`
	// Orphans are among the Read, but the posts that they answer are not in the input.
	Orphans int `json:"orphans,omitempty"`
}

// Coverage is nil where nothing is known to be missing.
func (t Thread) Coverage() *Coverage {
	absent := max(t.Missing, t.LeftOut.Skipped) // the platform counts the skipped replies too
	if absent <= 0 && t.LeftOut.Orphans == 0 {
		return nil
	}
	read := max(len(t.Posts)-1, 0)
	return &Coverage{Read: read, Total: read + absent, Skipped: t.LeftOut.Skipped, Orphans: t.LeftOut.Orphans}
}

// Loss says why the thread gets no verdict where a quarter of its replies or more were skipped, and is
// otherwise empty. Bad rows are seldom a random sample: those with an apostrophe may be all the denials.
func (c *Coverage) Loss() string {
	if c == nil || c.Skipped == 0 || 4*c.Skipped < c.Read+c.Skipped {
		return ""
	}
	return fmt.Sprintf("%d of its %d replies in the input could not be read", c.Skipped, c.Read+c.Skipped)
}

// Sentences tells all that was left out, for Reading.Warnings.
func (l LeftOut) Sentences() (sentences []string) {
	tell := func(n int, one, several string) {
		if n == 1 {
			sentences = append(sentences, one)
		} else if n > 1 {
			sentences = append(sentences, fmt.Sprintf(several, n))
		}
	}
	tell(l.Skipped, "1 row of the input could not be read, and was left out.",
		"%d rows of the input could not be read, and were left out.")
	tell(l.Orphans, "1 reply answers a post that is not in the input, and was read as an answer to the source.",
		"%d replies answer posts that are not in the input, and were read as answers to the source.")
	return append(sentences, l.Warnings...)
}
