package thread

import "strings"

// Blank reports whether a post has nothing to read: no text, or the marker
// that Reddit leaves of a deleted one.
func (p Post) Blank() bool {
	text := strings.TrimSpace(p.Text)
	return text == "" || text == "[deleted]" || text == "[removed]"
}
