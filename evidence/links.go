package evidence

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"hearsay/internal/copies"
	"hearsay/thread"
)

// links returns the pages worth opening: fact-checks, then what denials cite, official pages, and the rest.
func (t talk) links() (links []thread.Link) {
	replies := slices.Concat(t.groups...)
	slices.SortFunc(replies, copies.Earlier)
	var citers [][]thread.PostReading
	places, own := map[string]int{}, Pages(t.source)
	for _, post := range replies {
		for _, u := range cited(post) {
			if slices.Contains(own, page(u)) || isAttachment(u, post) || isAttachment(u, t.source) {
				continue
			}
			place, seen := places[page(u)]
			if !seen {
				place, places[page(u)] = len(links), len(links)
				links = append(links, thread.Link{URL: u.String(), Site: siteOf(u), Kind: kindOf(siteOf(u), u.Path)})
				citers = append(citers, nil)
			}
			if posts := citers[place]; len(posts) == 0 || posts[len(posts)-1].ID != post.ID {
				citers[place] = append(posts, post)
			}
		}
	}
	var kept []thread.Link
	for i, link := range links {
		voices := t.voices(citers[i])
		link.Posts, link.People, link.Stances = ids(citers[i]), len(voices), map[string]int{}
		for _, post := range voices {
			link.Stances[post.Stance]++
		}
		if link.Kind != "" || slices.ContainsFunc(voices, func(post thread.PostReading) bool { return t.bears(post, link) }) {
			kept = append(kept, link)
		}
	}
	sided := func(l thread.Link) int { return l.Stances[thread.Deny] + l.Stances[thread.Support] }
	slices.SortStableFunc(kept, func(a, b thread.Link) int {
		return cmp.Or(rankOf(b)-rankOf(a), sided(b)-sided(a), b.People-a.People)
	})
	return kept
}

func rankOf(link thread.Link) int {
	switch {
	case link.Kind == thread.FactCheck:
		return 3
	case link.Stances[thread.Deny] > 0:
		return 2
	case link.Kind == thread.Official:
		return 1
	}
	return 0
}

// isAttachment knows the address that X gives a post's own picture or video, which the link to the post shows.
func isAttachment(u *url.URL, post thread.PostReading) bool {
	return (post.URL != "" || post.Parent == "") && slices.Contains([]string{"x.com", "twitter.com"}, siteOf(u)) &&
		strings.Contains(u.Path+"/", "/status/"+post.ID+"/")
}

// plainComment is the probability from which a comment is taken to have nothing to do with the claim.
const plainComment = 0.8

var (
	// automatic finds what bots and advertisers write, in English.
	automatic = regexp.MustCompile(`(?i)\bI(['’]| a)m a bot\b|performed automatically|\bbeep boop\b|\b(follow|DM) me\b|` +
		`\b(subscribe|promo code|giveaway|please (sign|donate|retweet|RT))\b|\b(check out|visit) (my|our)\b`)
	botName = regexp.MustCompile(`(?i)^automoderator$|[-_]bot$|(?-i:[a-z]Bot$)`)
)

// bears reports whether a reply cites a link as evidence on the claim. A link that hides where it leads is
// the source's own in a reply that quotes the source, and a comment gives no reason to open it.
func (t talk) bears(post thread.PostReading, link thread.Link) bool {
	const mostHashtags = 3
	hidden := link.Site == "t.co" || link.Site == "t.cn"
	switch {
	case post.Review != "":
		return post.Stance != thread.Comment
	case automatic.MatchString(post.Text) || botName.MatchString(post.Author) || hidden && t.retweets(post):
		return false
	case post.Stance == thread.Support || post.Stance == thread.Deny:
		return !hidden || t.holds(post)
	}
	return post.Probabilities[thread.Comment] < plainComment && !hidden && strings.Count(post.Text, "#") <= mostHashtags
}
