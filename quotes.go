package hearsay

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/clipperhouse/uax29/v2/sentences"

	"hearsay/thread"
)

const (
	// longPost is the length, in bytes, from which a reply is quoted by one sentence.
	longPost = 300
	// sentencesAtAnEnd is more than the model reads of either end.
	sentencesAtAnEnd = 5
)

// quote gives each long support or denial the sentence that carries its stance: the model reads
// every sentence in the post's place, and the one that takes its side most surely wins.
func (m *Model) quote(ctx context.Context, t thread.Thread, posts []thread.PostReading) error {
	var parts []thread.Post
	var owners []*thread.PostReading
	for i, post := range posts {
		if post.Parent == "" || len(post.Text) < longPost || post.Stance != thread.Support && post.Stance != thread.Deny {
			continue
		}
		for _, sentence := range sentencesOf(post.Text) {
			parts = append(parts, thread.Post{Parent: post.Parent, Text: sentence})
			owners = append(owners, &posts[i])
		}
	}
	if parts == nil {
		return nil
	}
	stances, _, err := m.readInContext(ctx, t, parts)
	if err != nil {
		return err
	}
	best := map[*thread.PostReading]float64{}
	for i, post := range owners {
		if p := stances[i][slices.Index(m.stances.Task.Classes, post.Stance)]; p > best[post] {
			best[post], post.Quote = p, parts[i].Text
		}
	}
	return nil
}

// sentencesOf joins a very short sentence, such as "It is false.", to the next, which says why.
// A post of one sentence has none.
func sentencesOf(text string) (found []string) {
	const shortSentence = 25
	for split := sentences.FromString(text); split.Next(); {
		if last := len(found) - 1; last >= 0 && len(strings.TrimSpace(found[last])) < shortSentence {
			found[last] += split.Value()
		} else {
			found = append(found, split.Value())
		}
	}
	for i := range found {
		found[i] = strings.TrimSpace(found[i])
	}
	switch found = slices.DeleteFunc(found, func(sentence string) bool { return sentence == "" }); {
	case len(found) < 2:
		return nil
	case len(found) > 2*sentencesAtAnEnd:
		return slices.Delete(found, sentencesAtAnEnd, len(found)-sentencesAtAnEnd)
	}
	return found
}

// readInContext reads some replies, each with the source and its parent in t. It returns their stances and bases.
func (m *Model) readInContext(
	ctx context.Context, t thread.Thread, replies []thread.Post,
) (stances, bases [][]float64, err error) {
	texts := make(map[string]string, len(t.Posts))
	for _, post := range t.Posts[1:] {
		texts[post.ID] = post.Text
	}
	small, places := thread.Thread{ID: t.ID, Posts: []thread.Post{t.Source()}}, make([]int, len(replies))
	small.Posts[0].ID = "0"
	add := func(parent, text string) string {
		id := fmt.Sprint(len(small.Posts))
		small.Posts = append(small.Posts, thread.Post{ID: id, Parent: parent, Text: text})
		return id
	}
	var parent string
	for i, reply := range replies {
		if text, nested := texts[reply.Parent]; !nested {
			parent = "0"
		} else if i == 0 || reply.Parent != replies[i-1].Parent {
			parent = add("0", text)
		}
		places[i] = len(small.Posts)
		add(parent, reply.Text)
	}
	in, err := m.stances.Input(ctx, small)
	for _, place := range places {
		stances, bases = append(stances, in.Stances[place]), append(bases, in.Bases[place])
	}
	return stances, bases, err
}
