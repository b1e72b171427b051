package platform

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"hearsay/internal/format"
	"hearsay/internal/textio"
	"hearsay/thread"
)

// RedditThing is a node of a listing: a submission, a comment, a stub or a list of them.
type RedditThing struct {
	Kind string     `json:"kind"`
	Data redditData `json:"data"`
}

// redditData is also a line of a Pushshift or Arctic Shift dump.
type redditData struct {
	ID        format.Scalar   `json:"id"`
	Name      string          `json:"name"`
	Parent    redditParent    `json:"parent_id"`
	Link      format.Scalar   `json:"link_id"`
	Title     string          `json:"title"`
	SelfText  string          `json:"selftext"`
	Body      string          `json:"body"`
	URL       string          `json:"url"`
	IsSelf    format.Scalar   `json:"is_self"`
	Author    format.Scalar   `json:"author"`
	Created   format.Scalar   `json:"created_utc"`
	Score     format.Scalar   `json:"score"`
	Ups       format.Scalar   `json:"ups"`
	Archived  format.Scalar   `json:"archived"`
	Edited    format.Scalar   `json:"edited"`
	Submitter format.Scalar   `json:"is_submitter"`
	Permalink format.Optional `json:"permalink"`
	Comments  format.Optional `json:"num_comments"`
	Count     format.Optional `json:"count"` // of the comments behind a stub
	Archive   struct {
		Edited bool `json:"is_edited"`
	} `json:"_meta"` // what Arctic Shift found at its second visit

	Children format.List[redditChild] `json:"children"`
	Replies  redditChild              `json:"replies"`
}

// redditParent is a name such as t1_abc. For a time Pushshift gave the number
// that abc spells in base 36.
type redditParent format.Scalar

func (p *redditParent) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	isNumber := decoder.PeekKind() == '0'
	err := (*format.Scalar)(p).UnmarshalJSONFrom(decoder)
	if isNumber {
		if number := format.Scalar(*p).Count(); number != nil {
			*p = redditParent(format.RedditComment + "_" + strconv.FormatInt(int64(*number), 36))
		}
	}
	return err
}

// redditChild has no thing where Reddit writes something else in a thing's place: ""
// for no replies, and bare ids in a stub.
type redditChild struct {
	Thing *RedditThing
	id    string
}

func (c *redditChild) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	if decoder.PeekKind() != '{' {
		raw, err := decoder.ReadValue()
		c.id = string(format.ScalarOf(raw))
		return err
	}
	return json.UnmarshalDecode(decoder, &c.Thing)
}

// IsRedditThing reports whether a record has the kind and the data of Reddit's API.
func IsRedditThing(p format.Piece) bool { return p.Has("kind") && p.Has("data") }

// Post gives ids without their prefix.
func (d redditData) Post(kind string) thread.Post {
	post := thread.Post{
		ID:     format.BareID(cmp.Or(d.ID, format.Scalar(d.Name))),
		Parent: format.BareID(cmp.Or(format.Scalar(d.Parent), d.Link)),
		Text:   textio.Unescape(d.Body),
		Time:   d.Created.TimeOrZero(),
		Author: string(d.Author),
		Meta: thread.Meta{
			Kind:      kind,
			Likes:     cmp.Or(d.Score, d.Ups).Count(),
			Archived:  d.Archived.Flag(),
			Edited:    d.Edited.Flag(),
			Submitter: d.Submitter.Flag(),
		},
	}
	if kind == format.RedditSubmission {
		post.Text = textio.Unescape(format.JoinTitle(d.Title, d.SelfText))
		post.Meta.HasSelfText = new(!thread.Post{Text: d.SelfText}.Blank())
		if d.URL != "" && d.IsSelf != "true" {
			post.Meta.Links = []string{textio.Unescape(d.URL)}
		}
	}
	return post
}

// Removed is the text of a post that Reddit took down.
const Removed = "[removed]"

// RemovalNotice matches what Reddit writes in place of such a post.
var RemovalNotice = regexp.MustCompile(`(?i)^\s*\[ ?(removed by (reddit|moderator)\b.*|deleted by user)\]\s*$`)

// exported is post with Reddit's longer notices of removal made blank. The
// research corpora keep their text as it was labelled.
func (d redditData) exported(kind string) thread.Post {
	for _, text := range []*string{&d.Title, &d.SelfText, &d.Body} {
		if strings.Contains(*text, "[") && RemovalNotice.MatchString(*text) {
			*text = Removed
		}
	}
	if d.Archive.Edited {
		d.Edited = "true"
	}
	return d.Post(kind)
}

// RedditThreadInLink finds a submission's id in an address.
var RedditThreadInLink = regexp.MustCompile(`reddit\.com/(?:[ru]\w*/[^/]+/)?comments/(\w+)`)

// RedditAddress completes a permalink, which Reddit gives without its host.
func RedditAddress(permalink format.Scalar) string {
	if strings.HasPrefix(string(permalink), "/") {
		permalink = "https://www.reddit.com" + permalink
	}
	return permalink.Address()
}

