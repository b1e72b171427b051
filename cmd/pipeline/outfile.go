package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"

	"hearsay/internal/atomicfile"
	"hearsay/internal/view"
	"hearsay/thread"
)

// fileKind is a view that goes to a file.
type fileKind struct {
	flag, name string
	open       func(io.Writer) view.Writer // it must write nothing before Close
	ours       func(file *os.File, size int64) bool
	readable   bool // as an input, if it lies in a folder that is one
}

var (
	pageFile = fileKind{
		flag: "--html", name: "a page of threads", open: view.NewHTML,
		ours: func(file *os.File, _ int64) bool { return view.IsPage(file) },
	}
	workbookFile = fileKind{
		flag: "--xlsx", name: "an unchanged workbook", open: view.NewExcel, readable: true,
		ours: func(file *os.File, size int64) bool { return view.IsWorkbook(file, size) },
	}
)

// outFile is a view whose file is made only on Close, so that a run that fails or is killed leaves no part of it.
type outFile struct {
	view view.Writer // nil once closed
	path string
	sink struct{ io.Writer }
}

type outFiles []*outFile

func createFiles(inputs, pages, workbooks []string) (files outFiles, err error) {
	for i, path := range slices.Concat(pages, workbooks) {
		kind := pageFile
		if i >= len(pages) {
			kind = workbookFile
		}
		if path == "" {
			continue
		}
		file, err := kind.create(path, inputs)
		if err != nil {
			return nil, fmt.Errorf("%s %s: %w", kind.flag, path, err)
		}
		if slices.ContainsFunc(files, func(other *outFile) bool { return other.path == file.path }) {
			return nil, fmt.Errorf("%s %s: another output goes to that file", kind.flag, path)
		}
		files = append(files, file)
	}
	return files, nil
}

// discard frees the views that were not closed, and writes nothing.
func (files outFiles) discard() {
	for _, f := range files {
		if f.view != nil {
			_ = f.view.Close()
		}
	}
}

// check refuses, before any work is done, a path that cannot be written or whose file must not be lost.
// It returns the path of the file itself.
func (k fileKind) check(path string, inputs []string) (string, error) {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	path, err := filepath.Abs(path)
	if err == nil {
		err = k.mayReplace(path, inputs)
	}
	if err != nil {
		return "", err
	}
	if err := atomicfile.CheckFolder(filepath.Dir(path)); err != nil {
		return "", fmt.Errorf("cannot write in its folder: %w", err)
	}
	return path, nil
}

func (k fileKind) create(path string, inputs []string) (*outFile, error) {
	path, err := k.check(path, inputs)
	if err != nil {
		return nil, err
	}
	f := &outFile{path: path}
	f.sink.Writer = io.Discard
	f.view = k.open(&f.sink)
	return f, nil
}

func (k fileKind) mayReplace(path string, inputs []string) error {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return errors.New("that is a folder or a device; name a file")
	case isInput(path, inputs, k.readable):
		return errors.New("that file is an input, and would be overwritten; name another")
	case info.Size() == 0:
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	if !k.ours(file, info.Size()) {
		return fmt.Errorf("that file is not %s from Hearsay, and would be overwritten; "+
			"put the name of a new file straight after %s", k.name, k.flag)
	}
	return nil
}

// isInput goes by the file and not by its name, which links and relative paths can vary.
func isInput(path string, inputs []string, orInFolder bool) bool {
	for _, input := range inputs {
		given, err := os.Stat(input)
		if input == "-" {
			given, err = os.Stdin.Stat()
		}
		for place := path; err == nil; place = filepath.Dir(place) {
			if info, err := os.Stat(place); err == nil && os.SameFile(info, given) {
				return true
			}
			if !orInFolder || place == filepath.Dir(place) {
				break
			}
		}
	}
	return false
}

func (f *outFile) Write(reading thread.Reading) error { return f.view.Write(reading) }

func (f *outFile) Close() error {
	return atomicfile.Write(f.path, func(w io.Writer) error {
		view := f.view
		f.view, f.sink.Writer = nil, w
		return view.Close()
	})
}

// outliveReader lets the work go on when the reader of w has left, as head does.
func outliveReader(w io.Writer) io.Writer {
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) // or a write to a closed pipe ends the process
	return unheard{w}
}

type unheard struct{ w io.Writer }

func (u unheard) Write(p []byte) (int, error) {
	n, err := u.w.Write(p)
	const windowsBrokenPipe, windowsNoData = syscall.Errno(109), syscall.Errno(232)
	if errors.Is(err, syscall.EPIPE) ||
		runtime.GOOS == "windows" && (errors.Is(err, windowsBrokenPipe) || errors.Is(err, windowsNoData)) {
		return len(p), nil
	}
	return n, err
}
