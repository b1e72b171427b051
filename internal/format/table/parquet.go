package table

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"math/big"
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

// parquetFile is a table by columns. A struct gives columns such as user.name, and a list becomes JSON in its cell.
type parquetFile struct{}

func (parquetFile) Matches(p format.Piece) bool { return bytes.HasPrefix(p.Head, []byte("PAR1")) }

func (parquetFile) Read(in *format.Input, p format.Piece) (err error) {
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
	c := parquetColumns{Table: format.NewTable(nil), allowed: min(in.MaxUnpacked, archive.Allowance(int64(len(data))))}
	c.Records = true
	for _, field := range stored.Root().Columns() {
		c.addLeaves(field, nil)
	}
	for _, group := range stored.RowGroups() {
		if err := cmp.Or(damaged(what, c.readGroup(in, group)), in.CheckSize(c.Table), in.Ctx.Err()); err != nil {
			return err
		}
	}
	p.Unit = "row"
	return in.Offer(format.Piece{Place: p.Place, Table: c.Table})
}

// parquetColumns fills a table, and counts what that takes: a few bytes can stand for a billion equal rows.
type parquetColumns struct {
	*format.Table
	leaves        []parquetLeaf
	allowed, used int64
}

// parquetLeaf is a column of values. Its path leads from the list in a cell, and has "" for each place in a list.
type parquetLeaf struct {
	index  int
	column *format.Column
	path   []string
}

func (c *parquetColumns) addLeaves(node *parquet.Column, path []string) {
	path = append(slices.Clone(path), node.Name())
	// A list is a group that holds a repeated group, which holds the element.
	if children := node.Columns(); len(children) == 1 && children[0].Repeated() && !node.Repeated() {
		path, node = append(path, ""), children[0]
		if inner := node.Columns(); len(inner) == 1 && (node.Name() == "list" || node.Name() == "bag") {
			node = inner[0]
			if deeper := node.Columns(); len(deeper) == 1 && deeper[0].Repeated() {
				c.addLeaves(node, path)
				return
			}
		}
	} else if node.Repeated() {
		path = append(path, "")
	}
	for _, child := range node.Columns() {
		c.addLeaves(child, path)
	}
	if node.Leaf() {
		list := slices.Index(append(path, ""), "")
		c.leaves = append(c.leaves, parquetLeaf{node.Index(), c.Column(strings.Join(path[:list], ".")), path[list:]})
	}
}

func (c *parquetColumns) spend(size int64) error {
	if c.used += size; c.used > c.allowed {
		return fmt.Errorf("%w: it unpacks to more than %d MiB", format.ErrLimit, c.allowed>>20)
	}
	return nil
}

func (c *parquetColumns) readGroup(in *format.Input, group parquet.RowGroup) error {
	const rowSize, cellSize = 64, 4
	start, rows := c.Len(), int(min(max(group.NumRows(), 0), format.MaxRows+1))
	if err := c.spend(int64(rows) * int64(rowSize+cellSize*len(c.Columns))); err != nil {
		return err
	}
	for range rows {
		c.AddRow(c.Len() + 1)
	}
	if err := in.CheckSize(c.Table); err != nil {
		return err
	}
	var lists []tree // of the column at hand, whose leaves follow each other
	for i, leaf := range c.leaves {
		if len(leaf.path) > 0 && lists == nil {
			lists = make([]tree, rows)
		}
		if err := c.readLeaf(group.ColumnChunks()[leaf.index], leaf, start, lists); err != nil {
			return err
		}
		if i+1 == len(c.leaves) || c.leaves[i+1].column != leaf.column {
			for row := range lists {
				c.Set(leaf.column, start+row, lists[row].cell())
			}
			lists = nil
		}
	}
	return nil
}

func (c *parquetColumns) readLeaf(chunk parquet.ColumnChunk, leaf parquetLeaf, start int, lists []tree) error {
	const nodeSize = 80
	spell, row := spelling(chunk.Type()), start-1
	path, places := slices.Clone(leaf.path), make([]int, len(leaf.path)+1)
	return eachValue(chunk, func(value parquet.Value) error {
		level := min(value.RepetitionLevel(), len(leaf.path))
		places[level]++
		clear(places[level+1:])
		if row += format.One(level == 0); row < start || row >= c.Len() {
			return errors.New("a column has more rows than the table")
		} else if value.IsNull() {
			return c.spend(1)
		}
		cell := spell(value)
		if !utf8.ValidString(cell) { // as a picture is, or a binary id
			cell = fmt.Sprintf("%.32x", cell)
		}
		if len(path) == 0 {
			c.Set(leaf.column, row, cell)
			return c.spend(int64(len(cell)) + 1)
		}
		level = 0
		for i, step := range leaf.path {
			if step == "" {
				level++
				path[i] = strconv.Itoa(places[level])
			}
		}
		lists[row-start].put(path, cell)
		return c.spend(int64(len(cell)) + nodeSize)
	})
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
	case *parquetformat.UUIDType:
		return func(v parquet.Value) string {
			b := v.Bytes()
			return fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:])
		}
	case *parquetformat.DecimalType:
		return func(v parquet.Value) string { return decimal(v, min(max(int(logical.Scale), 0), 76)) }
	case *parquetformat.IntType:
		if !logical.IsSigned && kind.Kind() == parquet.Int64 {
			return func(v parquet.Value) string { return strconv.FormatUint(v.Uint64(), 10) }
		} else if !logical.IsSigned {
			return func(v parquet.Value) string { return strconv.FormatUint(uint64(v.Uint32()), 10) }
		}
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

// decimal writes a number whose digits are an integer, or bytes in two's complement.
func decimal(v parquet.Value, scale int) string {
	digits := big.NewInt(v.Int64())
	if v.Kind() == parquet.Int32 {
		digits.SetInt64(int64(v.Int32()))
	} else if v.Kind() != parquet.Int64 {
		b := v.ByteArray()
		b = b[:min(len(b), 32)]
		if digits.SetBytes(b); len(b) > 0 && b[0] >= 0x80 {
			digits.Sub(digits, new(big.Int).Lsh(big.NewInt(1), uint(8*len(b))))
		}
	}
	value := new(big.Rat).SetFrac(digits, new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(scale)), nil))
	if value.IsInt() {
		return value.Num().String()
	}
	return value.FloatString(scale)
}
