package report

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"strings"
	"sync"

	"hearsay/thread"
)

var (
	//go:embed assets/*.html
	templateFiles embed.FS
	//go:embed assets/page.css
	pageStyle string
	//go:embed assets/thread.css
	threadStyle string
	//go:embed assets/thread.js
	threadScript string
)

var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"text":       harmless,
		"words":      PostHTML,
		"dir":        Direction,
		"excerpt":    excerpt,
		"tone":       tone,
		"number":     number,
		"line":       oneLine,
		"percent":    percent,
		"confidence": confidence,
		"counted":    counted,
		"extent":     func(share float64) string { return fmt.Sprintf("%.2f%%", 100*share) },
	}).ParseFS(templateFiles, "assets/*.html"))
})

// Frame is what a page holds besides its readings. It is trusted: nothing in it is escaped but Title.
type Frame struct {
	Title  string
	Top    template.HTML // stands above the readings
	Style  template.CSS  // follows the report's own
	Script template.JS
	// Controls may be nil.
	Controls *Controls
}

// Controls stand below each thread's heading, and below each post of its tree. Either may be nil.
type Controls struct {
	Thread func(*thread.Reading) template.HTML
	Post   func(*thread.Reading, thread.PostReading) template.HTML
}

// opening is the data of the template that starts every page.
type opening struct {
	Frame
	Policy  string
	Scripts []template.JS
}

// open starts a page whose policy admits its own style and script, and nothing else.
func (f Frame) open(w io.Writer, scripts ...template.JS) error {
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
	f.Title = Plain(f.Title)
	return templates().ExecuteTemplate(w, "open", opening{f, strings.Join(policy, "; "), scripts})
}

func hash(source string) string {
	sum := sha256.Sum256([]byte(source))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}
