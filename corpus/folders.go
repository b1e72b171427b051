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

// folders reads the files of such threads.
type folders struct {
	byPath   map[string]*folder
	rawPages []piece
}

func newFolders() *folders { return &folders{byPath: map[string]*folder{}} }

func (*folders) matches(p piece) bool {
	return p.members != nil && p.depth == 0 &&
		(isFolderPost(p) || p.base() == "structure.json" || isAnnotation(p) || isRawPage(p) || isRetweetFile(p))
}

func (all *folders) read(in *input, p piece) error {
	switch {
	case isFolderPost(p):
		return all.readPost(in, p)
	case isAnnotation(p):
		return all.at(path.Dir(p.path)).readAnnotation(p)
	case isRawPage(p):
		all.rawPages = append(all.rawPages, p.inner(p.raw.Clone()))
	case isRetweetFile(p):
		in.Skipped[skippedRetweet]++
	default:
		return all.at(path.Dir(p.path)).readStructure(p)
	}
	return nil
}

func (all *folders) at(dir string) *folder {
	f, found := all.byPath[dir]
	if !found {
		f = &folder{path: dir}
		f.Corpus = RumourEval
		all.byPath[dir] = f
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

func inPostFolder(f *file) bool {
	parent := ancestor(f.path, 1)
	return path.Ext(f.path) == ".json" &&
		(slices.Contains(sourceFolders, parent) || slices.Contains(replyFolders, parent))
}

func isFolderPost(p piece) bool {
	return inPostFolder(p.file) &&
		(p.has("id_str", "in_reply_to_status_id") && p.has("text", "full_text") || isRedditThing(p))
}

func (all *folders) readPost(in *input, p piece) error {
	e, err := decodeFolderPost(p)
	if err != nil {
		return err
	}
	post := e.Post
	if post.Meta.Kind == redditListing {
		return errUnknownFormat // an export, in a folder that happens to be called replies
	}
	post.ID = cmp.Or(post.ID, strings.TrimSuffix(p.base(), ".json"))
	f, kind := all.at(path.Dir(path.Dir(p.path))), ancestor(p.path, 1)
	f.Platform, f.comments = e.platform, max(f.comments, e.comments)
	if kind == "reactions" || kind == "source-tweets" {
		f.Corpus = PHEME
	}
	if slices.Contains(sourceFolders, kind) && f.sourceID == "" {
		f.sourceID = post.ID
		if i, repeated := f.ids[post.ID]; repeated {
			f.Posts[i] = post // whichever came first, the source's own file counts
		}
	}
	return cmp.Or(checkLength(post), f.add(post, in.Repairs))
}

func decodeFolderPost(p piece) (entry, error) {
	if p.has("id_str", "in_reply_to_status_id") {
		t, err := decode[tweet](p.raw)
		e := entry{Post: t.post(), platform: twitter}
		e.Meta.URL = xAddress(e.Author, e.ID)
		return e, err
	}
	thing, err := decode[redditThing](p.raw)
	children := thing.Data.Children
	if slices.Contains(sourceFolders, ancestor(p.path, 1)) && len(children) > 0 && children[0].thing != nil {
		thing = redditThing{Kind: redditSubmission, Data: children[0].thing.Data}
	}
	e := thing.Data.entry(p.place, thing.Kind)
	post := thing.Data.post(thing.Kind) // with its text as it was labelled
	post.Meta.URL = e.Meta.URL
	e.Post = post
	return e, err
}

// readStructure reads ids nested in ids, with [] for no replies.
func (f *folder) readStructure(p piece) error {
	above := map[string]string{}
	decoder := jsontext.NewDecoder(bytes.NewBuffer(p.raw), lenient)
	trail := []string{""} // the latest id at each depth
	for len(above) <= maxCascade {
		token, err := decoder.ReadToken()
		if errors.Is(err, io.EOF) {
			f.above = above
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

func (all *folders) finish(in *input) error {
	if err := all.readRawPages(in); err != nil {
		return err
	}
	var threads []thread.Thread
	seen := map[scoped]bool{}
	for _, dir := range slices.Sorted(maps.Keys(all.byPath)) {
		f := all.byPath[dir]
		if len(f.Posts) == 0 {
			in.Skipped["thread folder with no posts"]++
			continue
		}
		f.sourceID = cmp.Or(f.sourceID, path.Base(dir))
		if f.Corpus == PHEME || isPHEMEClass(ancestor(dir, 1)) {
			f.describePHEME()
		} else {
			f.describeRumourEval()
		}
		// An archive may lie beside the folder that it was unpacked to.
		key := scoped{f.Corpus + "/" + f.Event, f.sourceID}
		if seen[key] {
			in.Skipped["second copy of a thread"]++
			continue
		}
		seen[key] = true
		for id := range f.above {
			if !f.has(id) {
				in.Skipped["id in a structure with no file"]++
			}
		}
		f.settle(in.Repairs)
		threads = append(threads, f.repaired(in.Repairs))
		delete(all.byPath, dir)
	}
	in.addCorpus(threads)
	return nil
}
