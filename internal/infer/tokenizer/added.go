package tokenizer

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// addedToken is a token beside the model's own. A special one is never read from text.
type addedToken struct {
	ID         int    `json:"id"`
	Content    string `json:"content"`
	Special    bool   `json:"special"`
	Normalized bool   `json:"normalized"`
	SingleWord bool   `json:"single_word"`
	StripLeft  bool   `json:"lstrip"`
	StripRight bool   `json:"rstrip"`
}

// phrases are the added tokens that are found in a text before it is cut into words.
type phrases struct {
	ids     map[string]int
	pattern *regexp.Regexp // nil for none
}

// newPhrases takes the tokens that are looked for after normalising, or those before it.
func newPhrases(added []addedToken, normalized bool, normalize func(string) string) (p phrases, err error) {
	p.ids = map[string]int{}
	for _, token := range added {
		if token.Special || token.Normalized != normalized {
			continue
		}
		if token.SingleWord || token.StripLeft || token.StripRight {
			return p, unsupported(fmt.Sprintf("the added token %q with single_word, lstrip or rstrip", token.Content))
		}
		if normalized {
			token.Content = normalize(token.Content)
		}
		if _, taken := p.ids[token.Content]; !taken && token.Content != "" {
			p.ids[token.Content] = token.ID
		}
	}
	if len(p.ids) == 0 {
		return p, nil
	}
	choices := slices.Sorted(maps.Keys(p.ids))
	for i, choice := range choices {
		choices[i] = regexp.QuoteMeta(choice)
	}
	if p.pattern, err = regexp.Compile(strings.Join(choices, "|")); err == nil {
		p.pattern.Longest()
	}
	return p, err
}

// encode appends the ids of text, leaving what lies between the phrases to rest.
func (p phrases) encode(ids []int, text string, rest func(ids []int, text string) []int) []int {
	from := 0
	if p.pattern != nil {
		for _, match := range p.pattern.FindAllStringIndex(text, -1) {
			ids = append(rest(ids, text[from:match[0]]), p.ids[text[match[0]:match[1]]])
			from = match[1]
		}
	}
	return rest(ids, text[from:])
}
