package tokenizer

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// normalizerFile has the fields of every kind of normalizer that is followed.
type normalizerFile struct {
	Type string `json:"type"`
	bertNormalizer
	Sequence   []*normalizerFile `json:"normalizers"`
	CharMap    []byte            `json:"precompiled_charsmap"`
	StripLeft  bool              `json:"strip_left"`
	StripRight bool              `json:"strip_right"`
	Pattern    struct{ String, Regex string }
	Content    string `json:"content"`
}

// blankRun is the one regular expression that is followed: the dialects differ on others.
var blankRun = regexp.MustCompile(` {2,}`)

func (n *normalizerFile) build() (func(string) string, error) {
	if n == nil {
		return func(text string) string { return text }, nil
	}
	switch n.Type {
	case "Sequence":
		return n.sequence()
	case "BertNormalizer":
		return n.normalize, nil
	case "NFC":
		return norm.NFC.String, nil
	case "NFKC":
		return norm.NFKC.String, nil
	case "Lowercase":
		return lower, nil
	case "Strip":
		return n.strip, nil
	case "Precompiled":
		m, err := newCharMap(n.CharMap)
		return m.normalize, err
	case "Replace":
		if n.Pattern.Regex == blankRun.String() {
			return func(text string) string { return blankRun.ReplaceAllLiteralString(text, n.Content) }, nil
		}
		if n.Pattern.String != "" {
			return strings.NewReplacer(n.Pattern.String, n.Content).Replace, nil
		}
		return nil, unsupported(fmt.Sprintf("a normalizer that replaces the pattern %q", n.Pattern.Regex))
	}
	return nil, unsupported(fmt.Sprintf("the normalizer %q", n.Type))
}

func (n *normalizerFile) sequence() (func(string) string, error) {
	steps := make([]func(string) string, len(n.Sequence))
	for i, step := range n.Sequence {
		var err error
		if steps[i], err = step.build(); err != nil {
			return nil, err
		}
	}
	return func(text string) string {
		for _, step := range steps {
			text = step(text)
		}
		return text
	}, nil
}

func (n *normalizerFile) strip(text string) string {
	if n.StripLeft {
		text = strings.TrimLeftFunc(text, unicode.IsSpace)
	}
	if n.StripRight {
		text = strings.TrimRightFunc(text, unicode.IsSpace)
	}
	return text
}

// lower allows for İ, the one letter whose lower case is two characters.
func lower(text string) string { return strings.ToLower(strings.ReplaceAll(text, "İ", "i\u0307")) }
