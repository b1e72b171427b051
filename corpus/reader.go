package corpus

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"path"
	"regexp"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"hearsay/thread"
)

// headSize is how much of a file is looked at to tell its format.
const headSize = 32 << 10

const (
	skippedFile   = "file in no known format"
	skippedRecord = "record in no known format"
)

var (
	errUnknownFormat = errors.New("not in a known format")
	errNotUTF8       = errors.New("the text is not UTF-8; save the file as UTF-8")

	jsonName = regexp.MustCompile(`(?i)\.(json|jsonl|ndjson)(\.\w+)?$`)
)

// reader gathers what the files of one input say, and joins it at the end.
type reader struct {
	Corpus
	ctx     context.Context
	buffer  *bufio.Reader
	options Options
	client  *http.Client // nil for our own

	visit    func(thread.Thread) error // nil where Threads collects them
	visitErr error                     // kept apart, as it is no fault of the file being read
	emitted  int

	pool
	folders  map[string]*folder
	rawPages []record
	keys     keys
	veracity map[string]string
	releases releases
	stances  stanceTable
}

func newReader(ctx context.Context) *reader {
	return &reader{
		Corpus:   Corpus{Repairs: map[string]int{}, Skipped: map[string]int{}},
		ctx:      ctx,
		buffer:   bufio.NewReaderSize(nil, headSize),
		pool:     newPool(),
		folders:  map[string]*folder{},
		keys:     keys{stances: map[string]*gold{}, veracities: map[string]*gold{}},
		veracity: map[string]string{},
		releases: newReleases(),
		stances:  stanceTable{},
	}
}

// file says where content comes from.
type file struct {
	name  string // for messages
	path  string // with the folders above it, which name events and splits
	named bool   // by the user, and not merely found in a folder or an archive
}

func (f file) base() string { return path.Base(f.path) }

// textFormats are tried in turn on the head of a file.
var textFormats = []struct {
	matches func(f file, head []byte) bool
	read    func(r *reader, f file, content *bufio.Reader) error
}{
	{isTree, (*reader).readTree},
	{isConversations, (*reader).readConversations},
	{isSpeakers, func(*reader, file, *bufio.Reader) error { return errUnknownFormat }},
	{isJSON, (*reader).readJSON},
	{isTreeLabels, (*reader).readTreeLabels},
	{isSourceTweets, (*reader).readSourceTweets},
	{isTopics, (*reader).readTopics},
	{isStanceTable, (*reader).readStanceTable},
	{isVeracityTable, (*reader).readVeracityTable},
	{isCSV, (*reader).readCSV},
}

// filesOf returns the visitor for the files at or below root.
func (r *reader) filesOf(root, workingFolder string) func(string, io.Reader) error {
	return func(name string, content io.Reader) error {
		f := file{name: name, path: name, named: name == root}
		if !path.IsAbs(name) {
			f.path = path.Join(workingFolder, name)
		}
		err := r.readFile(f, content)
		switch {
		case r.visitErr != nil:
			return r.visitErr
		case err == nil:
		case !errors.Is(err, errUnknownFormat):
			return fmt.Errorf("%s: %w", name, err)
		case f.named:
			return fmt.Errorf("%s: %w: %w", name, ErrNoThreads, err)
		default:
			r.Skipped[skippedFile]++
		}
		return nil
	}
}

func (r *reader) readFile(f file, content io.Reader) error {
	r.buffer.Reset(asText(content))
	head, _ := r.buffer.Peek(headSize) // the walk reports a failure to read
	head = bytes.TrimSpace(head)
	if r.isText(f, head) && !isCSV(f, head) && !isTree(f, head) {
		return r.readText(r.buffer)
	}
	for _, format := range textFormats {
		if format.matches(f, head) {
			return format.read(r, f, r.buffer)
		}
	}
	switch {
	case strings.HasSuffix(f.path, "/xl/workbook.xml"):
		r.Skipped["Excel workbook, to be saved as CSV UTF-8"]++
		return nil
	case len(head) == 0 && !inPostFolder(f):
		return fmt.Errorf("%w: the file is empty", errUnknownFormat)
	case jsonName.MatchString(f.path) && (inPostFolder(f) || !f.named):
		return errors.New("line 1: broken JSON: it opens with no object or array")
	}
	return fmt.Errorf("%w: it opens neither as JSON, with { or [, nor as a table with the columns thread_id, id, parent_id and text", errUnknownFormat)
}

func (r *reader) finish(input string) (*Corpus, error) {
	for _, step := range []func() error{r.readRawPages, r.finishPool, r.finishFolders, r.finishReleases} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	if r.emitted == 0 {
		return nil, fmt.Errorf("%s: %w found%s", input, ErrNoThreads, describeSkipped(r.Skipped))
	}
	r.warnOfUnusedKey()
	count(r.Skipped, "stance of a post that is not in the input", r.stances.unused())
	corpus := r.Corpus // a copy, so that the reader's tables can be freed
	return &corpus, nil
}

func (r *reader) emit(t thread.Thread) error {
	if err := r.ctx.Err(); err != nil {
		return err
	}
	r.emitted++
	if source := &t.Posts[0]; r.options.Claim != "" {
		source.Text, source.StandIn, t.Claim = joinTitle(r.options.Claim, source.Text), false, new(true)
	}
	r.stances.apply(&t)
	if r.visit != nil {
		r.visitErr = r.visit(t)
		return r.visitErr
	}
	r.Threads = append(r.Threads, t)
	return nil
}

// asText honours a byte-order mark.
func asText(content io.Reader) io.Reader {
	return transform.NewReader(content, unicode.BOMOverride(transform.Nop))
}

// eachLine hands read the lines that are not blank, trimmed.
func eachLine(content *bufio.Reader, read func(line string) error) error {
	lines := bufio.NewScanner(withLineFeeds(content))
	lines.Buffer(nil, maxRowSize)
	number := 1
	for ; lines.Scan(); number++ {
		if line := bytes.TrimSpace(lines.Bytes()); len(line) > 0 {
			if err := read(string(line)); err != nil {
				return fmt.Errorf("line %d: %w", number, err)
			}
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("line %d: %w", number, tooLarge(maxRowSize))
	}
	return lines.Err()
}
