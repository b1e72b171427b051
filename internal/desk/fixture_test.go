package desk

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"hearsay/evidence"
	"hearsay/thread"
)

// pasted is a model's reading of invented lines, numbered from 1. A reply that starts with > answers the one above.
// Those that start with "no" are read as denials, and the rest as comments; the longer a reply, the surer the model.
func pasted(lines ...string) thread.Reading {
	r := thread.Reading{ID: "1", Caveat: "Not a fact check."}
	for i, line := range lines {
		post := thread.PostReading{ID: strconv.Itoa(i + 1), Text: strings.TrimPrefix(line, ">"), Stance: thread.Comment}
		if line != post.Text {
			post.Parent, post.Depth = r.Posts[i-1].ID, r.Posts[i-1].Depth+1
		} else if i > 0 {
			post.Parent, post.Depth = "1", 1
		}
		if strings.HasPrefix(post.Text, "no") {
			post.Stance = thread.Deny
		}
		sure := 1 - 1/float64(len(line)+3)
		post.Probabilities = map[string]float64{post.Stance: sure, thread.Query: 1 - sure}
		r.Posts = append(r.Posts, post)
	}
	evidence.Update(&r)
	return r
}

// onPlatform gives a reading the ids of a platform.
func onPlatform(id string, r thread.Reading) thread.Reading {
	r.ID, r.Platform = id, "reddit"
	for i := range r.Posts {
		if r.Posts[i].ID = "p" + r.Posts[i].ID; i > 0 {
			r.Posts[i].Parent = "p" + r.Posts[i].Parent
		}
	}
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

func (b bench) keep(r thread.Reading) Case {
	return must(b.Keep(b.t.Context(), []thread.Reading{r}, nil))[0]
}

func (b bench) set(c Case, post, stance string) Case {
	return must(b.SetStance(b.t.Context(), c.ID, c.Version, post, stance))
}

func (b bench) found(q Query) string {
	var ids []int64
	for _, c := range must(b.List(b.t.Context(), q)).Cases {
		ids = append(ids, c.ID)
	}
	return fmt.Sprint(ids)
}

// outline lists a case's posts, with their depth as dots and the user's stances.
func outline(c Case) string {
	var posts []string
	for _, post := range c.Reading.Posts {
		line := strings.Repeat(".", post.Depth) + post.Text
		if post.Review != "" {
			line += "=" + post.Stance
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
