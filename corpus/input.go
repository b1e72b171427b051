package corpus

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"hearsay/internal/archive"
	"hearsay/internal/textio"
	"hearsay/thread"
)

// headSize is how much of a file is looked at to tell its format.
const headSize = 32 << 10

const (
	skippedFile   = "file in no known format"
	skippedRecord = "record in no known format"
)

var errNotUTF8 = errors.New("the text is not UTF-8; save the file as UTF-8")

// input offers each file to the formats, and hands on the threads that they make.
type input struct {
	account
	pool
	ctx     context.Context
	options Options
	formats []format
	buffer  *bufio.Reader

	maxUnpacked int64
	files       int
	// unknown says why the first table or JSON in a folder was not read, in case nothing is.
	unknown error

	corpora  [][]thread.Thread         // of research, which follow all others
	visit    func(thread.Thread) error // nil where Threads collects them
	visitErr error                     // kept apart, as it is no fault of the file being read
	emitted  int
}

func (o Options) newInput(ctx context.Context) *input {
	return &input{
		account: newAccount(o.SkipBad), pool: newPool(), ctx: ctx, options: o, formats: newFormats(o),
		buffer: bufio.NewReaderSize(nil, headSize), maxUnpacked: archive.MaxSize,
	}
}

func (in *input) newFile(name string) *file {
	in.files++
	return &file{name: name, path: name, index: in.files}
}

// filesOf returns the visitor for the files at or below root.
func (in *input) filesOf(root, workingFolder string) func(string, io.Reader) error {
	return func(name string, content io.Reader) error {
		f := in.newFile(name)
		if !path.IsAbs(name) {
			f.path = path.Join(workingFolder, name)
		}
		f.named = name == root
		f.typed = in.options.Text && f.named && slices.Contains([]string{"", ".txt", ".text"}, f.ending())
		err := in.readFile(f, content)
		switch {
		case in.visitErr != nil:
			return in.visitErr
		case !errors.Is(err, errUnknownFormat):
			return in.bad(place{file: f}, "file", err)
		case f.named && in.skipBad:
			return in.bad(place{file: f}, "file", err)
		case f.named:
			return fmt.Errorf("%s: %w: %w", name, ErrNoThreads, err)
		}
		in.Skipped[skippedFile]++
		if unknown, told := errors.AsType[*unknownColumns](err); told && tableName.MatchString(f.path) {
			in.explain(f, unknown)
		}
		return nil
	}
}

func (in *input) explain(f *file, unknown *unknownColumns) {
	in.unknown = cmp.Or(in.unknown, fmt.Errorf("%s: %w", f.name, unknown))
}

func (in *input) readFile(f *file, content io.Reader) error {
	in.buffer.Reset(textio.Decode(content))
	head, _ := in.buffer.Peek(headSize) // the walk reports a failure to read
	p := piece{place: place{file: f}, head: bytes.TrimSpace(head), content: in.buffer}
	for _, format := range in.formats {
		if format.matches(p) {
			return format.read(in, p)
		}
	}
	switch {
	case len(p.head) == 0 && !inPostFolder(f):
		return fmt.Errorf("%w: the file is empty", errUnknownFormat)
	case jsonName.MatchString(f.path) && (inPostFolder(f) || !f.named):
		return errors.New("line 1: broken JSON: it opens with no object or array")
	case opensMarkup.Match(p.head):
		return fmt.Errorf("%w: it is a page, a document or a block in ``` marks; give only what it holds", errUnknownFormat)
	}
	return fmt.Errorf("%w: it is no JSON, no table (CSV, .xlsx, Parquet) and no text in a .txt file", errUnknownFormat)
}

// offer hands a record or a table to the first format that takes it.
func (in *input) offer(p piece) error {
	err := errUnknownFormat
	for _, format := range in.formats {
		if format.matches(p) {
			if err = format.read(in, p); !errors.Is(err, errUnknownFormat) {
				break
			}
		}
	}
	return err
}

func (in *input) finish(name string) (*Corpus, error) {
	for _, format := range in.formats {
		if f, ok := format.(finisher); ok {
			if err := f.finish(in); err != nil {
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
			l.account(in)
		}
	}
	in.warnOfTrees()
	if in.options.Claim != "" && in.emitted > 1 {
		in.warn("--claim was given to each of the %d threads", in.emitted)
	}
	corpus := in.Corpus // a copy, so that the formats' tables can be freed
	return &corpus, nil
}

func (in *input) noThreads(name string) error {
	var cause string
	if in.unknown != nil {
		cause = "; " + in.unknown.Error()
	} else if len(in.Warnings) > 0 {
		cause = "; " + in.Warnings[0]
	}
	return fmt.Errorf("%s: %w found%s%s", name, ErrNoThreads, describeSkipped(in.Skipped), cause)
}

func (in *input) label(t *thread.Thread) {
	for _, format := range in.formats {
		if l, ok := format.(labeller); ok {
			l.label(t)
		}
	}
}

// addCorpus takes the threads of a research corpus, in an order that is independent of how it was packed.
func (in *input) addCorpus(threads []thread.Thread) {
	for i := range threads {
		in.label(&threads[i])
	}
	slices.SortStableFunc(threads, func(a, b thread.Thread) int {
		bySplit := slices.Index(splits, a.Split) - slices.Index(splits, b.Split)
		return cmp.Or(cmp.Compare(a.Corpus, b.Corpus), bySplit, cmp.Compare(a.ID, b.ID))
	})
	in.corpora = append(in.corpora, threads)
}

func (in *input) emit(t thread.Thread) error {
	if err := in.ctx.Err(); err != nil {
		return err
	}
	in.emitted++
	if claim, source := strings.TrimSpace(in.options.Claim), &t.Posts[0]; claim != "" {
		if !strings.Contains(source.Text, claim) {
			source.Text = joinTitle(claim, source.Text)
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

// eachLine hands read the lines that are not blank, trimmed.
func (in *input) eachLine(p piece, read func(line string) error) error {
	lines := bufio.NewScanner(withLineFeeds(p.content))
	lines.Buffer(nil, maxRowSize)
	for p.line = 1; lines.Scan(); p.line++ {
		if line := bytes.TrimSpace(lines.Bytes()); len(line) > 0 {
			if err := in.bad(p.place, "line", read(string(line))); err != nil {
				return err
			}
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("line %d: %w", p.line, textio.TooLarge(maxRowSize))
	}
	return lines.Err()
}
