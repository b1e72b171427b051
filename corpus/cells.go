package corpus

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"hearsay/internal/textio"
	"hearsay/thread"
)

// entry reads a row's post, and the id of its thread.
func (s *sheet) entry(r row, o Options) (e entry, threadID string, err error) {
	for name := range ownColumns {
		if s.kind == textCells && s.maps(name) && s.columns[name][0] >= len(r.cells) && (s.own || name == "text") {
			return e, "", fmt.Errorf("the row has fewer cells than the header's %d", len(s.written))
		}
	}
	e = entry{
		at: place{s.file, r.line}, scope: s.scope,
		platform: cmp.Or(strings.ToLower(s.get(r, "platform").present()), s.platform),
		replies:  s.get(r, "reply_count").amount(), comments: s.get(r, "comment_count").amount(),
	}
	var errs [7]error
	e.ID, errs[0] = s.link(r, "id")
	e.Parent, errs[1] = s.link(r, "parent")
	threadID, errs[2] = s.link(r, "thread")
	e.Time, errs[3] = s.times.read(r)
	e.Stance, errs[4] = o.stance(s.get(r, "stance"))
	e.Basis, errs[5] = oneOf("basis", s.get(r, "basis"), thread.Bases)
	e.facts, errs[6] = s.facts(r, o)
	if slices.Contains(s.noParent, e.Parent) && e.Parent != threadID || !s.own && e.Parent == e.ID {
		e.Parent = ""
	}
	e.Parent = cmp.Or(e.Parent, string(s.cell(r, columnKey(nestedParent))))
	e.Text, e.Author, e.Tags = s.text(r, "text"), s.author(r), splitTags(s.get(r, "tags"))
	e.Meta = s.meta(r)
	switch top, _, isReply := strings.Cut(e.ID, "."); {
	case s.platform == youtube && isReply && e.Parent == "":
		e.Parent = top
	case s.platform == reddit && threadID == "" && !s.ofPosts:
		threadID = submatch(redditThreadInLink, cmp.Or(e.Meta.URL, string(s.get(r, "source_url"))))
	}
	return e, threadID, cmp.Or(errs[:]...)
}

func (s *sheet) facts(r row, o Options) (*facts, error) {
	if !slices.ContainsFunc([]string{"label", "event", "split", "corpus", "claim"}, s.maps) {
		return nil, nil
	}
	return ownThread{
		Label: s.get(r, "label"), Event: s.get(r, "event"), Split: s.get(r, "split"),
		Corpus: optional{s.get(r, "corpus")}, Claim: optional{s.get(r, "claim")},
	}.facts(o)
}

var (
	// pandas writes snscrape's user as a Python dictionary, or as the address of the profile.
	nameInUser     = regexp.MustCompile(`^(?:\{.*?["'](?:username|screen_name)["']: ?["']|https://twitter\.com/)([^"']+)`)
	expandedInList = regexp.MustCompile(`["']expanded_url["']: ?["']([^"']+)`)
	linksApart     = strings.NewReplacer(`\/`, "/", ",http", " http")
	linkInList     = regexp.MustCompile(`(https?://[^\s"']*[^\s"',\]])`)
)

func (s *sheet) author(r row) string {
	cell := s.unquoted(s.get(r, "author")).trimmed()
	if s.own {
		return cell
	}
	if s.platform == reddit && bareID(scalar(cell)) != cell { // Reddit's "name" is the post's, and the author has left
		return ""
	}
	return cmp.Or(submatch(nameInUser, cell), scalar(cell).present())
}

func (s *sheet) meta(r row) thread.Meta {
	address := s.unquoted(s.get(r, "url"))
	meta := thread.Meta{
		Likes: s.get(r, "likes").tally(), Reposts: s.get(r, "reposts").tally(), Followers: s.get(r, "followers").tally(),
		Verified: s.get(r, "verified").answer(), AccountCreated: s.unquoted(s.get(r, "account_created")).timeOrZero(),
		URL: address.address(),
	}
	if list := linksApart.Replace(string(s.get(r, "links"))); list != "" {
		found := expandedInList.FindAllStringSubmatch(list, -1)
		if found == nil {
			found = linkInList.FindAllStringSubmatch(list, -1)
		}
		for _, match := range found {
			meta.Links = append(meta.Links, match[1])
		}
		meta.Links = distinct(meta.Links)
	}
	if s.platform == reddit {
		// A submission's url is what it links to, and is its own address only where it links to nothing.
		if target := s.cell(r, "url").address(); target != "" && !redditThreadInLink.MatchString(target) {
			meta.Links = append(meta.Links, target)
		}
		if meta.URL = redditAddress(address); !redditThreadInLink.MatchString(meta.URL) {
			meta.URL = ""
		}
	}
	return meta
}

// withPostColumns fills gaps from columns such as post_author, which are never a comment's.
func (s *sheet) withPostColumns(r row, post thread.Post) thread.Post {
	if post.Time.IsZero() {
		post.Time, _ = s.times.parse(s.get(r, "source_time"))
	}
	post.Author = cmp.Or(post.Author, s.get(r, "source_author").present())
	post.Meta.Likes = cmp.Or(post.Meta.Likes, s.get(r, "source_likes").tally())
	address := redditAddress(s.get(r, "source_url"))
	if s.platform == reddit && address != "" && !redditThreadInLink.MatchString(address) {
		post.Meta.Links, address = distinct(append(post.Meta.Links, address)), ""
	}
	post.Meta.URL = cmp.Or(post.Meta.URL, address)
	return post
}

