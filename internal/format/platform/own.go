package platform

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/unicode/norm"

	"hearsay/internal/format"
	"hearsay/thread"
)

// ownJSON is our own format: a thread a record.
type ownJSON struct{}

type OwnThread struct {
	ID       format.Scalar        `json:"id"`
	Label    format.Scalar        `json:"label"`
	Event    format.Scalar        `json:"event"`
	Split    format.Scalar        `json:"split"`
	Platform format.Scalar        `json:"platform"`
	Corpus   format.Optional      `json:"corpus"`
	Claim    format.Optional      `json:"claim"`
	Posts    format.List[ownPost] `json:"posts"`
}

type ownPost struct {
	ID       format.Scalar   `json:"id"`
	Parent   format.Scalar   `json:"parent"`
	ParentID format.Scalar   `json:"parent_id"` // as the CSV calls it
	Text     *format.Scalar  `json:"text"`
	Time     format.Scalar   `json:"time"`
	Stance   format.Scalar   `json:"stance"`
	Author   format.Scalar   `json:"author"`
	Basis    format.Optional `json:"basis"`
	Tags     jsontext.Value  `json:"tags"`
	URL      format.Optional `json:"url"`
	Likes    format.Optional `json:"likes"`
}

// Matches leaves alone Bluesky's list of posts, and a table of posts beside one of comments.
func (ownJSON) Matches(p format.Piece) bool {
	return p.Has("posts") && (p.Has("id") || p.Get("comments").Kind() != '[' && !p.First("posts").HasObject("record"))
}

func (ownJSON) Read(in *format.Input, p format.Piece) error {
	own, err := format.Decode[OwnThread](p.Raw, json.MatchCaseInsensitiveNames(true))
	switch {
	case err != nil:
		return err
	case len(own.Posts) == 0:
		in.Skipped["thread with no posts"]++
		return nil
	case !slices.ContainsFunc(own.Posts, func(post ownPost) bool { return post.Text != nil }):
		return format.ErrUnknownFormat // its posts may be a platform's, or have columns of their own
	}
	entries, err := own.entries(p.Place, in.Options)
	if err != nil {
		return fmt.Errorf("thread %.60q: %w", own.ID.Trimmed(), err)
	}
	key := format.Scoped{Scope: p.Scope(), ID: own.ID.Trimmed()}
	// A thread with no id takes its source's, and joins no other line.
	if d := in.Drafts[key]; key.ID == "" || d != nil && isAnotherThread(d, entries) {
		key.Scope += ":" + strconv.Itoa(in.Opened)
	}
	d := in.Open(p.Place, key)
	for _, e := range entries {
		if err := in.AddTo(d, e); err != nil {
			return err
		}
	}
	in.MarkWhole(d)
	return nil
}

// isAnotherThread tells a record with a source of its own from one that continues the thread with its id.
func isAnotherThread(d *format.Pooled, entries []format.Entry) bool {
	return slices.ContainsFunc(entries, func(e format.Entry) bool {
		return e.Parent == "" && (d.Conflicts(e.Post) ||
			!d.Has(e.ID) && slices.ContainsFunc(d.Posts, func(post thread.Post) bool { return post.Parent == "" }))
	})
}

// entries checks every post before any is added, so that a bad record can be skipped whole.
func (own OwnThread) entries(at format.Place, o format.Options) ([]format.Entry, error) {
	f, err := own.Facts(o)
	entries := make([]format.Entry, len(own.Posts))
	for i := 0; i < len(own.Posts) && err == nil; i++ {
		entries[i] = format.Entry{At: at, Platform: strings.ToLower(own.Platform.Present()), Facts: f}
		entries[i].Post, err = own.Posts[i].post(o)
	}
	return entries, err
}

func (own OwnThread) Facts(o format.Options) (*format.Facts, error) {
	label, labelErr := o.ThreadLabel(own.Label)
	split, splitErr := format.OneOf("split", own.Split, format.Splits)
	return &format.Facts{
		Label: label, Split: split, Event: norm.NFC.String(own.Event.Present()),
		Corpus: strings.ToLower(own.Corpus.Present()), Claim: own.Claim.Answer(),
	}, cmp.Or(labelErr, splitErr)
}

func (p ownPost) post(o format.Options) (thread.Post, error) {
	post := thread.Post{
		ID: p.ID.Trimmed(), Parent: cmp.Or(p.Parent, p.ParentID).Present(), Author: p.Author.Trimmed(),
		Tags: format.SplitTags(format.ScalarOf(p.Tags)), Meta: thread.Meta{URL: p.URL.Address(), Likes: p.Likes.Tally()},
	}
	if p.Text != nil {
		post.Text = string(*p.Text)
	}
	if p.Tags.Kind() == '[' {
		tags, _ := format.Decode[[]format.Optional](p.Tags) // an optional takes any value
		for _, tag := range tags {
			post.Tags = append(post.Tags, format.SplitTags(tag.Scalar)...)
		}
	}
	var timeErr, stanceErr, basisErr error
	post.Basis, basisErr = format.OneOf("basis", p.Basis.Scalar, thread.Bases)
	post.Time, timeErr = p.Time.Time()
	post.Stance, stanceErr = o.Stance(p.Stance)
	if err := cmp.Or(timeErr, stanceErr, basisErr); err != nil {
		return post, fmt.Errorf("post %.60q: %w", post.ID, err)
	}
	return post, format.CheckPost(post)
}
