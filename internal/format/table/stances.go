package table

import (
	"cmp"
	"errors"

	"hearsay/internal/format"
	"hearsay/thread"
)

// stanceTable labels posts by their ids. It has no text, so it can be shared where the posts cannot.
type stanceTable struct {
	columns map[string]string
	rows    map[format.Scoped]*stanceRow // by thread, where the table names it
}

type stanceRow struct {
	stance, basis string
	claim         *bool // on a source's row
	used          bool
}

func (s *stanceTable) Matches(p format.Piece) bool {
	if !p.Table.Has("id") || !p.Table.Has("stance") {
		return false
	}
	m := newMapping(p.Table, p.File, s.columns)
	m.chooseText()
	// Prose under another name may be an annotator's remarks.
	return !m.own && len(m.named(usualNames("parent"))) == 0 && !m.maps("parent") &&
		(!m.maps("text") || !m.first("text").endsIn(textWords) && !m.first("text").isAny(usualNames("text")+" "+rareTexts) &&
			s.columns["text"] == "")
}

func (s *stanceTable) Read(in *format.Input, p format.Piece) error {
	if s.rows == nil {
		s.rows = map[format.Scoped]*stanceRow{}
	}
	in.Explain(p.File, noText(p.File, p.Table)) // its text may be under a name that we do not know
	return in.EachRow(p, func(r int) error {
		cell := func(key string) format.Scalar { return p.Table.Cell(r, key) }
		id, idErr := format.CellID("id", cell("id"))
		threadID, threadErr := format.CellID("thread_id", cell("threadid"))
		stance, stanceErr := in.Options.Stance(cell("stance"))
		basis, basisErr := format.OneOf("basis", cell("basis"), thread.Bases)
		if err := cmp.Or(idErr, threadErr, stanceErr, basisErr); err != nil {
			return err
		}
		key := format.Scoped{Scope: threadID, ID: id}
		earlier := cmp.Or(s.rows[key], &stanceRow{})
		if earlier.stance != "" && stance != "" && earlier.stance != stance {
			return errors.New("the post has another stance above")
		}
		s.rows[key] = &stanceRow{
			stance: cmp.Or(stance, earlier.stance), basis: cmp.Or(basis, earlier.basis),
			claim: cmp.Or(cell("claim").Answer(), earlier.claim),
		}
		return nil
	})
}

// Label fills in what a thread lacks.
func (s *stanceTable) Label(t *thread.Thread) {
	for i := range t.Posts {
		post := &t.Posts[i]
		row := cmp.Or(s.rows[format.Scoped{Scope: t.ID, ID: post.ID}], s.rows[format.Scoped{Scope: "", ID: post.ID}])
		if row == nil || post.StandIn {
			continue
		}
		row.used = true
		if post.Stance = cmp.Or(post.Stance, row.stance); post.Stance == row.stance || row.stance == "" {
			post.Basis = cmp.Or(post.Basis, row.basis)
		}
		if i == 0 {
			t.Claim = cmp.Or(t.Claim, row.claim)
		}
	}
}

func (s *stanceTable) Account(in *format.Input) {
	for _, row := range s.rows {
		if !row.used {
			in.Skipped[format.SkippedStance]++
		}
	}
}
