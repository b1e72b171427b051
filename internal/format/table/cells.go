package table

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"hearsay/internal/format"
	"hearsay/internal/format/platform"
	"hearsay/internal/textio"
	"hearsay/thread"
)

// entry reads a row's post, and the id of its thread.
func (s *sheet) entry(r format.Row, o format.Options) (e format.Entry, threadID string, err error) {
	for name := range ownColumns {
		if s.Kind == format.TextCells && s.maps(name) && s.columns[name][0] >= len(r.Cells) && (s.own || name == "text") {
			return e, "", fmt.Errorf("the row has fewer cells than the header's %d", len(s.Written))
		}
	}
	e = format.Entry{
		At: s.file.AtLine(r.Line), Scope: s.scope,
		Platform: cmp.Or(strings.ToLower(s.get(r, "platform").Present()), s.platform),
		Replies:  s.get(r, "reply_count").Amount(), Comments: s.get(r, "comment_count").Amount(),
	}
	var errs [7]error
	e.ID, errs[0] = s.link(r, "id")
	e.Parent, errs[1] = s.link(r, "parent")
	threadID, errs[2] = s.link(r, "thread")
	e.Time, errs[3] = s.times.read(r)
	e.Stance, errs[4] = o.Stance(s.get(r, "stance"))
	e.Basis, errs[5] = format.OneOf("basis", s.get(r, "basis"), thread.Bases)
	e.Facts, errs[6] = s.facts(r, o)
	if slices.Contains(s.noParent, e.Parent) && e.Parent != threadID || !s.own && e.Parent == e.ID {
		e.Parent = ""
	}
	e.Parent = cmp.Or(e.Parent, string(s.Cell(r, format.ColumnKey(nestedParent))))
	e.Text, e.Author, e.Tags = s.text(r, "text"), s.author(r), format.SplitTags(s.get(r, "tags"))
	e.Meta = s.meta(r)
	switch top, _, isReply := strings.Cut(e.ID, "."); {
	case s.platform == format.YouTube && isReply && e.Parent == "":
		e.Parent = top
	case s.platform == format.Reddit && threadID == "" && !s.ofPosts:
		threadID = format.Submatch(platform.RedditThreadInLink, cmp.Or(e.Meta.URL, string(s.get(r, "source_url"))))
	}
	return e, threadID, cmp.Or(errs[:]...)
}

func (s *sheet) facts(r format.Row, o format.Options) (*format.Facts, error) {
	if !slices.ContainsFunc([]string{"label", "event", "split", "corpus", "claim"}, s.maps) {
		return nil, nil
	}
	return platform.OwnThread{
		Label: s.get(r, "label"), Event: s.get(r, "event"), Split: s.get(r, "split"),
		Corpus: format.Optional{Scalar: s.get(r, "corpus")}, Claim: format.Optional{Scalar: s.get(r, "claim")},
	}.Facts(o)
}

var (
	// pandas writes snscrape's user as a Python dictionary, or as the address of the profile.
	nameInUser     = regexp.MustCompile(`^(?:\{.*?["'](?:username|screen_name)["']: ?["']|https://twitter\.com/)([^"']+)`)
	expandedInList = regexp.MustCompile(`["']expanded_url["']: ?["']([^"']+)`)
	linksApart     = strings.NewReplacer(`\/`, "/", ",http", " http")
	linkInList     = regexp.MustCompile(`(https?://[^\s"']*[^\s"',\]])`)
)

func (s *sheet) author(r format.Row) string {
	cell := s.unquoted(s.get(r, "author")).Trimmed()
	if s.own {
		return cell
	}
	if s.platform == format.Reddit && format.BareID(format.Scalar(cell)) != cell { // Reddit's "name" is the post's, and the author has left
		return ""
	}
	return cmp.Or(format.Submatch(nameInUser, cell), format.Scalar(cell).Present())
}

