package format

import (
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/transform"
)

func FuzzNaNLeavesValidJSONAlone(f *testing.F) {
	f.Add(`{"a":"NaN \" -Infinity","b":[-1,"\\"]}`)
	f.Add(`[NaN,-Infinit`)
	f.Fuzz(func(t *testing.T, content string) {
		whole, _, _ := transform.String(&nanToNull{}, content)
		byBytes, _ := io.ReadAll(transform.NewReader(iotest.OneByteReader(strings.NewReader(content)), &nanToNull{}))
		if string(byBytes) != whole || jsontext.Value(content).IsValid() && whole != content {
			t.Errorf("%q became %q, and byte by byte %q", content, whole, byBytes)
		}
	})
}
