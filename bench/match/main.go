// Command match measures how well claims are matched. docs/stories.md and docs/fact-checks.md have its figures.
//
//	match checks CHECKTHAT_FOLDER [THREADS...]  searches for CheckThat! 2020's tweets, ordinary posts and translations
//	match stories THREADS...                    groups threads, and scores that against their events
//	match verdicts TRAINSET_FOLDER PART...      scores the verdicts of stories against those of threads
//	match scale CHECKTHAT_FOLDER                times 100,000 claims, which are mixed from the real ones
package main

import (
	"context"
	"crypto/sha256"
	"encoding/gob"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"

	"hearsay/internal/atomicfile"
	"hearsay/internal/match"
)

var cache = flag.String("cache", os.TempDir(), "the `folder` that keeps vectors between runs")

func main() {
	flag.Parse()
	commands := map[string]func(context.Context, []string) error{
		"checks": checks, "stories": stories, "verdicts": verdicts, "scale": scale,
	}
	err := errors.New("usage: match [-cache DIR] checks|stories|verdicts|scale PATH [PATH]")
	if command := commands[flag.Arg(0)]; command != nil && flag.NArg() > 1 {
		err = command(context.Background(), flag.Args()[1:])
	}
	if err != nil {
		log.Fatal(err)
	}
}

// embed keeps the claims of a list of texts. Empty the cache after a change to the terms or the encoders.
func embed(ctx context.Context, role match.Role, texts []string) (claims []match.Claim, err error) {
	path := filepath.Join(*cache, fmt.Sprintf("claims-%.8x", sha256.Sum256(fmt.Append(nil, role, texts))))
	if file, err := os.Open(path); err == nil {
		defer file.Close()
		err = gob.NewDecoder(file).Decode(&claims)
		return claims, err
	}
	embedder, err := match.Open(ctx, os.Stderr)
	if err == nil {
		claims, err = embedder.Claims(ctx, role, texts...)
	}
	if err != nil {
		return nil, err
	}
	return claims, atomicfile.Write(path, func(w io.Writer) error { return gob.NewEncoder(w).Encode(claims) })
}
