package corpus

import (
	"bufio"
	"bytes"
	"cmp"
	"fmt"
	"path"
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

// isVeracityTable leaves alone a table of posts that has such a column.
func isVeracityTable(_ file, head []byte) bool {
	if !bytes.Contains(bytes.ToLower(head), []byte("veracity")) {
		return false
	}
	h, found := findPairHeader(head, "veracity")
	return found && len(h.missing) > 1
}

func (r *reader) readVeracityTable(_ file, content *bufio.Reader) error {
	return eachPair(content, "veracity", func(id string, value scalar) error {
		label, err := oneOf("veracity", value, thread.Veracities)
		if earlier := r.veracity[id]; earlier != "" && label != "" && earlier != label {
			return fmt.Errorf("thread %.60q is both %s and %s", id, earlier, label)
		}
		r.veracity[id] = cmp.Or(label, r.veracity[id])
		return cmp.Or(checkTweetID(id), err)
	})
}
