package corpus

import (
	"cmp"
	"slices"
	"strings"

	"hearsay/thread"
)

// Without a token, a context holds at most this much.
const (
	mastodonAncestors   = 40
	mastodonDescendants = 60
)

type mastodonStatus struct {
	ID       scalar   `json:"id"`
	Parent   scalar   `json:"in_reply_to_id"`
	Content  string   `json:"content"`
	Source   string   `json:"text"` // in place of the content, once the status is deleted
	Spoiler  string   `json:"spoiler_text"`
	Created  scalar   `json:"created_at"`
	EditedAt scalar   `json:"edited_at"`
	Likes    scalar   `json:"favourites_count"`
	Reposts  scalar   `json:"reblogs_count"`
	Replies  scalar   `json:"replies_count"`
	URL      optional `json:"url"`
	Card     *struct {
		URL string `json:"url"`
	} `json:"card"`
	Boosted *struct{} `json:"reblog"`
	Account struct {
		Name      string  `json:"acct"`
		Created   scalar  `json:"created_at"`
		Followers scalar  `json:"followers_count"`
		Following scalar  `json:"following_count"`
		Statuses  scalar  `json:"statuses_count"`
		Note      *string `json:"note"`
		Avatar    string  `json:"avatar"`
	} `json:"account"`
}

// mastodonContext surrounds a status, and leaves it out.
type mastodonContext struct {
	Ancestors   list[mastodonStatus] `json:"ancestors"`
	Descendants list[mastodonStatus] `json:"descendants"`
}

// mastodonStatuses reads a status, or the context of one.
type mastodonStatuses struct{}

func isMastodonContext(p piece) bool {
	return p.get("ancestors").Kind() == '[' || p.get("descendants").Kind() == '['
}

func (mastodonStatuses) matches(p piece) bool {
	return isMastodonContext(p) || p.has("id") && p.get("account").Kind() != '"' &&
		(p.has("content") && p.hasObject("account") || p.has("spoiler_text") && p.has("text", "content") ||
			p.has("content") && p.has("in_reply_to_id") && !p.hasColumnsBeyond("id", "content", "in_reply_to_id", "created_at"))
}

func (mastodonStatuses) read(in *input, p piece) error {
	if isMastodonContext(p) {
		return readContext(in, p)
	}
	status, err := decode[mastodonStatus](p.raw)
	if err != nil {
		return err
	}
	return addStatus(in, p.place, status)
}

func readContext(in *input, p piece) error {
	context, err := decode[mastodonContext](p.raw)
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
			in.bridge(mastodon, string(status.Parent), string(above))
		}
		if err := addStatus(in, p.place, status); err != nil {
			return err
		}
	}
	if context.isCutShort() {
		warnOfMastodonCut(in)
	}
	return nil
}

func warnOfMastodonCut(in *input) {
	in.warn("Mastodon cut a thread short: without a token it gives at most %d ancestors and %d replies, "+
		"and only public ones that it knows of", mastodonAncestors, mastodonDescendants)
}

func (c mastodonContext) isCutShort() bool {
	given := map[scalar]int{}
	for _, status := range c.Descendants {
		given[status.Parent]++
	}
	lacksReplies := func(status mastodonStatus) bool { return status.hasMoreRepliesThan(given[status.ID]) }
	return len(c.Ancestors) == mastodonAncestors || len(c.Descendants) == mastodonDescendants ||
		slices.ContainsFunc(c.Descendants, lacksReplies)
}

func (s mastodonStatus) hasMoreRepliesThan(given int) bool {
	total := s.Replies.count()
	return total != nil && *total > given
}

func addStatus(in *input, at place, s mastodonStatus) error {
	if s.Boosted != nil {
		in.Skipped["boost"]++
		return nil
	}
	text, links := plainText(s.Content)
	if s.Card != nil && len(links) == 0 {
		links = distinct([]string{s.Card.URL})
	}
	post := thread.Post{
		ID: string(s.ID), Parent: string(s.Parent), Text: joinTitle(s.Spoiler, cmp.Or(text, s.Source)),
		Time: s.Created.timeOrZero(), Author: s.Account.Name,
		Meta: thread.Meta{
			Likes: s.Likes.count(), Reposts: s.Reposts.count(), Edited: new(s.EditedAt != ""), Links: links,
			URL:       s.URL.address(),
			Followers: s.Account.Followers.count(), Friends: s.Account.Following.count(),
			Statuses:       s.Account.Statuses.count(),
			HasDescription: filled(s.Account.Note), AccountCreated: s.Account.Created.timeOrZero(),
		},
	}
	if s.Account.Avatar != "" {
		post.Meta.HasPicture = new(!strings.HasSuffix(s.Account.Avatar, "/missing.png"))
	}
	return in.addPost(entry{Post: post, at: at, platform: mastodon, replies: s.Replies.amount()})
}
