package platform

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json"

	"hearsay/internal/format"
	"hearsay/thread"
)

// blueskyNode is a threadViewPost of app.bsky.feed.getPostThread, or, with no
// post, a notFoundPost or blockedPost.
type blueskyNode struct {
	Post    *blueskyPost             `json:"post"`
	Parent  *blueskyNode             `json:"parent"`
	Replies format.List[blueskyNode] `json:"replies"`
	URI     string                   `json:"uri"`
	Blocked bool                     `json:"blocked"`
	Type    string                   `json:"$type"`
}

type blueskyPost struct {
	URI    string `json:"uri"`
	Author struct {
		DID     string        `json:"did"`
		Handle  string        `json:"handle"`
		Avatar  string        `json:"avatar"`
		Created format.Scalar `json:"createdAt"`
		Labels  format.List[struct {
			Value   string `json:"val"`
			Negated bool   `json:"neg"`
		}] `json:"labels"`
		Viewer       *struct{} `json:"viewer"` // only in an answer to someone who is signed in
		Verification *struct {
			Status string `json:"verifiedStatus"`
		} `json:"verification"`
	} `json:"author"`
	Record struct {
		Text    string        `json:"text"`
		Created format.Scalar `json:"createdAt"`
		Reply   struct {
			Root   blueskyRef `json:"root"`
			Parent blueskyRef `json:"parent"`
		} `json:"reply"`
		Facets format.List[blueskyFacet] `json:"facets"`
		// Entities came before facets.
		Entities format.List[struct {
			Type  string `json:"type"`
			Value string `json:"value"`
		}] `json:"entities"`
		// A link's card lies under media where the post also quotes another.
		Embed struct {
			Card  blueskyRef `json:"external"`
			Media struct {
				Card blueskyRef `json:"external"`
			} `json:"media"`
		} `json:"embed"`
	} `json:"record"`
	Indexed format.Scalar `json:"indexedAt"`
	Likes   format.Scalar `json:"likeCount"`
	Reposts format.Scalar `json:"repostCount"`
	Replies format.Scalar `json:"replyCount"`
}

// blueskyFacet marks a link, a mention or a tag by its bytes in the text.
type blueskyFacet struct {
	Index struct {
		Start format.Scalar `json:"byteStart"`
		End   format.Scalar `json:"byteEnd"`
	} `json:"index"`
	Features format.List[struct {
		URI string `json:"uri"`
		DID string `json:"did"`
	}] `json:"features"`
}

type blueskyRef struct {
	URI string `json:"uri"`
}

// BlueskyThreads reads the answer of getPostThread, and the single posts of a search or a feed.
type BlueskyThreads struct{}

// Matches takes a thread, a post, or an item of a feed.
func (BlueskyThreads) Matches(p format.Piece) bool {
	return p.HasObject("thread") && !p.Has("id") || p.Has("uri") && p.HasObject("record") && p.HasObject("author") ||
		p.HasObject("post") && p.Inner(p.Get("post")).Has("uri")
}

func (BlueskyThreads) Read(in *format.Input, p format.Piece) error {
	anyCase := json.MatchCaseInsensitiveNames(true) // the Python SDK saves createdAt as created_at
	walk := blueskyWalk{in: in, at: p.Place}
	if p.Has("record") || !p.Has("thread", "replies", "parent", "$type") {
		raw := p.Raw
		if !p.Has("record") {
			raw = p.Get("post")
		}
		post, err := format.Decode[blueskyPost](raw, anyCase)
		if err != nil {
			return err
		}
		walk.root = cmp.Or(post.Record.Reply.Root.URI, post.URI)
		walk.keepAncestors(p.Inner(p.Get("reply")))
		return walk.add(blueskyNode{Post: &post}, "")
	}
	answer, err := format.Decode[struct {
		Thread *blueskyNode `json:"thread"`
		blueskyNode
	}](p.Raw, anyCase)
	if err != nil {
		return err
	}
	anchor := cmp.Or(answer.Thread, &answer.blueskyNode)
	if anchor.Post == nil && anchor.URI == "" {
		return format.ErrUnknownFormat
	}
	for node := anchor; node != nil && node.Post != nil; node = node.Parent {
		walk.root = cmp.Or(node.Post.Record.Reply.Root.URI, node.Post.URI)
	}
	for node := anchor; node.Parent != nil; node = node.Parent {
		if err := walk.add(*node.Parent, node.Parent.Parent.uri()); err != nil {
			return err
		}
	}
	return walk.addReplies(*anchor, anchor.Parent.uri())
}

// blueskyWalk goes through the nodes of one thread.
type blueskyWalk struct {
	in   *format.Input
	at   format.Place
	root string
}

// addReplies recurses no deeper than the JSON decoder lets a record nest.
func (w blueskyWalk) addReplies(node blueskyNode, parent string) error {
	if err := w.add(node, parent); err != nil {
		return err
	}
	if node.Post != nil && node.Post.Replies.Amount() > len(node.Replies) {
		w.in.Warn("Bluesky cut a thread short: it counts more replies than it gave")
	}
	for _, reply := range node.Replies {
		if err := w.addReplies(reply, node.uri()); err != nil {
			return err
		}
	}
	return nil
}

