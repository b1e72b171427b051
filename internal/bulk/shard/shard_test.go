package shard

import "testing"

func TestParse(t *testing.T) {
	for spec, want := range map[string]Shard{"": {0, 1}, "0/1": {0, 1}, "2/3": {2, 3}} {
		if got, err := Parse(spec); got != want || err != nil {
			t.Errorf("%q gives %v, %v", spec, got, err)
		}
	}
	for _, spec := range []string{"3/3", "-1/3", "0/0", "1", "/3", "a/b", "1/2/3"} {
		if got, err := Parse(spec); err == nil {
			t.Errorf("%q is taken for %v", spec, got)
		}
	}
}
