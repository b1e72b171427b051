package corpus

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

	"hearsay/internal/textio"
)

// xArchive reads the archive of an account: JSON that is assigned to a variable. Its
// posts have no author, and long ones are cut short, so they wait for account.js and note-tweet.js.
type xArchive struct {
	posts    []*entry
	accounts map[string]string // by folder
	notes    map[noteKey]archivedNote
	edits    edits
}

func newXArchive() *xArchive {
	return &xArchive{accounts: map[string]string{}, notes: map[noteKey]archivedNote{}, edits: newEdits()}
}

type archivedTweet struct {
	tweet
	Edits struct {
		Initial archivedVersions `json:"initial"`
		Edit    struct {
			Initial archivedVersions `json:"editControlInitial"`
		} `json:"edit"`
	} `json:"edit_info"`
}

type archivedVersions struct {
	IDs list[scalar] `json:"editTweetIds"`
}

// archivedNote is the whole of a long post, less the mentions that open a reply.
type archivedNote struct {
	Created scalar `json:"createdAt"`
	Core    struct {
		Text string `json:"text"`
		URLs list[struct {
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

// matches also takes the records without the assignment, which users often cut off.
func (*xArchive) matches(p piece) bool {
	return opensArchive.Match(p.head) ||
		len(p.members) == 1 && p.hasObject("tweet") && p.inner(p.get("tweet")).has("id_str")
}

func (a *xArchive) read(in *input, p piece) error {
	if !p.isFile() {
		return a.readRecord(in, p.place, p.raw)
	}
	match := opensArchive.FindSubmatch(p.head)
	// Direct messages, likes and deleted posts are in the archive too, and are no public thread.
	public := []string{"tweets", "tweet", "community_tweet", "note_tweet", "account"}
	if !slices.Contains(public, string(bytes.Join(match[1:], nil))) {
		return errUnknownFormat
	}
	if _, err := p.content.ReadString('='); err != nil {
		return err
	}
	return in.eachRecord(p, func(at place, raw jsontext.Value) error {
		return in.bad(at, "record", a.readRecord(in, at, raw))
	})
}

func (a *xArchive) readRecord(in *input, at place, raw jsontext.Value) error {
	record, err := decode[struct {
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
		a.accounts[path.Dir(at.path)] = record.Account.Name
		return nil
	case record.Note != nil:
		record.Note.Core.Text = textio.Unescape(record.Note.Core.Text)
		a.notes[keyOfNote(record.Note.Created.timeOrZero(), record.Note.Core.Text)] = *record.Note
		return nil
	case t.Retweeted != nil || strings.HasPrefix(cmp.Or(t.FullText, t.Text), "RT @"): // only its text tells
		in.Skipped[skippedRetweet]++
		return nil
	}
	e := t.entry(at)
	if err := checkPost(e.Post); err != nil {
		return err
	}
	a.edits.note(e.ID, slices.Concat(t.Edits.Initial.IDs, t.Edits.Edit.Initial.IDs))
	a.posts = append(a.posts, &e)
	return nil
}

func (a *xArchive) finish(in *input) error {
	for _, e := range a.posts {
		if a.edits.current(e.ID) != e.ID {
			in.Skipped[skippedVersion]++
			continue
		}
		a.complete(e)
		e.Parent = a.edits.current(e.Parent)
		e.Author = cmp.Or(e.Author, a.accounts[path.Dir(e.at.path)])
		e.Meta.URL = xAddress(e.Author, e.ID)
		if err := in.bad(e.at, "record", in.addPost(*e)); err != nil {
			return err
		}
	}
	return nil
}

// complete gives a long post its whole text. The two files' times may be a second apart.
func (a *xArchive) complete(e *entry) {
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
		e.Meta.Links = distinct(e.Meta.Links)
		return
	}
}
