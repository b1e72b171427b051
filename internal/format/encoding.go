package format

import (
	"regexp"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

// No Western word has so many accents in a row, but a word of any other script has when it is read as one.
var otherScript = regexp.MustCompile(`[^\x00-\x7f…—–’‘“”¡¿«» ]{5}`)

// Text reads what is not UTF-8 as Windows-1252, in which Excel and Notepad save on Western Windows.
func (in *Input) Text(f *File, content string) (string, error) {
	if utf8.ValidString(content) {
		return content, nil
	}
	text, err := charmap.Windows1252.NewDecoder().String(content)
	if err != nil || otherScript.MatchString(text) {
		return text, ErrNotUTF8
	}
	if !f.western {
		f.western, in.Notes = true, append(in.Notes, f.Name+": read as Windows-1252, since it is not UTF-8")
	}
	return text, nil
}
