package table

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"hearsay/internal/format"
	"hearsay/internal/textio"
)

// csvFile is a table as text, with any separator. A title may stand above it.
type csvFile struct{ vocabulary format.Vocabulary }

func (c csvFile) Matches(p format.Piece) bool {
	_, found := c.header(p)
	return found
}

func (c csvFile) header(p format.Piece) (textio.Header, bool) {
	if len(p.Head) == 0 || format.JsonName.MatchString(p.Path) && !p.Named ||
		p.Named && format.OpensMarkup.Match(p.Head) {
		return textio.Header{}, false
	}
	head, _ := p.Content.Peek(format.HeadSize)
	isTable := format.TableName.MatchString(p.Path)
	if h, found := textio.FindHeader(head, c.vocabulary.Score); found {
		alike, unlike := h.Compare(head)
		return h, !p.Typed || alike > unlike || c.vocabulary.Score(h.Cells) == len(h.Cells) && !h.Spaced
	}
	if !isTable && !p.Named || bytes.IndexByte(p.Head, 0) >= 0 {
		return textio.Header{}, false
	}
	h, alike, unlike := textio.GuessHeader(head)
	if h.Separator == textio.NoSeparator {
		return h, isTable
	}
	return h, isTable || unlike == 0 && looksLikeNames(h, alike)
}

// looksLikeNames tells a header from a sentence with a comma in it.
func looksLikeNames(h textio.Header, rows int) bool {
	isSentence := func(cell string) bool {
		return len(strings.Fields(cell)) > 3 || strings.HasSuffix(cell, ".") && len(cell) > 4 ||
			strings.ContainsAny(cell, "!?")
	}
	return !slices.ContainsFunc(h.Cells, isSentence) &&
		(h.Separator == '\t' || h.Separator == '|' || !h.Spaced && rows > 1)
}

var markdownRule = regexp.MustCompile(`^[ :-]*$`)

func (c csvFile) Read(in *format.Input, p format.Piece) error {
	h, _ := c.header(p)
	t := format.NewTable(c.vocabulary, format.TextCells, h.Cells)
	t.Load = func() error {
		return format.EachCSVRow(h, p.Content, func(line int, cells []string, err error) error {
			if h.Separator == '|' && h.Spaced { // as Markdown pads its tables
				for i, cell := range cells {
					cells[i] = strings.TrimSpace(cell)
				}
				if err == nil && markdownRule.MatchString(strings.Join(cells, "")) {
					return nil
				}
			}
			if err == nil && len(cells) > len(h.Cells) && !textio.IsEmpty(cells[len(h.Cells):]) {
				err = fmt.Errorf("the row has %d cells and the header %d; put a text with %q in quotes",
					len(cells), len(h.Cells), h.Separator)
			}
			switch {
			case err == nil:
				t.Add(line, cells)
			case !in.SkipBad:
				return in.Bad(p.File.AtLine(line), "row", err)
			default:
				t.Rows = append(t.Rows, format.Row{Line: line, Err: err})
			}
			return in.CheckRows(len(t.Rows))
		})
	}
	return in.Offer(format.Piece{Place: p.Place, Table: t})
}
