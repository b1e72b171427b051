package table

import (
	"regexp"
	"slices"
	"strings"

	"hearsay/internal/format"
	"hearsay/internal/format/platform"
	"hearsay/internal/textio"
	"hearsay/thread"
)

// quirks are how a table writes its cells.
type quirks struct {
	twarc    bool
	html     bool
	calendar format.Calendar
	// strictTimes is for our own column time. Any other was chosen for the user, who is only warned.
	strictTimes, unclearTimes bool
}

var markup = regexp.MustCompile(`</(p|a|div|span)>|<br ?/?>|<p>`)

func (s *sheet) findQuirks() {
	s.twarc = s.Has("referencedtweetsrepliedtoid", "twarcurl") && s.Has("conversationid") && !s.Records && !s.own
	s.html = !s.own && s.first("text").atLeast(0.2, markup.MatchString)
	s.strictTimes = s.own && s.first("time").key == "time"
	for row := 0; row < s.Len() && s.first("time").kind != number && s.maps("time"); row++ {
		s.calendar.See(s.get(row, "time"))
	}
}

var youTubeCommentID = regexp.MustCompile(`^Ug[\w-]{18,}(\.[\w-]+)?$`)

func (s *sheet) findPlatform() string {
	has := func(keys string) bool {
		return slices.ContainsFunc(s.columns, func(c *column) bool { return c.isAny(keys) })
	}
	prefixed := func(id string) bool { return format.BareID(format.Scalar(id)) != id }
	onReddit := func(address string) bool {
		return strings.Contains(address, "reddit.com/") || strings.HasPrefix(address, "/r/")
	}
	switch {
	case s.Has("subreddit") || has("selftext isself") || s.first("parent").all(prefixed):
		return format.Reddit
	case has("referencedtweetsrepliedtoid referencedtweetsretweetedid inreplytostatusid inreplytostatusidstr " +
		"inreplytotweetid replytostatusid tweetid retweetcount twarcurl"):
		return format.Twitter
	case has("cid") && has("votes"), has("authorchannelid textoriginal textdisplay"),
		s.first("id").all(youTubeCommentID.MatchString):
		return format.YouTube
	// The url of a submission may be what it links to.
	case s.first("url").atLeast(0.5, onReddit) || s.first("source_url").atLeast(0.5, onReddit) ||
		s.first("thread").all(onReddit):
		return format.Reddit
	}
	return ""
}

var redditID = regexp.MustCompile(`^[a-z0-9]+$`)

// addressOf makes a post's address of its ids, where these are the platform's.
func (s *sheet) addressOf(post thread.Post, threadID string) string {
	switch {
	case s.platform == format.Twitter && len(post.ID) >= longIDLength:
		return platform.XAddress(post.Author, post.ID)
	case s.platform == format.Reddit && s.global && !s.paths && redditID.MatchString(threadID) &&
		redditID.MatchString(post.ID) && threadID != s.listID():
		return platform.RedditAddressOf(threadID, post.ID)
	case s.platform == format.YouTube && s.global && s.first("thread").is("videoid"):
		return platform.YouTubeAddress(threadID, strings.TrimPrefix(post.ID, threadID))
	}
	return ""
}

// unquoted undoes twarc-csv's --json-encode-text, and Meta's encoding.
func (s *sheet) unquoted(cell format.Scalar) format.Scalar {
	if s.inChat {
		return mended(cell)
	}
	if s.twarc && strings.HasPrefix(string(cell), `"`) && strings.HasSuffix(string(cell), `"`) {
		if text, err := format.Decode[format.Scalar]([]byte(cell)); err == nil {
			return text
		}
	}
	return cell
}

// RedditExtractoR keeps only the last byte of the code of a curly quote or a dash.
var cutPunctuation = strings.NewReplacer("\x13", "–", "\x14", "—", "\x18", "‘", "\x19", "’", "\x1c", "“", "\x1d", "”")

func (s *sheet) text(row int, name string) string {
	cell := s.get(row, name)
	if name != "text" && cell.Present() == "" {
		return ""
	}
	if s.inChat || s.twarc && strings.HasPrefix(string(s.get(row, "id")), `"`) {
		cell = s.unquoted(cell)
	} else if s.twarc {
		cell = format.Scalar(strings.ReplaceAll(string(cell), `\n`, "\n"))
	}
	text := string(cell)
	switch {
	case s.html && name == "text" || s.platform == format.YouTube && platform.YouTubeHTML.MatchString(text):
		text, _ = format.PlainText(text)
	case s.platform == format.Reddit && platform.RemovalNotice.MatchString(text):
		text = platform.Removed
	case s.platform == format.Reddit || s.platform == format.Twitter:
		text = textio.Unescape(text)
	}
	if !s.own && strings.ContainsAny(text, "\x13\x14\x18\x19\x1c\x1d") {
		text = cutPunctuation.Replace(text)
	}
	return text
}
