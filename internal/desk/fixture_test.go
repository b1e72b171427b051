package desk

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"hearsay/evidence"
	"hearsay/internal/crowd"
	"hearsay/thread"
)

// pasted is a thread of invented lines, numbered from 1. A reply that starts with > answers the one above.
func pasted(lines ...string) thread.Thread {
	t := thread.Thread{ID: "1"}
	for i, line := range lines {
		post := thread.Post{ID: strconv.Itoa(i + 1), Text: strings.TrimPrefix(line, ">")}
		if line != post.Text {
			post.Parent = t.Posts[i-1].ID
		} else if i > 0 {
			post.Parent = "1"
		}
		t.Posts = append(t.Posts, post)
	}
	return t
}

// onPlatform gives a thread the ids of a platform: for each line its first letter.
func onPlatform(id string, t thread.Thread) thread.Thread {
	t.ID, t.Platform = id, "reddit"
	ids := map[string]string{}
	for i, post := range t.Posts {
		ids[post.ID] = "p" + post.Text[:1]
		t.Posts[i].ID, t.Posts[i].Parent = ids[post.ID], ids[post.Parent]
	}
	return t
}

// guess is a model that reads what starts with "no" as a denial, and the rest as comments. The longer a post, the
// surer it is.
func guess(t thread.Thread) thread.Reading {
	stances := make([][]float64, len(t.Posts))
	for i, post := range t.Posts {
		doubt := 1 / float64(len(post.Text)+3)
		if stances[i] = []float64{0, 0, doubt, 1 - doubt}; strings.HasPrefix(post.Text, "no") {
			stances[i] = []float64{0, 1 - doubt, doubt, 0}
		}
	}
	r := thread.Reading{ID: t.ID, Platform: t.Platform, Restated: t.Restated, Posts: crowd.Posts(t, stances, nil)}
	evidence.Update(&r)
	return r
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// bench is a desk whose failures end a test.
type bench struct {
	*Desk
	t   testing.TB
	dir string
}

func open(t testing.TB, dir string) bench {
	d := must(Open(t.Context(), dir))
	t.Cleanup(func() { d.Close() })
	return bench{d, t, dir}
}

func (b bench) keep(t thread.Thread) Case { return b.send(t, guess).Case }

func (b bench) send(t thread.Thread, model func(thread.Thread) thread.Reading) Kept {
	return must(b.Keep(b.t.Context(), []Draft{b.draft(t, model)}, Origin{}))[0]
}

func (b bench) draft(t thread.Thread, model func(thread.Thread) thread.Reading) Draft {
	draft := must(b.Join(b.t.Context(), t))
	draft.Reading = model(draft.Thread)
	return draft
}

func (b bench) set(c Case, post, stance string) Case {
	return must(b.SetStance(b.t.Context(), c.ID, c.Version, post, stance, ""))
}

func (b bench) found(q Query) string {
	var ids []int64
	for _, c := range must(b.List(b.t.Context(), q)).Cases {
		ids = append(ids, c.ID)
	}
	return fmt.Sprint(ids)
}

// outline lists a case's posts, with their depth as dots, the user's stances, their earlier texts, and a ~ if absent.
func outline(c Case) string {
	var posts []string
	for _, post := range c.Reading.Posts {
		line := strings.Repeat(".", post.Depth) + post.Text
		if post.Review != "" {
			line += "=" + post.Stance
		}
		for _, earlier := range post.History.Earlier {
			line += "<" + earlier
		}
		if post.History.Absent {
			line += "~"
		}
		posts = append(posts, line)
	}
	return strings.Join(posts, " ")
}

func expect[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}
