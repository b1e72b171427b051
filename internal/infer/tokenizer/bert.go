package tokenizer

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// bertNormalizer prepares text for BERT and for GPT-1.
type bertNormalizer struct {
	CleanText    bool  `json:"clean_text"`
	PadChinese   bool  `json:"handle_chinese_chars"`
	StripAccents *bool `json:"strip_accents"` // nil follows Lowercase
	Lowercase    bool  `json:"lowercase"`
}

// chinese lists the ideographs as the reference tokenizer does, which starts
// extension E at U+2B920 and not at U+2B820.
var chinese = &unicode.RangeTable{
	R16: []unicode.Range16{
		{Lo: 0x3400, Hi: 0x4DBF, Stride: 1}, {Lo: 0x4E00, Hi: 0x9FFF, Stride: 1}, {Lo: 0xF900, Hi: 0xFAFF, Stride: 1},
	},
	R32: []unicode.Range32{
		{Lo: 0x20000, Hi: 0x2A6DF, Stride: 1}, {Lo: 0x2A700, Hi: 0x2B81F, Stride: 1},
		{Lo: 0x2B920, Hi: 0x2CEAF, Stride: 1}, {Lo: 0x2F800, Hi: 0x2FA1F, Stride: 1},
	},
}

func (n *bertNormalizer) normalize(text string) string {
	var cleaned strings.Builder
	cleaned.Grow(len(text))
	for _, r := range text {
		switch {
		case n.CleanText && isControl(r):
		case n.CleanText && unicode.IsSpace(r):
			cleaned.WriteByte(' ')
		case n.PadChinese && unicode.Is(chinese, r):
			cleaned.WriteString(" " + string(r) + " ")
		default:
			cleaned.WriteRune(r)
		}
	}
	text = cleaned.String()
	if n.StripAccents == nil && n.Lowercase || n.StripAccents != nil && *n.StripAccents {
		text = strings.Map(dropAccent, norm.NFD.String(text))
	}
	if n.Lowercase {
		text = lower(text)
	}
	return text
}

func isControl(r rune) bool {
	return r != '\t' && r != '\n' && r != '\r' &&
		(r == utf8.RuneError || unicode.In(r, unicode.Cc, unicode.Cf, unicode.Co))
}

func dropAccent(r rune) rune {
	if unicode.Is(unicode.Mn, r) {
		return -1
	}
	return r
}

// bertWords cuts text at blanks, and makes each punctuation mark a word.
func bertWords(text string) iter.Seq[string] {
	atPunctuation := func(field string) iter.Seq[string] { return cut(field, bertWordLength) }
	return splitter(strings.FieldsSeq).then(atPunctuation)(text)
}

func bertWordLength(field string) int {
	switch at := strings.IndexFunc(field, isPunctuation); at {
	case -1:
		return len(field)
	case 0:
		_, size := utf8.DecodeRuneInString(field)
		return size
	default:
		return at
	}
}

func isPunctuation(r rune) bool {
	return unicode.IsPunct(r) || r < utf8.RuneSelf && unicode.IsSymbol(r)
}
