package corpus

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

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

// redditChild is nil where Reddit writes something else in a thing's place: ""
// for no replies, and bare ids in a stub.
type redditChild struct{ thing *redditThing }

func (c *redditChild) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	if decoder.PeekKind() != '{' {
		return decoder.SkipValue()
	}
	return json.UnmarshalDecode(decoder, &c.thing)
}

func isRedditThing(rec record) bool { return rec.has("kind") && rec.has("data") }

// post gives ids without their prefix.
func (d redditData) post(kind string) thread.Post {
	post := thread.Post{
		ID:     bareID(cmp.Or(d.ID, scalar(d.Name))),
		Parent: bareID(cmp.Or(scalar(d.Parent), d.Link)),
		Text:   unescape(d.Body),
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
		post.Text = unescape(joinTitle(d.Title, d.SelfText))
		post.Meta.HasSelfText = new(!thread.Post{Text: d.SelfText}.Blank())
		if d.URL != "" && d.IsSelf != "true" {
			post.Meta.Links = []string{unescape(d.URL)}
		}
	}
	return post
}

var removalNotice = regexp.MustCompile(`(?i)^\s*\[ ?(removed by (reddit|moderator)\b.*|deleted by user)\]\s*$`)

// exported is post with Reddit's longer notices of removal made blank. The
// research corpora keep their text as it was labelled.
func (d redditData) exported(kind string) thread.Post {
	for _, text := range []*string{&d.Title, &d.SelfText, &d.Body} {
		if removalNotice.MatchString(*text) {
			*text = "[removed]"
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

func joinTitle(title, body string) string {
	switch {
	case title == "":
		return body
	case thread.Post{Text: body}.Blank():
		return title
	}
	return title + "\n\n" + body
}

// readRedditListing keeps the prefixes, as a listing's own names have them.
func (r *reader) readRedditListing(rec record) error { return r.readThings(rec, r.addListed) }

// readArchivedTree reads the comment tree of Arctic Shift's API. It has no
// prefixes, so that it joins the submission, which comes as in a dump.
func (r *reader) readArchivedTree(rec record) error {
	return r.readThings(rec, func(thing redditThing) error { return r.addDumped(thing.Data) })
}

func (r *reader) readThings(rec record, add func(redditThing) error) error {
	top, err := decode[redditThing](rec.raw)
	if err != nil {
		return err
	}
	if !slices.Contains([]string{redditListing, redditComment, redditSubmission, redditMore}, top.Kind) {
		return errUnknownFormat
	}
	for queue := []redditChild{{&top}}; len(queue) > 0; queue = queue[1:] {
		thing := queue[0].thing
		if thing == nil {
			continue
		}
		queue = append(append(queue, thing.Data.Children...), thing.Data.Replies)
		switch thing.Kind {
		case redditListing:
		case redditMore:
			r.Skipped[`Reddit "more" stub`]++
		case redditComment, redditSubmission:
			if err := add(*thing); err != nil {
				return err
			}
		default:
			r.Skipped[skippedRecord]++
		}
	}
	return nil
}

func (r *reader) addListed(thing redditThing) error {
	post := thing.Data.exported(thing.Kind)
	if post.ID == "" {
		return errNoID
	}
	post.ID, post.Parent = thing.Kind+"_"+post.ID, string(cmp.Or(scalar(thing.Data.Parent), thing.Data.Link))
	root := string(thing.Data.Link)
	if thing.Kind == redditSubmission {
		root = post.ID
	}
	return r.addToWhole(reddit, root, post)
}

func isRedditDumped(rec record) bool {
	return rec.has("id") && (rec.has("body") && rec.has("link_id", "parent_id") || rec.has("title") && rec.has("selftext", "subreddit", "created_utc"))
}

func (r *reader) readRedditDumped(rec record) error {
	data, err := decode[redditData](rec.raw)
	if err != nil {
		return err
	}
	return r.addDumped(data)
}

func (r *reader) addDumped(data redditData) error {
	if data.Link != "" || data.Parent != "" {
		return r.addExported(reddit, bareID(data.Link), data.exported(redditComment))
	}
	post := data.exported(redditSubmission)
	return r.addExported(reddit, post.ID, post)
}
