package corpus

import (
	"context"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"hearsay/thread"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func fixture(name string) string { return string(must(os.ReadFile(filepath.Join("testdata", name)))) }

func parse(content string) (*Corpus, error) {
	return Parse(context.Background(), "in", strings.NewReader(content), 1<<30)
}

func folderOf(t *testing.T, files map[string]string) string {
	root := t.TempDir()
	for name, content := range files {
		path := filepath.Join(root, name)
		must(0, os.MkdirAll(filepath.Dir(path), 0o755))
		must(0, os.WriteFile(path, []byte(content), 0o644))
	}
	return root
}

// shape writes a thread as "id<parent" words, with a stand-in in brackets.
func shape(t thread.Thread) string {
	var words []string
	for _, post := range t.Posts {
		word := strings.TrimSuffix(post.ID+"<"+post.Parent, "<")
		if post.StandIn {
			word = "(" + word + ")"
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}

func shapes(c *Corpus) string {
	var all []string
	for _, t := range c.Threads {
		all = append(all, shape(t))
	}
	return strings.Join(all, " | ")
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s:\n got %+v\nwant %+v", what, got, want)
	}
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) || strings.Contains(err.Error(), "\n") {
			t.Errorf("got the error %v, want one line with %q", err, part)
		}
	}
}

// upload reads names and contents, in turns, as one input.
func upload(o Options, files ...string) (*Corpus, error) {
	var uploads []Upload
	for i := 0; i < len(files); i += 2 {
		uploads = append(uploads, Upload{files[i], strings.NewReader(files[i+1])})
	}
	return o.ParseAll(context.Background(), uploads, 1<<30)
}

// outline writes each post as its depth in dashes, its author and its text.
func outline(c *Corpus, err error) string {
	if err != nil {
		return err.Error()
	}
	var threads []string
	for _, t := range c.Threads {
		var posts []string
		for i, depth := range t.Depths() {
			post := t.Posts[i]
			if post.StandIn {
				post.Text = "?"
			}
			posts = append(posts, strings.Repeat("-", depth)+strings.TrimPrefix(post.Author+":", ":")+post.Text)
		}
		threads = append(threads, strings.Join(posts, " "))
	}
	return strings.Join(threads, " | ")
}

func wantWarning(t *testing.T, c *Corpus, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(strings.Join(c.Warnings, "\n"), part) {
			t.Errorf("got the warnings %q, want one with %q", c.Warnings, part)
		}
	}
}
