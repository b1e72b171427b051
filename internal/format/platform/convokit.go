package platform

import (
	"cmp"
	"errors"
	"io"
	"path"
	"regexp"
	"strings"

	"github.com/go-json-experiment/json"

	"hearsay/internal/format"
	"hearsay/internal/textio"
	"hearsay/thread"
)

// utterance is a line of ConvoKit's utterances.jsonl, under the old names or the new.
type utterance struct {
	ID           format.Scalar `json:"id"`
	Conversation format.Scalar `json:"conversation_id"`
	Root         format.Scalar `json:"root"`
	ReplyTo      format.Scalar `json:"reply_to"`
	OldReplyTo   format.Scalar `json:"reply-to"`
	Speaker      format.Scalar `json:"speaker"`
	User         format.Scalar `json:"user"`
	Text         format.Scalar `json:"text"`
	Time         format.Scalar `json:"timestamp"`
	Meta         struct {
		Permalink format.Optional `json:"permalink"`
		Score     format.Optional `json:"score"` // each corpus has its own idea of it
		Subreddit format.Scalar   `json:"subreddit"`
	} `json:"meta"`
}

// convoKit reads a corpus of ConvoKit's, and holds its conversations' titles.
type convoKit struct{ titles map[format.Scoped]string }

func newConvoKit() convoKit { return convoKit{map[format.Scoped]string{}} }

var (
	startsSpeakers = regexp.MustCompile(`^\{\s*"[^"]*"\s*:\s*\{\s*("(meta|vectors|num_posts|num_comments)"|\})`)
	startsTitles   = regexp.MustCompile(
		`^\{\s*"[^"]*"\s*:\s*\{\s*("(meta|vectors|title|subreddit|num_comments|domain|timestamp)"|\})`)
)

func (convoKit) Matches(p format.Piece) bool {
	if p.IsFile() {
		return isSpeakers(p) || strings.HasPrefix(p.Base(), "conversations.json") && startsTitles.Match(p.Head)
	}
	return p.Has("id") && p.Has("conversation_id", "root") && p.Has("reply-to", "reply_to", "speaker", "user") &&
		(p.HasObject("meta") || !p.HasObject("user") && !p.HasColumnsBeyond(
			"id", "conversation_id", "reply-to", "reply_to", "speaker", "user", "text", "timestamp"))
}

// isSpeakers spares us a file that has no posts and may be past every limit.
// Older corpora call it users.json.
func isSpeakers(p format.Piece) bool {
	return !p.Named && (p.Base() == "speakers.json" || p.Base() == "users.json" && startsSpeakers.Match(p.Head))
}

func (c convoKit) Read(in *format.Input, p format.Piece) error {
	switch {
	case !p.IsFile():
		return readUtterance(in, p)
	case isSpeakers(p):
		return format.ErrUnknownFormat
	}
	return c.readTitles(p)
}

func readUtterance(in *format.Input, p format.Piece) error {
	u, err := format.Decode[utterance](p.Raw)
	if err != nil {
		return err
	}
	e := format.Entry{At: p.Place, Scope: convoKitScope(p.File), Post: thread.Post{
		ID: string(u.ID), Parent: string(cmp.Or(u.ReplyTo, u.OldReplyTo)), Text: string(u.Text),
		Time: u.Time.TimeOrZero(), Author: string(cmp.Or(u.Speaker, u.User)),
		Meta: thread.Meta{Likes: u.Meta.Score.Count(), URL: RedditAddress(u.Meta.Permalink.Scalar)},
	}}
	conversation := string(cmp.Or(u.Conversation, u.Root))
	if u.Meta.Subreddit != "" {
		e.Text, e.Platform, e.Root = textio.Unescape(e.Text), format.Reddit, conversation
	}
	if e.Root != "" || e.ID == "" || conversation == "" && e.Parent != "" {
		return in.AddPost(e)
	}
	return in.AddTo(in.Open(e.At, e.Key(cmp.Or(conversation, e.ID))), e)
}

// convoKitScope keeps corpora apart, as many number their conversations from 0.
func convoKitScope(f *format.File) string { return path.Dir(f.Path) + "/" }

// readTitles goes member by member, as the one object can be very large.
func (c convoKit) readTitles(p format.Piece) error {
	guard, decoder := format.NewGuardedDecoder(p.Content)
	err := format.EachMember(decoder, func(id string) error {
		var conversation struct {
			Title format.Optional `json:"title"`
			Meta  struct {
				Title format.Optional `json:"title"`
			} `json:"meta"`
		}
		err := json.UnmarshalDecode(decoder, &conversation)
		guard.StartRecord()
		title := string(cmp.Or(conversation.Meta.Title, conversation.Title).Scalar)
		if title != "" {
			c.titles[format.Scoped{Scope: convoKitScope(p.File), ID: id}] = textio.Unescape(title)
		}
		return cmp.Or(err, format.CheckLength(thread.Post{ID: id, Text: title}))
	})
	if _, mismatch := errors.AsType[*json.SemanticError](err); mismatch && !errors.Is(err, io.ErrUnexpectedEOF) {
		return format.ErrUnknownFormat
	}
	return format.WithLine(err, decoder, guard)
}

func (c convoKit) Finish(in *format.Input) error { //nolint:unparam // it is a finisher
	for key, title := range c.titles {
		if d := in.Drafts[key]; d != nil {
			d.Title = title
		}
	}
	return nil
}
