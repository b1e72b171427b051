package corpus

import (
	"bufio"
	"cmp"
	"errors"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"hearsay/thread"
)

// release is the folder of Twitter15 or of Twitter16. Its tables are by thread id.
type release struct {
	labels, sources map[string]string
	trees           map[string]cascade
}

type releases struct {
	byFolder   map[string]*release
	topics     map[scoped]string // by corpus, where the file's name tells it
	replyTexts map[string]string
}

func newReleases() releases {
	return releases{byFolder: map[string]*release{}, topics: map[scoped]string{}, replyTexts: map[string]string{}}
}

func (all releases) at(dir string) *release {
	if all.byFolder[dir] == nil {
		all.byFolder[dir] = &release{labels: map[string]string{}, sources: map[string]string{}, trees: map[string]cascade{}}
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
	labelLine = regexp.MustCompile(`(?i)^(true|false|unverified|non-rumou?r):\d+\s*([\r\n]|$)`)
	topicLine = regexp.MustCompile(`(?i)^(true|false|unverified|non-rumou?r)\t[^\t\n]+\t\d+\s`)
	// A row of a topic file that a spreadsheet has saved, with its separator.
	topicRow   = regexp.MustCompile(`(?i)^"?(?:true|false|unverified|non-rumou?r)"? *([\t,;|])`)
	sourceLine = regexp.MustCompile(`^\d+\t`)
	digits     = regexp.MustCompile(`^\d+$`)
)

func isTreeLabels(_ file, head []byte) bool { return labelLine.Match(head) }

func isTopics(f file, head []byte) bool {
	return topicLine.Match(head) || strings.HasSuffix(strings.ToLower(strings.TrimSuffix(f.base(), path.Ext(f.path))), "_label_all")
}

func isSourceTweets(f file, head []byte) bool {
	return strings.HasPrefix(strings.ToLower(f.base()), "source_tweets") && sourceLine.Match(head)
}

func (r *reader) readTreeLabels(f file, content *bufio.Reader) error {
	rel := r.releases.at(path.Dir(f.path))
	return eachLine(content, func(line string) (err error) {
		label, id, found := strings.Cut(line, ":")
		if !found {
			return errors.New("expected label:id")
		}
		rel.labels[id], err = oneOf("label", scalar(label), labels)
		return err
	})
}

func (r *reader) readSourceTweets(f file, content *bufio.Reader) error {
	rel := r.releases.at(path.Dir(f.path))
	return eachLine(content, func(line string) error {
		id, text, _ := strings.Cut(line, "\t")
		if !digits.MatchString(id) {
			return errors.New("expected an id, a tab and the text")
		}
		if !utf8.ValidString(text) {
			return errNotUTF8
		}
		rel.sources[id] = unescape(text)
		return checkLength(thread.Post{ID: id, Text: text})
	})
}

var errNoTopic = errors.New("expected a label, a topic and an id in each row")

func (r *reader) readTopics(f file, content *bufio.Reader) error {
	head, _ := content.Peek(headSize)
	lines := lineEnd.Split(string(head), -1)
	first := slices.IndexFunc(lines, topicRow.MatchString)
	if first < 0 {
		return errNoTopic
	}
	h := header{line: first, separator: rune(topicRow.FindStringSubmatch(lines[first])[1][0])}
	corpus := releaseNamed(f.path)
	return h.eachRow(content, func(cells []string) error {
		if len(cells) < 3 {
			return errNoTopic
		}
		id, err := cellID("id", scalar(cells[2]))
		r.releases.topics[scoped{corpus, id}] = strings.TrimSpace(cells[1])
		return cmp.Or(err, checkTweetID(id))
	})
}

func isTableOfIDs(rec record) bool {
	return len(rec.names) > 0 && !slices.ContainsFunc(rec.names, func(name string) bool { return !digits.MatchString(name) })
}

func (r *reader) readReplyTexts(rec record) error {
	texts, err := decode[map[string]string](rec.raw)
	if err != nil {
		return errUnknownFormat // some other table of ids
	}
	for _, id := range slices.Sorted(maps.Keys(texts)) {
		if err := checkLength(thread.Post{ID: id, Text: texts[id]}); err != nil {
			return err
		}
		r.releases.replyTexts[id] = cmp.Or(r.releases.replyTexts[id], unescape(texts[id]))
	}
	return nil
}

// cascadeEpoch stands in for the sources' times, which the release lacks. A
// tweet's id would tell them, but on these corpora the date tells the label.
var cascadeEpoch = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)

const skippedNoText = "reply with no text"

func (r *reader) finishReleases() error {
	var threads []thread.Thread
	seen := map[scoped]bool{}
	for _, dir := range slices.Sorted(maps.Keys(r.releases.byFolder)) {
		rel, corpus := r.releases.byFolder[dir], releaseNamed(dir)
		ids := slices.AppendSeq(slices.Collect(maps.Keys(rel.trees)), maps.Keys(rel.sources))
		slices.Sort(ids)
		for _, id := range slices.Compact(ids) {
			key := scoped{corpus, id}
			if seen[key] {
				r.Skipped["second copy of a thread"]++
				continue
			}
			seen[key] = true
			threads = append(threads, thread.Thread{
				ID: id, Label: rel.labels[id], Platform: twitter, Corpus: corpus,
				Event:   cmp.Or(r.releases.topics[key], r.releases.topics[scoped{"", id}]),
				Posts:   r.postsOfTree(rel, id),
				Cascade: rel.trees[id].edges,
			})
		}
		for id := range rel.labels {
			if !seen[scoped{corpus, id}] {
				r.Skipped["label with no thread"]++
			}
		}
	}
	switch lacking := r.Skipped[skippedNoText]; {
	case lacking == 0:
	case len(r.releases.replyTexts) == 0:
		r.warn("Twitter15 and Twitter16 come with no reply texts: %d replies count only in the cascades; add reply-texts.json to the input to read them", lacking)
	default:
		r.warn("the reply texts lack %d replies, which count only in the cascades", lacking)
	}
	return r.emitSorted(threads)
}

// postsOfTree keeps the replies whose text is known, each below the nearest
// such ancestor. A reply to a retweet is a reply to the source.
func (r *reader) postsOfTree(rel *release, id string) []thread.Post {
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
		text := r.releases.replyTexts[reply]
		if text == "" {
			r.Skipped[skippedNoText]++
			nearest[edge.To] = nearest[edge.From]
			continue
		}
		nearest[edge.To] = reply
		posts = append(posts, thread.Post{ID: reply, Parent: nearest[edge.From], Text: text, Time: cascadeEpoch.Add(edge.Delay())})
	}
	posts = thread.Repair(id, posts, r.Repairs)
	posts[0].Time = cascadeEpoch
	return posts
}
