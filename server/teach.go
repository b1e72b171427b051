package server

import (
	"html/template"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"hearsay/internal/desk"
)

type teachView struct {
	desk.Labels
	Queue  []doubtView
	Taught template.HTML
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
	it.Taught = render(p, "taught", s.taught)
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
