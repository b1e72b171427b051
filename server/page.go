package server

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"html/template"
	"net/http"
	"net/url"
	"strings"

	"hearsay/internal/view"
	frame "hearsay/internal/view/page"
	"hearsay/internal/view/plain"
	"hearsay/thread"
)

const htmlType = "text/html; charset=utf-8"

var (
	//go:embed assets/*.html
	templateFiles embed.FS
	//go:embed assets/server.css
	style string
	//go:embed assets/form.js
	formScript string
	//go:embed assets/desk.js
	deskScript string

	templates = template.Must(template.New("").Funcs(template.FuncMap{
		"plain": plain.Line, "inUnits": inUnits, "escaped": url.PathEscape, "counted": counted, "start": shorten,
		"dir": plain.Direction, "words": frame.PostHTML, "next": func(n int) int { return n + 1 },
	}).ParseFS(templateFiles, "assets/*.html"))
)

func counted(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, many)
}

func shorten(characters int, text string) string {
	if short := fmt.Sprintf("%.*s", characters, text); short != text {
		return short + "…"
	}
	return text
}

// page is one of the server's pages: its own parts around the report of some readings.
type page struct {
	Options
	Root    string // the way up to the home page, so that a proxy may serve it under any path
	Sent    input
	Failure refusal
	Remarks []string

	frame    view.Frame
	readings []thread.Reading
	err      error // the first failure to render
}

func (s *service) newPage(title string, failure error) *page {
	p := &page{Options: s.Options, Root: "./"}
	p.frame.Frame = frame.Frame{Title: title, Style: template.CSS(style), Script: template.JS(formScript)}
	if s.desk != nil {
		p.frame.Script += template.JS(deskScript)
	}
	if failure != nil {
		p.Failure = refusalOf(failure)
	}
	return p
}

// data is what a template gets: the page, and the thing to show.
type data[T any] struct {
	Page *page
	It   T
}

func render[T any](p *page, name string, it T) template.HTML {
	var out strings.Builder
	if err := templates.ExecuteTemplate(&out, name, data[T]{p, it}); p.err == nil {
		p.err = err
	}
	return template.HTML(out.String())
}

func (p *page) write(w http.ResponseWriter, top template.HTML) {
	p.frame.Top = top
	var body bytes.Buffer
	if err := errors.Join(writeAll(view.NewFramedHTML(&body, p.frame), p.readings), p.err); err != nil {
		writeError(w, err)
		return
	}
	var failure error
	if p.Failure.status != 0 {
		failure = p.Failure
	}
	w.Header().Set("Cache-Control", "no-cache")
	begin(w, htmlType, failure)
	_, _ = w.Write(body.Bytes())
}

func writeAll(out view.Writer, readings []thread.Reading) error {
	for _, reading := range readings {
		if err := out.Write(reading); err != nil {
			return errors.Join(err, out.Close())
		}
	}
	return out.Close()
}
