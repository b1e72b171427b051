package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestTheAssemblyIsUpToDate(t *testing.T) {
	for name, want := range files() {
		got, err := os.ReadFile(filepath.Join("..", name))
		if err != nil || strings.ReplaceAll(string(got), "\r\n", "\n") != want {
			t.Errorf("%s is not what the generator writes (%v): run go generate ./internal/infer/kernel", name, err)
		}
	}
}
