package corpus

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/unicode/norm"

	"hearsay/thread"
)

// ownJSON is our own format: a thread a record.
type ownJSON struct{}

type ownThread struct {
	ID       scalar        `json:"id"`
	Label    scalar        `json:"label"`
	Event    scalar        `json:"event"`
	Split    scalar        `json:"split"`
	Platform scalar        `json:"platform"`
	Corpus   optional      `json:"corpus"`
	Claim    optional      `json:"claim"`
	Posts    list[ownPost] `json:"posts"`
}

type ownPost struct {
	ID       scalar         `json:"id"`
	Parent   scalar         `json:"parent"`
	ParentID scalar         `json:"parent_id"` // as the CSV calls it
	Text     *scalar        `json:"text"`
	Time     scalar         `json:"time"`
	Stance   scalar         `json:"stance"`
	Author   scalar         `json:"author"`
	Basis    optional       `json:"basis"`
	Tags     jsontext.Value `json:"tags"`
	URL      optional       `json:"url"`
	Likes    optional       `json:"likes"`
}

// matches leaves alone Bluesky's list of posts, and a table of posts beside one of comments.
func (ownJSON) matches(p piece) bool {
	return p.has("posts") && (p.has("id") || p.get("comments").Kind() != '[' && !p.first("posts").hasObject("record"))
}

func (ownJSON) read(in *input, p piece) error {
	own, err := decode[ownThread](p.raw, json.MatchCaseInsensitiveNames(true))
	switch {
	case err != nil:
		return err
	case len(own.Posts) == 0:
		in.Skipped["thread with no posts"]++
		return nil
	case !slices.ContainsFunc(own.Posts, func(post ownPost) bool { return post.Text != nil }):
		return errUnknownFormat // its posts may be a platform's, or have columns of their own
	}
	entries, err := own.entries(p.place, in.options)
	if err != nil {
		return fmt.Errorf("thread %.60q: %w", own.ID.trimmed(), err)
	}
	key := scoped{p.scope(), own.ID.trimmed()}
	// A thread with no id takes its source's, and joins no other line.
	if d := in.drafts[key]; key.id == "" || d != nil && isAnotherThread(d, entries) {
		key.scope += ":" + strconv.Itoa(in.opened)
	}
	d := in.open(p.place, key)
	for _, e := range entries {
		if err := in.addTo(d, e); err != nil {
			return err
		}
	}
	in.markWhole(d)
	return nil
}

// isAnotherThread tells a record with a source of its own from one that continues the thread with its id.
func isAnotherThread(d *pooled, entries []entry) bool {
	return slices.ContainsFunc(entries, func(e entry) bool {
		return e.Parent == "" && (d.conflicts(e.Post) ||
			!d.has(e.ID) && slices.ContainsFunc(d.Posts, func(post thread.Post) bool { return post.Parent == "" }))
	})
}

// entries checks every post before any is added, so that a bad record can be skipped whole.
func (own ownThread) entries(at place, o Options) ([]entry, error) {
	f, err := own.facts(o)
	entries := make([]entry, len(own.Posts))
	for i := 0; i < len(own.Posts) && err == nil; i++ {
		entries[i] = entry{at: at, platform: strings.ToLower(own.Platform.present()), facts: f}
		entries[i].Post, err = own.Posts[i].post(o)
	}
	return entries, err
}

func (own ownThread) facts(o Options) (*facts, error) {
	label, labelErr := o.threadLabel(own.Label)
	split, splitErr := oneOf("split", own.Split, splits)
	return &facts{
		label: label, split: split, event: norm.NFC.String(own.Event.present()),
		corpus: strings.ToLower(own.Corpus.present()), claim: own.Claim.answer(),
	}, cmp.Or(labelErr, splitErr)
}

func (p ownPost) post(o Options) (thread.Post, error) {
	post := thread.Post{
		ID: p.ID.trimmed(), Parent: cmp.Or(p.Parent, p.ParentID).present(), Author: p.Author.trimmed(),
		Tags: splitTags(scalarOf(p.Tags)), Meta: thread.Meta{URL: p.URL.address(), Likes: p.Likes.tally()},
	}
	if p.Text != nil {
		post.Text = string(*p.Text)
	}
	if p.Tags.Kind() == '[' {
		tags, _ := decode[[]optional](p.Tags) // an optional takes any value
		for _, tag := range tags {
			post.Tags = append(post.Tags, splitTags(tag.scalar)...)
		}
	}
	var timeErr, stanceErr, basisErr error
	post.Basis, basisErr = oneOf("basis", p.Basis.scalar, thread.Bases)
	post.Time, timeErr = p.Time.time()
	post.Stance, stanceErr = o.stance(p.Stance)
	if err := cmp.Or(timeErr, stanceErr, basisErr); err != nil {
		return post, fmt.Errorf("post %.60q: %w", post.ID, err)
	}
	return post, checkPost(post)
}

func splitTags(cell scalar) (tags []string) {
	for tag := range strings.FieldsFuncSeq(cell.present(), func(c rune) bool { return c == ',' || c == ';' }) {
		if tag = strings.Trim(tag, ` []"'`); tag != "" { // pandas writes a list as Python does
			tags = append(tags, tag)
		}
	}
	return tags
}
