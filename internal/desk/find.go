package desk

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"hearsay/thread"
)

// shortestPlatformID tells a platform's id from one that somebody made up, such as "1" or "t12".
const shortestPlatformID = 5

// sourceHash is empty where the source is absent.
func sourceHash(t thread.Thread) string {
	if len(t.Posts) == 0 || t.Source().Blank() {
		return ""
	}
	return fmt.Sprintf("%x", sha256.Sum256([]byte(strings.Join(strings.Fields(t.Source().Text), " "))))
}

// find returns the case that a thread is a copy of, or one with the ID 0.
func (t *transaction) find(sent thread.Thread) stored {
	onPlatform := sent.Platform != "" && hasOwnIDs(sent)
	for _, id := range column[int64](t, `SELECT id FROM cases WHERE key = ?1 AND (platform IN ('', ?2) OR ?2 = '')
		AND (source IN ('', ?3) OR ?3 = '' OR ?4) ORDER BY id DESC`, sent.ID, sent.Platform, sourceHash(sent), onPlatform) {
		if s := t.load(id); t.err == nil && sameThread(ThreadOf(s.Reading), sent) {
			return s
		}
	}
	return stored{}
}

func hasOwnIDs(t thread.Thread) bool { return len(t.ID) >= shortestPlatformID && !numbered(t.Posts) }

// sameThread decides between two threads with one id. Only a platform's id settles it: all pastes have the id 1.
func sameThread(old, sent thread.Thread) bool {
	sameSource := sourceHash(old) == sourceHash(sent) && sourceHash(old) != ""
	switch {
	case old.Platform != "" && sent.Platform != "" && hasOwnIDs(sent):
		return true
	case !sameSource && sourceHash(old) != "" && sourceHash(sent) != "":
		return false
	case numbered(old.Posts) || numbered(sent.Posts):
		return shareReplies(old, sent) || sameSource && len(old.Posts) == 1
	}
	return shareReplies(old, sent) || (sameSource || hasOwnIDs(sent)) && !clash(old, sent)
}

// shareReplies reports whether half of the shorter thread's replies are in the other. It weighs them by their
// length, since any two threads may share a "fake".
func shareReplies(a, b thread.Thread) bool {
	texts := func(t thread.Thread) (set map[string]bool, size int) {
		set = map[string]bool{}
		for _, post := range t.Posts[1:] {
			if !post.Blank() && !set[post.Text] {
				set[post.Text], size = true, size+len(post.Text)
			}
		}
		return set, size
	}
	ofA, sizeA := texts(a)
	ofB, sizeB := texts(b)
	common := 0
	for text := range ofA {
		if ofB[text] {
			common += len(text)
		}
	}
	return common > 0 && 2*common >= min(sizeA, sizeB)
}

// clash reports whether two threads use one id for different replies.
func clash(old, sent thread.Thread) bool {
	before := map[string]thread.Post{}
	for _, post := range old.Posts[1:] {
		before[post.ID] = post
	}
	return slices.ContainsFunc(sent.Posts[1:], func(post thread.Post) bool {
		was, found := before[post.ID]
		return found && !was.Blank() && !post.Blank() && was.Text != post.Text &&
			(was.Author == "" || was.Author != post.Author)
	})
}
