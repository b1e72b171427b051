package tokenizer

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A byte-level vocabulary spells each byte as a printable character: itself
// where it is one, and otherwise the next free one from U+0100 on.
var runeOfByte, byteOfRune = func() (runes [256]rune, bytes map[rune]byte) {
	bytes = make(map[rune]byte, len(runes))
	free := rune(0x100)
	for b := range runes {
		runes[b] = rune(b)
		if b == ' ' || !unicode.IsPrint(rune(b)) {
			runes[b] = free
			free++
		}
		bytes[runes[b]] = byte(b)
	}
	return runes, bytes
}()

// byteLevel is BPE over a word's bytes, as in GPT-2 and RoBERTa.
type byteLevel struct{ pairs *bpe }

func (m byteLevel) encode(word string) []int {
	spelled := make([]rune, len(word))
	for i := range len(word) {
		spelled[i] = runeOfByte[word[i]]
	}
	return m.pairs.encode(string(spelled))
}

func (m byteLevel) join(tokens []string) string {
	var text []byte
	for _, r := range m.pairs.join(tokens) {
		if b, found := byteOfRune[r]; found {
			text = append(text, b)
		} else {
			text = utf8.AppendRune(text, r)
		}
	}
	return string(text)
}

// byteLevelWords cuts text as GPT-2's pattern does, which needs a look-ahead
// that package regexp lacks:
//
//	's|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+
func byteLevelWords(text string, addPrefixSpace bool) iter.Seq[string] {
	if addPrefixSpace && text != "" && text[0] != ' ' {
		text = " " + text
	}
	return cut(text, byteLevelWordLength)
}

func byteLevelWordLength(text string) int {
	for _, clitic := range [...]string{"'s", "'t", "'re", "'ve", "'m", "'ll", "'d"} {
		if strings.HasPrefix(text, clitic) {
			return len(clitic)
		}
	}
	body := text
	if len(text) > 1 && text[0] == ' ' {
		body = text[1:]
	}
	first, _ := utf8.DecodeRuneInString(body)
	kind := kindOf(first)
	rest := strings.TrimLeftFunc(body, func(r rune) bool { return kindOf(r) == kind })
	length := len(text) - len(rest)
	if kind == blank && rest != "" {
		// The last of several blanks is left for the word that follows.
		if _, last := utf8.DecodeLastRuneInString(text[:length]); last < length {
			return length - last
		}
	}
	return length
}

type runeKind int

const (
	letter runeKind = iota
	digit
	blank
	symbol
)

func kindOf(r rune) runeKind {
	switch {
	case unicode.IsLetter(r):
		return letter
	case unicode.IsNumber(r):
		return digit
	case unicode.IsSpace(r):
		return blank
	}
	return symbol
}

// cut yields text in pieces, each as long as firstLength says of what is left.
func cut(text string, firstLength func(string) int) iter.Seq[string] {
	return func(yield func(string) bool) {
		for rest := text; rest != ""; {
			length := firstLength(rest)
			if !yield(rest[:length]) {
				return
			}
			rest = rest[length:]
		}
	}
}
