package corpus

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
)

var errNoPair = errors.New("expected two cells, an id and its value")

// idPlace prefers thread_id, as a table that has both has a post's id under id.
func (h header) idPlace() (int, bool) {
	if place, found := h.columns["thread_id"]; found {
		return place, true
	}
	place, found := h.columns["id"]
	return place, found
}

// findPairHeader returns the first of the top rows that names an id and the column.
func findPairHeader(head []byte, column string) (header, bool) {
	return findRow(head, func(h header) bool {
		_, hasID := h.idPlace()
		_, hasValue := h.columns[column]
		return hasID && hasValue
	})
}

// eachPair reads a table of ids and one more column. Where no header names that
// column, they are the first two.
func eachPair(content *bufio.Reader, column string, read func(id string, value scalar) error) error {
	head, _ := content.Peek(headSize)
	h, named := findPairHeader(head, column)
	idPlace, _ := h.idPlace()
	valuePlace := h.columns[column]
	if !named {
		h, _ = findRow(head, func(h header) bool { return h.width > 1 })
		h.separator, valuePlace = cmp.Or(h.separator, '\t'), 1
		if place, found := h.idPlace(); !found || place > 0 {
			h.line = 0
		}
	}
	return h.eachRow(content, func(cells []string) error {
		if len(cells) <= max(idPlace, valuePlace) {
			return errNoPair
		}
		id, err := cellID("id", unguard(cells[idPlace]))
		if err != nil {
			return err
		}
		return read(id, scalar(cells[valuePlace]))
	})
}

// checkTweetID refuses an id that would match no thread, and so label none in silence.
func checkTweetID(id string) error {
	if !digits.MatchString(id) {
		return fmt.Errorf("the id %.60q is no tweet's id, which has only digits; save the column as text", id)
	}
	return nil
}
