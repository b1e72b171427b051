package format

import (
	"fmt"
	"regexp"
	"strings"
)

// A writer guards with an apostrophe what a spreadsheet would take for a formula.
var guardedFormula = regexp.MustCompile(`^'+[=+\-@\t\r]`)

// Unguard takes that apostrophe off.
func Unguard(cell string) Scalar {
	if strings.HasPrefix(cell, "'") && guardedFormula.MatchString(cell) {
		return Scalar(cell[1:])
	}
	return Scalar(cell)
}

var (
	guardedNumber = regexp.MustCompile(`^'\d+$`)
	roundedID     = regexp.MustCompile(`^(\d([.,]\d+)?[Ee]\+\d+|\d{16,}[.,]0)$`)
	floatID       = regexp.MustCompile(`^-?[1-8]?\d{1,15}[.,]0$`) // a float is exact up to 9e15
)

// CellID undoes what a spreadsheet does to an id, where that can be undone.
func CellID(column string, cell Scalar) (string, error) {
	id := cell.Trimmed()
	switch {
	case !strings.ContainsAny(id, "'.,+") || len(id) > 30:
	case floatID.MatchString(id): // pandas makes floats of a column with an empty cell
		return id[:len(id)-2], nil
	case roundedID.MatchString(id):
		return "", fmt.Errorf("the %s %.40s was rounded by a spreadsheet, and its digits are lost; "+
			"import the column as text, or put an apostrophe before each id", column, id)
	case guardedNumber.MatchString(id):
		return id[1:], nil
	}
	return id, nil
}

// CheckTweetID refuses an id that would match no thread, and so label none in silence.
func CheckTweetID(id string) error {
	if !Digits.MatchString(id) {
		return fmt.Errorf("the id %.60q is no tweet's id, which has only digits; save the column as text", id)
	}
	return nil
}
