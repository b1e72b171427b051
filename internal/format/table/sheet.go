package table

import (
	"cmp"
	"regexp"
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
	wrapped    bool // its column of threads was made of a wrapper's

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

	ofPosts     bool            // each row that answers none is a source
	ownTitles   bool            // a title is that of its row, and not of the post above it
	oneThread   bool            // its rows with no parent all answer one source that it lacks
	sourceless  bool            // its threads are named for something that is no row, such as a video
	opened      bool            // the first row of each thread is its source
	byOrder     bool            // the order of the rows, and no id, tells their parents
	hasComments bool            // some rows say that they are comments, so one that says it is a post is a source
	sources     map[string]bool // the absent parents that are the sources of their threads
	bySource    map[string]string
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
		if !slices.ContainsFunc(s.first("parent").values, func(id string) bool { return len(id) > 12 && strings.ContainsAny(id, ".,+") }) &&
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
	if s.global = s.maps("id") && s.within == nil && (s.platform == format.Reddit || isLong("id") && isLong("thread")); s.global {
		s.scope = cmp.Or(s.platform, "tables")
	}
	s.link()
	s.markSkipped()
	s.judgeTops(in)
}

func (s *sheet) link() {
	s.parents, s.homes = make([]int32, s.Len()), make([]*format.Pooled, s.Len())
	linked := false
	for row := range s.parents {
		parent, _ := s.parentOf(s.index, row)
		s.parents[row], linked = int32(parent), linked || parent >= 0
	}
	if !linked && !s.linkByAuthor() && s.first("parent").kind == empty {
		s.linkByDepth()
	}
}

// linkByAuthor reads a column of parents that names people: a row answers that person's latest.
func (s *sheet) linkByAuthor() bool {
	latest, found, named := map[[2]string]int32{}, slices.Clone(s.parents), 0
	person := func(row int, name string) [2]string {
		return [2]string{s.get(row, "thread").Trimmed(), strings.TrimPrefix(s.get(row, name).Present(), "@")}
	}
	for row := 0; row < s.Len() && s.maps("parent") && s.maps("author"); row++ {
		if answered := person(row, "parent"); !meansNone(answered[1]) {
			earlier, seen := latest[answered]
			if named += 2*format.One(seen) - 1; seen {
				found[row] = earlier
			}
		}
		latest[person(row, "author")] = int32(row)
	}
	if named > 0 {
		s.parents, s.byOrder = found, true
	}
	return named > 0
}

var replyKind = regexp.MustCompile(`(?i)^(sub.?comment|.*\brepl(y|ies)|(comment.)?reply|child|二级评论|子评论|回复)$`)

// linkByDepth reads a tree that is written as an outline: each row has its depth, or says that it is a reply.
func (s *sheet) linkByDepth() {
	for _, c := range s.columns {
		var depthOf func(value string) int
		switch {
		case c.kind == number && c.endsIn(wordsOf("depth level indent")) && !c.has(personWords):
			depthOf = func(value string) int { return format.Scalar(value).Amount() }
		case c.isAny("isreply reply ischild") && c.all(func(value string) bool { return format.Scalar(value).Answer() != nil }):
			depthOf = func(value string) int {
				return format.One(value != "" && *cmp.Or(format.Scalar(value).Answer(), new(false)))
			}
		case c.isKind() && !s.ofMessages():
			depthOf = func(value string) int { return format.One(replyKind.MatchString(value)) }
		default:
			continue
		}
		if parents := s.outline(c, depthOf); parents != nil {
			s.parents, s.byOrder = parents, true
			return
		}
	}
}

// outline is nil where the depths are not those of rows in the order of their tree.
func (s *sheet) outline(c *column, depthOf func(string) int) []int32 {
	parents, top, linked := slices.Clone(s.parents), depthOf(c.value(0)), false
	var path []int32
	for row := range parents {
		depth := depthOf(c.value(row)) - top
		if depth < 0 || depth > len(path) || depth > 0 && s.get(row, "thread") != s.get(row-1, "thread") {
			s.doubtOrder(c)
			return nil
		}
		if path = append(path[:depth], int32(row)); depth > 0 {
			parents[row], linked = path[depth-1], true
		}
	}
	if !linked {
		return nil
	}
	return parents
}

func (s *sheet) doubtOrder(c *column) {
	s.file.Doubt("The column " + strconv.Quote(c.Name) + " says that some rows answer others, but not which, " +
		"so all were read as answers to the source.")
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
	s.ownTitles = s.maps("title") && (!s.maps("text") || title.variety() > 0.5 && (s.cover(title) < nearlyAll || !s.maps("thread") && !comments))
	s.ofPosts = !comments && (len(s.below) > 0 && (s.aboveSheet == nil || s.list.endsIn(postWords) || s.ownTitles) ||
		s.ownTitles && !s.isLinked() && !s.maps("thread") && s.cover(title) >= nearlyAll) ||
		s.maps("id") && thread == s.first("id")
	s.oneThread = s.isLinked() && !s.maps("thread") && !s.ownTitles && !s.ofPosts && (s.platform == format.YouTube ||
		tops > 1 && (comments || s.byOrder && !s.ofMessages() || s.platform == "" && in.Options.Claim != ""))
	// The first row of a forum's topic is its opening post.
	opened := thread.has(threadWords) && s.first("id").has(postWords) && s.platform == "" && !thread.says("conversation")
	s.sourceless = !opened && (!s.isLinked() || s.global && s.platform != "" || s.wrapped || tops > len(threads) ||
		thread.has(subjectWords) && (comments || !thread.has(postWords)) || thread.kind == link || comments && s.paths)
	s.opened = opened && !s.maps("source") && !s.maps("title")
}

// isLinked reports whether the table can say that a row answers another.
func (s *sheet) isLinked() bool { return s.maps("parent") || s.paths || s.nesting != nil || s.byOrder }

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
