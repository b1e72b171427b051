// Package platform reads the JSON of the platforms, of the tools that save it, and our own.
package platform

import (
	"slices"
	"strings"

	"hearsay/internal/format"
)

// Formats returns the readers for one input, in the order in which they are tried.
func Formats() []format.Format {
	api := newXAPI()
	return []format.Format{
		newConvoKit(), newXArchive(), telegram{}, zeeschuimer{}, ownJSON{}, RedditListings{}, redditDumps{},
		snscrape{}, xSite{api}, tweets{}, api, MastodonStatuses{}, BlueskyThreads{}, newYouTube(),
	}
}

// holdsPosts reports whether a tool has put a list of posts into a post. A platform's reader would lose them,
// so it leaves the record to the tables.
func holdsPosts(p format.Piece) bool {
	return slices.ContainsFunc(p.Members, func(m format.Member) bool {
		if !format.HoldsObjects(m.Value) || strings.HasPrefix(m.Name, "referenced_") {
			return false
		}
		first := p.First(m.Name)
		return first.Has("text", "full_text", "rawcontent", "content", "body", "comment", "message") &&
			first.Has("id", "id_str", "comment_id", "author", "user", "username", "account")
	})
}
