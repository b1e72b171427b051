package corpus

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"hearsay/internal/textio"
	"hearsay/thread"
)

const (
	redditListing    = "Listing"
	redditComment    = "t1"
	redditSubmission = "t3"
	redditMore       = "more"
)

// redditThing is a node of a listing: a submission, a comment, a stub or a list of them.
type redditThing struct {
	Kind string     `json:"kind"`
	Data redditData `json:"data"`
}

// redditData is also a line of a Pushshift or Arctic Shift dump.
type redditData struct {
	ID        scalar       `json:"id"`
	Name      string       `json:"name"`
	Parent    redditParent `json:"parent_id"`
	Link      scalar       `json:"link_id"`
	Title     string       `json:"title"`
	SelfText  string       `json:"selftext"`
	Body      string       `json:"body"`
	URL       string       `json:"url"`
	IsSelf    scalar       `json:"is_self"`
	Author    scalar       `json:"author"`
	Created   scalar       `json:"created_utc"`
	Score     scalar       `json:"score"`
	Ups       scalar       `json:"ups"`
	Archived  scalar       `json:"archived"`
	Edited    scalar       `json:"edited"`
	Submitter scalar       `json:"is_submitter"`
	Permalink optional     `json:"permalink"`
	Comments  optional     `json:"num_comments"`
	Count     optional     `json:"count"` // of the comments behind a stub
	Archive   struct {
		Edited bool `json:"is_edited"`
	} `json:"_meta"` // what Arctic Shift found at its second visit

	Children list[redditChild] `json:"children"`
	Replies  redditChild       `json:"replies"`
}

// redditParent is a name such as t1_abc. For a time Pushshift gave the number
// that abc spells in base 36.
type redditParent scalar

func (p *redditParent) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	isNumber := decoder.PeekKind() == '0'
	err := (*scalar)(p).UnmarshalJSONFrom(decoder)
	if isNumber {
		if number := scalar(*p).count(); number != nil {
			*p = redditParent(redditComment + "_" + strconv.FormatInt(int64(*number), 36))
		}
	}
	return err
}

// redditChild has no thing where Reddit writes something else in a thing's place: ""
// for no replies, and bare ids in a stub.
type redditChild struct {
	thing *redditThing
	id    string
}

func (c *redditChild) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	if decoder.PeekKind() != '{' {
		raw, err := decoder.ReadValue()
		c.id = string(scalarOf(raw))
		return err
	}
	return json.UnmarshalDecode(decoder, &c.thing)
}

func isRedditThing(p piece) bool { return p.has("kind") && p.has("data") }

// post gives ids without their prefix.
func (d redditData) post(kind string) thread.Post {
	post := thread.Post{
		ID:     bareID(cmp.Or(d.ID, scalar(d.Name))),
		Parent: bareID(cmp.Or(scalar(d.Parent), d.Link)),
		Text:   textio.Unescape(d.Body),
		Time:   d.Created.timeOrZero(),
		Author: string(d.Author),
		Meta: thread.Meta{
			Kind:      kind,
			Likes:     cmp.Or(d.Score, d.Ups).count(),
			Archived:  d.Archived.flag(),
			Edited:    d.Edited.flag(),
			Submitter: d.Submitter.flag(),
		},
	}
	if kind == redditSubmission {
		post.Text = textio.Unescape(joinTitle(d.Title, d.SelfText))
		post.Meta.HasSelfText = new(!thread.Post{Text: d.SelfText}.Blank())
		if d.URL != "" && d.IsSelf != "true" {
			post.Meta.Links = []string{textio.Unescape(d.URL)}
		}
	}
	return post
}

const removed = "[removed]"

var removalNotice = regexp.MustCompile(`(?i)^\s*\[ ?(removed by (reddit|moderator)\b.*|deleted by user)\]\s*$`)

// exported is post with Reddit's longer notices of removal made blank. The
// research corpora keep their text as it was labelled.
func (d redditData) exported(kind string) thread.Post {
	for _, text := range []*string{&d.Title, &d.SelfText, &d.Body} {
		if strings.Contains(*text, "[") && removalNotice.MatchString(*text) {
			*text = removed
		}
	}
	if d.Archive.Edited {
		d.Edited = "true"
	}
	return d.post(kind)
}

func bareID(id scalar) string {
	return strings.TrimPrefix(strings.TrimPrefix(string(id), redditComment+"_"), redditSubmission+"_")
}

var redditThreadInLink = regexp.MustCompile(`reddit\.com/(?:[ru]\w*/[^/]+/)?comments/(\w+)`)

// redditAddress completes a permalink, which Reddit gives without its host.
func redditAddress(permalink scalar) string {
	if strings.HasPrefix(string(permalink), "/") {
		permalink = "https://www.reddit.com" + permalink
	}
	return permalink.address()
}

