package table

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"hearsay/internal/format"
)

// sheet is a table of posts, with what its columns and cells tell about their source.
type sheet struct {
	*mapping
	file     *format.File
	platform string
	scope    string
	global   bool // its ids are the platform's, and hold across files
	twarc    bool

	ofPosts   bool // each row is the source of a thread
	oneThread bool // its rows with no parent all answer one source that it lacks

	hasComments bool // some rows say that they are comments, so one that says it is a post is a source

	times    timeColumn
	floats   map[float64]string // the ids, by what a float keeps of them
	clashes  map[string]bool    // the threads in which a reply has the thread's id
	bySource map[string]string
	noParent []string // what stands for no parent
}

// An id of this length is a platform's, and no number of a row.
const longID = 10

func newSheet(m *mapping, f *format.File, in *format.Input) *sheet {
	s := &sheet{mapping: m, file: f, scope: f.Scope(), bySource: map[string]string{}, clashes: map[string]bool{}}
	s.chooseLabels(in)
	if s.own {
		return s
	}
	s.twarc = s.Has("referencedtweetsrepliedtoid", "twarcurl") && s.Kind != format.RecordCells
	s.platform = s.findPlatform()
	longIDs := s.every(s.columns["id"], func(id format.Scalar) bool { return len(id) >= longID })
	s.global = s.maps("id") && (s.platform == format.Reddit || s.platform != "" && longIDs) &&
		(s.maps("thread") || s.maps("parent") || s.maps("title"))
	if s.global {
		s.scope = s.platform
	}
	if !s.maps("thread") && !s.maps("parent") && s.maps("title") {
		titles := map[format.Scalar]bool{}
		for _, r := range s.Rows {
			titles[s.get(r, "title")] = true
		}
		// A title that repeats is that of the post or the video above the rows.
		s.ofPosts = !s.maps("text") || len(titles)*2 > len(s.Rows) && !s.isFrom("text", "comment", "commenttext", "reply")
	}
	// Top-level comments of a video have no parent, and neither has a post on X.
	s.oneThread = !s.maps("thread") && s.maps("parent") && !s.maps("title") &&
		(s.platform == format.YouTube || s.platform == "" && in.Options.Claim != "" && s.roots() > 1)
	if s.oneThread {
		s.scope = f.Scope()
	}
	return s
}

func (s *sheet) findPlatform() string {
	prefixed := func(cell format.Scalar) bool { return format.BareID(cell) != string(cell) }
	switch {
	case s.Has("subreddit", "selftext", "isself") || s.every(s.columns["parent"], prefixed):
		return format.Reddit
	case s.Has("referencedtweetsrepliedtoid", "referencedtweets", "inreplytostatusid", "inreplytostatusidstr",
		"inreplytotweetid", "replytostatusid", "tweetid", "retweetcount", "publicmetricsretweetcount", "twarcurl"):
		return format.Twitter
	case s.Has("cid") && s.Has("votes"), s.Has("authorchannelid", "textoriginal", "textdisplay", "snippettextdisplay"),
		s.every(s.columns["id"], func(id format.Scalar) bool { return youTubeCommentID.MatchString(string(id)) }):
		return format.YouTube
	case s.isMostlyOfReddit("url") || s.isMostlyOfReddit("source_url"):
		return format.Reddit
	}
	return ""
}

var youTubeCommentID = regexp.MustCompile(`^Ug[\w-]{18,}(\.[\w-]+)?$`)

// isMostlyOfReddit allows for the submissions whose url is what they link to.
func (s *sheet) isMostlyOfReddit(name string) bool {
	votes := 0
	for _, r := range s.Rows {
		if address := string(s.get(r, name)); strings.Contains(address, "reddit.com/") || strings.HasPrefix(address, "/r/") {
			votes++
		} else if address != "" {
			votes--
		}
	}
	return votes >= 0 && s.isFilled(s.columns[name])
}

