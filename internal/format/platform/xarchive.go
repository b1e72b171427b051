package platform

import (
	"bytes"
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"hearsay/internal/format"
	"hearsay/internal/textio"
)

// xArchive reads the archive of an account: JSON that is assigned to a variable. Its
// posts have no author, and long ones are cut short, so they wait for account.js and note-tweet.js.
type xArchive struct {
	posts    []*format.Entry
	accounts map[string]string // by folder
	notes    map[noteKey]archivedNote
	edits    edits
}

func newXArchive() *xArchive {
	return &xArchive{accounts: map[string]string{}, notes: map[noteKey]archivedNote{}, edits: newEdits()}
}

type archivedTweet struct {
	Tweet
	Edits struct {
		Initial archivedVersions `json:"initial"`
		Edit    struct {
			Initial archivedVersions `json:"editControlInitial"`
		} `json:"edit"`
	} `json:"edit_info"`
}

type archivedVersions struct {
	IDs format.List[format.Scalar] `json:"editTweetIds"`
}

// archivedNote is the whole of a long post, less the mentions that open a reply.
type archivedNote struct {
	Created format.Scalar `json:"createdAt"`
	Core    struct {
		Text string `json:"text"`
		URLs format.List[struct {
			Expanded string `json:"expandedUrl"`
		}] `json:"urls"`
	} `json:"core"`
}

// noteKey joins a note to its post, whose id it lacks.
type noteKey struct {
	second  int64
	opening string
}

var leadingMentions = regexp.MustCompile(`^(@\w+\s+)*`)

func keyOfNote(created time.Time, text string) noteKey {
	return noteKey{created.Unix(), fmt.Sprintf("%.20s", leadingMentions.ReplaceAllString(text, ""))}
}

var opensArchive = regexp.MustCompile(`^(?:window\.YTD\.(\w+)\.part\d+|Grailbird\.data\.(tweets)_\w+)\s*=`)

// Matches also takes the records without the assignment, which users often cut off.
func (*xArchive) Matches(p format.Piece) bool {
	return opensArchive.Match(p.Head) ||
		len(p.Members) == 1 && p.HasObject("tweet") && p.Inner(p.Get("tweet")).Has("id_str")
}

func (a *xArchive) Read(in *format.Input, p format.Piece) error {
	if !p.IsFile() {
		return a.readRecord(in, p.Place, p.Raw)
	}
	match := opensArchive.FindSubmatch(p.Head)
	// Direct messages, likes and deleted posts are in the archive too, and are no public thread.
	public := []string{"tweets", "tweet", "community_tweet", "note_tweet", "account"}
	if !slices.Contains(public, string(bytes.Join(match[1:], nil))) {
		return format.ErrUnknownFormat
	}
	if _, err := p.Content.ReadString('='); err != nil {
		return err
	}
	return in.EachRecord(p, func(at format.Place, raw jsontext.Value) error {
		return in.Bad(at, "record", a.readRecord(in, at, raw))
	})
}

func (a *xArchive) readRecord(in *format.Input, at format.Place, raw jsontext.Value) error {
	record, err := format.Decode[struct {
		Wrapped *archivedTweet `json:"tweet"` // since 2019
		archivedTweet
		Note    *archivedNote `json:"noteTweet"`
		Account *struct {
			Name string `json:"username"`
		} `json:"account"`
	}](raw)
	t := cmp.Or(record.Wrapped, &record.archivedTweet)
	switch {
	case err != nil:
		return err
	case record.Account != nil:
		a.accounts[path.Dir(at.Path)] = record.Account.Name
		return nil
	case record.Note != nil:
		record.Note.Core.Text = textio.Unescape(record.Note.Core.Text)
		a.notes[keyOfNote(record.Note.Created.TimeOrZero(), record.Note.Core.Text)] = *record.Note
		return nil
	case t.Retweeted != nil || strings.HasPrefix(cmp.Or(t.FullText, t.Text), "RT @"): // only its text tells
		in.Skipped[format.SkippedRetweet]++
		return nil
	}
	e := t.entry(at)
	if err := format.CheckPost(e.Post); err != nil {
		return err
	}
	a.edits.note(e.ID, slices.Concat(t.Edits.Initial.IDs, t.Edits.Edit.Initial.IDs))
	a.posts = append(a.posts, &e)
	return nil
}

func (a *xArchive) Finish(in *format.Input) error {
	for _, e := range a.posts {
		if a.edits.current(e.ID) != e.ID {
			in.Skipped[SkippedVersion]++
			continue
		}
		a.complete(e)
		e.Parent = a.edits.current(e.Parent)
		e.Author = cmp.Or(e.Author, a.accounts[path.Dir(e.At.Path)])
		e.Meta.URL = XAddress(e.Author, e.ID)
		if err := in.Bad(e.At, "record", in.AddPost(*e)); err != nil {
			return err
		}
	}
	return nil
}

// complete gives a long post its whole text. The two files' times may be a second apart.
func (a *xArchive) complete(e *format.Entry) {
	for _, apart := range []time.Duration{0, -time.Second, time.Second} {
		note, found := a.notes[keyOfNote(e.Time.Add(apart), e.Text)]
		if !found {
			continue
		}
		e.Text = leadingMentions.FindString(e.Text) + leadingMentions.ReplaceAllString(note.Core.Text, "")
		e.Meta.Links = slices.DeleteFunc(e.Meta.Links, func(link string) bool { // to the rest of itself
			return strings.HasSuffix(link, "/status/"+e.ID)
		})
		for _, link := range note.Core.URLs {
			e.Meta.Links = append(e.Meta.Links, link.Expanded)
		}
		e.Meta.Links = format.Distinct(e.Meta.Links)
		return
	}
}
