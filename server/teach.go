package server

import (
	"fmt"
	"html/template"
	"net/http"
	"net/url"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"hearsay/internal/desk"
	"hearsay/thread"
)

type teachView struct {
	desk.Labels
	Train, Serve string // commands
	Queue        []doubtView
}

type doubtView struct {
	desk.Doubt
	Judge template.HTML
}

func (s *service) showTeach(w http.ResponseWriter, r *http.Request) {
	labels, err := s.desk.Labels(r.Context())
	var queue []desk.Doubt
	if err == nil {
		queue, err = s.doubts(r)
	}
	if err != nil {
		s.writeFailure(w, r, err)
		return
	}
	p, it := s.newPage(r, "Teach", nil), teachView{Labels: labels}
	it.Train, it.Serve = commands(s.Desk, labels)
	for _, doubt := range queue {
		it.Queue = append(it.Queue, doubtView{doubt, render(p, "judge", judgeView{doubt.Post, doubt.Classes})})
	}
	p.write(w, render(p, "teach", it))
}

// doubts are the queue, or those that a page has already and names as CASE/POST. A reply stays in its place once it is
// labelled, so that no click lands on one that has not been read.
func (s *service) doubts(r *http.Request) ([]desk.Doubt, error) {
	named := r.URL.Query()["doubt"]
	if len(named) == 0 {
		return s.desk.Queue(r.Context())
	}
	doubts := make([]desk.Doubt, len(named))
	for i, name := range named {
		id, post, _ := strings.Cut(name, "/")
		doubts[i].Case, _ = strconv.ParseInt(id, 10, 64) // what is broken names no post
		doubts[i].Post.ID, _ = url.PathUnescape(post)
	}
	return s.desk.Describe(r.Context(), doubts)
}

// commands return what to type to train on a desk, and to serve the result. A run's folder is for one set of labels,
// so its name counts them.
func commands(dir string, labels desk.Labels) (train, serve string) {
	if whole, err := filepath.Abs(dir); err == nil {
		dir = whole
	}
	run, start := "runs/desk-"+strconv.Itoa(labels.Posts), "--from shipped"
	if slices.ContainsFunc(labels.Stances, func(stance string) bool { return !slices.Contains(thread.Stances, stance) }) {
		start = "--task A --set " + quoted("labels="+strings.Join(labels.Stances, ",")) // which that model cannot learn
	}
	return fmt.Sprintf("pipeline run --data %s %s --out %s", quoted(dir), start, run),
		fmt.Sprintf("pipeline serve --desk %s --model %s", quoted(dir), run)
}

var plainWord = regexp.MustCompile(`^[\w/.,=-]+$`)

// quoted returns text as one word of a shell.
func quoted(text string) string {
	if plainWord.MatchString(text) {
		return text
	}
	if runtime.GOOS == "windows" { // whose paths hold no quotation mark
		return `"` + text + `"`
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
