package model

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"hearsay/internal/atomicfile"
	"hearsay/internal/rundir"
	"hearsay/thread"
)

// digest is short, since the binary embeds some 100,000. One new reply in ten million is then taken for a known one.
type digest [5]byte

// Trained recognises the threads that a model learnt from, and holds none of their text. It goes by a reply's words
// together with its source's, so a thread is known under other ids, in another format, and in part.
type Trained map[digest]struct{}

func digestsOf(t thread.Thread) (digests []digest) {
	source := ""
	if !t.Source().StandIn {
		source = lettersOf(t.Source())
	}
	add := func(reply string) {
		sum := sha256.Sum256([]byte(source + "\n" + reply))
		digests = append(digests, digest(sum[:]))
	}
	for _, post := range t.Posts[1:] {
		if reply := lettersOf(post); reply != "" {
			add(reply)
		}
	}
	if digests == nil && source != "" {
		add("")
	}
	return digests
}

// lettersOf leaves out what a spreadsheet changes: spacing, quotes and letter case.
func lettersOf(post thread.Post) string {
	if post.Blank() {
		return ""
	}
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || unicode.IsPunct(r) || unicode.IsControl(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, post.Text)
}

// Add records threads.
func (known Trained) Add(threads ...thread.Thread) {
	for _, t := range threads {
		for _, d := range digestsOf(t) {
			known[d] = struct{}{}
		}
	}
}

// Has reports whether the model learnt from the thread, or from a part of it.
func (known Trained) Has(t thread.Thread) bool {
	return slices.ContainsFunc(digestsOf(t), func(d digest) bool {
		_, found := known[d]
		return found
	})
}

// Read adds the record in a model's own folder, and reports whether there is one.
func (known Trained) Read(dir rundir.Dir) (found bool, err error) {
	if !dir.Has(rundir.TrainedFile) {
		return false, nil
	}
	content, err := dir.Read(rundir.TrainedFile)
	if err != nil {
		return false, err
	}
	if len(content)%len(digest{}) != 0 {
		return false, fmt.Errorf("%s is damaged: it is cut off", dir.Path(rundir.TrainedFile))
	}
	for d := range slices.Chunk(content, len(digest{})) {
		known[digest(d)] = struct{}{}
	}
	return true, nil
}

// Write stores the record in a model's own folder.
func (known Trained) Write(dir string) error {
	var content []byte
	for _, d := range slices.SortedFunc(maps.Keys(known), func(a, b digest) int { return slices.Compare(a[:], b[:]) }) {
		content = append(content, d[:]...)
	}
	return atomicfile.Bytes(filepath.Join(dir, rundir.TrainedFile), content)
}

// TrainedOn joins the records of the models that answer for posts, or else for threads, when the runs of these
// names are loaded together. It is nil if one of those models keeps no record.
func TrainedOn(names []string, posts bool) (Trained, error) {
	var ofPosts, ofThreads, inner []rundir.Dir
	for _, name := range names {
		run, _ := BuiltIn.Lookup(name)
		stored, err := Find(run)
		if err != nil {
			return nil, err
		}
		if stances, found := run.StanceRun(); found {
			inner = append(inner, stances)
		}
		if stored.Task().Posts {
			ofPosts = append(ofPosts, run)
		} else if !KindOf(stored.Recipe).Rule {
			ofThreads = append(ofThreads, run)
		}
	}
	runs := []rundir.Dir{StanceRun(Shipped), BuiltIn[Multilingual]}
	switch {
	case !posts && ofThreads != nil:
		runs = ofThreads
	case ofPosts != nil:
		runs = ofPosts
	case inner != nil:
		runs = inner
	}
	known := Trained{}
	for _, run := range runs {
		if found, err := known.Read(run.Sub(rundir.ModelFolder)); !found {
			return nil, err
		}
	}
	return known, nil
}
