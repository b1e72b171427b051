package platform

import (
	"cmp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"hearsay/internal/format"
	"hearsay/internal/textio"
	"hearsay/thread"
)

// xPost is a post of the X API v2. twarc2's flattened form has the author and
// the referenced posts filled in, where a page has them under "includes".
// The API has renamed "tweet" to "post" in its fields, and exports have either.
type xPost struct {
	ID            format.Scalar              `json:"id"`
	Conversation  format.Scalar              `json:"conversation_id"`
	Relation      string                     `json:"type"` // of a referenced post to the one that names it
	Tweets        format.List[xPost]         `json:"referenced_tweets"`
	Posts         format.List[xPost]         `json:"referenced_posts"`
	Text          *string                    `json:"text"`
	TweetNote     *xNote                     `json:"note_tweet"`
	PostNote      *xNote                     `json:"note_post"`
	Username      string                     `json:"username"`
	Created       format.Scalar              `json:"created_at"`
	AuthorID      format.Scalar              `json:"author_id"`
	Author        *xUser                     `json:"author"`
	Entities      entities                   `json:"entities"`
	TweetVersions format.List[format.Scalar] `json:"edit_history_tweet_ids"`
	PostVersions  format.List[format.Scalar] `json:"edit_history_post_ids"`
	Metrics       struct {
		Likes    format.Scalar `json:"like_count"`
		Retweets format.Scalar `json:"retweet_count"`
		Reposts  format.Scalar `json:"repost_count"`
		Replies  format.Scalar `json:"reply_count"`
	} `json:"public_metrics"`
}

// xNote is the whole of a long post, whose own text and entities are cut short.
type xNote struct {
	Text     string   `json:"text"`
	Entities entities `json:"entities"`
}

func (x xPost) references() []xPost { return slices.Concat(x.Tweets, x.Posts) }

// versions are the ids that a post has had, the oldest first.
func (x xPost) versions() []format.Scalar {
	if len(x.PostVersions) > 0 {
		return x.PostVersions
	}
	return x.TweetVersions
}

type xUser struct {
	ID          format.Scalar `json:"id"`
	Name        string        `json:"username"`
	Created     format.Scalar `json:"created_at"`
	Verified    format.Scalar `json:"verified"`
	Description *string       `json:"description"`
	URL         *string       `json:"url"`
	Picture     string        `json:"profile_image_url"`
	Metrics     struct {
		Followers format.Scalar `json:"followers_count"`
		Following format.Scalar `json:"following_count"`
		Listed    format.Scalar `json:"listed_count"`
		Tweets    format.Scalar `json:"tweet_count"`
		Posts     format.Scalar `json:"post_count"`
	} `json:"public_metrics"`
}

// xAPI holds the posts of the API v2 until the end, when it is known which are versions of one.
type xAPI struct {
	posts    []*format.Entry
	embedded map[string]format.Entry
	edits    edits
}

func newXAPI() *xAPI { return &xAPI{embedded: map[string]format.Entry{}, edits: newEdits()} }

// isXPost asks for a member that only the API has, or else for none that it lacks.
func isXPost(p format.Piece) bool {
	if !p.Has("id") || !p.Has("text") || p.Get("author").Kind() == '"' {
		return false
	}
	isList := func(name string) bool { return p.Get(name).Kind() == '[' }
	return p.HasObject("public_metrics") || slices.ContainsFunc(xLists, isList) ||
		p.Has("conversation_id", "author_id") && format.Digits.MatchString(p.Text("id").Trimmed()) &&
			!p.HasColumnsBeyond("id", "text", "conversation_id", "author_id", "author", "username", "created_at", "source")
}

var xLists = []string{"edit_history_tweet_ids", "edit_history_post_ids", "referenced_tweets", "referenced_posts"}

func (*xAPI) Matches(p format.Piece) bool {
	if !p.Has("data") {
		return isXPost(p) && !holdsPosts(p)
	}
	// A page may hold posts with nothing but an id and a text.
	first := p.First("data")
	return p.HasObject("includes") || (isXPost(first) ||
		format.Digits.MatchString(first.Text("id").Trimmed()) && !first.HasColumnsBeyond("id", "text", "created_at")) &&
		!slices.ContainsFunc(p.Records("data"), holdsPosts)
}

