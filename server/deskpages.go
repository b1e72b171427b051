package server

import (
	"fmt"
	"html/template"
	"net/http"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"hearsay/internal/desk"
	"hearsay/thread"
)

type listView struct {
	desk.Query
	desk.List
	Statuses []string
	Rows     []desk.Seen // the list's cases, in the form that a case's page has them too
}

// PageAt returns the address of the page that is some steps away, or nothing past the ends.
func (l listView) PageAt(steps int) string {
	page := l.Page + steps
	if page < 0 || page > (l.Total-1)/desk.PageSize {
		return ""
	}
	return "?" + url.Values{"q": {l.Words}, "status": {l.Status}, "page": {strconv.Itoa(page + 1)}}.Encode()
}

func (s *service) showCases(w http.ResponseWriter, r *http.Request) {
	it := listView{Query: queryOf(r), Statuses: desk.Statuses}
	var err error
	if it.List, err = s.desk.List(r.Context(), it.Query); err != nil || it.Total == 0 && it.Query == (desk.Query{}) {
		s.writeForm(w, input{}, err)
		return
	}
	for _, c := range it.Cases {
		it.Rows = append(it.Rows, desk.Seen{Case: c})
	}
	p := s.newPage("Cases", nil)
	p.write(w, render(p, "cases", it))
}

type caseView struct {
	desk.Case
	Seen     []desk.Seen
	Statuses []string
	Formats  []format
}

// judgeView is the buttons under a post.
type judgeView struct {
	Post    thread.PostReading
	Classes []string
}

func (s *service) showCase(w http.ResponseWriter, r *http.Request) {
	it := caseView{Statuses: desk.Statuses, Formats: formats}
	var err error
	if it.Case, err = s.getCase(r); err == nil {
		it.Seen, err = s.desk.SeenBefore(r.Context(), it.Case)
	}
	if err != nil {
		s.writeFailure(w, "../", err)
		return
	}
	p, classes := s.newPage("", nil), it.Reading.StanceClasses()
	p.Root, p.Remarks, p.readings = "../", it.Remarks, []thread.Reading{it.Reading}
	p.frame.Controls.Thread = func(*thread.Reading) template.HTML { return render(p, "case", it) }
	p.frame.Controls.Post = func(_ *thread.Reading, post thread.PostReading) template.HTML {
		return render(p, "judge", judgeView{post, classes})
	}
	p.write(w, render(p, "top", struct{}{}))
}

func (s *service) writeFailure(w http.ResponseWriter, root string, failure error) {
	p := s.newPage("Not available", failure)
	p.Root = root
	p.write(w, render(p, "failed", struct{}{}))
}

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
		queue, err = s.desk.Queue(r.Context())
	}
	if err != nil {
		s.writeFailure(w, "./", err)
		return
	}
	p, it := s.newPage("Teach", nil), teachView{Labels: labels}
	it.Train, it.Serve = commands(s.Desk, labels)
	for _, doubt := range queue {
		it.Queue = append(it.Queue, doubtView{doubt, render(p, "judge", judgeView{doubt.Post, doubt.Classes})})
	}
	p.write(w, render(p, "teach", it))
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
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
