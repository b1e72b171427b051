package corpus

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"hearsay/thread"
)

// tables makes threads of any table of posts. It holds them all until the end,
// since one may have the posts and another their comments.
type tables struct {
	columns map[string]string
	sheets  []*sheet
	sources int // of pairs so far
	numbers int // the rows so far that had no id
}

func (*tables) matches(p piece) bool { return p.table != nil }

func (all *tables) read(in *input, p piece) error {
	m := newMapping(p.table, all.columns)
	if err := holdsPosts(m, p.file); err != nil {
		return err
	}
	if err := cmp.Or(m.loadRows(), m.choose()); err != nil {
		return err
	}
	if !m.maps("text") && !m.maps("title") {
		return &unknownColumns{m.table}
	}
	s := newSheet(m, p.file, in)
	if chosen := m.describe(); chosen != "" {
		in.Notes = append(in.Notes, fmt.Sprintf("%s: read with --columns %s", p.name, chosen))
	}
	all.sheets = append(all.sheets, s)
	return nil
}

// holdsPosts judges by the header. A file that merely lies in a folder needs more than a column of text.
func holdsPosts(m *mapping, f *file) error {
	unknown := &unknownColumns{m.table}
	linked := m.mayHold("parent", "thread", "source")
	switch {
	case m.maps("text"):
		return nil
	case m.has("target") && m.has("stance") && !linked: // stances towards a topic, which package expand reads
		return unknown
	case m.mayHold("text") && (f.named || linked || tableName.MatchString(f.path) && len(m.names) > 1):
		return nil
	case m.mayHold("title") && m.has("id", "postid", "submissionid", "videoid") &&
		(f.named || tableName.MatchString(f.path)):
		return nil
	case !f.named && m.has("id") && m.has("parentid") && m.has("threadid"):
		return errors.New(unknown.Error()) // meant to be read, so it is not skipped
	}
	return unknown
}

func (all *tables) finish(in *input) error {
	if err := all.checkGivenColumns(in); err != nil {
		return err
	}
	homes := all.findPosts()
	for _, ofPosts := range []bool{true, false} {
		for _, s := range all.sheets {
			if s.ofPosts != ofPosts {
				continue
			}
			s.prepare(in)
			err := in.eachRow(piece{place: place{file: s.file}, table: s.table}, func(r row) error {
				return all.addRow(in, s, r, homes)
			})
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// checkGivenColumns lets a name be absent from a table, as it may be meant for another.
func (all *tables) checkGivenColumns(in *input) error {
	for _, name := range slices.Sorted(maps.Keys(all.columns)) {
		column := all.columns[name]
		if column == "" || len(all.sheets) == 0 ||
			slices.ContainsFunc(all.sheets, func(s *sheet) bool { return s.has(columnKey(column)) }) {
			continue
		}
		s := all.sheets[max(slices.IndexFunc(all.sheets, func(s *sheet) bool { return !s.own }), 0)]
		err := fmt.Errorf("%s: --columns names %.40q, but its columns are %s", s.file.name, column, quoted(s.written))
		if !s.own {
			return err
		}
		in.warn("%v", err)
	}
	return nil
}

// home is where the comments on a post of another table are gathered.
type home struct {
	scope    string
	sourceID string
}

// findPosts marks the tables whose rows are sources, and returns the homes of those that have comments.
func (all *tables) findPosts() map[string]home {
	homes := map[string]home{}
	for _, s := range all.sheets {
		if len(all.sheets) < 2 || !s.mayBeOfPosts() {
			continue
		}
		ids := s.ids()
		for _, other := range all.sheets {
			if other == s || other.mayBeOfPosts() {
				continue
			}
			own := other.ids()
			for _, r := range other.rows {
				id := other.id(r, "thread")
				if !other.maps("thread") || other.own {
					id = other.id(r, "parent")
				}
				// Tables of a database number their posts and their comments alike.
				clash := own[id] && other.isFrom("thread", "postid", "articleid", "claimid") && other.platform == ""
				if _, found := homes[id]; found || !ids[id] || own[id] && !clash {
					continue
				}
				if s.ofPosts, homes[id] = true, (home{other.scope, id}); clash {
					homes[id] = home{other.scope, "post-" + id}
				}
			}
		}
	}
	return homes
}

func (all *tables) addRow(in *input, s *sheet, r row, homes map[string]home) error {
	if s.isRetweet(r) {
		in.Skipped[skippedRetweet]++
		return nil
	}
	if s.isTotal(r) {
		in.Skipped["row of totals"]++
		return nil
	}
	e, threadID, err := s.entry(r, in.options)
	if err != nil {
		return err
	}
	if !s.maps("id") || e.ID == "" && s.has(columnKey(nestedID)) {
		all.numbers++
		e.ID = "row-" + strconv.Itoa(all.numbers)
	}
	title, source := s.text(r, "title"), s.text(r, "source")
	opens := s.ofPosts || e.Parent == "" && s.opensThread(r, e, threadID, source)
	if opens {
		e.Text = joinTitle(title, cmp.Or(e.Text, source))
		threadID, title, source = cmp.Or(threadID, e.ID), "", ""
	}
	if opens || s.isFrom("id", "postid") || s.isFrom("text", "posttext", "post") {
		e.Post = s.withPostColumns(r, e.Post)
	}
	e.Meta.URL = cmp.Or(e.Meta.URL, s.addressOf(e.Post, threadID))
	source = joinTitle(title, source)
	switch {
	case threadID != "":
	case s.own:
		return errors.New("the row has no thread_id")
	case source != "":
		threadID = all.threadOf(s, source, e.facts)
	case s.maps("parent") && !s.oneThread:
		return in.addPost(e)
	default:
		threadID = s.listID()
	}
	h, away := homes[threadID]
	if away {
		e.scope = h.scope
	}
	d := in.open(e.at, e.key(threadID))
	switch {
	case away && s.ofPosts:
		e.ID, d.sourceID = h.sourceID, h.sourceID
	case away:
	case opens && !s.own:
		d.sourceID = e.ID
	case d.sourceID == "" && !s.own && (source != "" || s.lacksSources()):
		if d.sourceID = threadID; s.clashes[threadID] {
			d.sourceID = "source-" + threadID
		}
	case s.own && e.Parent == "" && d.conflicts(e.Post):
		return fmt.Errorf("a second thread has the id %.60q, like the one from line %d; give each its own",
			threadID, d.at.line)
	}
	if d.topLevel = d.topLevel || !s.own; d.source == nil && source != "" {
		d.source = new(s.withPostColumns(r, thread.Post{ID: threadID, Text: source}))
		d.source.Meta.URL = cmp.Or(d.source.Meta.URL, s.addressOf(*d.source, threadID))
	}
	if err := checkLength(thread.Post{ID: threadID, Text: source}); err != nil {
		return err
	}
	return in.addTo(d, e)
}

// threadOf gives the pairs with one source one thread.
func (all *tables) threadOf(s *sheet, source string, f *facts) string {
	key := source
	if f != nil {
		key += "\x00" + f.split
	}
	if s.bySource[key] == "" {
		all.sources++
		s.bySource[key] = "source-" + strconv.Itoa(all.sources)
	}
	return s.bySource[key]
}

// listID names the thread of a list of comments. A folder may hold a list for each video.
func (s *sheet) listID() string {
	if s.file.named {
		return "source"
	}
	stem, _, _ := strings.Cut(s.file.base(), ".")
	return cmp.Or(stem, "source")
}
