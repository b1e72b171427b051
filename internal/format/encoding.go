package format

import (
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

// Text reads what is not UTF-8 as Windows-1252, in which Excel and Notepad save on Western Windows.
func (in *Input) Text(f *File, content string) (string, error) {
	if utf8.ValidString(content) {
		return content, nil
	}
	if !f.western {
		f.western = true
		in.Notes = append(in.Notes,
			f.Name+": read as Windows-1252, since it is not UTF-8; if its letters look wrong, save it as UTF-8")
	}
	return charmap.Windows1252.NewDecoder().String(content)
}
