package corpus

import (
	"bufio"
	"cmp"
	"errors"

	"hearsay/thread"
)

// stanceTable labels posts by their ids. It has no text, so it can be shared where the posts cannot.
type stanceTable map[scoped]*stanceRow // by thread, where the table names it

type stanceRow struct {
	stance, basis string
	claim         *bool // on a source's row
	used          bool
}

func findStanceHeader(head []byte) (header, bool) {
	return findRow(head, func(h header) bool {
		_, hasID := h.columns["id"]
		_, hasStance := h.columns["stance"]
		_, hasText := h.columns["text"]
		_, hasParent := h.columns["parent_id"]
		return hasID && hasStance && !hasText && !hasParent
	})
}

func isStanceTable(_ file, head []byte) bool {
	_, found := findStanceHeader(head)
	return found
}

func (r *reader) readStanceTable(_ file, content *bufio.Reader) error {
	head, _ := content.Peek(headSize)
	h, _ := findStanceHeader(head)
	return h.eachRow(content, func(cells []string) error {
		cell := func(column string) scalar {
			if place, found := h.columns[column]; found && place < len(cells) {
				return unguard(cells[place])
			}
			return ""
		}
		id, idErr := cellID("id", cell("id"))
		stance, stanceErr := oneOf("stance", cell("stance"), r.options.stances())
		basis, basisErr := oneOf("basis", cell("basis"), thread.Bases)
		threadID, threadErr := cellID("thread_id", cell("thread_id"))
		key := scoped{threadID, id}
		if earlier := r.stances[key]; earlier != nil && earlier.stance != stance {
			return errors.New("the post has another stance above")
		}
		r.stances[key] = &stanceRow{stance: stance, basis: basis, claim: cell("claim").flag()}
		return cmp.Or(idErr, threadErr, stanceErr, basisErr)
	})
}

// apply fills in the labels that a thread lacks.
func (table stanceTable) apply(t *thread.Thread) {
	for i := range t.Posts {
		post := &t.Posts[i]
		if row := cmp.Or(table[scoped{t.ID, post.ID}], table[scoped{"", post.ID}]); row != nil && !post.StandIn {
			post.Stance, post.Basis, row.used = cmp.Or(post.Stance, row.stance), cmp.Or(post.Basis, row.basis), true
			if i == 0 {
				t.Claim = cmp.Or(t.Claim, row.claim)
			}
		}
	}
}

func (table stanceTable) unused() (rows int) {
	for _, row := range table {
		if !row.used {
			rows++
		}
	}
	return rows
}
