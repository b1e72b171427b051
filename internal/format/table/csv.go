package table

import (
	"bytes"
	"errors"
	"regexp"
	"slices"
	"strings"

	"hearsay/internal/format"
	"hearsay/internal/textio"
)

// csvFile is a table as text, with any separator. A title may stand above it.
type csvFile struct{ vocabulary vocabulary }

func (c csvFile) Matches(p format.Piece) bool {
	_, found := c.header(p)
	return found
}

func (c csvFile) header(p format.Piece) (textio.Header, bool) {
	if len(p.Head) == 0 || p.Typed && listItem.Match(p.Head) || format.JSONName.MatchString(p.Path) && !p.Named ||
		p.Named && format.OpensMarkup.Match(p.Head) {
		return textio.Header{}, false
	}
	head, _ := p.Content.Peek(format.HeadSize)
	isTable := format.TableName.MatchString(p.Path)
	if h, found := textio.FindHeader(head, c.vocabulary.score); found {
		alike, unlike := h.Compare(head)
		return h, !p.Typed || alike > unlike || c.vocabulary.score(h.Cells) == len(h.Cells) && !h.Spaced
	}
	if !isTable && !p.Named || format.JSONName.MatchString(p.Path) || bytes.IndexByte(p.Head, 0) >= 0 {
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

var (
	markdownRule = regexp.MustCompile(`^[ :-]*$`)
	// listItem is a bullet or a number with a tab after it, as a word processor's lists are copied.
	listItem = regexp.MustCompile(`^([^\n\t]*\n\s*)?([•◦▪‣·*–-]|\(?\d{1,3}[.)]|[a-z][.)])\t[^\t\n]+(\n|$)`)
)

func (c csvFile) Read(in *format.Input, p format.Piece) error {
	h, _ := c.header(p)
	g := &grid{in: in, file: p.File, vocabulary: c.vocabulary, separator: h.Separator}
	h.Line-- // the grid may yet find that this row is a title, or a post
	err := format.EachCSVRow(h, p.Content, func(line int, cells []string, err error) error {
		if h.Separator == '|' && h.Spaced { // as Markdown pads its tables
			for i, cell := range cells {
				cells[i] = strings.TrimSpace(cell)
			}
			if err == nil && markdownRule.MatchString(strings.Join(cells, "")) {
				return nil
			}
		}
		if errors.Is(err, format.ErrLimit) && !in.SkipBad {
			return in.Bad(p.AtLine(line), "row", err)
		}
		return g.add(gridRow{line, cells, err})
	})
	if err != nil {
		return err
	}
	return g.offer()
}
