package format

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"regexp"
	"slices"
	"strings"

	"hearsay/internal/archive"
	"hearsay/internal/textio"
	"hearsay/thread"
)

// HeadSize is how much of a file is looked at to tell its format.
const HeadSize = 32 << 10

// Why a file or a record is skipped.
const (
	skippedFile   = "file in no known format"
	SkippedRecord = "record in no known format"
)

// ErrNotUTF8 is the error of text in an encoding that is not read.
var ErrNotUTF8 = errors.New("the text is not UTF-8; save the file as UTF-8")

// Input offers each file to the formats, and hands on the threads that they make.
type Input struct {
	Account
	pool
	spill
	Ctx     context.Context
	Options Options
	formats []Format
	buffer  *bufio.Reader

	MaxUnpacked int64
	files       int
	// unknown says why the first table or JSON in a folder was not read, in case nothing is.
	unknown error

	corpora  [][]thread.Thread         // of research, which follow all others
	visit    func(thread.Thread) error // nil where Threads collects them
	visitErr error                     // kept apart, as it is no fault of the file being read
	emitted  int
}

// NewInput offers its files to the formats, in their order.
func NewInput(ctx context.Context, o Options, formats []Format) *Input {
	return &Input{
		Account: newAccount(o.SkipBad), pool: newPool(), Ctx: ctx, Options: o, formats: formats,
		buffer: bufio.NewReaderSize(nil, HeadSize), MaxUnpacked: archive.MaxSize,
	}
}

// NewFile numbers the file, which keeps its ids apart from those of others.
func (in *Input) NewFile(name string) *File {
	in.files++
	return &File{Name: name, Path: name, index: in.files}
}

// FilesOf returns the visitor for the files at or below root.
func (in *Input) FilesOf(root, workingFolder string) func(string, io.Reader) error {
	return func(name string, content io.Reader) error {
		f := in.NewFile(name)
		if !path.IsAbs(name) {
			f.Path = path.Join(workingFolder, name)
		}
		f.Named = name == root
		f.Typed = in.Options.Text && f.Named && slices.Contains([]string{"", ".txt", ".text"}, f.ending())
		err := in.readFile(f, content)
		switch {
		case in.visitErr != nil:
			return in.visitErr
		case !errors.Is(err, ErrUnknownFormat):
			return in.Bad(Place{File: f}, "file", err)
		case f.Named && in.SkipBad:
			return in.Bad(Place{File: f}, "file", err)
		case f.Named:
			return fmt.Errorf("%s: %w: %w", name, ErrNoThreads, err)
		}
		in.Skipped[skippedFile]++
		if unknown, told := errors.AsType[*ColumnsError](err); told && TableName.MatchString(f.Path) {
			in.Explain(f, unknown)
		}
		return nil
	}
}

// Explain keeps why a table was not read, for the error of an input that has no threads.
func (in *Input) Explain(f *File, unknown *ColumnsError) {
	in.unknown = cmp.Or(in.unknown, fmt.Errorf("%s: %w", f.Name, unknown))
}

func (in *Input) readFile(f *File, content io.Reader) error {
	in.buffer.Reset(textio.Decode(content))
	head, _ := in.buffer.Peek(HeadSize) // the walk reports a failure to read
	p := Piece{Place: Place{File: f}, Head: bytes.TrimSpace(head), Content: in.buffer}
	for _, format := range in.formats {
		if format.Matches(p) {
			return format.Read(in, p)
		}
	}
	switch {
	case len(p.Head) == 0 && !InPostFolder(f):
		return fmt.Errorf("%w: the file is empty", ErrUnknownFormat)
	case JSONName.MatchString(f.Path) && (InPostFolder(f) || !f.Named):
		return errors.New("line 1: broken JSON: it opens with no object or array")
	case JSONName.MatchString(f.Path) && !OpensMarkup.Match(p.Head):
		return fmt.Errorf("%w: JSON must open with an object or an array, and has no comments", ErrUnknownFormat)
	case OpensMarkup.Match(p.Head):
		return fmt.Errorf("%w: it is a page, a document or a block in ``` marks; give only what it holds", ErrUnknownFormat)
	}
	return fmt.Errorf("%w: it is no JSON, no table (CSV, .xlsx, Parquet) and no text in a .txt file", ErrUnknownFormat)
}

// Offer hands a record or a table to the first format that takes it.
func (in *Input) Offer(p Piece) error {
	err := ErrUnknownFormat
	for _, format := range in.formats {
		if format.Matches(p) {
			if err = format.Read(in, p); !errors.Is(err, ErrUnknownFormat) {
				break
			}
		}
	}
	return err
}

