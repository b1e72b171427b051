// Command trainset joins real corpora to our labels, and writes the threads that the shipped models train on and
// those that are set aside. `make trainset` runs it; docs/corpus.md has the method.
package main

import (
	"context"
	"flag"
	"log"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"hearsay/corpus"
	"hearsay/thread"
)

func main() {
	log.SetFlags(0)
	data := flag.String("data", "data", "the folder of our own corpus")
	out := flag.String("out", "runs/trainset", "the folder to write")
	seed := flag.Uint64("seed", 1, "chooses where replies are moved")
	flag.Parse()
	if flag.NArg() == 0 {
		log.Fatal("usage: trainset [-data DIR] [-out DIR] REAL-CORPORA...")
	}
	if err := run(context.Background(), *data, *out, *seed, flag.Args()); err != nil {
		log.Fatal("trainset: ", err)
	}
}

func run(ctx context.Context, data, out string, seed uint64, paths []string) error {
	files, err := readReal(ctx, data, seed, paths)
	if err != nil {
		return err
	}
	for name, parts := range writtenParts(data) {
		for _, part := range parts {
			read, err := corpus.Read(ctx, part)
			if err != nil {
				return err
			}
			for i := range read.Threads {
				read.Threads[i].Corpus = name
			}
			files[name] = append(files[name], withMovedReplies(read.Threads, writtenMoves, seed)...)
		}
	}
	checks, err := corpus.Read(ctx, filepath.Join(data, "checks.jsonl"))
	if err != nil {
		return err
	}
	files["moved-checks"] = movedAlone(checks.Threads, seed)
	files["rumours"] = slices.Concat(englishRumours(files["fit"], thread.Train), englishRumours(files["test"], thread.Dev))
	files["scored"] = scoredThreads(files["test"])
	if err := os.MkdirAll(out, 0o777); err != nil {
		return err
	}
	for name, threads := range files {
		if err := write(filepath.Join(out, name+".jsonl"), threads); err != nil {
			return err
		}
	}
	return nil
}

// writtenParts lists the written corpora. Replies move within a part, which is one language where there are several.
func writtenParts(data string) map[string][]string {
	languages, _ := filepath.Glob(filepath.Join(data, "multilingual", "*.jsonl")) // the pattern is well formed
	return map[string][]string{
		"written":      {filepath.Join(data, "written"), filepath.Join(data, "long-posts.jsonl")},
		"arguments":    {filepath.Join(data, "arguments.jsonl")},
		"hard-cases":   {filepath.Join(data, "hard-cases.jsonl")},
		"multilingual": append(languages, filepath.Join(data, "mixed-languages.jsonl")),
	}
}

const covid = "covid-rumour"

// A reply is moved this often. Written threads are trained on for several epochs.
const realMoves, writtenMoves = 1, 2

// readReal sorts the real threads by corpus, or by part where they are set aside.
func readReal(ctx context.Context, data string, seed uint64, paths []string) (map[string][]thread.Thread, error) {
	labels, err := readLabels(filepath.Join(data, "model-labelled.tsv"))
	if err != nil {
		return nil, err
	}
	parts, err := readParts(filepath.Join(data, "set-aside.tsv"))
	if err != nil {
		return nil, err
	}
	read, err := corpus.Read(ctx, paths...)
	if err != nil {
		return nil, err
	}
	files, asIs, seen := map[string][]thread.Thread{}, map[string][]thread.Thread{}, map[string]bool{}
	for _, t := range read.Threads {
		if seen[t.ID] { // Twitter15 and Twitter16 share threads
			continue
		}
		seen[t.ID] = true
		if part := parts[t.ID]; part != "" {
			asIs[part] = append(asIs[part], t)
			continue
		}
		if ours := labelledPart(labels.apply(t)); len(ours.Posts) > 0 {
			files[t.Corpus] = append(files[t.Corpus], ours)
		}
		if t.Corpus == covid { // its people's labels are a second corpus, with biases of its own
			t.ID, t.Corpus = t.ID+"-people", "covid-people"
			asIs[t.Corpus] = append(asIs[t.Corpus], t)
		}
	}
	for name, threads := range files {
		files[name] = withMovedReplies(threads, realMoves, seed)
	}
	maps.Copy(files, asIs)
	return files, nil
}

// labelledPart keeps a thread's labelled posts and those above them.
func labelledPart(t thread.Thread) thread.Thread {
	needed := map[string]bool{}
	for _, post := range slices.Backward(t.Posts) {
		if post.Stance != "" || needed[post.ID] {
			needed[post.ID], needed[post.Parent] = true, true
		}
	}
	t.Posts = slices.DeleteFunc(t.Posts, func(post thread.Post) bool { return !needed[post.ID] })
	return t
}