func (api *xAPI) Read(in *format.Input, p format.Piece) error {
	if !p.Has("data") {
		post, err := format.Decode[xPost](p.Raw)
		if err != nil {
			return err
		}
		return api.add(in, p.Place, post, nil)
	}
	page, err := format.Decode[struct {
		Includes struct {
			Users  format.List[xUser] `json:"users"`
			Tweets format.List[xPost] `json:"tweets"`
			Posts  format.List[xPost] `json:"posts"`
		} `json:"includes"`
	}](p.Raw)
	if err != nil {
		return err
	}
	if !p.First("data").Has("text") {
		return format.ErrUnknownFormat
	}
	users := map[format.Scalar]*xUser{}
	for _, user := range page.Includes.Users {
		users[user.ID] = &user
	}
	err = format.EachElement(p.Get("data"), func(raw jsontext.Value) error {
		post, err := format.Decode[xPost](raw)
		if err == nil {
			err = api.add(in, p.Place, post, users)
		}
		return in.Bad(p.Place, "record", err)
	})
	return cmp.Or(err, api.embed(p.Place, slices.Concat(page.Includes.Tweets, page.Includes.Posts), users))
}

func (api *xAPI) add(in *format.Input, at format.Place, x xPost, users map[format.Scalar]*xUser) error {
	if err := api.embed(at, x.references(), users); err != nil {
		return err
	}
	if x.referenced("retweeted") != "" {
		in.Skipped[format.SkippedRetweet]++
		return nil
	}
	return api.hold(x.entry(at, users), x.versions())
}

func (api *xAPI) hold(e format.Entry, versions []format.Scalar) error {
	if err := format.CheckPost(e.Post); err != nil {
		return err
	}
	api.edits.note(e.ID, versions)
	api.posts = append(api.posts, &e)
	return nil
}

func (api *xAPI) embed(at format.Place, posts []xPost, users map[format.Scalar]*xUser) error {
	for _, x := range posts {
		if x.Text == nil || x.ID == "" {
			continue
		}
		e := x.entry(at, users)
		if err := cmp.Or(format.CheckLength(e.Post), api.embed(at, x.references(), users)); err != nil {
			return err
		}
		api.edits.note(e.ID, x.versions())
		api.embedded[e.ID] = e
	}
	return nil
}

// Finish makes one post of a post's versions, and one thread of their threads.
func (api *xAPI) Finish(in *format.Input) error {
	for id, e := range api.embedded {
		e.Parent = api.edits.current(e.Parent)
		in.Spare[e.Key(id)] = e
	}
	for i, e := range api.posts {
		api.posts[i] = nil
		root := api.edits.current(e.Root)
		if id := api.edits.current(e.ID); id != e.ID {
			in.Skipped[SkippedVersion]++
			newest, embedded := api.embedded[id]
			if !embedded {
				continue
			}
			e = &newest
		}
		e.Root, e.Parent = root, api.edits.current(e.Parent)
		if err := in.Bad(e.At, "record", in.AddPost(*e)); err != nil {
			return err
		}
	}
	return nil
}

func (x xPost) entry(at format.Place, users map[format.Scalar]*xUser) format.Entry {
	return format.Entry{
		Post: x.post(users), At: at, Platform: format.Twitter, Root: string(x.Conversation),
		Replies: x.Metrics.Replies.Amount(),
	}
}

func (x xPost) referenced(relation string) string {
	for _, other := range x.references() {
		if other.Relation == relation {
			return string(other.ID)
		}
	}
	return ""
}

func (x xPost) post(users map[format.Scalar]*xUser) thread.Post {
	post := thread.Post{
		ID: string(x.ID), Parent: x.referenced("replied_to"), Time: x.Created.TimeOrZero(),
		Author: cmp.Or(x.Username, string(x.AuthorID)),
		Meta: thread.Meta{
			Likes: x.Metrics.Likes.Count(), Reposts: cmp.Or(x.Metrics.Retweets, x.Metrics.Reposts).Count(),
			Links: x.Entities.links(),
		},
	}
	if x.Text != nil {
		post.Text = textio.Unescape(*x.Text)
	}
	if note := cmp.Or(x.PostNote, x.TweetNote); note != nil {
		post.Text = cmp.Or(textio.Unescape(note.Text), post.Text)
		post.Meta.Links = format.Distinct(append(note.Entities.links(), post.Meta.Links...))
	}
	if versions := x.versions(); len(versions) > 0 {
		post.Meta.Edited = new(len(versions) > 1)
	}
	if user, meta := cmp.Or(x.Author, users[x.AuthorID]), &post.Meta; user != nil {
		post.Author = cmp.Or(user.Name, post.Author)
		meta.Followers, meta.Friends = user.Metrics.Followers.Count(), user.Metrics.Following.Count()
		meta.Listed, meta.Statuses = user.Metrics.Listed.Count(), cmp.Or(user.Metrics.Posts, user.Metrics.Tweets).Count()
		meta.Verified, meta.AccountCreated = user.Verified.Flag(), user.Created.TimeOrZero()
		meta.HasDescription, meta.HasProfileURL = format.Filled(user.Description), format.Filled(user.URL)
		if user.Picture != "" {
			meta.HasPicture = new(!strings.Contains(user.Picture, "default_profile_images"))
		}
	}
	post.Meta.URL = XAddress(post.Author, post.ID)
	return post
}
