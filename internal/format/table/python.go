package table

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"hearsay/internal/format"
)

// jsonOf returns the JSON in a cell, which pandas writes as Python would. It is nil for anything else.
func jsonOf(cell string) jsontext.Value {
	if cell == "" || cell[0] != '[' && cell[0] != '{' {
		return nil
	}
	raw := jsontext.Value(cell)
	if !raw.IsValid(format.Lenient) {
		if raw = fromPython(cell); !raw.IsValid(format.Lenient) {
			return nil
		}
	}
	return raw
}

var (
	pythonToken = regexp.MustCompile(`(?s)[bu]?'(?:[^'\\]|\\.)*'|[bu]?"(?:[^"\\]|\\.)*"|[\w.+-]+\(?|\S`)
	pythonWords = map[string]string{"True": "true", "False": "false", "None": "null", "nan": "null", "NaT": "null"}
)

// fromPython makes null of a call such as datetime.datetime(2024, 1, 1), and adds the commas that NumPy leaves out.
func fromPython(literal string) (raw jsontext.Value) {
	calls, afterValue := 0, false
	for _, token := range pythonToken.FindAllString(literal, -1) {
		last := token[len(token)-1]
		if calls > 0 {
			calls += format.One(last == '(') - format.One(last == ')')
			continue
		}
		if afterValue && !strings.ContainsAny(token[:1], ",:]})") {
			raw = append(raw, ',')
		}
		afterValue = !strings.ContainsAny(token[:1], ",:[{(")
		switch {
		case len(token) > 1 && (last == '\'' || last == '"'):
			raw, _ = jsontext.AppendQuote(raw, unescapePython(token[strings.IndexByte(token, last)+1:len(token)-1]))
		case len(token) > 1 && last == '(':
			raw, calls = append(raw, "null"...), 1
		case token == "(" || token == ")":
			raw = append(raw, "[]"[last-'('])
		case pythonWords[token] != "":
			raw = append(raw, pythonWords[token]...)
		default:
			raw = append(raw, token...)
		}
	}
	return raw
}

func unescapePython(text string) string {
	var out strings.Builder
	for {
		plain, rest, escaped := strings.Cut(text, `\`)
		if out.WriteString(plain); !escaped {
			return out.String()
		}
		if c, _, tail, err := strconv.UnquoteChar(text[len(plain):], 0); err == nil {
			out.WriteRune(c)
			rest = tail
		}
		text = rest
	}
}
