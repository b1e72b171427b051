package format

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"
)

// LongIDs are those that a float cannot hold.
type LongIDs struct {
	long   []longID
	sorted bool
}

type longID struct {
	value float64
	id    string
}

// Unrounded finds the id that a float stands for. pandas makes floats of a column with an empty cell, and
// a spreadsheet keeps 15 digits, which mostly still tell a table's ids apart. It fails where they do not.
// all is run once, at the first id that needs it.
func (x *LongIDs) Unrounded(written string, all iter.Seq[string]) (string, error) {
	_, rounded := CellID("id", Scalar(written))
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
	if !x.sorted {
		x.sort(all)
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

func (x *LongIDs) sort(all iter.Seq[string]) {
	for id := range all {
		if number, err := strconv.ParseUint(id, 10, 64); err == nil && number >= 1e15 {
			x.long = append(x.long, longID{float64(number), id})
		}
	}
	slices.SortFunc(x.long, func(a, b longID) int {
		return cmp.Or(cmp.Compare(a.value, b.value), cmp.Compare(a.id, b.id))
	})
	x.long, x.sorted = slices.Compact(x.long), true
}

// near returns up to two ids within a margin of the value.
func (x *LongIDs) near(value, margin float64) (ids []string) {
	at, _ := slices.BinarySearchFunc(x.long, value-margin, func(l longID, least float64) int {
		return cmp.Compare(l.value, least)
	})
	for ; at < len(x.long) && len(ids) < 2 && math.Abs(x.long[at].value-value) <= margin; at++ {
		ids = append(ids, x.long[at].id)
	}
	return ids
}