// entry gives ids without their prefix, and the post's own as the root of a submission.
func (d redditData) entry(at place, kind string) entry {
	e := entry{Post: d.exported(kind), at: at, platform: reddit, root: bareID(d.Link)}
	if kind == redditSubmission {
		e.root, e.comments = e.ID, d.Comments.amount()
	}
	if e.Meta.URL = redditAddress(d.Permalink.scalar); e.Meta.URL == "" && e.root != "" {
		e.Meta.URL = redditAddressOf(e.root, e.ID)
	}
	return e
}

func redditAddressOf(submission, id string) string {
	path := "/comments/" + submission + "/"
	if id != submission {
		path += "_/" + id + "/"
	}
	return redditAddress(scalar(path))
}

// redditListings reads a thread's page and the answers of morechildren, and keeps the prefixes
// that their names have. Arctic Shift's tree has none, so that it joins a submission as in a dump.
type redditListings struct{}

func (redditListings) matches(p piece) bool {
	return isRedditThing(p) || p.has("data") && !p.has("includes") && isRedditThing(p.first("data"))
}

func (redditListings) read(in *input, p piece) error {
	if isRedditThing(p) {
		return readThings(in, p.place, p.raw, true)
	}
	return eachElement(p.get("data"), func(raw jsontext.Value) error { return readThings(in, p.place, raw, false) })
}

func readThings(in *input, at place, raw jsontext.Value, prefixed bool) error {
	top, err := decode[redditThing](raw)
	if err != nil {
		return err
	}
	if !slices.Contains([]string{redditListing, redditComment, redditSubmission, redditMore}, top.Kind) {
		return errUnknownFormat
	}
	var root string // of the latest post, which is a stub's too
	for queue := []redditChild{{thing: &top}}; len(queue) > 0 && err == nil; queue = queue[1:] {
		thing := queue[0].thing
		if thing == nil {
			continue
		}
		queue = append(append(queue, thing.Data.Children...), thing.Data.Replies)
		switch thing.Kind {
		case redditListing:
		case redditMore:
			in.Skipped[`Reddit "more" stub`]++
			addStub(in, at, thing.Data, root, prefixed)
		case redditComment, redditSubmission:
			e := thing.Data.entry(at, thing.Kind)
			if !prefixed {
				root, err = e.root, in.addPost(e)
				continue
			}
			e.ID, e.root = withPrefix(thing.Kind, e.ID), withPrefix(redditSubmission, e.root)
			e.Parent = string(cmp.Or(scalar(thing.Data.Parent), thing.Data.Link))
			root, err = e.root, in.addToWhole(e)
		default:
			in.Skipped[skippedRecord]++
		}
	}
	return err
}

func withPrefix(kind, id string) string {
	if id == "" {
		return ""
	}
	return kind + "_" + id
}

func addStub(in *input, at place, more redditData, root string, prefixed bool) {
	parent, s := string(more.Parent), stub{count: more.Count.amount()}
	for _, child := range more.Children {
		if s.ids = append(s.ids, child.id); prefixed {
			s.ids[len(s.ids)-1] = withPrefix(redditComment, child.id)
		}
	}
	if strings.HasPrefix(parent, redditSubmission+"_") {
		root = parent
	}
	if !prefixed {
		root, parent = bareID(scalar(root)), bareID(scalar(parent))
	}
	if root != "" {
		d := in.open(at, scoped{reddit, root})
		d.stubs = append(d.stubs, s)
		d.expect(parent, 1) // "continue this thread" counts none
	}
}

// redditDumps reads the submissions and comments of Pushshift and Arctic Shift.
type redditDumps struct{}

// matches leaves to the tables a record whose columns someone has renamed or labelled.
func (redditDumps) matches(p piece) bool {
	parent := p.text("parent_id")
	isComment := p.has("body") &&
		(p.has("link_id") || p.has("parent_id") && p.has("subreddit") || bareID(parent) != string(parent))
	isSubmission := p.has("title") && p.has("selftext", "subreddit", "created_utc") && !p.has("text", "body")
	return p.has("id") && (isComment || isSubmission) && !p.hasObject("author") && nestedReplies(p.members) == nil &&
		!p.has("stance", "label", "thread_id", "post_id", "submission_id", "username", "time", "timestamp", "date")
}

func (redditDumps) read(in *input, p piece) error {
	data, err := decode[redditData](p.raw)
	if err != nil {
		return err
	}
	if data.Link != "" || data.Parent != "" {
		return in.addScattered(data.entry(p.place, redditComment))
	}
	return in.addScattered(data.entry(p.place, redditSubmission))
}
