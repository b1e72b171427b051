package table

import "testing"

func TestPythonLiterals(t *testing.T) {
	for literal, want := range map[string]string{
		`[{'a': None, 'b': True, 'c': "it's \xe9\n"}]`:                 `[{"a":null,"b":true,"c":"it's é\n"}]`,
		`{'t': datetime.datetime(2024, 1, 2, tzinfo=f(0)), 'n': -1.5}`: `{"t":null,"n":-1.5}`,
		"[{'a': 'x\\'y'}\n {'a': (1, 2)}]":                             `[{"a":"x'y"},{"a":[1,2]}]`,
		`[{'a': 'cut`:                                                  ``,
		`[sic] he said`:                                                ``,
	} {
		if got := string(jsonOf(literal)); got != want {
			t.Errorf("%s: got %s", literal, got)
		}
	}
}

func FuzzPython(f *testing.F) {
	f.Add(`[{'a': None, 'b': (1, f(2)), 'c': b"\x00\'"}]`)
	f.Fuzz(func(t *testing.T, literal string) {
		if raw := jsonOf(literal); raw != nil && raw.Kind() != '[' && raw.Kind() != '{' {
			t.Errorf("got %s", raw)
		}
	})
}
