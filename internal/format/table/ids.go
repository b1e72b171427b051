package table

import (
	"slices"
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
	long    format.LongIDs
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

func (x *index) unrounded(written string) (string, error) {
	return x.long.Unrounded(written, func(yield func(string) bool) {
		for key := range x.rows {
			if !yield(key[strings.LastIndexByte(key, 0)+1:]) {
				return
			}
		}
	})
}
