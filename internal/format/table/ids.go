package table

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"hearsay/internal/format"
)

// plainID undoes what programs do to an id, so that its spellings compare equal. A rounded one stays as it is.
func plainID(cell format.Scalar) string {
	id, err := format.CellID("id", format.Scalar(cell.Present()))
	if err != nil {
		return cell.Trimmed()
	}
	return format.BareID(format.Scalar(strings.Trim(id, `"`)))
}

// meansNone knows what exporters write for the parent of a row that has none.
func meansNone(parent string) bool {
	return parent == "" || len(parent) < 10 && slices.Contains(
		[]string{"0", "-1", "-", "root", "false", "no", "none", "null", "nil", "undefined", "top", "main", "[]", "{}"},
		strings.ToLower(parent))
}

// index finds rows by their ids.
type index struct {
	columns []*column
	within  *column
	rows    map[string]int32
	long    []longID // sorted; see unrounded
	sorted  bool
}

// longID is one that a float cannot hold.
type longID struct {
	value float64
	id    string
}

func (x *index) id(row int) string { return plainID(firstFilled(x.columns, row)) }

func (x *index) key(row int, id string) string {
	if x.within == nil {
		return id
	}
	return x.within.value(row) + "\x00" + id
}

// add returns the earlier row with this row's id, or -1.
func (x *index) add(row int) int {
	id := x.id(row)
	if earlier, found := x.rows[x.key(row, id)]; found {
		return int(earlier)
	} else if id != "" {
		x.rows[x.key(row, id)] = int32(row)
	}
	return -1
}

// find returns the row that another names, or -1.
func (x *index) find(from int, id string) int {
	row, found := x.rows[x.key(from, id)]
	if !found && len(id) > 12 {
		if whole, _ := x.unrounded(id); whole != id {
			row, found = x.rows[x.key(from, whole)]
		}
	}
	if !found {
		return -1
	}
	return int(row)
}

const pathSeparators = "_-./:"

// findParent is find that may also take an id for the end of one like the row's own, as 17 is of chat-17.
func (x *index) findParent(row int, id string, partial bool) int {
	parent := x.find(row, id)
	if parent < 0 && partial && !meansNone(id) {
		own := x.id(row)
		if end := strings.LastIndexAny(own, pathSeparators); end > 0 {
			return x.find(row, own[:end+1]+id)
		}
	}
	return parent
}

// findAbove returns the row whose id this row's begins with, as 1_2 is above 1_2_1, or -1.
func (x *index) findAbove(row int) int {
	for id := x.id(row); len(id) < 300; {
		end := strings.LastIndexAny(id, pathSeparators)
		if end <= 0 {
			break
		}
		id = id[:end]
		if above, found := x.rows[x.key(row, id)]; found {
			return int(above)
		}
	}
	return -1
}

// unrounded finds the id that a float stands for. pandas makes floats of a column with an empty cell, and
// a spreadsheet keeps 15 digits, which mostly still tell a table's ids apart. It fails where they do not.
func (x *index) unrounded(written string) (string, error) {
	_, rounded := format.CellID("id", format.Scalar(written))
	if rounded == nil && (len(written) < 17 || len(written) > 20 || !strings.HasSuffix(written, "00")) {
		return written, nil
	}
	value, err := strconv.ParseFloat(strings.Replace(written, ",", ".", 1), 64)
	if err != nil {
		return written, rounded
	}
	digits, _, _ := strings.Cut(strings.ToLower(written), "e")
	if len(digits) < len("1.23456789012") {
		return written, rounded
	}
	for _, margin := range []float64{0, value * 1e-14} {
		switch near := x.near(value, margin); {
		case len(near) == 1:
			return near[0], nil
		case len(near) > 1:
			return written, rounded
		}
	}
	if rounded == nil {
		return written, nil
	}
	return strconv.FormatFloat(value, 'f', 0, 64), nil
}

// near returns up to two ids within a margin of the value.
func (x *index) near(value, margin float64) (ids []string) {
	if !x.sorted {
		for key := range x.rows {
			id := key[strings.LastIndexByte(key, 0)+1:]
			if number, err := strconv.ParseUint(id, 10, 64); err == nil && number >= 1e15 {
				x.long = append(x.long, longID{float64(number), id})
			}
		}
		slices.SortFunc(x.long, func(a, b longID) int { return cmp.Or(cmp.Compare(a.value, b.value), cmp.Compare(a.id, b.id)) })
		x.long, x.sorted = slices.Compact(x.long), true
	}
	at, _ := slices.BinarySearchFunc(x.long, value-margin, func(l longID, least float64) int { return cmp.Compare(l.value, least) })
	for ; at < len(x.long) && len(ids) < 2 && math.Abs(x.long[at].value-value) <= margin; at++ {
		ids = append(ids, x.long[at].id)
	}
	return ids
}
