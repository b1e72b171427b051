package corpus

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"hearsay/thread"
)

// folder is a thread as RumourEval and PHEME store it, with a file a post.
type folder struct {
	draft
	path string
}

var (
	sourceFolders = []string{"source-tweet", "source-tweets"}
	replyFolders  = []string{"replies", "reactions"}
)

func (r *reader) folderAt(dir string) *folder {
	f, found := r.folders[dir]
	if !found {
		f = &folder{path: dir}
		f.Corpus = RumourEval
		r.folders[dir] = f
	}
	return f
}

// ancestor names the folder that lies levels above a path.
func ancestor(name string, levels int) string {
	for range levels {
		name = path.Dir(name)
	}
	return path.Base(name)
}

func inPostFolder(f file) bool {
	parent := ancestor(f.path, 1)
	return path.Ext(f.path) == ".json" && (slices.Contains(sourceFolders, parent) || slices.Contains(replyFolders, parent))
}

func isFolderPost(rec record) bool {
	return inPostFolder(rec.file) && (isTweet(rec) || isRedditThing(rec))
}

func (r *reader) readFolderPost(rec record) error {
	post, platform, err := decodeFolderPost(rec)
	if err != nil {
		return err
	}
	if post.Meta.Kind == redditListing {
		return r.readRedditListing(rec) // an export, in a folder that happens to be called replies
	}
	post.ID = cmp.Or(post.ID, strings.TrimSuffix(rec.base(), ".json"))
	f, kind := r.folderAt(path.Dir(path.Dir(rec.path))), ancestor(rec.path, 1)
	f.Platform = platform
	if kind == "reactions" || kind == "source-tweets" {
		f.Corpus = PHEME
	}
	if slices.Contains(sourceFolders, kind) && f.sourceID == "" {
		f.sourceID = post.ID
		if i, repeated := f.ids[post.ID]; repeated {
			f.Posts[i] = post // whichever came first, the source's own file counts
		}
	}
	return r.add(&f.draft, post)
}

func decodeFolderPost(rec record) (post thread.Post, platform string, err error) {
	if isTweet(rec) {
		t, err := decode[tweet](rec.raw)
		return t.post(), twitter, err
	}
	thing, err := decode[redditThing](rec.raw)
	children := thing.Data.Children
	if slices.Contains(sourceFolders, ancestor(rec.path, 1)) && len(children) > 0 && children[0].thing != nil {
		thing = redditThing{Kind: redditSubmission, Data: children[0].thing.Data}
	}
	return thing.Data.post(thing.Kind), reddit, err
}

func isStructure(rec record) bool { return rec.base() == "structure.json" && rec.raw.Kind() == '{' }

// readStructure reads ids nested in ids, with [] for no replies.
func (r *reader) readStructure(rec record) error {
	above := map[string]string{}
	decoder := jsontext.NewDecoder(bytes.NewBuffer(rec.raw), lenient)
	trail := []string{""} // the latest id at each depth
	for len(above) <= maxCascade {
		token, err := decoder.ReadToken()
		if errors.Is(err, io.EOF) {
			r.folderAt(path.Dir(rec.path)).above = above
			return nil
		}
		if err != nil {
			return err
		}
		depth := decoder.StackDepth()
		if kind, read := decoder.StackIndex(depth); token.Kind() == '"' && kind == '{' && read%2 == 1 {
			trail = trail[:min(depth, len(trail))]
			above[token.String()] = trail[len(trail)-1]
			trail = append(trail, token.String())
		}
	}
	return errTooManyPosts
}

func (r *reader) finishFolders() error {
	var threads []thread.Thread
	seen := map[scoped]bool{}
	for _, dir := range slices.Sorted(maps.Keys(r.folders)) {
		f := r.folders[dir]
		if len(f.Posts) == 0 {
			r.Skipped["thread folder with no posts"]++
			continue
		}
		f.sourceID = cmp.Or(f.sourceID, path.Base(dir))
		if f.Corpus == PHEME || isPHEMEClass(ancestor(dir, 1)) {
			r.describePHEME(f)
		} else {
			r.describeRumourEval(f)
		}
		// An archive may lie beside the folder that it was unpacked to.
		key := scoped{f.Corpus + "/" + f.Event, f.sourceID}
		if seen[key] {
			r.Skipped["second copy of a thread"]++
			continue
		}
		seen[key] = true
		for id := range f.above {
			if !f.has(id) {
				r.Skipped["id in a structure with no file"]++
			}
		}
		t := f.repaired(r.Repairs)
		if t.Corpus == RumourEval {
			r.keys.apply(&t)
		}
		threads = append(threads, t)
		delete(r.folders, dir)
	}
	return r.emitSorted(threads)
}

// emitSorted makes the order independent of how a corpus was packed.
func (r *reader) emitSorted(threads []thread.Thread) error {
	slices.SortStableFunc(threads, func(a, b thread.Thread) int {
		return cmp.Or(cmp.Compare(a.Corpus, b.Corpus), slices.Index(splits, a.Split)-slices.Index(splits, b.Split), cmp.Compare(a.ID, b.ID))
	})
	for _, t := range threads {
		if err := r.emit(t); err != nil {
			return err
		}
	}
	return nil
}