func (s *sheet) meta(r format.Row) thread.Meta {
	address := s.unquoted(s.get(r, "url"))
	meta := thread.Meta{
		Likes: s.get(r, "likes").Tally(), Reposts: s.get(r, "reposts").Tally(), Followers: s.get(r, "followers").Tally(),
		Verified: s.get(r, "verified").Answer(), AccountCreated: s.unquoted(s.get(r, "account_created")).TimeOrZero(),
		URL: address.Address(),
	}
	if list := linksApart.Replace(string(s.get(r, "links"))); list != "" {
		found := expandedInList.FindAllStringSubmatch(list, -1)
		if found == nil {
			found = linkInList.FindAllStringSubmatch(list, -1)
		}
		for _, match := range found {
			meta.Links = append(meta.Links, match[1])
		}
		meta.Links = format.Distinct(meta.Links)
	}
	if s.platform == format.Reddit {
		// A submission's url is what it links to, and is its own address only where it links to nothing.
		if target := s.Cell(r, "url").Address(); target != "" && !platform.RedditThreadInLink.MatchString(target) {
			meta.Links = append(meta.Links, target)
		}
		if meta.URL = platform.RedditAddress(address); !platform.RedditThreadInLink.MatchString(meta.URL) {
			meta.URL = ""
		}
	}
	return meta
}

// withPostColumns fills gaps from columns such as post_author, which are never a comment's.
func (s *sheet) withPostColumns(r format.Row, post thread.Post) thread.Post {
	if post.Time.IsZero() {
		post.Time, _ = s.times.parse(s.get(r, "source_time"))
	}
	post.Author = cmp.Or(post.Author, s.get(r, "source_author").Present())
	post.Meta.Likes = cmp.Or(post.Meta.Likes, s.get(r, "source_likes").Tally())
	address := platform.RedditAddress(s.get(r, "source_url"))
	if s.platform == format.Reddit && address != "" && !platform.RedditThreadInLink.MatchString(address) {
		post.Meta.Links, address = format.Distinct(append(post.Meta.Links, address)), ""
	}
	post.Meta.URL = cmp.Or(post.Meta.URL, address)
	return post
}

// addressOf makes a post's address of its ids, where these are the platform's.
func (s *sheet) addressOf(post thread.Post, threadID string) string {
	switch {
	case s.platform == format.Twitter && len(post.ID) >= longID:
		return platform.XAddress(post.Author, post.ID)
	case s.platform == format.Reddit && s.global && redditID.MatchString(threadID) && redditID.MatchString(post.ID):
		return platform.RedditAddressOf(threadID, post.ID)
	case s.platform == format.YouTube && s.global && s.isFrom("thread", "videoid", "snippetvideoid"):
		return platform.YouTubeAddress(threadID, strings.TrimPrefix(post.ID, threadID))
	}
	return ""
}

var (
	redditID = regexp.MustCompile(`^[a-z0-9]+$`)
	// youTubeHTML tells the API's textDisplay under another name.
	youTubeHTML = regexp.MustCompile(`<br ?/?>|<a href="|&#39;|&quot;|&amp;`)
)

var (
	repliedTo    = regexp.MustCompile(`\{[^{}]*replied_to[^{}]*`)
	referencedID = regexp.MustCompile(`\bid["']?\s*[:=]\s*["']?(\d+)`)
)

// link reads an id: the row's own, its parent's or its thread's.
func (s *sheet) link(r format.Row, name string) (string, error) {
	cell := s.unquoted(s.get(r, name))
	if name == "parent" && s.isFrom("parent", "referencedtweets") {
		cell = format.Scalar(format.Submatch(referencedID, repliedTo.FindString(string(cell))))
	}
	if name == "parent" || !s.own {
		cell = format.Scalar(cell.Present())
	}
	id, err := format.CellID(cmp.Or(map[string]string{"thread": "thread_id", "parent": "parent_id"}[name], name), cell)
	if err != nil && name != "id" {
		return s.unrounded(cell, err)
	}
	if s.platform == format.Reddit {
		id = format.BareID(format.Scalar(id))
	}
	return id, err
}

