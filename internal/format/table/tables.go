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
)

// tables makes threads of any table of posts. It holds them all until the end,
// since one may have the posts and another their comments.
type tables struct {
	columns map[string]string
	sheets  []*sheet
	sources int // of pairs so far
}

func (*tables) Matches(p format.Piece) bool { return p.Table != nil }

func (all *tables) Read(in *format.Input, p format.Piece) error {
	sheets, err := readSheets(in, newMapping(p.Table, p.File, all.columns), 0)
	if unknown, told := errors.AsType[*format.ColumnsError](err); told && unknown.Readings == nil &&
		!p.Named && p.Table.Has("id") && p.Table.Has("parentid") && p.Table.Has("threadid") {
		return errors.New(err.Error()) // meant to be read, so it is not skipped
	} else if told && unknown.Readings != nil && !in.SkipBad {
		return format.Placed(fmt.Errorf("%s: %w", p.Name, err))
	}
	all.sheets = append(all.sheets, sheets...)
	return err
}

func (all *tables) Finish(in *format.Input) error {
	if err := all.checkGivenColumns(in); err != nil {
		return err
	}
	all.dropNotes(in)
	for _, s := range all.sheets {
		if s.aboveSheet != nil {
			s.aboveSheet.addBelow(s)
		}
	}
	join(all.sheets)
	numbered := 0
	for _, s := range all.sheets {
		s.numbers = numbered
		if s.prepare(in); !s.maps("id") || s.nesting != nil {
			numbered += s.Len()
		}
		s.tell(in)
	}
	// The upper sheets go first, so that threads come in the order of their sources.
	slices.SortStableFunc(all.sheets, func(a, b *sheet) int {
		return format.One(a.aboveSheet != nil) - format.One(b.aboveSheet != nil)
	})
	for _, s := range all.sheets {
		for row := range s.Len() {
			home, err := all.addRow(in, s, row)
			if err := cmp.Or(in.BadRow(home, s.file.AtLine(s.Line(row)), err), in.Ctx.Err()); err != nil {
				return err
			}
		}
	}
	all.sheets = nil
	return nil
}

// dropNotes leaves out a sheet of nothing but unnamed prose, such as "Read me", where its workbook has
// posts in another.
func (all *tables) dropNotes(in *format.Input) {
	isNotes := func(s *sheet) bool {
		return len(s.fields) == 1 && !s.Records && !s.first("text").endsIn(textWords, commentWords, postWords) &&
			s.given["text"] == ""
	}
	books := map[string]bool{}
	for _, s := range all.sheets {
		books[s.file.Path] = books[s.file.Path] || !isNotes(s)
	}
	all.sheets = slices.DeleteFunc(all.sheets, func(s *sheet) bool {
		dropped := isNotes(s) && books[s.file.Path] && s.file.Unit != ""
		format.Count(in.Skipped, skippedSheet, format.One(dropped))
		return dropped
	})
}

// checkGivenColumns lets a name be absent from a table, as it may be meant for another.
func (all *tables) checkGivenColumns(in *format.Input) error {
	for _, name := range slices.Sorted(maps.Keys(all.columns)) {
		column := all.columns[name]
		if column == "" || len(all.sheets) == 0 ||
			slices.ContainsFunc(all.sheets, func(s *sheet) bool { return s.find(column) != nil }) {
			continue
		}
		s := all.sheets[max(slices.IndexFunc(all.sheets, func(s *sheet) bool { return !s.own }), 0)]
		err := fmt.Errorf("%s: --columns names %.40q, but its columns are %s", s.file.Name, column, format.Quoted(s.Names()))
		if !s.own {
			return err
		}
		in.Warn("%v", err)
	}
	return nil
}

// addRow returns the row's thread too, where that is known.
func (all *tables) addRow(in *format.Input, s *sheet, row int) (*format.Pooled, error) {
	if s.skipped != nil && s.skipped[row] != 0 {
		if reason := s.skipped[row]; reason != standIn {
			in.Skipped[skipReasons[reason]]++
		}
		return nil, nil
	}
	e, err := s.entry(in, row)
	if err = cmp.Or(s.Bad[row], err); err != nil {
		return s.knownHome(in, row), err
	}
	if s.own {
		return all.addOwnRow(in, s, row, e)
	}
	d := all.homeOf(in, place{s, row})
	e.Parent = s.parentID(row, d)
	if s.opens(row) {
		e.Text, e.Parent = withTitle(s.text(row, "title"), cmp.Or(e.Text, s.text(row, "source"))), ""
	}
	if s.opens(row) || s.first("id").is("postid") || s.first("text").isAny("posttext post") {
		e.Post = s.withPostColumns(row, e.Post)
	}
	if d == nil {
		e.Meta.URL = cmp.Or(e.Meta.URL, s.addressOf(e.Post, ""))
		return nil, in.AddPost(e)
	}
	e.Meta.URL = cmp.Or(e.Meta.URL, s.addressOf(e.Post, d.ID))
	if d.Beside != nil {
		err = format.CheckLength(*d.Beside)
	}
	return d, cmp.Or(err, in.AddTo(d, e))
}

// withTitle does not repeat a title that was made of the text.
func withTitle(title, text string) string {
	if strings.HasPrefix(text, title) {
		return text
	}
	return format.JoinTitle(title, text)
}

