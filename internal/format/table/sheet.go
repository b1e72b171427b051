package table

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"hearsay/internal/format"
)

// sheet is a table of posts, with what its rows as a whole tell about each.
type sheet struct {
	*mapping
	// The rows may lie in the lists of another sheet's rows, or name them.
	aboveSheet *sheet
	above      []int32
	joined     []place
	below      []*sheet

	platform string
	scope    string
	global   bool // its ids hold across files
	quirks
	saved

	index   *index
	ids     map[string]bool // see hasID
	parents []int32         // the row that each answers, or -1
	homes   []*format.Pooled
	skipped []uint8 // into skipReasons
	numbers int     // of the rows before it that have no id

	ofPosts       bool            // each row that answers none is a source
	ownTitles     bool            // a title is that of its row, and not of the post above it
	oneThread     bool            // its rows with no parent all answer one source that it lacks
	mayBeComments bool            // they may do so, though nothing says it
	sourceless    bool            // its threads are named for something that is no row, such as a video
	opened        bool            // the first row of each thread is its source
	byOrder       bool            // the order of the rows, and no id, tells their parents
	asChat        bool            // though linked so, a row that answers none may open a thread
	inChat        bool            // see holdsChat
	hasComments   bool            // some rows say that they are comments, so one that says it is a post is a source
	sources       map[string]bool // the absent parents that are the sources of their threads
	bySource      map[string]string
}

// An id of this length is a platform's, and no number of a row.
const longIDLength = 10

// prepare links the rows, and decides what those that answer none are.
func (s *sheet) prepare(in *format.Input) {
	s.scope, s.bySource = s.file.Scope()+" "+s.list.key, map[string]string{}
	s.chooseLabels(in)
	s.findQuirks()
	s.index = &index{columns: s.fields["id"], within: s.within, rows: map[string]int32{}}
	if s.own {
		s.findSaved()
		if !slices.ContainsFunc(s.first("parent").values,
			func(id string) bool { return len(id) > 12 && strings.ContainsAny(id, ".,+") }) &&
			s.aboveSheet == nil {
			return // its threads are named, so the rows need no index
		}
	}
	for row := range s.Len() {
		s.index.add(row)
	}
	if s.own {
		return
	}
	s.platform = s.findPlatform()
	isLong := func(name string) bool { return !s.maps(name) || s.first(name).length >= longIDLength-2 }
	if s.global = s.maps("id") && s.within == nil &&
		(s.platform == format.Reddit || isLong("id") && isLong("thread")); s.global {
		s.scope = cmp.Or(s.platform, "tables")
	}
	if s.link(); s.inChat && !s.isLinked() && in.Options.Claim == "" {
		s.linkChat(in)
	}
	s.markSkipped()
	s.judgeTops(in)
}

func (s *sheet) link() {
	s.parents, s.homes = make([]int32, s.Len()), make([]*format.Pooled, s.Len())
	linked := false
	for row := range s.parents {
		parent, _ := s.parentOf(s.index, row)
		s.parents[row], linked = int32(parent), linked || parent >= 0
		// A reply may be there twice, and have its parent only where it lies inside that.
		if first := s.index.find(row, s.index.id(row)); s.nesting != nil && first >= 0 && first < row &&
			s.parents[first] < 0 {
			s.parents[first] = int32(parent)
		}
	}
	if _, given := s.given["parent"]; !linked && (!given || s.maps("parent")) {
		s.linkByOrder()
	}
}

