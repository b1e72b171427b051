package corpus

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
	topics     map[scoped]string // by corpus, where the file's name tells it
	replyTexts map[string]string
}

func newReleases() *releases {
	return &releases{byFolder: map[string]*release{}, topics: map[scoped]string{}, replyTexts: map[string]string{}}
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
	for _, corpus := range []string{Twitter15, Twitter16} {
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
	digits       = regexp.MustCompile(`^\d+$`)
)

func (all *releases) matches(p piece) bool { return all.readerOf(p) != nil }

func (all *releases) read(in *input, p piece) error { return all.readerOf(p)(in, p) }

func (all *releases) readerOf(p piece) func(*input, piece) error {
	if !p.isFile() {
		if p.depth == 0 && isTableOfIDs(p) && !strings.Contains(strings.ToLower(p.base()), "subtask") {
			return all.readReplyTexts
		}
		return nil
	}
	switch name := strings.ToLower(strings.TrimSuffix(p.base(), path.Ext(p.path))); {
	case isTree(p.head):
		return all.readTree
	case labelLine.Match(p.head):
		return all.readLabels
	case strings.HasPrefix(name, "source_tweets") && sourceLine.Match(p.head):
		return all.readSources
	case topicLine.Match(p.head) || strings.HasSuffix(name, "_label_all"):
		return all.readTopics
	}
	return nil
}

func (all *releases) readLabels(in *input, p piece) error {
	rel := all.at(path.Dir(p.path))
	return in.eachLine(p, func(line string) (err error) {
		label, id, found := strings.Cut(line, ":")
		if !found {
			return errors.New("expected label:id")
		}
		rel.labels[id], err = oneOf("label", scalar(label), labels)
		return err
	})
}

func (all *releases) readSources(in *input, p piece) error {
	rel := all.at(path.Dir(p.path))
	return in.eachLine(p, func(line string) error {
		id, text, _ := strings.Cut(line, "\t")
		if !digits.MatchString(id) {
			return errors.New("expected an id, a tab and the text")
		}
		if !utf8.ValidString(text) {
			return errNotUTF8
		}
		rel.sources[id] = textio.Unescape(text)
		return checkLength(thread.Post{ID: id, Text: text})
	})
}

var errNoTopic = errors.New("expected a label, a topic and an id in each row")

func (all *releases) readTopics(in *input, p piece) error {
	head, _ := p.content.Peek(headSize)
	h, found := textio.FindHeader(head, func(cells []string) int { return one(veracityWord.MatchString(cells[0])) })
	if !found {
		return errNoTopic
	}
	h.Line-- // the table has no header
	return eachCSVRow(h, p.content, func(line int, cells []string, err error) error {
		return in.bad(place{p.file, line}, "row", cmp.Or(err, all.addTopic(releaseNamed(p.path), cells)))
	})
}

func (all *releases) addTopic(corpus string, cells []string) error {
	if len(cells) < 3 {
		return errNoTopic
	}
	id, err := cellID("id", scalar(cells[2]))
	all.topics[scoped{corpus, id}] = strings.TrimSpace(cells[1])
	return cmp.Or(err, checkTweetID(id))
}

func isTableOfIDs(p piece) bool {
	return len(p.members) > 0 &&
		!slices.ContainsFunc(p.members, func(m member) bool { return !digits.MatchString(m.name) })
}

func (all *releases) readReplyTexts(_ *input, p piece) error {
	texts, err := decode[map[string]string](p.raw)
	if err != nil {
		return errUnknownFormat // some other table of ids
	}
	for _, id := range slices.Sorted(maps.Keys(texts)) {
		if err := checkLength(thread.Post{ID: id, Text: texts[id]}); err != nil {
			return err
		}
		all.replyTexts[id] = cmp.Or(all.replyTexts[id], textio.Unescape(texts[id]))
	}
	return nil
}

// cascadeEpoch stands in for the sources' times, which the release lacks. A
// tweet's id would tell them, but on these corpora the date tells the label.
var cascadeEpoch = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)

const skippedNoText = "reply with no text"

func (all *releases) finish(in *input) error { //nolint:unparam // it is a finisher
	var threads []thread.Thread
	seen := map[scoped]bool{}
	for _, dir := range slices.Sorted(maps.Keys(all.byFolder)) {
		rel, corpus := all.byFolder[dir], releaseNamed(dir)
		ids := slices.AppendSeq(slices.Collect(maps.Keys(rel.trees)), maps.Keys(rel.sources))
		slices.Sort(ids)
		for _, id := range slices.Compact(ids) {
			key := scoped{corpus, id}
			if seen[key] {
				in.Skipped["second copy of a thread"]++
				continue
			}
			seen[key] = true
			threads = append(threads, thread.Thread{
				ID: id, Label: rel.labels[id], Platform: twitter, Corpus: corpus,
				Event:   cmp.Or(all.topics[key], all.topics[scoped{"", id}]),
				Posts:   all.postsOfTree(in, rel, id),
				Cascade: rel.trees[id].edges,
			})
		}
		for id := range rel.labels {
			if !seen[scoped{corpus, id}] {
				in.Skipped["label with no thread"]++
			}
		}
	}
	switch lacking := in.Skipped[skippedNoText]; {
	case lacking == 0:
	case len(all.replyTexts) == 0:
		in.warn("Twitter15 and Twitter16 come with no reply texts: %d replies count only in the cascades; "+
			"add reply-texts.json to the input to read them", lacking)
	default:
		in.warn("the reply texts lack %d replies, which count only in the cascades", lacking)
	}
	in.addCorpus(threads)
	return nil
}

// postsOfTree keeps the replies whose text is known, each below the nearest
// such ancestor. A reply to a retweet is a reply to the source.
func (all *releases) postsOfTree(in *input, rel *release, id string) []thread.Post {
	var posts []thread.Post
	if text, found := rel.sources[id]; found {
		posts = append(posts, thread.Post{ID: id, Text: text, Time: cascadeEpoch})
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
		when := cascadeEpoch.Add(edge.Delay())
		posts = append(posts, thread.Post{ID: reply, Parent: nearest[edge.From], Text: text, Time: when})
	}
	posts = thread.Repair(id, posts, in.Repairs)
	posts[0].Time = cascadeEpoch
	return posts
}
