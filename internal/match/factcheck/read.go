// Package factcheck imports published fact-checks into a folder, and finds those of a thread's claim.
package factcheck

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"hearsay/corpus"
	"hearsay/evidence"
	"hearsay/internal/archive"
	"hearsay/internal/format"
	"hearsay/internal/textio"
	"hearsay/thread"
)

// File is the fact-checks of one input.
type File struct {
	Path    string
	Checks  []thread.Check
	Skipped int // the records with no claim
}

// Read reads ClaimReview markup, answers of Google's Fact Check Tools, or else a table. Each may be compressed.
func Read(ctx context.Context, path string) (*File, error) {
	f := &File{Path: path}
	err := archive.Walk(ctx, path, f.readMarkup)
	switch {
	case len(f.Checks)+f.Skipped == 0 && (err == nil || errors.Is(err, errBrokenMarkup)):
		err = corpus.EachRow(ctx, path, f.readRow)
	case errors.Is(err, errBrokenMarkup):
		err = fmt.Errorf("%s: %w", path, err)
	}
	if (err == nil || errors.Is(err, format.ErrNoThreads)) && len(f.Checks) == 0 {
		err = fmt.Errorf("%s holds no fact-check: it must have ClaimReview markup, an answer of Google's Fact Check "+
			"Tools, or a table with a column named claim", path)
	}
	return f, err
}

var errBrokenMarkup = errors.New("its fact-checks cannot be read")

func (f *File) readMarkup(_ string, content io.Reader) (err error) {
	const reach = 512
	text := bufio.NewReader(textio.Decode(content))
	head, _ := text.Peek(reach) // a failure comes again with the next read
	switch head = bytes.TrimSpace(head); {
	case bytes.HasPrefix(head, []byte("<")):
		err = f.readPage(text)
	case bytes.HasPrefix(head, []byte("{")), bytes.HasPrefix(head, []byte("[")):
		err = f.readJSON(text)
	}
	if err != nil {
		return fmt.Errorf("%w: %w", errBrokenMarkup, err)
	}
	return nil
}

func (f *File) readRow(row corpus.Row) error {
	cell := func(names ...string) string { return string(format.Unguard(row.Get(names...))) }
	id, err := format.CellID("id", format.Scalar(row.Get("id", "claim_id", "vclaim_id")))
	if err != nil {
		return fmt.Errorf("%s: %w", row.Place, err)
	}
	f.add(thread.Check{
		ID: id, Claim: cell("claim", "claimReviewed", "claim_text", "vclaim"), Title: cell("title", "headline"),
		Rating: cell("rating", "textualRating", "verdict"), URL: cell("url", "link"), Publisher: cell("publisher"),
		Date: cell("date", "datePublished", "reviewDate"),
	})
	return nil
}

// add tidies a check. A date that cannot be read stays as it was written.
func (f *File) add(c thread.Check) {
	for _, text := range []*string{&c.Claim, &c.Title, &c.Rating, &c.Publisher, &c.Date} {
		*text = strings.Join(strings.Fields(textio.Unescape(strings.ToValidUTF8(*text, "\uFFFD"))), " ")
	}
	if c.Claim == "" {
		f.Skipped++
		return
	}
	address, site := evidence.Address(c.URL)
	if address == "" && strings.Contains(c.URL, ".") && !strings.Contains(c.URL, ":") {
		address, site = evidence.Address("https://" + c.URL)
	}
	c.URL, c.Publisher, c.Date = address, cmp.Or(c.Publisher, site), dayOf(c.Date)
	f.Checks = append(f.Checks, c)
}

// dayOf keeps the publisher's own day, which in UTC may be another.
func dayOf(date string) string {
	day := date[:min(len(date), len(time.DateOnly))]
	if _, err := time.Parse(time.DateOnly, day); err == nil {
		return day
	}
	if serial, err := strconv.ParseFloat(date, 64); err == nil && 30_000 < serial && serial < 60_000 { // 1982 to 2064
		when, _ := excelize.ExcelDateToTime(serial, false) // it fails only below 0
		return when.Format(time.DateOnly)
	}
	if when := format.Scalar(date).TimeOrZero(); !when.IsZero() {
		return when.Format(time.DateOnly)
	}
	return date
}
