package corpus

import (
	"cmp"
	"errors"

	"hearsay/thread"
)

const skippedStance = "stance of a post that is not in the input"

// stanceTable labels posts by their ids. It has no text, so it can be shared where the posts cannot.
type stanceTable struct {
	columns map[string]string
	rows    map[scoped]*stanceRow // by thread, where the table names it
}

type stanceRow struct {
	stance, basis string
	claim         *bool // on a source's row
	used          bool
}

func (s *stanceTable) matches(p piece) bool {
	return p.table.has("id") && p.table.has("stance") && !newMapping(p.table, s.columns).mayHold("text", "parent")
}

func (s *stanceTable) read(in *input, p piece) error {
	if s.rows == nil {
		s.rows = map[scoped]*stanceRow{}
	}
	in.explain(p.file, &unknownColumns{p.table}) // its text may be under a name that we do not know
	return in.eachRow(p, func(r row) error {
		cell := func(key string) scalar { return p.table.cell(r, key) }
		id, idErr := cellID("id", cell("id"))
		threadID, threadErr := cellID("thread_id", cell("threadid"))
		stance, stanceErr := in.options.stance(cell("stance"))
		basis, basisErr := oneOf("basis", cell("basis"), thread.Bases)
		if err := cmp.Or(idErr, threadErr, stanceErr, basisErr); err != nil {
			return err
		}
		key := scoped{threadID, id}
		earlier := cmp.Or(s.rows[key], &stanceRow{})
		if earlier.stance != "" && stance != "" && earlier.stance != stance {
			return errors.New("the post has another stance above")
		}
		s.rows[key] = &stanceRow{
			stance: cmp.Or(stance, earlier.stance), basis: cmp.Or(basis, earlier.basis),
			claim: cmp.Or(cell("claim").answer(), earlier.claim),
		}
		return nil
	})
}

// label fills in what a thread lacks.
func (s *stanceTable) label(t *thread.Thread) {
	for i := range t.Posts {
		post := &t.Posts[i]
		row := cmp.Or(s.rows[scoped{t.ID, post.ID}], s.rows[scoped{"", post.ID}])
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

func (s *stanceTable) account(in *input) {
	for _, row := range s.rows {
		if !row.used {
			in.Skipped[skippedStance]++
		}
	}
}
