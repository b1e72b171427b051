package research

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

	"hearsay/internal/format"
	"hearsay/internal/format/platform"
	"hearsay/thread"
)

// folder is a thread as RumourEval and PHEME store it, with a file a post.
type folder struct {
	format.Draft
	path string
}

// folders reads the files of such threads.
type folders struct {
	byPath   map[string]*folder
	rawPages []format.Piece
}

func newFolders() *folders { return &folders{byPath: map[string]*folder{}} }

func (*folders) Matches(p format.Piece) bool {
	return p.Members != nil && p.Depth == 0 &&
		(isFolderPost(p) || p.Base() == "structure.json" || isAnnotation(p) || isRawPage(p) || isRetweetFile(p))
}

func (all *folders) Read(in *format.Input, p format.Piece) error {
	switch {
	case isFolderPost(p):
		return all.readPost(in, p)
	case isAnnotation(p):
		return all.at(path.Dir(p.Path)).readAnnotation(p)
	case isRawPage(p):
		all.rawPages = append(all.rawPages, p.Inner(p.Raw.Clone()))
	case isRetweetFile(p):
		in.Skipped[format.SkippedRetweet]++
	default:
		return all.at(path.Dir(p.Path)).readStructure(p)
	}
	return nil
}

func (all *folders) at(dir string) *folder {
	f, found := all.byPath[dir]
	if !found {
		f = &folder{path: dir}
		f.Corpus = format.RumourEval
		all.byPath[dir] = f
	}
	return f
}

func isFolderPost(p format.Piece) bool {
	return format.InPostFolder(p.File) &&
		(p.Has("id_str", "in_reply_to_status_id") && p.Has("text", "full_text") || platform.IsRedditThing(p))
}

func (all *folders) readPost(in *format.Input, p format.Piece) error {
	e, err := decodeFolderPost(p)
	if err != nil {
		return err
	}
	post := e.Post
	if post.Meta.Kind == format.RedditListing {
		return format.ErrUnknownFormat // an export, in a folder that happens to be called replies
	}
	post.ID = cmp.Or(post.ID, strings.TrimSuffix(p.Base(), ".json"))
	f, kind := all.at(path.Dir(path.Dir(p.Path))), format.Ancestor(p.Path, 1)
	f.Platform, f.Comments = e.Platform, max(f.Comments, e.Comments)
	if kind == "reactions" || kind == "source-tweets" {
		f.Corpus = format.PHEME
	}
	if slices.Contains(format.SourceFolders, kind) && f.SourceID == "" {
		f.SourceID = post.ID
		if i, repeated := f.IDs[post.ID]; repeated {
			f.Posts[i] = post // whichever came first, the source's own file counts
		}
	}
	return cmp.Or(format.CheckLength(post), f.Add(post, in.Repairs))
}

func decodeFolderPost(p format.Piece) (format.Entry, error) {
	if p.Has("id_str", "in_reply_to_status_id") {
		t, err := format.Decode[platform.Tweet](p.Raw)
		e := format.Entry{Post: t.Post(), Platform: format.Twitter}
		e.Meta.URL = platform.XAddress(e.Author, e.ID)
		return e, err
	}
	thing, err := format.Decode[platform.RedditThing](p.Raw)
	children := thing.Data.Children
	if slices.Contains(format.SourceFolders, format.Ancestor(p.Path, 1)) && len(children) > 0 && children[0].Thing != nil {
		thing = platform.RedditThing{Kind: format.RedditSubmission, Data: children[0].Thing.Data}
	}
	e := thing.Data.Entry(p.Place, thing.Kind)
	post := thing.Data.Post(thing.Kind) // with its text as it was labelled
	post.Meta.URL = e.Meta.URL
	e.Post = post
	return e, err
}

// readStructure reads ids nested in ids, with [] for no replies.
func (f *folder) readStructure(p format.Piece) error {
	above := map[string]string{}
	decoder := jsontext.NewDecoder(bytes.NewBuffer(p.Raw), format.Lenient)
	trail := []string{""} // the latest id at each depth
	for len(above) <= format.MaxCascade {
		token, err := decoder.ReadToken()
		if errors.Is(err, io.EOF) {
			f.Above = above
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
	return format.ErrTooManyPosts
}

func (all *folders) Finish(in *format.Input) error {
	if err := all.readRawPages(in); err != nil {
		return err
	}
	var threads []thread.Thread
	seen := map[format.Scoped]bool{}
	for _, dir := range slices.Sorted(maps.Keys(all.byPath)) {
		f := all.byPath[dir]
		if len(f.Posts) == 0 {
			in.Skipped["thread folder with no posts"]++
			continue
		}
		f.SourceID = cmp.Or(f.SourceID, path.Base(dir))
		if f.Corpus == format.PHEME || isPHEMEClass(format.Ancestor(dir, 1)) {
			f.describePHEME()
		} else {
			f.describeRumourEval()
		}
		// An archive may lie beside the folder that it was unpacked to.
		key := format.Scoped{Scope: f.Corpus + "/" + f.Event, ID: f.SourceID}
		if seen[key] {
			in.Skipped["second copy of a thread"]++
			continue
		}
		seen[key] = true
		for id := range f.Above {
			if !f.Has(id) {
				in.Skipped["id in a structure with no file"]++
			}
		}
		f.Settle(in.Repairs)
		threads = append(threads, f.Repaired(in.Repairs))
		delete(all.byPath, dir)
	}
	in.AddCorpus(threads)
	return nil
}
