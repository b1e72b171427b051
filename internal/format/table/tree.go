package table

import (
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"hearsay/internal/format"
)

// tree is a list that is put together from its leaves, as Parquet stores it and as columns such as replies/0/text do.
type tree struct {
	value    string
	names    []string // nil for a list
	children []*tree
}

// put sets the leaf at a path, in which a number is a place in a list.
func (t *tree) put(path []string, value string) {
	for _, step := range path {
		at, err := strconv.Atoi(step)
		if err != nil || at < 0 || at > format.MaxRecordObjects || t.names != nil {
			if at = slices.Index(t.names, step); at < 0 {
				t.children = t.children[:len(t.names)]
				at, t.names = len(t.names), append(t.names, step)
			}
		}
		at = min(at, len(t.children)+format.MaxColumns)
		t.children = append(t.children, make([]*tree, max(at+1-len(t.children), 0))...)
		if t.children[at] == nil {
			t.children[at] = &tree{}
		}
		t = t.children[at]
	}
	t.value = value
}

func (t *tree) appendJSON(out []byte) []byte {
	if len(t.children) == 0 {
		out, _ = jsontext.AppendQuote(out, t.value) // what is not UTF-8 is replaced
		return out
	}
	brackets := "[]"
	if t.names != nil {
		brackets = "{}"
	}
	separator := brackets[0]
	for i, child := range t.children {
		if child == nil {
			continue
		}
		if out, separator = append(out, separator), ','; t.names != nil {
			out, _ = jsontext.AppendQuote(out, t.names[i])
			out = append(out, ':')
		}
		out = child.appendJSON(out)
	}
	return append(out, brackets[1])
}

// cell is empty for an empty list.
func (t *tree) cell() string {
	if t == nil || len(t.children) == 0 {
		return ""
	}
	return string(t.appendJSON(nil))
}
