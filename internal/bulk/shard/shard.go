// Package shard deals numbered pieces of work out to processes that do not talk to each other.
package shard

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
)

// Shard is one of Count shares, numbered from 0.
type Shard struct{ Index, Count int }

// Parse reads the flag --shard. The empty string is all of the work.
func Parse(spec string) (Shard, error) {
	first, second, _ := strings.Cut(cmp.Or(spec, "0/1"), "/")
	index, indexErr := strconv.Atoi(first)
	count, countErr := strconv.Atoi(second)
	if indexErr != nil || countErr != nil || index < 0 || index >= count {
		return Shard{}, fmt.Errorf("--shard %s: want I/N, with I from 0 to N-1", spec)
	}
	return Shard{index, count}, nil
}

// Has reports whether the piece with this number, from 0, is the shard's.
func (s Shard) Has(piece int) bool { return piece%s.Count == s.Index }