// Knows reports whether any of the formats before the given one takes a record.
func (in *Input) Knows(p Piece, before Format) bool {
	return slices.ContainsFunc(in.formats[:slices.Index(in.formats, before)], func(f Format) bool { return f.Matches(p) })
}

// Finish hands on the threads, once all files are read. The name is that of the whole input.
func (in *Input) Finish(name string) (*Corpus, error) {
	for _, format := range in.formats {
		if f, ok := format.(finisher); ok {
			if err := f.Finish(in); err != nil {
				return nil, err
			}
		}
	}
	if err := in.releaseAll(); err != nil {
		return nil, err
	}
	for _, t := range slices.Concat(in.corpora...) {
		if err := in.emit(t); err != nil {
			return nil, err
		}
	}
	if in.emitted == 0 {
		return nil, in.noThreads(name)
	}
	for _, format := range in.formats {
		if l, ok := format.(labeller); ok {
			l.Account(in)
		}
	}
	in.warnOfTrees()
	in.noteGuesses()
	if in.Options.Claim != "" && in.emitted > 1 {
		in.Warn("--claim was given to each of the %d threads", in.emitted)
	}
	corpus := in.Corpus // a copy, so that the formats' tables can be freed
	return &corpus, nil
}

func (in *Input) noThreads(name string) error {
	err := fmt.Errorf("%s: %w found%s", name, ErrNoThreads, describeSkipped(in.Skipped))
	if in.unknown != nil {
		return fmt.Errorf("%w; %w", err, in.unknown)
	} else if len(in.Warnings) > 0 {
		return fmt.Errorf("%w; %s", err, in.Warnings[0])
	}
	return err
}

func (in *Input) label(t *thread.Thread) {
	for _, format := range in.formats {
		if l, ok := format.(labeller); ok {
			l.Label(t)
		}
	}
}

// AddCorpus takes the threads of a research corpus, in an order that is independent of how it was packed.
func (in *Input) AddCorpus(threads []thread.Thread) {
	for i := range threads {
		in.label(&threads[i])
	}
	slices.SortStableFunc(threads, func(a, b thread.Thread) int {
		bySplit := slices.Index(Splits, a.Split) - slices.Index(Splits, b.Split)
		return cmp.Or(cmp.Compare(a.Corpus, b.Corpus), bySplit, cmp.Compare(a.ID, b.ID))
	})
	in.corpora = append(in.corpora, threads)
}

func (in *Input) emit(t thread.Thread) error {
	if err := in.Ctx.Err(); err != nil {
		return err
	}
	in.emitted++
	if claim, source := strings.TrimSpace(in.Options.Claim), &t.Posts[0]; claim != "" {
		if !strings.Contains(source.Text, claim) {
			source.Text = JoinTitle(claim, source.Text)
		}
		source.StandIn, t.Claim = false, new(true)
	}
	if in.visit != nil {
		in.visitErr = in.visit(t)
		return in.visitErr
	}
	in.Threads = append(in.Threads, t)
	return nil
}

// InPostFolder reports whether a file lies where a research corpus keeps its posts.
func InPostFolder(f *File) bool {
	parent := Ancestor(f.Path, 1)
	return path.Ext(f.Path) == ".json" &&
		(slices.Contains(SourceFolders, parent) || slices.Contains(replyFolders, parent))
}

// Ancestor names the folder that lies levels above a path.
func Ancestor(name string, levels int) string {
	for range levels {
		name = path.Dir(name)
	}
	return path.Base(name)
}

// Where the research corpora keep their posts.
var (
	SourceFolders = []string{"source-tweet", "source-tweets"}
	replyFolders  = []string{"replies", "reactions"}
)

var (
	// OpensMarkup is a code block or a saved page, whose lines are no posts.
	OpensMarkup = regexp.MustCompile(`^(\x60{3}|(?i:<!doctype|<html|<\?xml)|%PDF-|\{\\rtf)`)
	// OpensOwnTable is a header of ours, however broken.
	OpensOwnTable = regexp.MustCompile(`^[^\n]*(?i:thread|parent)_id`)
)

// TableName matches the name of a file that should be a table.
var TableName = regexp.MustCompile(`(?i)\.(csv|tsv|tab|xlsx|parquet|json|jsonl|ndjson)(\.(gz|zst|bz2|xz))?$`)

// StreamTo hands each thread to visit, and holds at most room posts in memory.
func (in *Input) StreamTo(visit func(thread.Thread) error, room int) {
	in.visit, in.room = visit, room
}
