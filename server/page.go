package server

import (
	"bytes"
	"cmp"
	"embed"
	"errors"
	"fmt"
	"html/template"
	"io/fs"
	"net/http"
	"net/url"
	"strings"
	"sync"

	"hearsay/internal/view"
	frame "hearsay/internal/view/page"
	"hearsay/internal/view/plain"
	"hearsay/thread"
)

const htmlType = "text/html; charset=utf-8"

var (
	//go:embed assets/*.html assets/*.css assets/*.js
	assets embed.FS

	// Every page has all styles. The scripts run as one module, and a server without a desk has only the form's.
	style      = joinAssets("*.css")
	formScript = joinAssets("page.js", "form.js", "columns.js")
	deskScript = joinAssets("desk*.js")

	templates = sync.OnceValue(func() *template.Template {
		return template.Must(frame.Templates().Funcs(template.FuncMap{
			"plain": plain.Line, "inUnits": inUnits, "escaped": url.PathEscape, "start": shorten, "inWords": inWords,
			"next": func(n int) int { return n + 1 },
		}).ParseFS(assets, "assets/*.html"))
	})
)

func joinAssets(patterns ...string) (joined string) {
	for _, pattern := range patterns {
		names, _ := fs.Glob(assets, "assets/"+pattern) // what is embedded can be read
		for _, name := range names {
			content, _ := assets.ReadFile(name)
			joined += string(content)
		}
	}
	return joined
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
	User    string // who is signed in
	Sent    input
	Failure refusal
	Remarks []string

	frame    view.Frame
	readings []thread.Reading
	story    *thread.Story
	err      error // the first failure to render
}

// newPage starts the answer to a request. End it with p.write(w, render(p, "a template", its data)).
func (s *service) newPage(r *http.Request, title string, failure error) *page {
	up := strings.Repeat("../", max(strings.Count(r.URL.EscapedPath(), "/")-1, 0))
	p := &page{Options: s.Options, Root: cmp.Or(up, "./"), User: authorOf(r, "")}
	p.frame.Frame = frame.Frame{Title: title, Style: template.CSS(style), Script: template.JS(formScript)}
	if s.desk != nil {
		p.frame.Script += template.JS(deskScript)
	}
	if failure != nil {
		p.Failure = refusalOf(failure)
	}
	return p
}

// CanSignOut reports whether the server has sessions of its own.
func (p *page) CanSignOut() bool { return p.Access == SignIn }

// data is what a template gets: the page, and the thing to show.
type data[T any] struct {
	Page *page
	It   T
}

func render[T any](p *page, name string, it T) template.HTML {
	var out strings.Builder
	if err := templates().ExecuteTemplate(&out, name, data[T]{p, it}); p.err == nil {
		p.err = err
	}
	return template.HTML(out.String())
}

func (p *page) write(w http.ResponseWriter, top template.HTML) {
	p.frame.Top = top
	var body bytes.Buffer
	out := view.NewFramedHTML(&body, p.frame)
	if p.story != nil {
		p.err = errors.Join(p.err, out.WriteStory(*p.story))
	}
	if err := errors.Join(writeAll(out, p.readings), p.err); err != nil {
		writeError(w, err)
		return
	}
	var failure error
	if p.Failure.status != 0 {
		failure = p.Failure
	}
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
