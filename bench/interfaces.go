//go:build libtorch

package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	json "github.com/go-json-experiment/json/v1"

	"hearsay/thread"
)

// timeInterfaces gives interfaces.py a real thread of about 30 posts, and 80 threads from all over the training split.
func (b *bench) timeInterfaces(ctx context.Context, f *figures) error {
	const smallPosts, largeThreads = 30, 80
	log.Print("timing the interfaces")
	distance := func(t thread.Thread) int { return max(len(t.Posts)-smallPosts, smallPosts-len(t.Posts)) }
	nearest := slices.MinFunc(b.train, func(one, other thread.Thread) int { return distance(one) - distance(other) })
	small, large := filepath.Join(b.scratch, "small.jsonl"), filepath.Join(b.scratch, "large.jsonl")
	spread := make([]thread.Thread, min(largeThreads, len(b.train)))
	for i := range spread {
		spread[i] = b.train[i*len(b.train)/len(spread)]
	}
	smallCount, smallErr := writeThreads(small, []thread.Thread{nearest})
	largeCount, largeErr := writeThreads(large, spread)
	if err := errors.Join(smallErr, largeErr); err != nil {
		return err
	}
	f.Posts["small"], f.Posts["large"] = smallCount, largeCount
	command := exec.CommandContext(ctx, b.python, "bench/interfaces.py", "bin/pure/pipeline", "bin/pipeline", small, large)
	command.Env, command.Stderr = append(os.Environ(), "PYTHONPATH=python/src"), os.Stderr
	printed, err := command.Output()
	if err != nil {
		return fmt.Errorf("interfaces.py: %w", err)
	}
	return json.Unmarshal(printed, f)
}

func writeThreads(path string, threads []thread.Thread) (posts int, err error) {
	type post struct {
		ID     string `json:"id"`
		Parent string `json:"parent"`
		Text   string `json:"text"`
	}
	var lines []byte
	for _, t := range threads {
		one := struct {
			ID    string `json:"id"`
			Posts []post `json:"posts"`
		}{ID: t.ID}
		for _, p := range t.Posts {
			one.Posts = append(one.Posts, post{p.ID, p.Parent, p.Text})
		}
		line, err := json.Marshal(one)
		if err != nil {
			return 0, err
		}
		lines, posts = append(append(lines, line...), '\n'), posts+len(t.Posts)
	}
	return posts, os.WriteFile(path, lines, 0o666)
}
