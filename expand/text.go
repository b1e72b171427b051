package expand

import (
	"io"

	"golang.org/x/text/encoding/unicode"

	"hearsay/internal/textio"
)

const maxRecord = 16 << 20

// asText gives a file as valid UTF-8 in which every line ends in LF. The sets
// hold stray bytes of other encodings, and SemEval's lines end in a bare CR.
func asText(content io.Reader) io.Reader {
	return textio.LineFeeds(unicode.UTF8.NewDecoder().Reader(textio.Decode(content)))
}
