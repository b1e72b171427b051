package server

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"hearsay/internal/view/plain"
)

// remarks says what reading the input took.
func (r result) remarks() []string {
	remarks := slices.Concat(r.Warnings, r.Notes)
	add := func(what string, counts map[string]int) {
		for _, reason := range slices.Sorted(maps.Keys(counts)) {
			remarks = append(remarks, fmt.Sprintf("%s: %s (%d)", what, reason, counts[reason]))
		}
	}
	add("Repaired", r.Repairs)
	add("Skipped", r.Skipped)
	return remarks
}

// The readers name columns by the flag that gives them: those that they took, and others that the user may prefer.
var (
	columnsTaken   = regexp.MustCompile(`read with --columns (?:"([^"]*)"|([^\s;]*))`)
	columnsOffered = regexp.MustCompile(`(with|give) --columns (?:"[^"]*"|[^\s;]*)`)
)

// inWords is a remark for a page, which has menus in place of flags.
func inWords(remark string) string {
	if at := columnsTaken.FindStringSubmatch(remark); at != nil {
		var taken []string
		for pair := range strings.SplitSeq(at[1]+at[2], ",") {
			field, column, _ := strings.Cut(pair, "=")
			if i := slices.IndexFunc(roles, func(r role) bool { return r.Field == field }); i >= 0 && column != "" {
				taken = append(taken, plain.Quoted(column)+" as "+roles[i].Label)
			}
		}
		remark = strings.Replace(remark, at[0], "read with "+strings.Join(taken, ", "), 1)
	}
	return plain.WithoutFlags(columnsOffered.ReplaceAllString(remark, "$1 other columns, under “More options”"))
}
