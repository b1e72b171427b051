package server

import (
	"html/template"
	"net/http"
	"net/url"
	"slices"
	"strconv"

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
	query := url.Values{"q": {l.Words}, "status": {l.Status}, "page": {strconv.Itoa(page + 1)}}
	if l.News {
		query.Set("news", "1")
	}
	return "?" + query.Encode()
}

func (s *service) showCases(w http.ResponseWriter, r *http.Request) {
	it := listView{Query: queryOf(r), Statuses: desk.Statuses}
	var err error
	if it.List, err = s.desk.List(r.Context(), it.Query); err != nil || it.Total == 0 && it.Query == (desk.Query{}) {
		s.writeForm(w, r, input{}, err)
		return
	}
	for _, c := range it.Cases {
		it.Rows = append(it.Rows, desk.Seen{Case: c})
	}
	p := s.newPage(r, "Cases", nil)
	p.write(w, render(p, "cases", it))
}

type caseView struct {
	desk.Case
	Seen     []desk.Seen
	Statuses []string
	Formats  []format
}

// Unread returns the news that nobody has marked as read, and Earlier the rest.
func (c caseView) Unread() []desk.News {
	return slices.DeleteFunc(slices.Clone(c.News), func(n desk.News) bool { return !n.Unread })
}

func (c caseView) Earlier() []desk.News { return c.News[len(c.Unread()):] }

type interval struct {
	Minutes int
	Label   string
}

// Intervals are those at which the page offers to watch a case.
func (caseView) Intervals() []interval {
	return []interval{{desk.ShortestWatch, "15 minutes"}, {60, "hour"}, {desk.LongestWatch, "day"}, {0, "never"}}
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
		s.writeFailure(w, r, err)
		return
	}
	p, classes := s.newPage(r, "", nil), it.Reading.StanceClasses()
	p.Remarks, p.readings = it.Remarks, []thread.Reading{it.Reading}
	p.frame.Controls.Thread = func(*thread.Reading) template.HTML { return render(p, "case", it) }
	p.frame.Controls.Post = func(_ *thread.Reading, post thread.PostReading) template.HTML {
		return render(p, "judge", judgeView{post, classes})
	}
	if post, partial := r.URL.Query()["post"]; partial {
		p.frame.OnlyBranch = &post[0]
	}
	p.write(w, render(p, "top", struct{}{}))
}

func (s *service) writeFailure(w http.ResponseWriter, r *http.Request, failure error) {
	p := s.newPage(r, "Not available", failure)
	p.write(w, render(p, "failed", struct{}{}))
}
