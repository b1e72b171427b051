package corpus

import (
	"context"
	"io"
	"net/http"
	"slices"
	"strings"

	"hearsay/internal/archive"
	"hearsay/internal/format"
	"hearsay/internal/format/link"
	"hearsay/internal/format/table"
	"hearsay/thread"
)

// Options say how an input is read. The zero value is what Read, Stream and Parse use.
type Options struct {
	// Columns names the column of a table that holds a field, such as
	// {"text": "Kommentar"}, where its name is not a usual one. See ParseColumns.
	Columns map[string]string
	// Claim is the text of the source where the input lacks it. Where the input has
	// a source, whose claim may be in a picture, it goes before the source's text.
	Claim string
	// SkipBad goes on past a bad record, file or thread. Each is counted in
	// Corpus.Skipped and has its place in Corpus.Warnings.
	SkipBad bool
	// Text accepts typed or copied text as a thread: on standard input, and in a
	// file or upload whose name ends in .txt or has no ending.
	Text bool
	// Stances and Labels are the classes that posts and threads may have, in place
	// of the constants of package thread.
	Stances, Labels []string
	// Keep names columns of tables whose cells stay with each post, in Post.Columns.
	Keep []string
	// Separate makes a thread of each row of a table that has no parents, threads or sources, such as one of
	// texts and labels to train on. Otherwise its rows all answer one missing source.
	Separate bool
}

// ParseColumns reads values of the flag --columns, such as "text=Kommentar,parent=ReplyTo".
// An empty name, as in "stance=", says that no column holds the field.
func ParseColumns(values ...string) (map[string]string, error) { return table.ParseColumns(values...) }

// Upload is a file that is no file on this machine. Its name is only a label.
type Upload struct {
	Name    string
	Content io.Reader
}

// Read is the function Read with these options.
func (o Options) Read(ctx context.Context, paths ...string) (*Corpus, error) {
	return readPaths(o.newInput(ctx), paths)
}

// Stream is the function Stream with these options.
func (o Options) Stream(ctx context.Context, paths []string, visit func(thread.Thread) error) (*Corpus, error) {
	ctx, release := context.WithCancel(ctx) // of what is on disk
	defer release()
	in := o.newInput(ctx)
	in.StreamTo(visit, format.HeldPosts)
	return readPaths(in, paths)
}

// Parse is the function Parse with these options.
func (o Options) Parse(ctx context.Context, name string, content io.Reader, maxUnpacked int64) (*Corpus, error) {
	return o.ParseAll(ctx, []Upload{{name, content}}, maxUnpacked)
}

// ParseAll reads several uploads as one input, such as a table of posts and one
// of comments. Together they may unpack to maxUnpacked bytes.
func (o Options) ParseAll(ctx context.Context, uploads []Upload, maxUnpacked int64) (*Corpus, error) {
	if err := table.CheckColumns(o.Columns); err != nil {
		return nil, err
	}
	in := o.newInput(ctx)
	in.MaxUnpacked = maxUnpacked
	budget := archive.NewBudget(maxUnpacked)
	var names []string
	for _, upload := range uploads {
		names = append(names, upload.Name)
		if err := budget.Walk(ctx, upload.Name, upload.Content, in.FilesOf(upload.Name, "")); err != nil {
			return nil, err
		}
	}
	return in.Finish(strings.Join(names, ", "))
}

// Fetch reads the thread at the address of a Bluesky or Mastodon post. Every
// request goes through client, which so decides what may be reached. No file is opened.
func (o Options) Fetch(ctx context.Context, client *http.Client, address string) (*Corpus, error) {
	in := o.newInput(ctx)
	if err := link.Read(in, client, address); err != nil {
		return nil, err
	}
	return in.Finish(address)
}

// AnyLabels returns options that refuse no stance and no label, for a caller that does not learn from them.
func AnyLabels() Options {
	return Options{
		Stances: append(slices.Clone(thread.Stances), format.AnyClass),
		Labels:  append(slices.Clone(format.Labels), format.AnyClass),
	}
}
