package table

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go"
	parquetformat "github.com/parquet-go/parquet-go/format"

	"hearsay/internal/archive"
	"hearsay/internal/format"
)

// parquetFile is a table by columns, of which only the known ones are unpacked.
type parquetFile struct{ vocabulary format.Vocabulary }

func (parquetFile) Matches(p format.Piece) bool { return bytes.HasPrefix(p.Head, []byte("PAR1")) }

func (q parquetFile) Read(in *format.Input, p format.Piece) (err error) {
	const what = "Parquet file"
	data, err := io.ReadAll(io.LimitReader(p.Content, format.MaxPackedTable+1))
	if err != nil {
		return err
	}
	if len(data) > format.MaxPackedTable {
		return fmt.Errorf("%w: a %s is larger than %d MiB; split it", format.ErrLimit, what, format.MaxPackedTable>>20)
	}
	defer recoverDamage(what, &err)
	stored, err := parquet.OpenFile(bytes.NewReader(data), int64(len(data)),
		parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return damaged(what, err)
	}
	var names []string
	for _, path := range stored.Schema().Columns() {
		if list := slices.Index(path, "list"); list > 0 {
			path = path[:list]
		}
		names = append(names, strings.Join(path, "."))
	}
	t := format.NewTable(q.vocabulary, format.RecordCells, names)
	t.Load = func() error {
		columns := parquetColumns{Table: t, allowed: min(in.MaxUnpacked, archive.Allowance(int64(len(data))))}
		for _, group := range stored.RowGroups() {
			if err := cmp.Or(in.CheckRows(len(t.Rows)+int(min(group.NumRows(), format.MaxRows+1))), in.Ctx.Err()); err != nil {
				return err
			}
			if err := columns.readGroup(group); err != nil {
				return damaged(what, err)
			}
		}
		return nil
	}
	p.Unit = "row"
	return in.Offer(format.Piece{Place: p.Place, Table: t})
}

// parquetColumns fills a table, and counts what that takes: a few bytes can stand for a billion equal rows.
type parquetColumns struct {
	*format.Table
	allowed, used int64
}

func (c *parquetColumns) spend(size int64) error {
	if c.used += size; c.used > c.allowed {
		return fmt.Errorf("%w: it unpacks to more than %d MiB", format.ErrLimit, c.allowed>>20)
	}
	return nil
}

func (c *parquetColumns) readGroup(group parquet.RowGroup) error {
	const rowSize, cellSize = 64, 16
	if err := c.spend(group.NumRows() * int64(rowSize+cellSize*len(c.Kept))); err != nil {
		return err
	}
	start := len(c.Rows)
	for range group.NumRows() {
		c.Rows = append(c.Rows, format.Row{Line: len(c.Rows) + 1, Cells: make([]string, len(c.Kept))})
	}
	chunks := group.ColumnChunks()
	for index, place := range c.Kept {
		rows, spell := c.Rows[start:], spelling(chunks[place].Type())
		var cell []string // a list has several values
		next := -1
		err := eachValue(chunks[place], func(value parquet.Value) error {
			if value.RepetitionLevel() == 0 {
				next, cell = next+1, cell[:0]
			}
			if next < 0 || next >= len(rows) {
				return errors.New("a column has more rows than the table")
			}
			if value.IsNull() || len(cell) == format.MaxColumns {
				return c.spend(1)
			}
			cell = append(cell, spell(value))
			if rows[next].Cells[index] = strings.Join(cell, ", "); !utf8.ValidString(cell[len(cell)-1]) {
				rows[next].Err = format.ErrNotUTF8
			}
			return c.spend(int64(len(rows[next].Cells[index])) + 1)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func eachValue(chunk parquet.ColumnChunk, read func(parquet.Value) error) error {
	reader := parquet.NewColumnChunkValueReader(chunk)
	defer reader.Close()
	values := make([]parquet.Value, 1024)
	for {
		n, err := reader.ReadValues(values)
		for _, value := range values[:n] {
			if err := read(value); err != nil {
				return err
			}
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

// spelling returns how the values of a type become cells.
func spelling(kind parquet.Type) func(parquet.Value) string {
	var logical parquetformat.LogicalTypeValue
	if declared := kind.LogicalType(); declared != nil {
		logical = declared.Value
	}
	stamp := func(when time.Time) string { return when.UTC().Format(time.RFC3339Nano) }
	switch logical := logical.(type) {
	case *parquetformat.TimestampType:
		perSecond := int64(time.Second / logical.Unit.Value.Duration())
		return func(v parquet.Value) string {
			return stamp(time.Unix(v.Int64()/perSecond, v.Int64()%perSecond*(1e9/perSecond)))
		}
	case *parquetformat.DateType:
		return func(v parquet.Value) string { return stamp(time.Unix(int64(v.Int32())*24*3600, 0)) }
	}
	switch kind.Kind() {
	case parquet.Int96: // Spark's time: nanoseconds, and a Julian day
		const unixDay = 2_440_588
		return func(v parquet.Value) string {
			parts := v.Int96()
			return stamp(time.Unix((int64(parts[2])-unixDay)*24*3600, int64(parts[1])<<32|int64(parts[0])))
		}
	case parquet.Double:
		return func(v parquet.Value) string {
			if math.Abs(v.Double()) >= 1<<53 { // written so that it shows as an id that lost digits
				return strconv.FormatFloat(v.Double(), 'e', 16, 64)
			}
			return strconv.FormatFloat(v.Double(), 'f', -1, 64)
		}
	}
	return parquet.Value.String
}
