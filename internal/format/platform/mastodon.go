package platform

import (
	"cmp"
	"slices"
	"strings"

	"hearsay/internal/format"
	"hearsay/thread"
)

// Without a token, a context holds at most this much.
const (
	mastodonAncestors   = 40
	mastodonDescendants = 60
)

// MastodonStatus is a post as the API gives it.
type MastodonStatus struct {
	ID       format.Scalar   `json:"id"`
	Parent   format.Scalar   `json:"in_reply_to_id"`
	Content  string          `json:"content"`
	Source   string          `json:"text"` // in place of the content, once the status is deleted
	Spoiler  string          `json:"spoiler_text"`
	Created  format.Scalar   `json:"created_at"`
	EditedAt format.Scalar   `json:"edited_at"`
	Likes    format.Scalar   `json:"favourites_count"`
	Reposts  format.Scalar   `json:"reblogs_count"`
	Replies  format.Scalar   `json:"replies_count"`
	URL      format.Optional `json:"url"`
	Card     *struct {
		URL string `json:"url"`
	} `json:"card"`
	Boosted *struct{} `json:"reblog"`
	Account struct {
		Name      string        `json:"acct"`
		Created   format.Scalar `json:"created_at"`
		Followers format.Scalar `json:"followers_count"`
		Following format.Scalar `json:"following_count"`
		Statuses  format.Scalar `json:"statuses_count"`
		Note      *string       `json:"note"`
		Avatar    string        `json:"avatar"`
	} `json:"account"`
}

// MastodonContext surrounds a status, and leaves it out.
type MastodonContext struct {
	Ancestors   format.List[MastodonStatus] `json:"ancestors"`
	Descendants format.List[MastodonStatus] `json:"descendants"`
}

// MastodonStatuses reads a status, or the context of one.
type MastodonStatuses struct{}

func isMastodonContext(p format.Piece) bool {
	return p.Get("ancestors").Kind() == '[' || p.Get("descendants").Kind() == '['
}

// Matches takes a status or a context.
func (MastodonStatuses) Matches(p format.Piece) bool {
	return isMastodonContext(p) || p.Has("id") && p.Get("account").Kind() != '"' && !holdsPosts(p) &&
		(p.Has("content") && p.HasObject("account") || p.Has("spoiler_text") && p.Has("text", "content") ||
			p.Has("content") && p.Has("in_reply_to_id") && !p.HasColumnsBeyond("id", "content", "in_reply_to_id", "created_at"))
}

func (MastodonStatuses) Read(in *format.Input, p format.Piece) error {
	if isMastodonContext(p) {
		return readContext(in, p)
	}
	status, err := format.Decode[MastodonStatus](p.Raw)
	if err != nil {
		return err
	}
	return addStatus(in, p.Place, status)
}

func readContext(in *format.Input, p format.Piece) error {
	context, err := format.Decode[MastodonContext](p.Raw)
	if err != nil {
		return err
	}
	statuses := slices.Concat(context.Ancestors, context.Descendants)
	if len(statuses) == 0 {
		return nil
	}
	// Whatever is absent, all of a context is one thread: it lies below the last
	// ancestor, or else below the status that the first descendant answers.
	top := statuses[0].Parent
	if len(context.Ancestors) > 0 {
		top = context.Ancestors[len(context.Ancestors)-1].ID
	}
	for i, status := range statuses {
		above := top
		if i < len(context.Ancestors) {
			above = statuses[max(i-1, 0)].ID
		}
		if i > 0 && status.Parent != "" && status.Parent != above {
			in.Bridge(format.Mastodon, string(status.Parent), string(above))
		}
		if err := addStatus(in, p.Place, status); err != nil {
			return err
		}
	}
	if context.isCutShort() {
		WarnOfMastodonCut(in)
	}
	return nil
}

// WarnOfMastodonCut says that a server has left replies out.
func WarnOfMastodonCut(in *format.Input) {
	in.Warn("Mastodon cut a thread short: without a token it gives at most %d ancestors and %d replies, "+
		"and only public ones that it knows of", mastodonAncestors, mastodonDescendants)
}

func (c MastodonContext) isCutShort() bool {
	given := map[format.Scalar]int{}
	for _, status := range c.Descendants {
		given[status.Parent]++
	}
	lacksReplies := func(status MastodonStatus) bool { return status.HasMoreRepliesThan(given[status.ID]) }
	return len(c.Ancestors) == mastodonAncestors || len(c.Descendants) == mastodonDescendants ||
		slices.ContainsFunc(c.Descendants, lacksReplies)
}

// HasMoreRepliesThan compares the server's count with the replies that were given.
func (s MastodonStatus) HasMoreRepliesThan(given int) bool {
	total := s.Replies.Count()
	return total != nil && *total > given
}

func addStatus(in *format.Input, at format.Place, s MastodonStatus) error {
	if s.Boosted != nil {
		in.Skipped["boost"]++
		return nil
	}
	text, links := format.PlainText(s.Content)
	if s.Card != nil && len(links) == 0 {
		links = format.Distinct([]string{s.Card.URL})
	}
	post := thread.Post{
		ID: string(s.ID), Parent: string(s.Parent), Text: format.JoinTitle(s.Spoiler, cmp.Or(text, s.Source)),
		Time: s.Created.TimeOrZero(), Author: s.Account.Name,
		Meta: thread.Meta{
			Likes: s.Likes.Count(), Reposts: s.Reposts.Count(), Edited: new(s.EditedAt != ""), Links: links,
			URL:       s.URL.Address(),
			Followers: s.Account.Followers.Count(), Friends: s.Account.Following.Count(),
			Statuses:       s.Account.Statuses.Count(),
			HasDescription: format.Filled(s.Account.Note), AccountCreated: s.Account.Created.TimeOrZero(),
		},
	}
	if s.Account.Avatar != "" {
		post.Meta.HasPicture = new(!strings.HasSuffix(s.Account.Avatar, "/missing.png"))
	}
	return in.AddPost(format.Entry{Post: post, At: at, Platform: format.Mastodon, Replies: s.Replies.Amount()})
}
