package platform

import (
	"cmp"

	"hearsay/internal/format"
)

// edits knows the versions of X's posts. Each edit makes a new id, and a reply
// names the version that its author saw.
type edits struct {
	first  map[string]string // by the id of any version
	newest map[string]string // that the input holds, by the id of the first
}

// SkippedVersion counts the earlier versions of edited posts.
const SkippedVersion = "earlier version of an edited post"

func newEdits() edits { return edits{first: map[string]string{}, newest: map[string]string{}} }

// note takes the ids that a post has had, the oldest first.
func (e edits) note(id string, versions []format.Scalar) {
	if len(versions) < 2 || versions[0] == "" {
		return
	}
	first := string(versions[0])
	for _, version := range versions {
		if version != "" {
			e.first[string(version)] = first
		}
	}
	if known := e.newest[first]; cmp.Or(cmp.Compare(len(id), len(known)), cmp.Compare(id, known)) > 0 {
		e.newest[first] = id
	}
}

func (e edits) current(id string) string { return cmp.Or(e.newest[e.first[id]], id) }
