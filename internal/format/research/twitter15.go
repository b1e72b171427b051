package research

import (
	"cmp"
	"errors"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"hearsay/internal/format"
	"hearsay/internal/textio"
	"hearsay/thread"
)

// release is the folder of Twitter15 or of Twitter16. Its tables are by thread id.
type release struct {
	labels, sources map[string]string
	trees           map[string]cascade
}

// releases reads Twitter15 and Twitter16, and their side files.
type releases struct {
	byFolder   map[string]*release
	topics     map[format.Scoped]string // by corpus, where the file's name tells it
	replyTexts map[string]string
}

func newReleases() *releases {
	return &releases{byFolder: map[string]*release{}, topics: map[format.Scoped]string{}, replyTexts: map[string]string{}}
}

func (all *releases) at(dir string) *release {
	if all.byFolder[dir] == nil {
		all.byFolder[dir] = &release{
			labels: map[string]string{}, sources: map[string]string{}, trees: map[string]cascade{},
		}
	}
	return all.byFolder[dir]
}

// releaseNamed returns the corpus that a file or folder is named after, if any.
func releaseNamed(name string) string {
	for _, corpus := range []string{format.Twitter15, format.Twitter16} {
		if strings.Contains(strings.ToLower(path.Base(name)), corpus) {
			return corpus
		}
	}
	return ""
}

var (
	labelLine    = regexp.MustCompile(`(?i)^(true|false|unverified|non-rumou?r):\d+\s*([\r\n]|$)`)
	topicLine    = regexp.MustCompile(`(?i)^(true|false|unverified|non-rumou?r)\t[^\t\n]+\t\d+\s`)
	veracityWord = regexp.MustCompile(`(?i)^(true|false|unverified|non-rumou?r) *$`)
	sourceLine   = regexp.MustCompile(`^\d+\t`)
)

func (all *releases) Matches(p format.Piece) bool { return all.readerOf(p) != nil }

func (all *releases) Read(in *format.Input, p format.Piece) error { return all.readerOf(p)(in, p) }

func (all *releases) readerOf(p format.Piece) func(*format.Input, format.Piece) error {
	if !p.IsFile() {
		if p.Depth == 0 && format.IsTableOfIDs(p) && !strings.Contains(strings.ToLower(p.Base()), "subtask") {
			return all.readReplyTexts
		}
		return nil
	}
	switch name := strings.ToLower(strings.TrimSuffix(p.Base(), path.Ext(p.Path))); {
	case isTree(p.Head):
		return all.readTree
	case labelLine.Match(p.Head):
		return all.readLabels
	case strings.HasPrefix(name, "source_tweets") && sourceLine.Match(p.Head):
		return all.readSources
	case topicLine.Match(p.Head) || strings.HasSuffix(name, "_label_all"):
		return all.readTopics
	}
	return nil
}

func (all *releases) readLabels(in *format.Input, p format.Piece) error {
	rel := all.at(path.Dir(p.Path))
	return in.EachLine(p, func(line string) (err error) {
		label, id, found := strings.Cut(line, ":")
		if !found {
			return errors.New("expected label:id")
		}
		rel.labels[id], err = format.OneOf("label", format.Scalar(label), format.Labels)
		return err
	})
}

func (all *releases) readSources(in *format.Input, p format.Piece) error {
	rel := all.at(path.Dir(p.Path))
	return in.EachLine(p, func(line string) error {
		id, text, _ := strings.Cut(line, "\t")
		if !format.Digits.MatchString(id) {
			return errors.New("expected an id, a tab and the text")
		}
		if !utf8.ValidString(text) {
			return format.ErrNotUTF8
		}
		rel.sources[id] = textio.Unescape(text)
		return format.CheckLength(thread.Post{ID: id, Text: text})
	})
}

var errNoTopic = errors.New("expected a label, a topic and an id in each row")

func (all *releases) readTopics(in *format.Input, p format.Piece) error {
	head, _ := p.Content.Peek(format.HeadSize)
	h, found := textio.FindHeader(head, func(cells []string) int { return format.One(veracityWord.MatchString(cells[0])) })
	if !found {
		return errNoTopic
	}
	h.Line-- // the table has no header
	return format.EachCSVRow(h, p.Content, func(line int, cells []string, err error) error {
		return in.Bad(p.AtLine(line), "row", cmp.Or(err, all.addTopic(releaseNamed(p.Path), cells)))
	})
}

