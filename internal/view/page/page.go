// Package page is the frame of every HTML page: its head, its content security policy and its base style.
package page

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"slices"
	"strings"
	"sync"

	"hearsay/internal/view/plain"
	"hearsay/thread"
)

var (
	//go:embed frame.html
	frameSource string
	//go:embed page.css
	pageStyle string

	frame = sync.OnceValue(Templates)
)

// Templates returns a new set with what all pages share: the templates "close", "badge" and "meter", and functions.
func Templates() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"text":       plain.Harmless,
		"words":      PostHTML,
		"dir":        plain.Direction,
		"excerpt":    plain.Excerpt,
		"tone":       Tone,
		"number":     plain.Number,
		"line":       plain.Cut,
		"percent":    plain.Percent,
		"confidence": plain.Confidence,
		"counted":    plain.Counted,
		"forPage":    plain.WithoutFlags,
		"date":       plain.Date,
		"extent":     func(share float64) string { return fmt.Sprintf("%.2f%%", 100*share) },
	}).Parse(frameSource))
}

// Tone is the style of a label that the page knows. No other label may name a class of the style sheet.
func Tone(label string) string {
	if slices.Contains(thread.Stances, label) || slices.Contains(thread.Veracities, label) {
		return label
	}
	return ""
}

// Frame is what a page holds besides its content. It is trusted: nothing in it is escaped but Title.
type Frame struct {
	Title  string
	Top    template.HTML // stands above the content
	Style  template.CSS  // follows the base style
	Script template.JS
}

// opening is the data of the template that starts every page.
type opening struct {
	Frame
	Policy  string
	Scripts []template.JS
}

// Open starts a page whose policy admits its own style and script, and nothing else.
func (f Frame) Open(w io.Writer, scripts ...template.JS) error {
	f.Style = template.CSS(pageStyle) + f.Style
	policy := []string{"default-src 'none'", "base-uri 'none'", "img-src data:", "style-src " + hash(string(f.Style))}
	if f.Script != "" {
		scripts = append(scripts, f.Script)
	}
	if len(scripts) > 0 {
		rule := "script-src"
		for _, script := range scripts {
			rule += " " + hash(string(script))
		}
		policy = append(policy, rule)
	}
	if f.Top != "" {
		policy = append(policy, "form-action 'self'", "connect-src 'self'")
	} else {
		policy = append(policy, "form-action 'none'")
	}
	f.Title = plain.Line(f.Title)
	return frame().ExecuteTemplate(w, "open", opening{f, strings.Join(policy, "; "), scripts})
}

func hash(source string) string {
	sum := sha256.Sum256([]byte(source))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

// PostHTML escapes a post's text. Where directions mix it sets each handle apart, or its @ would stand at the far end.
func PostHTML(text string) template.HTML {
	text = plain.Harmless(text)
	handles := plain.Handles(text)
	var out strings.Builder
	done := 0
	for _, at := range handles {
		out.WriteString(template.HTMLEscapeString(text[done:at[0]]))
		out.WriteString(`<bdi>` + template.HTMLEscapeString(text[at[0]:at[1]]) + "</bdi>")
		done = at[1]
	}
	return template.HTML(out.String() + template.HTMLEscapeString(text[done:]))
}
