package platform

import (
	"cmp"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"hearsay/internal/format"
)

// telegramText gathers the words and the links of a message, which lie in strings, in lists of marked parts,
// or in the blocks of a rich message.
type telegramText struct {
	strings.Builder
	links []string
}

func (t *telegramText) add(raw jsontext.Value, separator string, depth int) {
	switch {
	case depth > format.MaxRecordDepth:
	case raw.Kind() == '[':
		parts, _ := format.Decode[format.List[jsontext.Value]](raw) // any value fits
		for _, part := range parts {
			if t.Len() > 0 && !strings.HasSuffix(t.String(), separator) {
				t.WriteString(separator)
			}
			t.add(part, "", depth+1)
		}
	case raw.Kind() == '{':
		part := format.Piece{Members: format.MembersOf(raw)}
		link := cmp.Or(string(part.Text("href")), part.Text("url").Address())
		if part.Text("type") == "link" && link == "" {
			if link = string(part.Text("text")); !strings.Contains(link, "://") { // as it was typed
				link = "https://" + link
			}
		}
		t.links = append(t.links, link)
		for _, m := range part.Members {
			switch m.Name {
			case "text", "texts", "title", "caption":
				t.add(m.Value, "", depth+1)
			case "blocks", "items", "rows", "cells":
				t.add(m.Value, "\n", depth+1)
			}
		}
	default:
		t.WriteString(string(format.ScalarOf(raw)))
	}
}