func (all *releases) addTopic(corpus string, cells []string) error {
	if len(cells) < 3 {
		return errNoTopic
	}
	id, err := format.CellID("id", format.Scalar(cells[2]))
	all.topics[format.Scoped{Scope: corpus, ID: id}] = strings.TrimSpace(cells[1])
	return cmp.Or(err, format.CheckTweetID(id))
}

func (all *releases) readReplyTexts(_ *format.Input, p format.Piece) error {
	texts, err := format.Decode[map[string]string](p.Raw)
	if err != nil {
		return format.ErrUnknownFormat // some other table of ids
	}
	for _, id := range slices.Sorted(maps.Keys(texts)) {
		if err := format.CheckLength(thread.Post{ID: id, Text: texts[id]}); err != nil {
			return err
		}
		all.replyTexts[id] = cmp.Or(all.replyTexts[id], textio.Unescape(texts[id]))
	}
	return nil
}

// CascadeEpoch stands in for the sources' times, which the release lacks. A
// tweet's id would tell them, but on these corpora the date tells the label.
var CascadeEpoch = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)

const skippedNoText = "reply with no text"

func (all *releases) Finish(in *format.Input) error { //nolint:unparam // it is a finisher
	var threads []thread.Thread
	seen := map[format.Scoped]bool{}
	for _, dir := range slices.Sorted(maps.Keys(all.byFolder)) {
		rel, corpus := all.byFolder[dir], releaseNamed(dir)
		ids := slices.AppendSeq(slices.Collect(maps.Keys(rel.trees)), maps.Keys(rel.sources))
		slices.Sort(ids)
		for _, id := range slices.Compact(ids) {
			key := format.Scoped{Scope: corpus, ID: id}
			if seen[key] {
				in.Skipped["second copy of a thread"]++
				continue
			}
			seen[key] = true
			threads = append(threads, thread.Thread{
				ID: id, Label: rel.labels[id], Platform: format.Twitter, Corpus: corpus,
				Event:   cmp.Or(all.topics[key], all.topics[format.Scoped{Scope: "", ID: id}]),
				Posts:   all.postsOfTree(in, rel, id),
				Cascade: rel.trees[id].edges,
			})
		}
		for id := range rel.labels {
			if !seen[format.Scoped{Scope: corpus, ID: id}] {
				in.Skipped["label with no thread"]++
			}
		}
	}
	switch lacking := in.Skipped[skippedNoText]; {
	case lacking == 0:
	case len(all.replyTexts) == 0:
		in.Warn("Twitter15 and Twitter16 come with no reply texts: %d replies count only in the cascades; "+
			"add reply-texts.json to the input to read them", lacking)
	default:
		in.Warn("the reply texts lack %d replies, which count only in the cascades", lacking)
	}
	in.AddCorpus(threads)
	return nil
}

// postsOfTree keeps the replies whose text is known, each below the nearest
// such ancestor. A reply to a retweet is a reply to the source.
func (all *releases) postsOfTree(in *format.Input, rel *release, id string) []thread.Post {
	var posts []thread.Post
	if text, found := rel.sources[id]; found {
		posts = append(posts, thread.Post{ID: id, Text: text, Time: CascadeEpoch})
	}
	tree := rel.trees[id]
	nearest := slices.Repeat([]string{id}, len(tree.edges)+1) // the post that each node stands for
	for _, edge := range tree.edges {
		if !edge.Reply {
			continue
		}
		reply := tree.replies[edge.To]
		text := all.replyTexts[reply]
		if text == "" {
			in.Skipped[skippedNoText]++
			nearest[edge.To] = nearest[edge.From]
			continue
		}
		nearest[edge.To] = reply
		when := CascadeEpoch.Add(edge.Delay())
		posts = append(posts, thread.Post{ID: reply, Parent: nearest[edge.From], Text: text, Time: when})
	}
	posts = thread.Repair(id, posts, in.Repairs)
	posts[0].Time = CascadeEpoch
	return posts
}