// knownHome returns the thread of a bad row, if its cells still tell.
func (s *sheet) knownHome(in *format.Input, row int) *format.Pooled {
	if upper := s.upper(row); upper.sheet != nil && upper.homes != nil {
		return upper.homes[upper.row]
	} else if s.parents != nil && s.parents[row] >= 0 {
		return s.homes[s.parents[row]]
	}
	return in.Drafts[format.Scoped{Scope: s.scope, ID: s.threadOf(row)}]
}

func (all *tables) addOwnRow(in *format.Input, s *sheet, row int, e format.Entry) (*format.Pooled, error) {
	threadID := s.threadOf(row)
	if threadID == "" {
		return nil, errors.New("the row has no thread_id")
	}
	var d *format.Pooled
	if upper := s.upper(row); upper.sheet != nil {
		if d = all.homeOf(in, upper); e.Parent == "" || e.Parent == upper.index.id(upper.row) {
			e.Parent = upper.postID(upper.row)
		}
	}
	if d == nil {
		d = in.Open(e.At, e.Key(threadID))
	}
	if _, otherText := in.OtherTop(d, e.Post); otherText {
		return d, fmt.Errorf("a second thread has the id %.60q, like the one from line %d; give each its own", threadID,
			d.At.Line)
	}
	if source := s.text(row, "source"); source != "" && d.Beside == nil {
		d.Beside = s.sourceBeside(row, threadID, source)
	}
	return d, in.AddTo(d, e)
}

// homeOf returns the thread of a row: that of the row at the top of its branch. It is nil where the top
// names an absent parent and no thread, which another file may yet supply.
func (all *tables) homeOf(in *format.Input, at place) *format.Pooled {
	var trail []place
	var home *format.Pooled
	for {
		if home = at.homes[at.row]; home != nil {
			break
		}
		trail, at.homes[at.row] = append(trail, at), &unknownHome // which also ends a cycle
		parent, upper := int(at.parents[at.row]), at.upper(at.row)
		if parent >= 0 && at.sharesThread(at.row, parent) && at.homes[parent] != &unknownHome {
			at.row = parent
			continue
		} else if upper.sheet == nil || at.opens(at.row) {
			home = all.open(in, at.sheet, at.row)
			break
		}
		at = upper
	}
	for _, passed := range trail {
		passed.homes[passed.row] = cmp.Or(home, &unknownHome)
	}
	if home == &unknownHome {
		return nil
	}
	return home
}

var unknownHome format.Pooled

// sharesThread is false where ids repeat in other threads, and a reply has found the wrong row.
func (s *sheet) sharesThread(row, parent int) bool {
	here, above := s.threadOf(row), s.threadOf(parent)
	return here == above || here == "" || meansNone(above) || s.first("thread") == s.first("id")
}

// open finds or makes the thread of a row that answers no other.
func (all *tables) open(in *format.Input, s *sheet, row int) *format.Pooled {
	at, id, threadID := s.file.AtLine(s.Line(row)), s.postID(row), s.threadOf(row)
	key := format.Scoped{Scope: s.scope, ID: threadID}
	source := withTitle(s.text(row, "title"), s.text(row, "source"))
	isOrphan := s.parents[row] >= 0 || s.absentParent(row) != ""
	sourceID := ""
	switch {
	case s.opens(row) || s.skipped[row] == standIn:
		if s.ofPosts && s.maps("id") || threadID == "" {
			key.ID = cmp.Or(s.index.id(row), id)
		}
		if sourceID, source = id, ""; s.within != nil && s.within != s.first("thread") {
			key.Scope += " " + s.within.value(row)
		}
	case threadID != "" && s.opened && !isOrphan:
		d := in.Open(at, key)
		d.TopLevel, d.SourceID = true, cmp.Or(d.SourceID, id)
		if d.SourceID == id && !strings.HasPrefix(s.text(row, "text"), source) {
			d.Title = source
		}
		return d
	case threadID != "":
		if source != "" || s.sourceless || s.sources[s.absentParent(row)] {
			sourceID = threadID
		}
		// The replies in a table of pairs may be numbered as their sources are.
		if twin := s.index.find(row, threadID); twin >= 0 && sourceID == threadID && s.threadOf(twin) == threadID &&
			!s.opens(twin) &&
			(s.isNamesake(twin) || s.first("id").isSmall()) {
			sourceID = "source-" + threadID
		}
	case source != "":
		key = format.Scoped{Scope: s.file.Scope(), ID: all.numberOf(s, source+"\x00"+s.get(row, "split").Present())}
		sourceID = key.ID
	case s.isLinked() && !s.oneThread:
		return nil
	case in.Options.Separate && !s.isLinked():
		key.ID, sourceID = id, "source-"+id
	default:
		key = format.Scoped{Scope: s.file.Scope(), ID: s.listID()}
		sourceID = key.ID
	}
	d := in.Open(at, key)
	if d.TopLevel = true; d.SourceID == "" || sourceID == id && !s.opened && d.SourceID == key.ID {
		d.SourceID = sourceID
	}
	if d.Beside == nil && source != "" {
		d.Beside = s.sourceBeside(row, key.ID, source)
	}
	return d
}

// numberOf gives the pairs with one source one thread.
func (all *tables) numberOf(s *sheet, source string) string {
	if s.bySource[source] == "" {
		all.sources++
		s.bySource[source] = "source-" + strconv.Itoa(all.sources)
	}
	return s.bySource[source]
}

// listID names the thread of a list of comments. A folder may hold a list for each video.
func (s *sheet) listID() string {
	if s.file.Named {
		return "source"
	}
	stem, _, _ := strings.Cut(s.file.Base(), ".")
	return cmp.Or(stem, "source")
}