// lacksSources reports whether the threads are named for something that is no row, such as a video.
func (s *sheet) lacksSources() bool {
	return !s.maps("parent") || s.global || s.oneThread ||
		s.isFrom("thread", "videoid", "snippetvideoid", "awemeid", "articleid") ||
		s.isFrom("thread", "postid") && s.isFrom("id", "commentid")
}

func (s *sheet) roots() (n int) {
	for _, r := range s.Rows {
		if parent := s.id(r, "parent"); parent == "" || slices.Contains(noParentWords, parent) {
			n++
		}
	}
	return n
}

// chooseLabels settles a column called label in a table that is not ours. It may hold
// stances, the threads' labels, or something else, such as a sentiment.
func (s *sheet) chooseLabels(in *format.Input) {
	labels, o := s.columns["label"], in.Options
	if _, given := s.given["label"]; s.own || given || !s.isFilled(labels) {
		return
	}
	// A caller that takes any label has no need to be told of one.
	anyStance, anyLabel := slices.Contains(o.Stances, format.AnyClass), slices.Contains(o.Labels, format.AnyClass)
	if anyStance {
		o.Stances = nil
	}
	if anyLabel {
		o.Labels = nil
	}
	var stances, ofThreads, filled int
	var stray format.Row
	for _, r := range s.Rows {
		if cell := s.get(r, "label"); cell.Present() != "" {
			_, stanceErr := o.Stance(cell)
			_, labelErr := o.ThreadLabel(cell)
			if filled++; stanceErr == nil {
				stances++
			} else if stray.Line == 0 {
				stray = r
			}
			if labelErr == nil {
				ofThreads++
			}
		}
	}
	_, stanceSettled := s.columns["stance"]
	switch {
	case !stanceSettled && (2*stances > filled || o.Stances != nil && ofThreads == 0):
		s.take("stance", labels...)
	case 2*ofThreads > filled || o.Labels != nil && anyStance:
		return
	case !stanceSettled && !anyStance && stray.Line > 0:
		_, err := o.Stance(s.get(stray, "label"))
		in.Warn("%s: the column %.40q is not read: %v; name your own classes with --set labels=A,B,C",
			s.file.AtLine(stray.Line), s.Names[labels[0]], err)
	}
	delete(s.columns, "label")
}

func (s *sheet) mayBeOfPosts() bool { return s.maps("id") && !s.maps("thread") && !s.maps("parent") }

// id is for comparing: a bad id is reported when its row is read.
func (s *sheet) id(r format.Row, name string) string {
	id, _ := s.link(r, name)
	return id
}

func (s *sheet) ids() map[string]bool {
	ids := map[string]bool{}
	for _, r := range s.Rows {
		ids[s.id(r, "id")] = true
	}
	delete(ids, "")
	return ids
}

var noParentWords = []string{"0", "-1", "root", "false", "False", "FALSE", "-"}

// prepare looks at all rows for what no single one tells.
func (s *sheet) prepare(in *format.Input) {
	s.times = newTimeColumn(s, in)
	s.noParent, s.floats = slices.Clone(noParentWords), map[float64]string{}
	for _, r := range s.Rows {
		id := s.id(r, "id")
		if value, err := strconv.ParseFloat(id, 64); err == nil && value >= 1<<53 {
			if earlier, taken := s.floats[value]; taken && earlier != id {
				s.floats[value] = ""
			} else {
				s.floats[value] = id
			}
		}
		kind := strings.ToLower(s.get(r, "kind").Trimmed())
		s.hasComments = s.hasComments || kind == "comment" || kind == "reply"
		s.noParent = slices.DeleteFunc(s.noParent, func(word string) bool { return word == id || s.own })
		if source := s.text(r, "source"); source != "" && id == s.id(r, "thread") && !s.maps("parent") {
			s.clashes[id] = s.text(r, "text") != source && s.text(r, "text") != ""
		}
	}
}
