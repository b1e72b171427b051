package tokenizer

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	json "github.com/go-json-experiment/json/v1"
)

const maxID = 1 << 21

// vocabulary is a model's tokens. A file has them as {token: id}, or for Unigram as [[token, score]].
type vocabulary struct {
	ids    map[string]int
	scores []float64
}

func (v *vocabulary) UnmarshalJSON(data []byte) error {
	if !bytes.HasPrefix(data, []byte("[")) {
		return v.readIDs(data)
	}
	pieces := make([]scoredPiece, 0, bytes.Count(data, []byte("],"))+1)
	if err := json.Unmarshal(data, &pieces); err != nil {
		return err
	}
	v.ids, v.scores = make(map[string]int, len(pieces)), make([]float64, len(pieces))
	for id, piece := range pieces {
		v.ids[piece.text], v.scores[id] = id, piece.score
	}
	return nil
}

// readIDs needs no reflection and no growing of the map, which were much of a cold start.
func (v *vocabulary) readIDs(data []byte) error {
	v.ids = make(map[string]int, bytes.Count(data, []byte(",")))
	decoder := jsontext.NewDecoder(bytes.NewBuffer(data),
		jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	if first, err := decoder.ReadToken(); err != nil || first.Kind() != '{' {
		return errors.New("model.vocab is neither an object nor a list")
	}
	for decoder.PeekKind() != '}' {
		name, err := decoder.ReadToken()
		if err != nil {
			return err
		}
		token := name.String()
		id, err := decoder.ReadValue()
		if err != nil {
			return err
		}
		if v.ids[token], err = strconv.Atoi(string(id)); err != nil {
			return fmt.Errorf("the id of %q is not a whole number", token)
		}
	}
	return nil
}

type scoredPiece struct {
	text  string
	score float64
}

// UnmarshalJSON spares most of a quarter of a million pieces a decoder of their own.
func (p *scoredPiece) UnmarshalJSON(data []byte) (err error) {
	comma := bytes.LastIndexByte(data, ',')
	if comma < 0 || data[0] != '[' {
		return errors.New("a piece of the vocabulary is not [token, score]")
	}
	if p.score, err = parseScore(string(bytes.TrimSpace(data[comma+1 : len(data)-1]))); err != nil {
		return err
	}
	quoted := bytes.TrimSpace(data[1:comma])
	if quoted[0] == '"' && bytes.IndexAny(quoted[1:], `"\`) == len(quoted)-2 && utf8.Valid(quoted) {
		p.text = string(quoted[1 : len(quoted)-1])
		return nil
	}
	return json.Unmarshal(quoted, &p.text)
}

// parseScore rounds twice, as the tokenizers library does: the last bit decides between equally good cuts of ">>>>>".
func parseScore(number string) (float64, error) {
	whole, fraction, _ := strings.Cut(number, ".")
	if digits, err := strconv.ParseInt(whole+fraction, 10, 64); err == nil {
		return float64(digits) / math.Pow10(len(fraction)), nil
	}
	return strconv.ParseFloat(number, 64)
}

// spellings lists the model's tokens and the added ones by id. The added ones
// stay out of the model's map, so that no text can reach a special one.
func (f file) spellings() (tokens []string, added map[string]int, err error) {
	added = map[string]int{}
	for _, token := range f.AddedTokens {
		id, found := f.Model.Vocab.ids[token.Content]
		if !found {
			id, found = added[token.Content]
		}
		if found && id != token.ID {
			return nil, nil, fmt.Errorf("the token %q has two ids, %d and %d", token.Content, id, token.ID)
		}
		added[token.Content] = token.ID
	}
	tokens = make([]string, 0, len(f.Model.Vocab.ids)+len(added))
	for _, ids := range []map[string]int{f.Model.Vocab.ids, added} {
		for token, id := range ids {
			if id < 0 || id >= maxID {
				return nil, nil, fmt.Errorf("the vocabulary has ids outside 0 to %d", maxID-1)
			}
			tokens = append(tokens, make([]string, max(0, id+1-len(tokens)))...)
			tokens[id] = max(tokens[id], token) // of two tokens with one id, always the same
		}
	}
	return tokens, added, nil
}
