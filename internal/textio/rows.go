package textio

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"strings"
)

// ErrBrokenRow is wrapped by the error of a row that is no CSV.
var ErrBrokenRow = errors.New("broken CSV")

// Rows reads a table row by row, and can go on after a bad one.
type Rows struct {
	dialect Dialect
	guard   *Guard
	above   int // lines still to pass over
	held    bytes.Buffer
	buffer  *bufio.Reader
	records *csv.Reader
	failure error
}

// Rows reads what follows the first lines of content. A row may have limit bytes.
func (d Dialect) Rows(content io.Reader, above, limit int) *Rows {
	r := &Rows{dialect: d, guard: NewGuard(content, limit), above: above}
	r.buffer = bufio.NewReader(io.TeeReader(r.guard, &r.held))
	r.records = d.records(r.buffer) // which it uses as it is, so that held ends in what is buffered
	return r
}

// Next returns the next row that is not empty and the line on which it starts, or io.EOF.
// After ErrBrokenRow or ErrLimit it goes on with the line below; any other error is final.
func (r *Rows) Next() (cells []string, line int, err error) {
	for r.failure == nil {
		r.held.Next(r.held.Len() - r.buffer.Buffered())
		r.guard.StartRecord()
		line = r.guard.LineBefore(r.held.Bytes())
		if cells, err = r.read(); err != nil {
			return nil, line, err
		}
		if !IsEmpty(cells) {
			return cells, line, nil
		}
	}
	return nil, line, r.failure
}

func (r *Rows) read() (cells []string, err error) {
	// The CSV reader would pass over an empty line, and the count of lines with it.
	if next, _ := r.buffer.Peek(1); r.above > 0 || r.dialect.OneLine || string(next) == "\n" || string(next) == "\r" {
		cells, err = r.readLine()
	} else {
		cells, err = r.records.Read()
	}
	broken, isBroken := errors.AsType[*csv.ParseError](err)
	if !isBroken && !errors.Is(err, ErrLimit) {
		return cells, err
	}
	first, _, _ := bytes.Cut(r.held.Bytes(), []byte("\n"))
	line, whole := strings.TrimSuffix(string(first), "\r"), r.dialect
	r.failure = r.guard.SkipPast(r.held.Bytes(), "\n")
	r.held.Reset()
	r.buffer.Reset(io.TeeReader(r.guard, &r.held))
	switch {
	case !isBroken:
		return nil, err
	case whole.Separator == '\t' || whole.Separator == NoSeparator: // their writers often quote nothing
		whole.OneLine = true
		return whole.split(line), nil
	case errors.Is(broken.Err, csv.ErrBareQuote) && broken.Line == broken.StartLine:
		return whole.split(line), nil
	}
	return nil, fmt.Errorf("%w: %w; put the cell in quotes, and double the quotes inside it", ErrBrokenRow, broken.Err)
}

func (r *Rows) readLine() ([]string, error) {
	line, err := r.buffer.ReadString('\n')
	if err != nil && (line == "" || !errors.Is(err, io.EOF)) {
		return nil, err
	}
	if r.above > 0 {
		r.above--
		return nil, nil
	}
	return r.dialect.split(strings.TrimRight(line, "\r\n")), nil
}