// judgeTops decides what the rows that answer no other row are.
func (s *sheet) judgeTops(in *format.Input) {
	tops, orphans, threads := 0, map[string]map[string]int{}, map[string]bool{}
	for row := range s.Len() {
		s.hasComments = s.hasComments || s.maps("kind") && nameOf(s.get(row, "kind").Trimmed()).has(commentWords, replyWords)
		if s.parents[row] >= 0 || s.skipped[row] != 0 {
			continue
		}
		threadID := s.threadOf(row)
		if absent := s.absentParent(row); absent == "" {
			tops, threads[threadID] = tops+1, true
		} else if tops == 0 {
			if upper := s.upper(row); upper.sheet != nil {
				threadID = "\x00" + strconv.Itoa(upper.row)
			}
			if orphans[threadID] == nil {
				orphans[threadID] = map[string]int{}
			}
			orphans[threadID][absent]++
		}
	}
	// Where every row names a parent, the one that most of a thread name is its source, under another id.
	s.sources = map[string]bool{}
	for threadID, counts := range orphans {
		commonest := ""
		for id, n := range counts {
			if cmp.Or(n-counts[commonest], cmp.Compare(commonest, id)) > 0 {
				commonest = id
			}
		}
		s.sources[commonest] = s.sources[commonest] || tops == 0 && threadID != "" && !threads[threadID] &&
			(s.platform == "" || threadID[0] == 0) && !s.first("thread").says("conversation")
	}
	comments, title, thread := s.ofComments() || s.platform == format.YouTube, s.first("title"), s.first("thread")
	s.ownTitles = s.maps("title") && (!s.maps("text") || s.repeatsSubjects() ||
		title.variety() > 0.5 && (s.cover(title) < nearlyAll || !s.maps("thread") && !comments))
	s.ofPosts = !comments && (len(s.below) > 0 && (s.aboveSheet == nil || s.list.endsIn(postWords) || s.ownTitles) ||
		s.ownTitles && !s.isLinked() && !s.maps("thread") && s.cover(title) >= nearlyAll) ||
		s.maps("id") && thread == s.first("id")
	s.oneThread = s.isLinked() && !s.maps("thread") && !s.ownTitles && !s.ofPosts && (s.platform == format.YouTube ||
		tops > 1 && (comments || s.byOrder && !s.asChat && !s.ofMessages() ||
			s.platform == "" && in.Options.Claim != ""))
	s.mayBeComments = s.isLinked() && !s.maps("thread") && !s.maps("source") && !s.maps("title") && !s.ofPosts &&
		s.aboveSheet == nil && !s.oneThread && tops > 1 && s.platform == "" && !s.ofMessages()
	// The first row of a forum's topic is its opening post.
	s.opened = (thread.has(threadWords) && s.first("id").has(postWords) || s.maps("thread") && s.list.leaf == "posts") &&
		s.platform == "" && !thread.says("conversation") && !s.maps("source") && s.aboveSheet == nil && !s.ownTitles
	s.sourceless = !s.opened && (!s.isLinked() || s.global && s.platform != "" || thread.says("wrapper") ||
		tops > len(threads) ||
		thread.has(subjectWords) && (comments || !thread.has(postWords)) || thread.kind == link || comments && s.paths)
}

// repeatsSubjects reports whether replies have their source's title after "Re:", as in mail and forums.
func (s *sheet) repeatsSubjects() bool {
	replies, marked := 0, 0
	for _, row := range s.probe {
		mark := strings.HasPrefix(strings.ToLower(s.get(row, "title").Trimmed()), "re:")
		replies, marked = replies+format.One(s.parents[row] >= 0), marked+format.One(mark && s.parents[row] >= 0)
	}
	return 2*marked > replies
}

// isLinked reports whether the table can say that a row answers another.
func (s *sheet) isLinked() bool { return s.isLinkedByIDs() || s.byOrder }

func (m *mapping) isLinkedByIDs() bool { return m.maps("parent") || m.paths || m.nesting != nil }

// absentParent returns the id of the post that a row names and the table lacks, unless that is its thread's.
func (s *sheet) absentParent(row int) string {
	if s.byOrder {
		return ""
	}
	_, absent := s.parentOf(s.index, row)
	if top, _, isReply := strings.Cut(s.index.id(row), "."); s.platform == format.YouTube && isReply && absent == "" {
		return top
	}
	return absent
}