// unrounded finds the post that a float names. pandas makes floats of a column with
// an empty cell, which leaves enough digits to tell the ids of a table apart.
func (s *sheet) unrounded(cell format.Scalar, rounded error) (string, error) {
	digits, _, _ := strings.Cut(strings.ToLower(cell.Trimmed()), "e")
	number, err := strconv.ParseFloat(cell.Trimmed(), 64)
	if err != nil {
		return "", rounded
	}
	const enough = len("1.23456789012345")
	switch id, found := s.floats[number]; {
	case len(digits) < enough || found && id == "":
		return "", rounded
	case found:
		return id, nil
	}
	return strconv.FormatFloat(number, 'f', 0, 64), nil
}

// unquoted undoes twarc-csv's --json-encode-text.
func (s *sheet) unquoted(cell format.Scalar) format.Scalar {
	if s.twarc && strings.HasPrefix(string(cell), `"`) && strings.HasSuffix(string(cell), `"`) {
		if text, err := format.Decode[format.Scalar]([]byte(cell)); err == nil {
			return text
		}
	}
	return cell
}

func (s *sheet) text(r format.Row, name string) string {
	cell := s.get(r, name)
	if name != "text" && cell.Present() == "" {
		return ""
	}
	if s.twarc && strings.HasPrefix(string(s.get(r, "id")), `"`) {
		cell = s.unquoted(cell)
	} else if s.twarc {
		cell = format.Scalar(strings.ReplaceAll(string(cell), `\n`, "\n"))
	}
	text := string(cell)
	switch {
	case s.isFrom(name, "textdisplay", "snippettextdisplay") || s.platform == format.YouTube && youTubeHTML.MatchString(text):
		text, _ = format.PlainText(text)
	case s.platform == format.Reddit && platform.RemovalNotice.MatchString(text):
		text = platform.Removed
	case s.platform == format.Reddit || s.platform == format.Twitter:
		text = textio.Unescape(text)
	}
	return text
}

func (s *sheet) isRetweet(r format.Row) bool {
	if s.own {
		return false
	}
	mark := s.get(r, "retweet")
	if answer := mark.Answer(); answer != nil {
		return *answer
	}
	kind := strings.ToLower(s.unquoted(s.get(r, "kind")).Trimmed())
	return mark.Present() != "" || kind == "retweet" || kind == "retweeted" ||
		s.isFrom("parent", "referencedtweets") && strings.Contains(string(s.get(r, "parent")), "retweeted") ||
		s.platform == format.Twitter && !s.maps("retweet") && platform.RetweetText.MatchString(string(s.get(r, "text")))
}

var totalWord = regexp.MustCompile(`(?i)^((grand |sub)?totals?|totale|sum|summe|gesamt|somme|suma):?$`)

// isTotal knows the row of sums that a spreadsheet puts below a table: a word in place of an id, and no post.
func (s *sheet) isTotal(r format.Row) bool {
	filled := func(name string) bool { return s.get(r, name).Trimmed() != "" }
	return !slices.ContainsFunc([]string{"text", "title", "author"}, filled) &&
		(totalWord.MatchString(s.get(r, "id").Trimmed()) || totalWord.MatchString(s.get(r, "thread").Trimmed()))
}

// opensThread reports whether a row with no parent is the source itself.
func (s *sheet) opensThread(r format.Row, e format.Entry, threadID, source string) bool {
	if s.own {
		return false
	}
	kind := strings.ToLower(s.get(r, "kind").Trimmed())
	titled := s.text(r, "title") != ""
	return kind == "submission" || kind == "source" || kind == "post" && s.hasComments ||
		e.ID == threadID && !s.clashes[threadID] && (s.maps("parent") || !s.isFrom("thread", "postid") || s.global) ||
		titled && threadID == "" && s.maps("parent") ||
		(s.maps("parent") || s.maps("thread")) && source != "" && e.Text == source
}
