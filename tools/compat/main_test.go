package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"strings"
	"testing"
)

func promisesOf(t *testing.T, source string) map[string]string {
	t.Helper()
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, "p.go", "package p;"+source, 0)
	if err != nil {
		t.Fatal(err)
	}
	checked, err := (&types.Config{IgnoreFuncBodies: true}).Check("p", files, []*ast.File{file}, nil)
	if err != nil {
		t.Fatal(err)
	}
	return exported(checked)
}

func TestBreaksAreFound(t *testing.T) {
	for _, c := range []struct{ old, now, want string }{
		{"func F(a int); func g()", "func F(b int); func G()", ""},
		{"type T struct{ A int }", "type u struct{ A, B int }; type T = u", ""},
		{"func F()", "", "p.F is gone"},
		{"func F(int)", "func F(string)", "p.F was"},
		{"const C = 1", "const C = 2", "p.C was"},
		{"type T struct{ A int }", "type u struct{ A int }; type T struct{ u }", "p.T.A is gone"},
		{"type T struct{}", "type T struct{ a []int }", "p.T == is gone"},
		{"type T int; func (T) M()", "type T int; func (*T) M()", "p.T.M is gone"},
		{"type I interface{ M() }", "type I interface{ M(); N() }", "p.I was"},
	} {
		old, now := promisesOf(t, c.old), promisesOf(t, c.now)
		if got := strings.Join(breaks("p", old, now), "\n"); !strings.HasPrefix(got, c.want) || c.want == "" && got != "" {
			t.Errorf("from %q to %q: got %q, want %q", c.old, c.now, got, c.want)
		}
	}
}
