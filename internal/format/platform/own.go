package platform

import (
	"cmp"
	"fmt"
	"regexp"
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

// OwnThread is a thread in our JSON. A row of a table has the same fields.
type OwnThread struct {
	ID       format.Scalar        `json:"id"`
	Label    format.Scalar        `json:"label"`
	Event    format.Scalar        `json:"event"`
	Split    format.Scalar        `json:"split"`
	Platform format.Scalar        `json:"platform"`
	Corpus   format.Optional      `json:"corpus"`
	Claim    format.Optional      `json:"claim"`
	Posts    format.List[ownPost] `json:"posts"`
	SavedThread
}

// SavedThread is what a saved reading adds.
type SavedThread struct {
	Version  format.Optional `json:"model_version"`
	Restated format.Optional `json:"restated"`
	Note     format.Optional `json:"note"`
	NoteBy   format.Optional `json:"note_by"`
	Status   format.Optional `json:"status"`
	Model    format.Optional `json:"model"`
	Story    format.Optional `json:"story"`
	Coverage thread.Coverage `json:"-"`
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
	// These are a saved reading's.
	Probabilities jsontext.Value  `json:"probabilities"`
	Review        format.Optional `json:"review"`
	ReviewedBy    format.Optional `json:"reviewed_by"`
	History       jsontext.Value  `json:"history"`
}

// Matches leaves alone Bluesky's list of posts, posts under their ids, and a table of posts beside one of comments.
func (ownJSON) Matches(p format.Piece) bool {
	return p.Has("posts") && (p.Has("id") || p.Get("comments").Kind() != '[' &&
		len(format.MembersOf(p.Get("posts"))) == 0 && !p.First("posts").HasObject("record", "author"))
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
	case !slices.ContainsFunc(own.Posts, func(post ownPost) bool { return post.Parent+post.ParentID != "" }) &&
		hasOtherTree(p.Records("posts")):
		return format.ErrUnknownFormat
	}
	entries, err := own.entries(in, p)
	if err != nil {
		return fmt.Errorf("thread %.60q: %w", own.ID.Trimmed(), err)
	}
	key := format.Scoped{Scope: p.Scope(), ID: own.ID.Trimmed()}
	// A thread with no id takes its source's, and joins no other line.
	if d := in.Drafts[key]; key.ID == "" || d != nil && isAnotherThread(in, d, entries) {
		key.Scope += ":" + strconv.Itoa(in.Opened)
	}
	d := in.Open(p.Place, key)
	for _, e := range entries {
		if err := in.AddTo(d, e); err != nil {
			return err
		}
	}
	d.Whole = true
	return nil
}

// hasOtherTree reports whether posts hold their replies, or name each other under a key that is not ours.
func hasOtherTree(posts []format.Piece) bool {
	ids := map[format.Scalar]bool{}
	for _, post := range posts {
		ids[post.Text("id")] = true
	}
	return slices.ContainsFunc(posts, func(post format.Piece) bool {
		return holdsPosts(post) || slices.ContainsFunc(post.Members, func(m format.Member) bool {
			id := format.ScalarOf(m.Value)
			return ids[id] && id != "" && id != post.Text("id") && namesParent.MatchString(m.Name)
		})
	})
}

var namesParent = regexp.MustCompile(`parent|(reply|replie[sd]|answers?|respon\w+).?to`)

// isAnotherThread tells a record with a source of its own from one that continues the thread with its id.
func isAnotherThread(in *format.Input, d *format.Pooled, entries []format.Entry) bool {
	return slices.ContainsFunc(entries, func(e format.Entry) bool {
		otherID, otherText := in.OtherTop(d, e.Post)
		return otherID || otherText
	})
}

// entries checks every post before any is added, so that a bad record can be skipped whole.
func (own OwnThread) entries(in *format.Input, p format.Piece) ([]format.Entry, error) {
	if !p.Has("caveat") { // in any other record, these names mean what its writer chose
		own.SavedThread = SavedThread{}
	} else {
		own.Claim = format.Optional{} // the model's guess
		if coverage := p.Get("coverage"); coverage != nil {
			own.Coverage, _ = format.Decode[thread.Coverage](coverage) // what is no count is none
		}
	}
	f, err := own.Facts(in.Options)
	entries := make([]format.Entry, len(own.Posts))
	for i := 0; i < len(own.Posts) && err == nil; i++ {
		entries[i] = format.Entry{At: p.Place, Platform: strings.ToLower(own.Platform.Present()), Facts: f}
		entries[i].Post, err = own.Posts[i].post(in)
	}
	if len(in.Options.Keep) > 0 {
		keepMembers(in.Options.Keep, p, entries)
	}
	return entries, err
}

// keepMembers gives each post the members that the caller wants: its own, or else its thread's.
func keepMembers(names []string, p format.Piece, entries []format.Entry) {
	for i, post := range p.Records("posts") {
		members := slices.Concat(p.Members, post.Members)
		for _, m := range members {
			if m.Written == "columns" && m.Value.Kind() == '{' { // which a saved reading kept
				members = append(members, format.MembersOf(m.Value)...)
			}
		}
		for _, m := range members {
			for _, name := range names {
				if i < len(entries) && format.ColumnKey(name) == format.ColumnKey(m.Written) {
					if entries[i].Columns == nil {
						entries[i].Columns = map[string]string{}
					}
					entries[i].Columns[name] = format.ScalarOf(m.Value).Trimmed()
				}
			}
		}
	}
}

// Facts checks the thread's label and split.
func (own OwnThread) Facts(o format.Options) (*format.Facts, error) {
	label, labelErr := o.ThreadLabel(own.Label)
	split, splitErr := format.OneOf("split", own.Split, format.Splits)
	return &format.Facts{
		Label: label, Split: split, Event: norm.NFC.String(own.Event.Present()),
		Corpus: strings.ToLower(own.Corpus.Present()), Claim: own.Claim.Answer(),
		Restated: own.Restated.Trimmed(), Note: own.Note.Trimmed(), NoteBy: own.NoteBy.Trimmed(),
		Status: own.Status.Trimmed(),
		Model:  own.Model.Trimmed(), ModelVersion: own.Version.Trimmed(), Story: own.Story.Trimmed(),
		Missing: own.Coverage.Total - own.Coverage.Read, Skipped: own.Coverage.Skipped, Orphans: own.Coverage.Orphans,
	}, cmp.Or(labelErr, splitErr)
}

func (p ownPost) post(in *format.Input) (thread.Post, error) {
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
	post.Stance, stanceErr = in.Options.Stance(p.Stance)
	if err := cmp.Or(timeErr, stanceErr, basisErr); err != nil {
		return post, fmt.Errorf("post %.60q: %w", post.ID, err)
	}
	if p.Probabilities.Kind() == '{' {
		post.Probabilities, _ = format.Decode[map[string]float64](p.Probabilities) // what is no number is none
		in.KeepIfGold(&post, p.Review.Scalar)
		post.ReviewedBy = p.ReviewedBy.Trimmed()
		if p.History.Kind() == '{' {
			post.History, _ = format.Decode[*thread.History](p.History) // one that is broken is none
		}
	}
	return post, format.CheckPost(post)
}
