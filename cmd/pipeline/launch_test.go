package main

import (
	"path/filepath"
	"slices"
	"testing"
)

func TestOnlyAStarThatMatchesIsExpanded(t *testing.T) {
	t.Chdir("../../sample")
	got := expandWildcards([]string{"predict", "thread*", "*.absent", "thread.jso?", "[", "../sample/t*.json"})
	want := []string{
		"predict", "thread.json", "threads.jsonl", "*.absent", "thread.jso?", "[",
		filepath.FromSlash("../sample/thread.json"),
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
