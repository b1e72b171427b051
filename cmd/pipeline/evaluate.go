package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"hearsay"
	"hearsay/corpus"
	"hearsay/internal/atomicfile"
	"hearsay/internal/dataset"
	"hearsay/internal/evaluate"
	"hearsay/internal/model"
	"hearsay/internal/report"
	"hearsay/internal/rundir"
	"hearsay/task"
	"hearsay/thread"
)

var reportFile = fileKind{
	flag: "--html", name: "an evaluation's report",
	ours: func(file *os.File, _ int64) bool { return report.IsRunPage(file, evaluate.PageKind) },
}

type evaluation struct {
	inputFlags
	runs, data, pairs []string
	task, split, html string
	asJSON            bool
}

func evaluateCommand() *cobra.Command {
	e := &evaluation{}
	cmd := &cobra.Command{
		Use:   "evaluate --data PATH",
		Short: "Score the model that ships, or a finished run, on labelled threads",
		Example: `  pipeline evaluate --data checks
  pipeline evaluate --model runs/a --data rumoureval2019.tar.bz2 --split dev --html dev.html
  pipeline evaluate --data mine.csv --map agree=support,disagree=deny,neutral=comment,query=comment`,
		Args: cobra.NoArgs,
		RunE: e.run,
	}
	e.registerInput(cmd)
	flags := cmd.Flags()
	flags.StringArrayVar(&e.runs, "model", nil, modelHelp)
	flags.StringArrayVar(&e.data, "data", nil, dataHelp)
	flags.StringVar(&e.task, "task", "", "what gives the main figures (default: the model's task, or what the data has)")
	flags.StringVar(&e.split, "split", "", "score only the threads of train, dev or test")
	flags.StringSliceVar(&e.pairs, "map", nil, "rename labels in the data and in the answers, as FROM=TO,...")
	flags.BoolVar(&e.asJSON, "json", false, "print JSON")
	flags.StringVar(&e.html, "html", "", "also write a report that works offline, to this `file`")
	complete(cmd, "task", false, task.Names()...)
	complete(cmd, "split", false, thread.Train, thread.Dev, thread.Test)
	cobra.CheckErr(cmd.MarkFlagRequired("data"))
	return cmd
}

func (e *evaluation) run(cmd *cobra.Command, _ []string) (err error) {
	request := evaluate.Request{Data: strings.TrimSpace(strings.Join(e.data, ", ") + " " + e.split)}
	if request.Map, err = evaluate.ParseMap(e.pairs); err != nil {
		return err
	}
	page, err := reportPath(e.html, e.data)
	if err != nil {
		return err
	}
	opened, closeModel, err := e.open(cmd)
	if err != nil {
		return err
	}
	defer closeModel()
	if request.Model = opened; page != "" {
		cmd.SetOut(outliveReader(cmd.OutOrStdout()))
	}
	if err := e.read(cmd, &request); err != nil {
		return err
	}
	if request.Model.Trained, err = model.TrainedOn(e.runs, request.Task.Posts); err != nil {
		return err
	}
	result, err := evaluate.Run(cmd.Context(), console(cmd).Log, request)
	if err != nil {
		return err
	}
	if warning := result.TrainedOn.Warning(); warning != "" {
		console(cmd).Notef("warning: %s", warning)
	}
	if page != "" {
		err = atomicfile.Write(page, result.Page)
	}
	if e.asJSON {
		return errors.Join(err, printJSON(cmd, result))
	}
	return errors.Join(err, result.Print(cmd.OutOrStdout()))
}

