package table

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"hearsay/internal/format"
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

func (*tables) Matches(p format.Piece) bool { return p.Table != nil }

func (all *tables) Read(in *format.Input, p format.Piece) error {
	m := newMapping(p.Table, all.columns)
	if err := holdsPosts(m, p.File); err != nil {
		return err
	}
	if err := cmp.Or(m.LoadRows(), m.choose()); err != nil {
		return err
	}
	if !m.maps("text") && !m.maps("title") {
		return &format.UnknownColumns{Table: m.Table}
	}
	s := newSheet(m, p.File, in)
	if chosen := m.describe(); chosen != "" {
		in.Notes = append(in.Notes, fmt.Sprintf("%s: read with --columns %s", p.Name, chosen))
	}
	all.sheets = append(all.sheets, s)
	return nil
}

// holdsPosts judges by the header. A file that merely lies in a folder needs more than a column of text.
func holdsPosts(m *mapping, f *format.File) error {
	unknown := &format.UnknownColumns{Table: m.Table}
	linked := m.mayHold("parent", "thread", "source")
	switch {
	case m.maps("text"):
		return nil
	case m.Has("target") && m.Has("stance") && !linked: // stances towards a topic, which package expand reads
		return unknown
	case m.mayHold("text") && (f.Named || linked || format.TableName.MatchString(f.Path) && len(m.Names) > 1):
		return nil
	case m.mayHold("title") && m.Has("id", "postid", "submissionid", "videoid") &&
		(f.Named || format.TableName.MatchString(f.Path)):
		return nil
	case !f.Named && m.Has("id") && m.Has("parentid") && m.Has("threadid"):
		return errors.New(unknown.Error()) // meant to be read, so it is not skipped
	}
	return unknown
}

func (all *tables) Finish(in *format.Input) error {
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
			err := in.EachRow(format.Piece{Place: format.Place{File: s.file}, Table: s.Table}, func(r format.Row) error {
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
func (all *tables) checkGivenColumns(in *format.Input) error {
	for _, name := range slices.Sorted(maps.Keys(all.columns)) {
		column := all.columns[name]
		if column == "" || len(all.sheets) == 0 ||
			slices.ContainsFunc(all.sheets, func(s *sheet) bool { return s.Has(format.ColumnKey(column)) }) {
			continue
		}
		s := all.sheets[max(slices.IndexFunc(all.sheets, func(s *sheet) bool { return !s.own }), 0)]
		err := fmt.Errorf("%s: --columns names %.40q, but its columns are %s", s.file.Name, column, format.Quoted(s.Written))
		if !s.own {
			return err
		}
		in.Warn("%v", err)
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
			for _, r := range other.Rows {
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

func (all *tables) addRow(in *format.Input, s *sheet, r format.Row, homes map[string]home) error {
	if s.isRetweet(r) {
		in.Skipped[format.SkippedRetweet]++
		return nil
	}
	if s.isTotal(r) {
		in.Skipped["row of totals"]++
		return nil
	}
	e, threadID, err := s.entry(r, in.Options)
	if err != nil {
		return err
	}
	if !s.maps("id") || e.ID == "" && s.Has(format.ColumnKey(nestedID)) {
		all.numbers++
		e.ID = "row-" + strconv.Itoa(all.numbers)
	}
	title, source := s.text(r, "title"), s.text(r, "source")
	opens := s.ofPosts || e.Parent == "" && s.opensThread(r, e, threadID, source)
	if opens {
		e.Text = format.JoinTitle(title, cmp.Or(e.Text, source))
		threadID, title, source = cmp.Or(threadID, e.ID), "", ""
	}
	if opens || s.isFrom("id", "postid") || s.isFrom("text", "posttext", "post") {
		e.Post = s.withPostColumns(r, e.Post)
	}
	e.Meta.URL = cmp.Or(e.Meta.URL, s.addressOf(e.Post, threadID))
	source = format.JoinTitle(title, source)
	switch {
	case threadID != "":
	case s.own:
		return errors.New("the row has no thread_id")
	case source != "":
		threadID = all.threadOf(s, source, e.Facts)
	case s.maps("parent") && !s.oneThread:
		return in.AddPost(e)
	default:
		threadID = s.listID()
	}
	h, away := homes[threadID]
	if away {
		e.Scope = h.scope
	}
	d := in.Open(e.At, e.Key(threadID))
	switch {
	case away && s.ofPosts:
		e.ID, d.SourceID = h.sourceID, h.sourceID
	case away:
	case opens && !s.own:
		d.SourceID = e.ID
	case d.SourceID == "" && !s.own && (source != "" || s.lacksSources()):
		if d.SourceID = threadID; s.clashes[threadID] {
			d.SourceID = "source-" + threadID
		}
	case s.own && e.Parent == "" && d.Conflicts(e.Post):
		return fmt.Errorf("a second thread has the id %.60q, like the one from line %d; give each its own",
			threadID, d.At.Line)
	}
	if d.TopLevel = d.TopLevel || !s.own; d.Beside == nil && source != "" {
		d.Beside = new(s.withPostColumns(r, thread.Post{ID: threadID, Text: source}))
		d.Beside.Meta.URL = cmp.Or(d.Beside.Meta.URL, s.addressOf(*d.Beside, threadID))
	}
	if err := format.CheckLength(thread.Post{ID: threadID, Text: source}); err != nil {
		return err
	}
	return in.AddTo(d, e)
}

// threadOf gives the pairs with one source one thread.
func (all *tables) threadOf(s *sheet, source string, f *format.Facts) string {
	key := source
	if f != nil {
		key += "\x00" + f.Split
	}
	if s.bySource[key] == "" {
		all.sources++
		s.bySource[key] = "source-" + strconv.Itoa(all.sources)
	}
	return s.bySource[key]
}

// listID names the thread of a list of comments. A folder may hold a list for each video.
func (s *sheet) listID() string {
	if s.file.Named {
		return "source"
	}
	stem, _, _ := strings.Cut(s.file.Base(), ".")
	return cmp.Or(stem, "source")
}
