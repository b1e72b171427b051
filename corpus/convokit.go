package corpus

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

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
		Score     jsontext.Value `json:"score"` // each corpus has its own idea of it
		Subreddit scalar         `json:"subreddit"`
	} `json:"meta"`
}

func isUtterance(rec record) bool {
	return rec.has("id") && rec.has("conversation_id", "root") && rec.has("reply-to", "reply_to", "speaker", "user")
}

func (r *reader) readUtterance(rec record) error {
	u, err := decode[utterance](rec.raw)
	if err != nil {
		return err
	}
	if u.ID == "" {
		return errNoID
	}
	post := thread.Post{
		ID: string(u.ID), Parent: string(cmp.Or(u.ReplyTo, u.OldReplyTo)), Text: string(u.Text),
		Time: u.Time.timeOrZero(), Author: string(cmp.Or(u.Speaker, u.User)),
		Meta: thread.Meta{Likes: scalar(strings.Trim(string(u.Meta.Score), `"`)).count()},
	}
	if u.Meta.Subreddit != "" {
		post.Text = unescape(post.Text)
	}
	folder, conversation := convoKitScope(rec.file), string(cmp.Or(u.Conversation, u.Root))
	if conversation == "" && post.Parent != "" {
		r.strays[folder] = append(r.strays[folder], post)
		return checkLength(post)
	}
	d := r.open(folder, cmp.Or(conversation, post.ID))
	if u.Meta.Subreddit != "" {
		d.Platform, d.sourceID = reddit, d.ID
	}
	return r.add(&d.draft, post)
}

// convoKitScope keeps corpora apart, as many number their conversations from 0.
func convoKitScope(f file) string { return path.Dir(f.path) + "/" }

// gatherStrays puts each reply that names no conversation into that of its ancestors.
func (r *reader) gatherStrays() error {
	homes := map[scoped]*pooled{}
	for _, d := range r.draftsInOrder() {
		if len(r.strays[d.key.scope]) > 0 {
			for _, post := range d.Posts {
				homes[scoped{d.key.scope, post.ID}] = d
			}
		}
	}
	for _, folder := range slices.Sorted(maps.Keys(r.strays)) {
		parents := map[string]string{}
		for _, post := range r.strays[folder] {
			parents[post.ID] = post.Parent
		}
		for _, post := range r.strays[folder] {
			top := climb(parents, post.ID, func(string) bool { return false })
			d := homes[scoped{folder, top}]
			if d == nil {
				d = r.open(folder, top)
			}
			if err := r.add(&d.draft, post); err != nil {
				return fmt.Errorf("thread %.60q: %w", d.ID, err)
			}
		}
	}
	return nil
}

// isSpeakers spares us a file that has no posts and may be past every limit.
// Older corpora call it users.json.
func isSpeakers(f file, head []byte) bool {
	return !f.named && (f.base() == "speakers.json" || f.base() == "users.json" && startsSpeakers.Match(head))
}

var startsSpeakers = regexp.MustCompile(`^\{\s*"[^"]*"\s*:\s*\{\s*("(meta|vectors|num_posts|num_comments)"|\})`)

var startsConversations = regexp.MustCompile(`^\{\s*"[^"]*"\s*:\s*\{\s*("(meta|vectors|title|subreddit|num_comments|domain|timestamp)"|\})`)

func isConversations(f file, head []byte) bool {
	return strings.HasPrefix(f.base(), "conversations.json") && startsConversations.Match(head)
}

// readConversations goes member by member, as the one object can be very large.
func (r *reader) readConversations(f file, content *bufio.Reader) error {
	guard := &recordGuard{source: content, limit: maxRecordSize}
	decoder := jsontext.NewDecoder(guard, lenient)
	_, err := decoder.ReadToken()
	for err == nil && decoder.PeekKind() != '}' {
		var (
			id           scalar
			conversation struct {
				Title scalar `json:"title"`
				Meta  struct {
					Title scalar `json:"title"`
				} `json:"meta"`
			}
		)
		if err = json.UnmarshalDecode(decoder, &id); err == nil {
			err = json.UnmarshalDecode(decoder, &conversation)
		}
		guard.pending = 0
		if title := string(cmp.Or(conversation.Meta.Title, conversation.Title)); title != "" {
			r.titles[scoped{convoKitScope(f), string(id)}] = unescape(title)
			err = cmp.Or(err, checkLength(thread.Post{ID: string(id), Text: title}))
		}
	}
	if _, mismatch := errors.AsType[*json.SemanticError](err); mismatch && !errors.Is(err, io.ErrUnexpectedEOF) {
		return errUnknownFormat
	}
	if err != nil {
		return describeSyntax(err, decoder, guard)
	}
	return nil
}
