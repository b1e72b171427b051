package pasted

import "testing"

func FuzzLines(f *testing.F) {
	f.Add("s\na\n\tb\n      c\n  d\r\n\u00a0e")
	f.Fuzz(func(t *testing.T, text string) {
		lines, _ := filledLines(text)
		parsed := fromLines(lines)
		if len(parsed.Posts) != len(lines) {
			t.Fatalf("%d posts of %d lines", len(parsed.Posts), len(lines))
		}
		for i, parent := range parsed.Parents() {
			if i > 0 &&
				(parsed.Posts[parent].ID != parsed.Posts[i].Parent || parent > 0 && indentOf(lines[parent]) >= indentOf(lines[i])) {
				t.Fatalf("line %d is under line %d", i, parent)
			}
		}
	})
}