// Entry gives ids without their prefix, and the post's own as the root of a submission.
func (d redditData) Entry(at format.Place, kind string) format.Entry {
	e := format.Entry{Post: d.exported(kind), At: at, Platform: format.Reddit, Root: format.BareID(d.Link)}
	if kind == format.RedditSubmission {
		e.Root, e.Comments = e.ID, d.Comments.Amount()
	}
	if e.Meta.URL = RedditAddress(d.Permalink.Scalar); e.Meta.URL == "" && e.Root != "" {
		e.Meta.URL = RedditAddressOf(e.Root, e.ID)
	}
	return e
}

// RedditAddressOf makes a post's address of its ids.
func RedditAddressOf(submission, id string) string {
	path := "/comments/" + submission + "/"
	if id != submission {
		path += "_/" + id + "/"
	}
	return RedditAddress(format.Scalar(path))
}

// RedditListings reads a thread's page and the answers of morechildren, and keeps the prefixes
// that their names have. Arctic Shift's tree has none, so that it joins a submission as in a dump.
type RedditListings struct{}

// Matches takes a thing, or a list of them under "data".
func (RedditListings) Matches(p format.Piece) bool {
	return IsRedditThing(p) || p.Has("data") && !p.Has("includes") && IsRedditThing(p.First("data"))
}

func (RedditListings) Read(in *format.Input, p format.Piece) error {
	if IsRedditThing(p) {
		return readThings(in, p.Place, p.Raw, true)
	}
	return format.EachElement(p.Get("data"), func(raw jsontext.Value) error { return readThings(in, p.Place, raw, false) })
}

func readThings(in *format.Input, at format.Place, raw jsontext.Value, prefixed bool) error {
	top, err := format.Decode[RedditThing](raw)
	if err != nil {
		return err
	}
	if !slices.Contains([]string{format.RedditListing, format.RedditComment, format.RedditSubmission, format.RedditMore},
		top.Kind) {
		return format.ErrUnknownFormat
	}
	var root string // of the latest post, which is a stub's too
	for queue := []redditChild{{Thing: &top}}; len(queue) > 0 && err == nil; queue = queue[1:] {
		thing := queue[0].Thing
		if thing == nil {
			continue
		}
		queue = append(append(queue, thing.Data.Children...), thing.Data.Replies)
		switch thing.Kind {
		case format.RedditListing:
		case format.RedditMore:
			in.Skipped[`Reddit "more" stub`]++
			addStub(in, at, thing.Data, root, prefixed)
		case format.RedditComment, format.RedditSubmission:
			e := thing.Data.Entry(at, thing.Kind)
			if !prefixed {
				root, err = e.Root, in.AddPost(e)
				continue
			}
			e.ID, e.Root = withPrefix(thing.Kind, e.ID), withPrefix(format.RedditSubmission, e.Root)
			e.Parent = string(cmp.Or(format.Scalar(thing.Data.Parent), thing.Data.Link))
			root, err = e.Root, in.AddPost(e)
		default:
			in.Skipped[format.SkippedRecord]++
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

func addStub(in *format.Input, at format.Place, more redditData, root string, prefixed bool) {
	parent, s := string(more.Parent), format.Stub{Count: more.Count.Amount()}
	for _, child := range more.Children {
		if s.IDs = append(s.IDs, child.id); prefixed {
			s.IDs[len(s.IDs)-1] = withPrefix(format.RedditComment, child.id)
		}
	}
	if strings.HasPrefix(parent, format.RedditSubmission+"_") {
		root = parent
	}
	if !prefixed {
		root, parent = format.BareID(format.Scalar(root)), format.BareID(format.Scalar(parent))
	}
	if root != "" {
		d := in.Open(at, format.Scoped{Scope: format.Reddit, ID: root})
		d.Stubs = append(d.Stubs, s)
		d.Expect(parent, 1) // "continue this thread" counts none
	}
}

// redditDumps reads the submissions and comments of Pushshift and Arctic Shift.
type redditDumps struct{}

// Matches leaves to the tables a record whose columns someone has renamed or labelled.
func (redditDumps) Matches(p format.Piece) bool {
	parent := p.Text("parent_id")
	isComment := p.Has("body") && !p.Has("title") &&
		(p.Has("link_id") || p.Has("parent_id") && p.Has("subreddit") || format.BareID(parent) != string(parent))
	isSubmission := p.Has("title") && p.Has("selftext", "subreddit", "created_utc") && !p.Has("text", "body")
	return p.Has("id") && (isComment || isSubmission) && !p.HasObject("author") && !joinsComments(p) &&
		!p.Has("stance", "label", "thread_id", "post_id", "submission_id", "username", "time", "timestamp", "date")
}

// joinsComments knows a row that joins a submission to a comment, and a record with a place for its replies.
func joinsComments(p format.Piece) bool {
	return holdsPosts(p) || slices.ContainsFunc(p.Members, func(m format.Member) bool {
		return slices.Contains([]string{"comment_id", "comment_body", "comment_text", "comment"}, m.Name) ||
			m.Value.Kind() == '[' && slices.Contains([]string{"replies", "comments", "children"}, m.Name)
	})
}

func (redditDumps) Read(in *format.Input, p format.Piece) error {
	data, err := format.Decode[redditData](p.Raw)
	if err != nil {
		return err
	}
	if data.Link != "" || data.Parent != "" {
		return in.AddPost(data.Entry(p.Place, format.RedditComment))
	}
	return in.AddPost(data.Entry(p.Place, format.RedditSubmission))
}