// addressOf makes a post's address of its ids, where these are the platform's.
func (s *sheet) addressOf(post thread.Post, threadID string) string {
	switch {
	case s.platform == twitter && len(post.ID) >= longID:
		return xAddress(post.Author, post.ID)
	case s.platform == reddit && s.global && redditID.MatchString(threadID) && redditID.MatchString(post.ID):
		return redditAddressOf(threadID, post.ID)
	case s.platform == youtube && s.global && s.isFrom("thread", "videoid", "snippetvideoid"):
		return youTubeAddress(threadID, strings.TrimPrefix(post.ID, threadID))
	}
	return ""
}

var (
	redditID = regexp.MustCompile(`^[a-z0-9]+$`)
	// youTubeHTML tells the API's textDisplay under another name.
	youTubeHTML = regexp.MustCompile(`<br ?/?>|<a href="|&#39;|&quot;|&amp;`)
)

func submatch(pattern *regexp.Regexp, text string) string {
	if text == "" {
		return ""
	}
	if match := pattern.FindStringSubmatch(text); match != nil {
		return match[1]
	}
	return ""
}

var (
	repliedTo    = regexp.MustCompile(`\{[^{}]*replied_to[^{}]*`)
	referencedID = regexp.MustCompile(`\bid["']?\s*[:=]\s*["']?(\d+)`)
)

// link reads an id: the row's own, its parent's or its thread's.
func (s *sheet) link(r row, name string) (string, error) {
	cell := s.unquoted(s.get(r, name))
	if name == "parent" && s.isFrom("parent", "referencedtweets") {
		cell = scalar(submatch(referencedID, repliedTo.FindString(string(cell))))
	}
	if name == "parent" || !s.own {
		cell = scalar(cell.present())
	}
	id, err := cellID(cmp.Or(map[string]string{"thread": "thread_id", "parent": "parent_id"}[name], name), cell)
	if err != nil && name != "id" {
		return s.unrounded(cell, err)
	}
	if s.platform == reddit {
		id = bareID(scalar(id))
	}
	return id, err
}

// unrounded finds the post that a float names. pandas makes floats of a column with
// an empty cell, which leaves enough digits to tell the ids of a table apart.
func (s *sheet) unrounded(cell scalar, rounded error) (string, error) {
	digits, _, _ := strings.Cut(strings.ToLower(cell.trimmed()), "e")
	number, err := strconv.ParseFloat(cell.trimmed(), 64)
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
func (s *sheet) unquoted(cell scalar) scalar {
	if s.twarc && strings.HasPrefix(string(cell), `"`) && strings.HasSuffix(string(cell), `"`) {
		if text, err := decode[scalar]([]byte(cell)); err == nil {
			return text
		}
	}
	return cell
}

func (s *sheet) text(r row, name string) string {
	cell := s.get(r, name)
	if name != "text" && cell.present() == "" {
		return ""
	}
	if s.twarc && strings.HasPrefix(string(s.get(r, "id")), `"`) {
		cell = s.unquoted(cell)
	} else if s.twarc {
		cell = scalar(strings.ReplaceAll(string(cell), `\n`, "\n"))
	}
	text := string(cell)
	switch {
	case s.isFrom(name, "textdisplay", "snippettextdisplay") || s.platform == youtube && youTubeHTML.MatchString(text):
		text, _ = plainText(text)
	case s.platform == reddit && removalNotice.MatchString(text):
		text = removed
	case s.platform == reddit || s.platform == twitter:
		text = textio.Unescape(text)
	}
	return text
}

func (s *sheet) isRetweet(r row) bool {
	if s.own {
		return false
	}
	mark := s.get(r, "retweet")
	if answer := mark.answer(); answer != nil {
		return *answer
	}
	kind := strings.ToLower(s.unquoted(s.get(r, "kind")).trimmed())
	return mark.present() != "" || kind == "retweet" || kind == "retweeted" ||
		s.isFrom("parent", "referencedtweets") && strings.Contains(string(s.get(r, "parent")), "retweeted") ||
		s.platform == twitter && !s.maps("retweet") && retweetText.MatchString(string(s.get(r, "text")))
}

var totalWord = regexp.MustCompile(`(?i)^((grand |sub)?totals?|totale|sum|summe|gesamt|somme|suma):?$`)

// isTotal knows the row of sums that a spreadsheet puts below a table: a word in place of an id, and no post.
func (s *sheet) isTotal(r row) bool {
	filled := func(name string) bool { return s.get(r, name).trimmed() != "" }
	return !slices.ContainsFunc([]string{"text", "title", "author"}, filled) &&
		(totalWord.MatchString(s.get(r, "id").trimmed()) || totalWord.MatchString(s.get(r, "thread").trimmed()))
}

// opensThread reports whether a row with no parent is the source itself.
func (s *sheet) opensThread(r row, e entry, threadID, source string) bool {
	if s.own {
		return false
	}
	kind := strings.ToLower(s.get(r, "kind").trimmed())
	titled := s.text(r, "title") != ""
	return kind == "submission" || kind == "source" || kind == "post" && s.hasComments ||
		e.ID == threadID && !s.clashes[threadID] && (s.maps("parent") || !s.isFrom("thread", "postid") || s.global) ||
		titled && threadID == "" && s.maps("parent") ||
		(s.maps("parent") || s.maps("thread")) && source != "" && e.Text == source
}
