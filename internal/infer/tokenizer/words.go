package tokenizer

import (
	"fmt"
	"iter"
	"slices"
	"strings"
)

// metaspace stands for a blank in SentencePiece's vocabularies.
const metaspace = "▁"

// splitter cuts normalised text where no token may reach across.
type splitter func(text string) iter.Seq[string]

// preTokenizerFile has the fields of every kind of pre-tokenizer that is followed.
type preTokenizerFile struct {
	Type           string             `json:"type"`
	Sequence       []preTokenizerFile `json:"pretokenizers"`
	AddPrefixSpace *bool              `json:"add_prefix_space"`
	UseRegex       *bool              `json:"use_regex"`
	Replacement    string             `json:"replacement"`
	PrependScheme  string             `json:"prepend_scheme"`
	Split          *bool              `json:"split"`
}

func isOff(setting *bool) bool { return setting != nil && !*setting }

func (p preTokenizerFile) build() (splitter, error) {
	switch p.Type {
	case "Sequence":
		return p.sequence()
	case "BertPreTokenizer":
		return bertWords, nil
	case "WhitespaceSplit":
		return strings.FieldsSeq, nil
	case "ByteLevel":
		if isOff(p.UseRegex) {
			return nil, unsupported("a ByteLevel pre-tokenizer without use_regex")
		}
		prefix := p.AddPrefixSpace != nil && *p.AddPrefixSpace
		return func(text string) iter.Seq[string] { return byteLevelWords(text, prefix) }, nil
	case "Metaspace":
		always := !isOff(p.AddPrefixSpace) && slices.Contains([]string{"", "always"}, p.PrependScheme)
		if !always || isOff(p.Split) || p.Replacement != metaspace {
			return nil, unsupported(`a pre-tokenizer "Metaspace" that does not start every word with ` + metaspace)
		}
		return metaspaceWords, nil
	}
	return nil, unsupported(fmt.Sprintf("the pre-tokenizer %q", p.Type))
}

func (p preTokenizerFile) sequence() (splitter, error) {
	all := splitter(func(text string) iter.Seq[string] { return slices.Values([]string{text}) })
	for _, step := range p.Sequence {
		if step.Type == "ByteLevel" {
			return nil, unsupported("ByteLevel among other pre-tokenizers")
		}
		next, err := step.build()
		if err != nil {
			return nil, err
		}
		all = all.then(next)
	}
	return all, nil
}

func (first splitter) then(next splitter) splitter {
	return func(text string) iter.Seq[string] {
		return func(yield func(string) bool) {
			for part := range first(text) {
				for word := range next(part) {
					if !yield(word) {
						return
					}
				}
			}
		}
	}
}

// metaspaceWords starts a word at each blank, and the first as if one stood before it.
func metaspaceWords(text string) iter.Seq[string] {
	if text = strings.ReplaceAll(text, " ", metaspace); text != "" && !strings.HasPrefix(text, metaspace) {
		text = metaspace + text
	}
	return cut(text, func(rest string) int {
		word, _, _ := strings.Cut(rest[len(metaspace):], metaspace)
		return len(metaspace) + len(word)
	})
}
