package corpus

import (
	"cmp"
	"errors"
	"io"
	"path"
	"regexp"
	"strings"

	"github.com/go-json-experiment/json"

	"hearsay/internal/textio"
	"hearsay/thread"
)

// utterance is a line of ConvoKit's utterances.jsonl, under the old names or the new.
type utterance struct {
	ID           scalar `json:"id"`
	Conversation scalar `json:"conversation_id"`
	Root         scalar `json:"root"`
	ReplyTo      scalar `json:"reply_to"`
	OldReplyTo   scalar `json:"reply-to"`
	Speaker      scalar `json:"speaker"`
	User         scalar `json:"user"`
	Text         scalar `json:"text"`
	Time         scalar `json:"timestamp"`
	Meta         struct {
		Permalink optional `json:"permalink"`
		Score     optional `json:"score"` // each corpus has its own idea of it
		Subreddit scalar   `json:"subreddit"`
	} `json:"meta"`
}

// convoKit reads a corpus of ConvoKit's, and holds its conversations' titles.
type convoKit struct{ titles map[scoped]string }

func newConvoKit() convoKit { return convoKit{map[scoped]string{}} }

var (
	startsSpeakers = regexp.MustCompile(`^\{\s*"[^"]*"\s*:\s*\{\s*("(meta|vectors|num_posts|num_comments)"|\})`)
	startsTitles   = regexp.MustCompile(
		`^\{\s*"[^"]*"\s*:\s*\{\s*("(meta|vectors|title|subreddit|num_comments|domain|timestamp)"|\})`)
)

func (convoKit) matches(p piece) bool {
	if p.isFile() {
		return isSpeakers(p) || strings.HasPrefix(p.base(), "conversations.json") && startsTitles.Match(p.head)
	}
	return p.has("id") && p.has("conversation_id", "root") && p.has("reply-to", "reply_to", "speaker", "user") &&
		(p.hasObject("meta") || !p.hasObject("user") && !p.hasColumnsBeyond(
			"id", "conversation_id", "reply-to", "reply_to", "speaker", "user", "text", "timestamp"))
}

// isSpeakers spares us a file that has no posts and may be past every limit.
// Older corpora call it users.json.
func isSpeakers(p piece) bool {
	return !p.named && (p.base() == "speakers.json" || p.base() == "users.json" && startsSpeakers.Match(p.head))
}

func (c convoKit) read(in *input, p piece) error {
	switch {
	case !p.isFile():
		return readUtterance(in, p)
	case isSpeakers(p):
		return errUnknownFormat
	}
	return c.readTitles(p)
}

func readUtterance(in *input, p piece) error {
	u, err := decode[utterance](p.raw)
	if err != nil {
		return err
	}
	e := entry{at: p.place, scope: convoKitScope(p.file), Post: thread.Post{
		ID: string(u.ID), Parent: string(cmp.Or(u.ReplyTo, u.OldReplyTo)), Text: string(u.Text),
		Time: u.Time.timeOrZero(), Author: string(cmp.Or(u.Speaker, u.User)),
		Meta: thread.Meta{Likes: u.Meta.Score.count(), URL: redditAddress(u.Meta.Permalink.scalar)},
	}}
	conversation := string(cmp.Or(u.Conversation, u.Root))
	if u.Meta.Subreddit != "" {
		e.Text, e.platform, e.root = textio.Unescape(e.Text), reddit, conversation
	}
	if e.root != "" || e.ID == "" || conversation == "" && e.Parent != "" {
		return in.addPost(e)
	}
	return in.addTo(in.open(e.at, e.key(cmp.Or(conversation, e.ID))), e)
}

// convoKitScope keeps corpora apart, as many number their conversations from 0.
func convoKitScope(f *file) string { return path.Dir(f.path) + "/" }

// readTitles goes member by member, as the one object can be very large.
func (c convoKit) readTitles(p piece) error {
	guard, decoder := newGuardedDecoder(p.content)
	err := eachMember(decoder, func(id string) error {
		var conversation struct {
			Title optional `json:"title"`
			Meta  struct {
				Title optional `json:"title"`
			} `json:"meta"`
		}
		err := json.UnmarshalDecode(decoder, &conversation)
		guard.StartRecord()
		title := string(cmp.Or(conversation.Meta.Title, conversation.Title).scalar)
		if title != "" {
			c.titles[scoped{convoKitScope(p.file), id}] = textio.Unescape(title)
		}
		return cmp.Or(err, checkLength(thread.Post{ID: id, Text: title}))
	})
	if _, mismatch := errors.AsType[*json.SemanticError](err); mismatch && !errors.Is(err, io.ErrUnexpectedEOF) {
		return errUnknownFormat
	}
	return withLine(err, decoder, guard)
}

func (c convoKit) finish(in *input) error { //nolint:unparam // it is a finisher
	for key, title := range c.titles {
		if d := in.drafts[key]; d != nil {
			d.title = title
		}
	}
	return nil
}
