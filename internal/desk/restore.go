package desk

import (
	"cmp"
	"slices"
	"strings"

	"hearsay/internal/view/plain"
)

// restore takes in the corrections, the note and the status of a saved file. Those of the case go first.
// It returns clauses for the news.
func (t *transaction) restore(s *stored, draft Draft, sender string) (clauses []string) {
	classes, taken, refused := s.Reading.StanceClasses(), 0, 0
	for _, post := range draft.Thread.Posts {
		switch ours := s.reviews[post.ID]; {
		case post.Review == "" || !slices.Contains(classes, post.Stance) || ours.stance == post.Stance:
		case ours.stance != "" || ours.version > 0 && ours.version < s.Version: // it has another, or took this one back
			refused++
		default:
			t.review(s, review{post: post.ID, stance: post.Stance, author: post.ReviewedBy})
			taken++
		}
	}
	if taken > 0 {
		clauses = append(clauses, plain.Counted(taken, "correction was", "corrections were")+" taken from the file")
	}
	if refused > 0 {
		clauses = append(clauses, plain.Counted(refused, "correction in the file was", "corrections in the file were")+
			" left out, since the case has its own")
	}
	if text := strings.TrimSpace(draft.sent.Note); !strings.Contains(s.note.text, text) {
		if !strings.Contains(text, s.note.text) {
			text = s.note.text + "\n\n" + text
		}
		t.note(s, note{text, cmp.Or(draft.sent.NoteBy, sender)})
		clauses = append(clauses, "the file's note was added")
	}
	if status := draft.sent.Status; s.statusVersion == 0 && status != s.Status && slices.Contains(Statuses, status) {
		s.Status, s.statusVersion = status, s.Version
		clauses = append(clauses, "the status is now "+status)
	}
	return clauses
}
