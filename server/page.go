package server

import (
	"bytes"
	_ "embed"
	"errors"
	"html/template"
	"net/http"
	"strings"

	"hearsay/report"
)

var (
	//go:embed assets/form.html
	formSource string
	//go:embed assets/form.css
	formStyle string
	//go:embed assets/form.js
	formScript string

	formTemplate = template.Must(template.New("form").Funcs(template.FuncMap{"plain": report.Plain, "inUnits": inUnits}).Parse(formSource))
)

// form is the top of the page: what was sent, and what became of it.
type form struct {
	result
	Limits  Limits
	Pasted  string
	Failure string
}

func (s *service) showPage(w http.ResponseWriter, _ *http.Request) {
	writePage(w, form{Limits: s.limits}, nil)
}

func (s *service) answerPage(w http.ResponseWriter, r *http.Request) {
	pasted := ""
	unwrap := func(body []byte) (input, error) {
		in, err := fromForm(r, body)
		if in.name == pastedName {
			pasted = string(in.content)
		}
		return in, err
	}
	s.handle(w, r, unwrap, func(answer result, err error) {
		writePage(w, form{result: answer, Limits: s.limits, Pasted: pasted}, err)
	})
}

func writePage(w http.ResponseWriter, f form, failure error) {
	if failure != nil {
		f.Failure = failure.Error()
	}
	page, err := f.render()
	if err != nil {
		writeError(w, err)
		return
	}
	begin(w, "text/html; charset=utf-8", failure)
	_, _ = w.Write(page)
}

// render returns the report of the threads, with the form above it.
func (f form) render() ([]byte, error) {
	var top strings.Builder
	if err := formTemplate.Execute(&top, f); err != nil {
		return nil, err
	}
	frame := report.Frame{Top: template.HTML(top.String()), Style: template.CSS(formStyle), Script: template.JS(formScript)}
	if len(f.Threads) == 0 {
		frame.Title = "Read a thread"
	}
	var page bytes.Buffer
	out := report.NewFramedHTML(&page, frame)
	for _, reading := range f.Threads {
		if err := out.Write(reading); err != nil {
			return nil, errors.Join(err, out.Close())
		}
	}
	err := out.Close()
	return page.Bytes(), err
}
