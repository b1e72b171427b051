package corpus

import (
	"cmp"
	"strings"

	"github.com/go-json-experiment/json"

	"hearsay/thread"
)

// blueskyNode is a threadViewPost of app.bsky.feed.getPostThread, or, with no
// post, a notFoundPost or blockedPost.
type blueskyNode struct {
	Post    *blueskyPost      `json:"post"`
	Parent  *blueskyNode      `json:"parent"`
	Replies list[blueskyNode] `json:"replies"`
	URI     string            `json:"uri"`
	Blocked bool              `json:"blocked"`
	Type    string            `json:"$type"`
}

type blueskyPost struct {
	URI    string `json:"uri"`
	Author struct {
		DID          string `json:"did"`
		Handle       string `json:"handle"`
		Avatar       string `json:"avatar"`
		Created      scalar `json:"createdAt"`
		Verification *struct {
			Status string `json:"verifiedStatus"`
		} `json:"verification"`
	} `json:"author"`
	Record struct {
		Text    string `json:"text"`
		Created scalar `json:"createdAt"`
		Reply   struct {
			Root   blueskyRef `json:"root"`
			Parent blueskyRef `json:"parent"`
		} `json:"reply"`
		Facets list[struct {
			Features list[blueskyRef] `json:"features"`
		}] `json:"facets"`
		// Entities came before facets.
		Entities list[struct {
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
	Indexed scalar `json:"indexedAt"`
	Likes   scalar `json:"likeCount"`
	Reposts scalar `json:"repostCount"`
	Replies scalar `json:"replyCount"`
}

type blueskyRef struct {
	URI string `json:"uri"`
}

func isBluesky(rec record) bool {
	return rec.has("thread") && !rec.has("id") || rec.has("post") && rec.has("replies", "parent", "$type")
}

func (r *reader) readBluesky(rec record) error {
	answer, err := decode[struct {
		Thread *blueskyNode `json:"thread"`
		blueskyNode
	}](rec.raw, json.MatchCaseInsensitiveNames(true)) // the Python SDK saves createdAt as created_at
	if err != nil {
		return err
	}
	anchor := cmp.Or(answer.Thread, &answer.blueskyNode)
	if anchor.Post == nil && anchor.URI == "" {
		return errUnknownFormat
	}
	var root string
	for node := anchor; node != nil && node.Post != nil; node = node.Parent {
		root = cmp.Or(node.Post.Record.Reply.Root.URI, node.Post.URI)
	}
	for node := anchor; node.Parent != nil; node = node.Parent {
		if err := r.addBluesky(*node.Parent, root, node.Parent.Parent.uri()); err != nil {
			return err
		}
	}
	return r.addBlueskyReplies(*anchor, root, anchor.Parent.uri())
}

// addBlueskyReplies recurses no deeper than the JSON decoder lets a record nest.
func (r *reader) addBlueskyReplies(node blueskyNode, root, parent string) error {
	if err := r.addBluesky(node, root, parent); err != nil {
		return err
	}
	if node.Post != nil {
		if total := node.Post.Replies.count(); total != nil && *total > len(node.Replies) {
			r.warn("Bluesky cut a thread short: it counts more replies than it gave")
		}
	}
	for _, reply := range node.Replies {
		if err := r.addBlueskyReplies(reply, root, node.uri()); err != nil {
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

func (r *reader) addBluesky(node blueskyNode, root, parent string) error {
	switch {
	case node.Post != nil:
	case node.Blocked || strings.HasSuffix(node.Type, "#blockedPost"):
		r.Skipped["blocked Bluesky post"]++
		return nil
	default:
		r.Skipped["missing Bluesky post"]++
		return nil
	}
	p := node.Post
	post := thread.Post{
		ID: p.URI, Parent: cmp.Or(p.Record.Reply.Parent.URI, parent), Text: p.Record.Text, Author: p.Author.Handle,
		// The author's app writes createdAt, and not always well.
		Time: cmp.Or(p.Record.Created.timeOrZero(), p.Indexed.timeOrZero()),
		Meta: thread.Meta{
			Likes: p.Likes.count(), Reposts: p.Reposts.count(), Links: p.links(),
			HasPicture: new(p.Author.Avatar != ""), AccountCreated: p.Author.Created.timeOrZero(),
		},
	}
	if p.Author.Verification != nil {
		post.Meta.Verified = new(p.Author.Verification.Status == "valid")
	}
	if post.Author == "handle.invalid" { // shared by all whose handle no longer resolves
		post.Author = p.Author.DID
	}
	return r.addToWhole(bluesky, root, post)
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
	return distinct(append(links, p.Record.Embed.Card.URI, p.Record.Embed.Media.Card.URI))
}
