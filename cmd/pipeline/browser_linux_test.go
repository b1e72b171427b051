package main

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestServeOpensItsOwnAddress(t *testing.T) {
	run, programs := t.TempDir(), t.TempDir()
	succeed(t, bagOfA+"--data sample --out %s", run)
	opener := filepath.Join(programs, "xdg-open")
	if err := os.WriteFile(opener, []byte("#!/bin/sh\nprintf %s \"$1\" > \"$0.given\"\n"), 0o777); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", programs)
	_, address := startServer(t, "--open --model "+run)
	var given []byte
	for deadline := time.Now().Add(time.Minute); len(given) == 0 && time.Now().Before(deadline); {
		time.Sleep(10 * time.Millisecond)
		given, _ = os.ReadFile(opener + ".given") // absent until the opener has run
	}
	if string(given) != address {
		t.Fatalf("the browser was sent to %q, and the server is at %s", given, address)
	}
	contains(t, ask(t, "GET", address, ""), "<html")
}
