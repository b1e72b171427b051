package corpus

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"hearsay/thread"
)

// Without a token, a context holds at most this much.
const (
	mastodonAncestors   = 40
	mastodonDescendants = 60
)

type mastodonStatus struct {
	ID       scalar    `json:"id"`
	Parent   scalar    `json:"in_reply_to_id"`
	Content  string    `json:"content"`
	Source   string    `json:"text"` // in place of the content, once the status is deleted
	Spoiler  string    `json:"spoiler_text"`
	Created  scalar    `json:"created_at"`
	EditedAt scalar    `json:"edited_at"`
	Likes    scalar    `json:"favourites_count"`
	Reposts  scalar    `json:"reblogs_count"`
	Replies  scalar    `json:"replies_count"`
	Boosted  *struct{} `json:"reblog"`
	Account  struct {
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

func isMastodonStatus(rec record) bool {
	return rec.has("id") && (rec.has("content") && rec.has("account", "in_reply_to_id") || rec.has("text") && rec.has("spoiler_text"))
}

func isMastodonContext(rec record) bool { return rec.has("ancestors", "descendants") }

func (r *reader) readMastodonStatus(rec record) error {
	status, err := decode[mastodonStatus](rec.raw)
	if err != nil {
		return err
	}
	return r.addStatus(status)
}

func (r *reader) readMastodonContext(rec record) error {
	context, err := decode[mastodonContext](rec.raw)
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
			r.bridge(mastodon, string(status.Parent), string(above))
		}
		if err := r.addStatus(status); err != nil {
			return err
		}
	}
	if context.isCutShort() {
		r.warnOfMastodonCut()
	}
	return nil
}

func (r *reader) warnOfMastodonCut() {
	r.warn("Mastodon cut a thread short: without a token it gives at most %d ancestors and %d replies, and only public ones that it knows of",
		mastodonAncestors, mastodonDescendants)
}

func (c mastodonContext) isCutShort() bool {
	given := map[scalar]int{}
	for _, status := range c.Descendants {
		given[status.Parent]++
	}
	lacksReplies := func(status mastodonStatus) bool { return status.hasMoreRepliesThan(given[status.ID]) }
	return len(c.Ancestors) == mastodonAncestors || len(c.Descendants) == mastodonDescendants || slices.ContainsFunc(c.Descendants, lacksReplies)
}

func (s mastodonStatus) hasMoreRepliesThan(given int) bool {
	total := s.Replies.count()
	return total != nil && *total > given
}

func (r *reader) addStatus(s mastodonStatus) error {
	if s.Boosted != nil {
		r.Skipped["boost"]++
		return nil
	}
	text, links := plainText(s.Content)
	post := thread.Post{
		ID: string(s.ID), Parent: string(s.Parent), Text: joinTitle(s.Spoiler, cmp.Or(text, s.Source)), Time: s.Created.timeOrZero(), Author: s.Account.Name,
		Meta: thread.Meta{
			Likes: s.Likes.count(), Reposts: s.Reposts.count(), Edited: new(s.EditedAt != ""), Links: links,
			Followers: s.Account.Followers.count(), Friends: s.Account.Following.count(), Statuses: s.Account.Statuses.count(),
			HasDescription: filled(s.Account.Note), AccountCreated: s.Account.Created.timeOrZero(),
		},
	}
	if s.Account.Avatar != "" {
		post.Meta.HasPicture = new(!strings.HasSuffix(s.Account.Avatar, "/missing.png"))
	}
	return r.addExported(mastodon, "", post)
}

// plainText returns the words of a status's HTML, and the links that are no
// mention or hashtag. The "RE:" line that a server adds to a quote is not the
// author's, so only its link is kept.
func plainText(content string) (string, []string) {
	var (
		text  strings.Builder
		links []string
		added string // the element that holds that line, while it is open
		depth int    // of elements of that name
	)
	for tokens := html.NewTokenizer(strings.NewReader(content)); tokens.Next() != html.ErrorToken; {
		token := tokens.Token()
		if depth == 0 && strings.Contains(attribute(token, "class"), "quote-inline") {
			added = token.Data
		}
		switch {
		case token.Data != added:
		case token.Type == html.StartTagToken:
			depth++
		case token.Type == html.EndTagToken:
			if depth--; depth <= 0 {
				added, depth = "", 0
			}
		}
		switch {
		case token.Type == html.TextToken:
			if depth == 0 {
				text.WriteString(token.Data)
			}
		case token.Type == html.EndTagToken:
			text.WriteString(blockEnds[token.Data])
		case token.Data == "br":
			text.WriteString("\n")
		case token.Data == "a":
			class := attribute(token, "class")
			if address := attribute(token, "href"); address != "" && !strings.Contains(class, "mention") && !strings.Contains(class, "hashtag") {
				links = append(links, address)
			}
		}
	}
	return strings.TrimSpace(text.String()), links
}

var blockEnds = map[string]string{"p": "\n\n", "pre": "\n\n", "h1": "\n\n", "h2": "\n\n", "h3": "\n\n", "blockquote": "\n", "li": "\n"}

func attribute(token html.Token, name string) string {
	for _, attr := range token.Attr {
		if attr.Key == name {
			return attr.Val
		}
	}
	return ""
}
