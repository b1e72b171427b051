package corpus

import (
	"bytes"
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// xArchive reads the archive of an account: JSON that is assigned to a variable. Its
// posts have no author, so they wait for account.js, which may come after them.
type xArchive struct {
	posts    []*entry
	accounts map[string]string // by folder
}

func newXArchive() *xArchive { return &xArchive{accounts: map[string]string{}} }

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
	if !slices.Contains([]string{"tweets", "tweet", "community_tweet", "account"}, string(bytes.Join(match[1:], nil))) {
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
		Wrapped *tweet `json:"tweet"` // since 2019
		tweet
		Account *struct {
			Name string `json:"username"`
		} `json:"account"`
	}](raw)
	t := cmp.Or(record.Wrapped, &record.tweet)
	switch {
	case err != nil:
		return err
	case record.Account != nil:
		a.accounts[path.Dir(at.path)] = record.Account.Name
		return nil
	case t.Retweeted != nil || strings.HasPrefix(cmp.Or(t.FullText, t.Text), "RT @"): // only its text tells
		in.Skipped[skippedRetweet]++
		return nil
	}
	e := t.entry(at)
	if err := checkPost(e.Post); err != nil {
		return err
	}
	a.posts = append(a.posts, &e)
	return nil
}

func (a *xArchive) finish(in *input) error {
	for _, e := range a.posts {
		e.Author = cmp.Or(e.Author, a.accounts[path.Dir(e.at.path)])
		e.Meta.URL = xAddress(e.Author, e.ID)
		if err := in.bad(e.at, "record", in.addPost(*e)); err != nil {
			return err
		}
	}
	return nil
}
