package corpus

import (
	"bufio"
	"cmp"
	"errors"
	"path"
	"regexp"
	"strings"

	"hearsay/thread"
)

func isPHEMEClass(folder string) bool { return folder == "rumours" || folder == "non-rumours" }

// describePHEME reads event and class off <event>/<class>/<thread>.
func (r *reader) describePHEME(f *folder) {
	f.Corpus = PHEME
	f.Label = cmp.Or(f.Label, r.veracity[f.sourceID])
	switch ancestor(f.path, 1) {
	case "non-rumours":
		f.Label = thread.NonRumour
	case "rumours":
		f.Label = cmp.Or(f.Label, thread.Rumour)
	default:
		return
	}
	f.Event = strings.TrimSuffix(ancestor(f.path, 2), "-all-rnr-threads")
}

func isAnnotation(rec record) bool {
	return rec.base() == "annotation.json" && rec.has("is_rumour", "misinformation", "true", "category")
}

func (r *reader) readAnnotation(rec record) error {
	note, err := decode[struct {
		Misinformation scalar `json:"misinformation"`
		True           scalar `json:"true"`
	}](rec.raw)
	f := r.folderAt(path.Dir(rec.path))
	switch isFalse, isTrue := note.Misinformation.flag(), note.True != "" && *note.True.flag(); {
	case isFalse == nil, *isFalse && isTrue: // not judged, or at odds with itself
	case *isFalse:
		f.Label = thread.False
	case isTrue:
		f.Label = thread.True
	default:
		f.Label = thread.Unverified
	}
	return err
}

var (
	veracityHeader = regexp.MustCompile(`(?i)^"?id"?[\t,; ]+"?veracity\b`)
	errNoPair      = errors.New("expected two cells, an id and its value")
)

func isVeracityTable(_ file, head []byte) bool { return veracityHeader.Match(head) }

func (r *reader) readVeracityTable(_ file, content *bufio.Reader) error {
	return eachPair(content, func(id, value string) (err error) {
		r.veracity[id], err = oneOf("veracity", scalar(value), thread.Veracities)
		return err
	})
}

// eachPair reads a table of two columns, whose header may be left out.
func eachPair(content *bufio.Reader, read func(id, value string) error) error {
	first := true
	return eachLine(content, func(line string) error {
		cells := strings.FieldsFunc(line, func(c rune) bool { return strings.ContainsRune("\t,;\"", c) })
		if len(cells) == 0 {
			return nil
		}
		if len(cells) < 2 {
			return errNoPair
		}
		id := strings.TrimSpace(cells[0])
		isHeader := first && (strings.EqualFold(id, "id") || strings.EqualFold(id, "thread_id"))
		if first = false; isHeader {
			return nil
		}
		return read(id, strings.TrimSpace(cells[1]))
	})
}
