package table

import (
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"hearsay/internal/format"
)

// holdsChat reports whether the rows are conversations as Messenger and Instagram export them. Their title names
// the group, and is no claim.
func (m *mapping) holdsChat(list *mapping) bool {
	return m.Has("participants") && list.list.leaf == "messages"
}

// mended undoes Meta's way to write each byte of UTF-8 as a character of its own.
func mended(cell format.Scalar) format.Scalar {
	if text, err := charmap.ISO8859_1.NewEncoder().String(string(cell)); err == nil && utf8.ValidString(text) {
		return format.Scalar(text)
	}
	return cell
}

// linkChat lets the messages of each conversation answer its first, since nothing says what they answer.
func (s *sheet) linkChat(in *format.Input) {
	first := map[int32]int{}
	for row, chat := range s.above {
		earliest, found := first[chat]
		if s.get(row, "text").Present() != "" && s.Bad[row] == nil &&
			(!found || s.get(row, "time").TimeOrZero().Before(s.get(earliest, "time").TimeOrZero())) {
			first[chat] = row
		}
	}
	for row, chat := range s.above {
		if source, found := first[chat]; found && source != row {
			s.parents[row] = int32(source)
		}
	}
	s.byOrder, s.asChat = true, true
	in.Notes = append(in.Notes, s.file.Name+": a chat does not say what answers what, so its first message is the "+
		"source; with --claim TEXT, all messages answer that text")
}
