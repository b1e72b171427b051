package corpus

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"golang.org/x/text/unicode/norm"

	"hearsay/thread"
)

// ownThread is a line of our JSON Lines. A row of our CSV is one with one post.
type ownThread struct {
	ID       scalar        `json:"id"`
	Label    scalar        `json:"label"`
	Event    scalar        `json:"event"`
	Split    scalar        `json:"split"`
	Platform scalar        `json:"platform"`
	Corpus   scalar        `json:"corpus"`
	Claim    scalar        `json:"claim"`
	Posts    list[ownPost] `json:"posts"`
}

type ownPost struct {
	ID       scalar   `json:"id"`
	Parent   scalar   `json:"parent"`
	ParentID scalar   `json:"parent_id"` // as the CSV calls it
	Text     *scalar  `json:"text"`
	Time     scalar   `json:"time"`
	Stance   scalar   `json:"stance"`
	Author   scalar   `json:"author"`
	Basis    scalar   `json:"basis"`
	Tags     []string `json:"tags"`
}

func isOwnThread(rec record) bool { return rec.has("posts") }

func (r *reader) readOwnThread(rec record) error {
	own, err := decode[ownThread](rec.raw, json.MatchCaseInsensitiveNames(true))
	switch {
	case err != nil:
		return err
	case len(own.Posts) == 0:
		r.Skipped["thread with no posts"]++
		return nil
	case !slices.ContainsFunc(own.Posts, func(post ownPost) bool { return post.Text != nil }):
		return errors.New(`no post of the thread has a "text"`)
	}
	scope := rec.path
	if own.ID.trimmed() == "" {
		scope += ":" + strconv.Itoa(r.opened) // it takes its source's id, and joins no other line
	}
	d := r.open(scope, own.ID.trimmed())
	if err := r.addOwn(d, own); err != nil {
		return err
	}
	r.markWhole(d)
	return nil
}

func (r *reader) addOwn(d *pooled, own ownThread) error {
	label, labelErr := oneOf("label", own.Label, r.options.labels())
	split, splitErr := oneOf("split", own.Split, splits)
	event := norm.NFC.String(own.Event.present())
	d.Platform = cmp.Or(d.Platform, strings.ToLower(own.Platform.present()))
	d.Corpus, d.Claim = cmp.Or(d.Corpus, strings.ToLower(own.Corpus.present())), cmp.Or(d.Claim, own.Claim.flag())
	err := cmp.Or(labelErr, splitErr, agree("label", &d.Label, label), agree("split", &d.Split, split), agree("event", &d.Event, event))
	for i := 0; i < len(own.Posts) && err == nil; i++ {
		var post thread.Post
		if post, err = own.Posts[i].post(r.options.stances()); err == nil {
			err = r.add(&d.draft, post)
		}
	}
	if err != nil {
		return fmt.Errorf("thread %.60q: %w", d.ID, err)
	}
	return nil
}

// agree sets a field of a thread that several rows may give.
func agree(what string, field *string, value string) error {
	if *field != "" && value != "" && *field != value {
		return fmt.Errorf("its %s is %.40q here and %.40q above; give one, or leave the others empty", what, value, *field)
	}
	*field = cmp.Or(*field, value)
	return nil
}

func (p ownPost) post(stances []string) (thread.Post, error) {
	post := thread.Post{ID: p.ID.trimmed(), Parent: cmp.Or(p.Parent, p.ParentID).present(), Author: p.Author.trimmed()}
	if post.ID == "" {
		return post, errNoID
	}
	if p.Text != nil {
		post.Text = string(*p.Text)
	}
	post.Tags = p.Tags
	var timeErr, stanceErr, basisErr error
	post.Basis, basisErr = oneOf("basis", p.Basis, thread.Bases)
	post.Time, timeErr = p.Time.time()
	post.Stance, stanceErr = oneOf("stance", p.Stance, stances)
	if err := cmp.Or(timeErr, stanceErr, basisErr); err != nil {
		return post, fmt.Errorf("post %.60q: %w", post.ID, err)
	}
	return post, nil
}
