package tokenizer

import (
	"encoding/binary"
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/graphemes"
)

// charMap is SentencePiece's compiled normaliser: a double-array trie over
// bytes, whose leaves point into a list of replacements that each end in NUL.
type charMap struct {
	units        []uint32
	replacements string
}

func newCharMap(compiled []byte) (charMap, error) {
	const unit = 4
	if len(compiled) < unit || int(binary.LittleEndian.Uint32(compiled)) > len(compiled)-unit {
		return charMap{}, errors.New("the normalizer's precompiled_charsmap is cut short")
	}
	size, rest := binary.LittleEndian.Uint32(compiled), compiled[unit:]
	m := charMap{units: make([]uint32, size/unit), replacements: string(rest[size:])}
	for i := range m.units {
		m.units[i] = binary.LittleEndian.Uint32(rest[i*unit:])
	}
	return m, nil
}

// normalize follows the tokenizers library, which replaces a short grapheme
// whole if a rule matches its start, and any other character by character.
func (m charMap) normalize(text string) string {
	const longestWhole = 5 // bytes
	var out strings.Builder
	out.Grow(len(text))
	for clusters := graphemes.FromString(text); clusters.Next(); {
		cluster := clusters.Value()
		if replacement, found := m.lookup(cluster); found && len(cluster) <= longestWhole {
			out.WriteString(replacement)
			continue
		}
		for at, r := range cluster {
			replacement, found := m.lookup(cluster[at : at+utf8.RuneLen(r)])
			if !found {
				replacement = string(r)
			}
			out.WriteString(replacement)
		}
	}
	return strings.ToValidUTF8(out.String(), "\uFFFD") // a damaged map may point into a character
}

// lookup returns the replacement for the shortest start of key that has one.
func (m charMap) lookup(key string) (string, bool) {
	const isValue, hasLeaf, farOffset = 1 << 31, 1 << 8, 1 << 9
	unit := func(at uint32) uint32 {
		if int(at) >= len(m.units) {
			return isValue // matches no byte
		}
		return m.units[at]
	}
	offset := func(u uint32) uint32 { return u >> 10 << (u & farOffset >> 6) }
	at := offset(unit(0))
	for _, b := range []byte(key) {
		at ^= uint32(b)
		u := unit(at)
		if b == 0 || u&(isValue|0xFF) != uint32(b) {
			break
		}
		if at ^= offset(u); u&hasLeaf != 0 {
			start := min(int(unit(at)&^isValue), len(m.replacements))
			replacement, _, _ := strings.Cut(m.replacements[start:], "\x00")
			return replacement, true
		}
	}
	return "", false
}
