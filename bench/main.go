//go:build libtorch

// Command bench times Hearsay beside PyTorch, ONNX Runtime and OpenVINO, taking turns on the same cores,
// and then through each of its interfaces. `make bench` runs it; docs/speed.md has the method.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"

	json "github.com/go-json-experiment/json/v1"

	"hearsay/corpus"
	"hearsay/internal/dataset"
	_ "hearsay/internal/train/allocator" // a program may tune malloc; the library may not
	"hearsay/thread"
)

type bench struct {
	data, python, fullRun string
	rounds                int

	scratch    string
	train, dev []thread.Thread
}

func main() {
	log.SetFlags(log.Ltime)
	var b bench
	flag.StringVar(&b.data, "data", "", "RumourEval 2019")
	flag.StringVar(&b.python, "python", "python3", "a Python with bench/requirements.txt")
	flag.StringVar(&b.fullRun, "run", "runs/bench", "the folder of a full run, made if absent; empty skips it")
	flag.IntVar(&b.rounds, "rounds", 3, "how often each program takes its turn")
	out := flag.String("out", "bench.json", "the file to write")
	flag.Parse()
	if err := b.measure(context.Background(), *out); err != nil {
		log.Fatal("bench: ", err)
	}
}

// measure writes the figures after each stage, so that a failure loses only its own.
func (b *bench) measure(ctx context.Context, out string) (err error) {
	if b.scratch, err = os.MkdirTemp("", "hearsay-bench"); err != nil {
		return err
	}
	defer os.RemoveAll(b.scratch)
	if err := b.readData(ctx); err != nil {
		return err
	}
	var content []byte
	f := newFigures(b.rounds)
	for _, stage := range []func(context.Context, *figures) error{
		b.timePrediction, b.timeTraining, b.timeShipped, b.timeInterfaces, b.timeFullRun,
	} {
		if err := stage(ctx, f); err != nil {
			return err
		}
		f.FirstAnswerSeconds = f.ColdStartSeconds["shipped"]
		if content, err = json.MarshalIndent(f, "", "  "); err != nil {
			return err
		}
		if err := os.WriteFile(out, append(content, '\n'), 0o666); err != nil {
			return err
		}
	}
	fmt.Println(string(content))
	return nil
}

func (b *bench) readData(ctx context.Context) error {
	read, err := dataset.Read(ctx, corpus.Options{}, b.data)
	if err != nil {
		return err
	}
	bySplit := map[string][]thread.Thread{}
	for _, t := range read.Threads {
		bySplit[t.Split] = append(bySplit[t.Split], t)
	}
	if b.train, b.dev = bySplit[thread.Train], bySplit[thread.Dev]; b.train == nil || b.dev == nil {
		return fmt.Errorf("%s has no train and dev splits", b.data)
	}
	return nil
}