func (n *blueskyNode) uri() string {
	switch {
	case n == nil:
		return ""
	case n.Post != nil:
		return n.Post.URI
	}
	return n.URI
}

func (w blueskyWalk) add(node blueskyNode, parent string) error {
	switch {
	case node.Post != nil && node.Post.isHidden():
		w.in.Skipped["Bluesky post of an account that asks not to be shown without signing in ("+hiddenLabel+")"]++
		w.in.Bridge(format.Bluesky, node.Post.URI, cmp.Or(node.Post.Record.Reply.Parent.URI, parent))
		return nil
	case node.Post != nil:
	case node.Blocked || strings.HasSuffix(node.Type, "#blockedPost"):
		w.in.Skipped["blocked Bluesky post"]++
		return nil
	default:
		w.in.Skipped["missing Bluesky post"]++
		return nil
	}
	return w.in.AddPost(w.entry(node.Post, parent))
}

// keepAncestors keeps the root and the parent that a feed gives with a reply, in case no other record has them.
func (w blueskyWalk) keepAncestors(reply format.Piece) {
	for _, m := range reply.Members {
		post, err := format.Decode[blueskyPost](m.Value, json.MatchCaseInsensitiveNames(true))
		if err == nil && reply.Inner(m.Value).HasObject("record") && !post.isHidden() {
			if e := w.entry(&post, ""); format.CheckPost(e.Post) == nil {
				w.in.Spare[e.Key(e.ID)] = e
			}
		}
	}
}

func (w blueskyWalk) entry(p *blueskyPost, parent string) format.Entry {
	post := thread.Post{
		ID: p.URI, Parent: cmp.Or(p.Record.Reply.Parent.URI, parent), Text: p.text(), Author: p.Author.Handle,
		// The author's app writes createdAt, and not always well.
		Time: cmp.Or(p.Record.Created.TimeOrZero(), p.Indexed.TimeOrZero()),
		Meta: thread.Meta{
			Likes: p.Likes.Count(), Reposts: p.Reposts.Count(), Links: p.links(), URL: p.address(),
			HasPicture: new(p.Author.Avatar != ""), AccountCreated: p.Author.Created.TimeOrZero(),
		},
	}
	if p.Author.Verification != nil {
		post.Meta.Verified = new(p.Author.Verification.Status == "valid")
	}
	if post.Author == "handle.invalid" { // shared by all whose handle no longer resolves
		post.Author = p.Author.DID
	}
	return format.Entry{Post: post, At: w.at, Platform: format.Bluesky, Root: w.root, Replies: p.Replies.Amount()}
}

const hiddenLabel = "!no-unauthenticated"

// isHidden honours a wish that the open API leaves to its callers.
func (p *blueskyPost) isHidden() bool {
	hidden := false
	for _, label := range p.Author.Labels {
		if label.Value == hiddenLabel {
			hidden = !label.Negated
		}
	}
	return hidden && p.Author.Viewer == nil
}

var blueskyURI = regexp.MustCompile(`^at://([\w.:%-]+)/app\.bsky\.feed\.post/([\w.:~-]+)$`)

func (p *blueskyPost) address() string {
	if match := blueskyURI.FindStringSubmatch(p.URI); match != nil {
		return "https://bsky.app/profile/" + match[1] + "/post/" + match[2]
	}
	return ""
}

// text has each link whole, where the app has cut it short, and each mention with its @.
// Words that an author has put on a link stay.
func (p *blueskyPost) text() string {
	facets := slices.SortedStableFunc(slices.Values(p.Record.Facets), func(a, b blueskyFacet) int {
		return a.Index.Start.Amount() - b.Index.Start.Amount()
	})
	var whole strings.Builder
	text, done := p.Record.Text, 0
	for _, facet := range facets {
		start, end := facet.Index.Start.Amount(), facet.Index.End.Amount()
		if start < done || end <= start || end > len(text) || len(facet.Features) == 0 || !utf8.ValidString(text[start:end]) {
			continue
		}
		shown, feature := text[start:end], facet.Features[0]
		switch begun := strings.TrimRight(shown, ".…"); {
		case format.IsLink(feature.URI) && strings.Contains(begun, ".") && !strings.Contains(begun, " ") &&
			strings.Contains(strings.ToLower(feature.URI), strings.ToLower(strings.Split(begun, "/")[0])):
			shown = feature.URI
		case feature.DID != "" && !strings.HasPrefix(shown, "@") && !strings.HasSuffix(text[:start], "@"):
			shown = "@" + shown
		}
		whole.WriteString(text[done:start] + shown)
		done = end
	}
	return whole.String() + text[done:]
}

func (p *blueskyPost) links() []string {
	var links []string
	for _, facet := range p.Record.Facets {
		for _, feature := range facet.Features {
			links = append(links, feature.URI)
		}
	}
	for _, entity := range p.Record.Entities {
		if entity.Type == "link" {
			links = append(links, entity.Value)
		}
	}
	return format.Distinct(append(links, p.Record.Embed.Card.URI, p.Record.Embed.Media.Card.URI))
}