// open loads what predict would, but no model of stances that nothing needs.
func (e *evaluation) open(cmd *cobra.Command) (m evaluate.Model, closeModel func(), err error) {
	m.Name = cmp.Or(strings.Join(e.runs, " + "), "the shipped model")
	var alone []rundir.Dir
	threadRuns := 0
	for _, run := range e.runs {
		// A name that is no run may be one of the models that ship, which Load knows.
		if stored, err := model.Find(rundir.At(run)); err == nil && !stored.Task().Posts {
			if threadRuns++; !model.TakesStances(stored.Recipe) {
				alone = append(alone, rundir.At(run))
			}
			if threadRuns == len(e.runs) {
				e.task = cmp.Or(e.task, stored.Recipe.TaskName)
			}
		}
	}
	if len(alone) > 0 && len(alone) == len(e.runs) {
		return openAlone(cmd, m, alone)
	}
	loaded, err := hearsay.Load(cmd.Context(), hearsay.Options{Runs: e.runs, Progress: cmd.ErrOrStderr()})
	if err != nil {
		return m, nil, err
	}
	m.Predict = loaded.Predict
	m.Posts, m.Threads = loaded.Tasks()
	return m, loaded.Close, nil
}

func openAlone(cmd *cobra.Command, m evaluate.Model, runs []rundir.Dir) (evaluate.Model, func(), error) {
	library := &model.Library{Progress: cmd.ErrOrStderr()}
	opened, err := model.Open(cmd.Context(), library, runs...)
	if err != nil {
		library.Close()
		return m, nil, err
	}
	m.Threads = opened.Task
	m.Predict = func(ctx context.Context, t thread.Thread) (thread.Reading, error) {
		reading := thread.Reading{ID: t.ID}
		err := opened.Judge(ctx, model.Input{Thread: t}, &reading)
		return reading, err
	}
	return m, func() { opened.Close(); library.Close() }, nil
}

// read gives the request its task and its threads. With no task chosen, that is the stances if the data has any.
func (e *evaluation) read(cmd *cobra.Command, r *evaluate.Request) error {
	r.Task = r.Model.Posts
	if e.task != "" {
		wanted, err := task.Named(e.task)
		switch {
		case err != nil:
			return err
		case wanted.Is(r.Model.Threads):
			r.Task = r.Model.Threads
		case !wanted.Is(r.Model.Posts):
			return fmt.Errorf("--task %s: %s has no model of that task", wanted.Name, r.Model.Name)
		}
	}
	options, err := e.withInput(r.Map.ReadOptions(r.Task))
	if err != nil {
		return err
	}
	read, err := dataset.Read(cmd.Context(), options, e.data...)
	if errors.Is(err, corpus.ErrUnknownLabel) {
		return fmt.Errorf("%w; --map FROM=TO gives it one of the model's", err)
	} else if err != nil {
		return err
	}
	console(cmd).Account(read)
	if r.Threads, err = e.choose(read.Threads); err != nil {
		return err
	}
	if e.task == "" && !slices.ContainsFunc(r.Threads, r.Task.Labelled) {
		r.Task, e.task = r.Model.Threads, r.Model.Threads.Name
		known := slices.Concat(r.Map.ReadOptions(r.Task).Labels, []string{""})
		if slices.ContainsFunc(r.Threads, func(t thread.Thread) bool { return !slices.Contains(known, t.Label) }) {
			return e.read(cmd, r) // again, for the error with its row
		}
	}
	return nil
}

// reportPath refuses a file that the report must not replace.
func reportPath(path string, inputs []string) (string, error) {
	if path == "" {
		return "", nil
	}
	whole, err := reportFile.check(path, inputs)
	if err != nil {
		return "", fmt.Errorf("--html %s: %w", path, err)
	}
	return whole, nil
}

func (e *evaluation) choose(threads []thread.Thread) ([]thread.Thread, error) {
	if e.split != "" {
		threads = slices.DeleteFunc(threads, func(t thread.Thread) bool { return !strings.EqualFold(t.Split, e.split) })
		if len(threads) == 0 {
			return nil, fmt.Errorf("--split %s: the data has no such thread; its splits are train, dev and test", e.split)
		}
	}
	return threads, nil
}
