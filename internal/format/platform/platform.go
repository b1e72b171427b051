// Package platform reads the JSON of the platforms, of the tools that save it, and our own.
package platform

import (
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
