package corpus

import (
	"cmp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"hearsay/internal/textio"
	"hearsay/thread"
)

const skippedRetweet = "retweet"

// xPost is a post of the X API v2. twarc2's flattened form has the author and
// the referenced posts filled in, where a page has them under "includes".
// The API has renamed "tweet" to "post" in its fields, and exports have either.
type xPost struct {
	ID            scalar       `json:"id"`
	Conversation  scalar       `json:"conversation_id"`
	Relation      string       `json:"type"` // of a referenced post to the one that names it
	Tweets        list[xPost]  `json:"referenced_tweets"`
	Posts         list[xPost]  `json:"referenced_posts"`
	Text          *string      `json:"text"`
	TweetNote     *xNote       `json:"note_tweet"`
	PostNote      *xNote       `json:"note_post"`
	Username      string       `json:"username"`
	Created       scalar       `json:"created_at"`
	AuthorID      scalar       `json:"author_id"`
	Author        *xUser       `json:"author"`
	Entities      entities     `json:"entities"`
	TweetVersions list[scalar] `json:"edit_history_tweet_ids"`
	PostVersions  list[scalar] `json:"edit_history_post_ids"`
	Metrics       struct {
		Likes    scalar `json:"like_count"`
		Retweets scalar `json:"retweet_count"`
		Reposts  scalar `json:"repost_count"`
		Replies  scalar `json:"reply_count"`
	} `json:"public_metrics"`
}

// xNote is the whole of a long post, whose own text and entities are cut short.
type xNote struct {
	Text     string   `json:"text"`
	Entities entities `json:"entities"`
}

func (x xPost) references() []xPost { return slices.Concat(x.Tweets, x.Posts) }

// versions are the ids that a post has had, the oldest first.
func (x xPost) versions() []scalar {
	if len(x.PostVersions) > 0 {
		return x.PostVersions
	}
	return x.TweetVersions
}

type xUser struct {
	ID          scalar  `json:"id"`
	Name        string  `json:"username"`
	Created     scalar  `json:"created_at"`
	Verified    scalar  `json:"verified"`
	Description *string `json:"description"`
	URL         *string `json:"url"`
	Picture     string  `json:"profile_image_url"`
	Metrics     struct {
		Followers scalar `json:"followers_count"`
		Following scalar `json:"following_count"`
		Listed    scalar `json:"listed_count"`
		Tweets    scalar `json:"tweet_count"`
		Posts     scalar `json:"post_count"`
	} `json:"public_metrics"`
}

// xAPI holds the posts of the API v2 until the end, when it is known which are versions of one.
type xAPI struct {
	posts    []*entry
	embedded map[string]entry
	edits    edits
}

func newXAPI() *xAPI { return &xAPI{embedded: map[string]entry{}, edits: newEdits()} }

// isXPost asks for a member that only the API has, or else for none that it lacks.
func isXPost(p piece) bool {
	if !p.has("id") || !p.has("text") || p.get("author").Kind() == '"' {
		return false
	}
	isList := func(name string) bool { return p.get(name).Kind() == '[' }
	return p.hasObject("public_metrics") || slices.ContainsFunc(xLists, isList) ||
		p.has("conversation_id", "author_id") && digits.MatchString(p.text("id").trimmed()) &&
			!p.hasColumnsBeyond("id", "text", "conversation_id", "author_id", "author", "username", "created_at", "source")
}

var xLists = []string{"edit_history_tweet_ids", "edit_history_post_ids", "referenced_tweets", "referenced_posts"}

func (*xAPI) matches(p piece) bool {
	if !p.has("data") {
		return isXPost(p)
	}
	// A page may hold posts with nothing but an id and a text.
	first := p.first("data")
	return p.hasObject("includes") || isXPost(first) ||
		digits.MatchString(first.text("id").trimmed()) && !first.hasColumnsBeyond("id", "text", "created_at")
}

func (api *xAPI) read(in *input, p piece) error {
	if !p.has("data") {
		post, err := decode[xPost](p.raw)
		if err != nil {
			return err
		}
		return api.add(in, p.place, post, nil)
	}
	page, err := decode[struct {
		Includes struct {
			Users  list[xUser] `json:"users"`
			Tweets list[xPost] `json:"tweets"`
			Posts  list[xPost] `json:"posts"`
		} `json:"includes"`
	}](p.raw)
	if err != nil {
		return err
	}
	if !p.first("data").has("text") {
		return errUnknownFormat
	}
	users := map[scalar]*xUser{}
	for _, user := range page.Includes.Users {
		users[user.ID] = &user
	}
	err = eachElement(p.get("data"), func(raw jsontext.Value) error {
		post, err := decode[xPost](raw)
		if err == nil {
			err = api.add(in, p.place, post, users)
		}
		return in.bad(p.place, "record", err)
	})
	return cmp.Or(err, api.embed(p.place, slices.Concat(page.Includes.Tweets, page.Includes.Posts), users))
}

func (api *xAPI) add(in *input, at place, x xPost, users map[scalar]*xUser) error {
	if err := api.embed(at, x.references(), users); err != nil {
		return err
	}
	if x.referenced("retweeted") != "" {
		in.Skipped[skippedRetweet]++
		return nil
	}
	e := x.entry(at, users)
	if err := checkPost(e.Post); err != nil {
		return err
	}
	api.edits.note(e.ID, x.versions())
	api.posts = append(api.posts, &e)
	return nil
}

func (api *xAPI) embed(at place, posts []xPost, users map[scalar]*xUser) error {
	for _, x := range posts {
		if x.Text == nil || x.ID == "" {
			continue
		}
		e := x.entry(at, users)
		if err := cmp.Or(checkLength(e.Post), api.embed(at, x.references(), users)); err != nil {
			return err
		}
		api.edits.note(e.ID, x.versions())
		api.embedded[e.ID] = e
	}
	return nil
}

// finish makes one post of a post's versions, and one thread of their threads.
func (api *xAPI) finish(in *input) error {
	for id, e := range api.embedded {
		e.Parent = api.edits.current(e.Parent)
		in.spare[e.key(id)] = e
	}
	for i, e := range api.posts {
		api.posts[i] = nil
		root := api.edits.current(e.root)
		if id := api.edits.current(e.ID); id != e.ID {
			in.Skipped[skippedVersion]++
			newest, embedded := api.embedded[id]
			if !embedded {
				continue
			}
			e = &newest
		}
		e.root, e.Parent = root, api.edits.current(e.Parent)
		if err := in.bad(e.at, "record", in.addPost(*e)); err != nil {
			return err
		}
	}
	return nil
}

func (x xPost) entry(at place, users map[scalar]*xUser) entry {
	return entry{
		Post: x.post(users), at: at, platform: twitter, root: string(x.Conversation), replies: x.Metrics.Replies.amount(),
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

func (x xPost) post(users map[scalar]*xUser) thread.Post {
	post := thread.Post{
		ID: string(x.ID), Parent: x.referenced("replied_to"), Time: x.Created.timeOrZero(),
		Author: cmp.Or(x.Username, string(x.AuthorID)),
		Meta: thread.Meta{
			Likes: x.Metrics.Likes.count(), Reposts: cmp.Or(x.Metrics.Retweets, x.Metrics.Reposts).count(),
			Links: x.Entities.links(),
		},
	}
	if x.Text != nil {
		post.Text = textio.Unescape(*x.Text)
	}
	if note := cmp.Or(x.PostNote, x.TweetNote); note != nil {
		post.Text = cmp.Or(textio.Unescape(note.Text), post.Text)
		post.Meta.Links = distinct(append(note.Entities.links(), post.Meta.Links...))
	}
	if versions := x.versions(); len(versions) > 0 {
		post.Meta.Edited = new(len(versions) > 1)
	}
	if user, meta := cmp.Or(x.Author, users[x.AuthorID]), &post.Meta; user != nil {
		post.Author = cmp.Or(user.Name, post.Author)
		meta.Followers, meta.Friends = user.Metrics.Followers.count(), user.Metrics.Following.count()
		meta.Listed, meta.Statuses = user.Metrics.Listed.count(), cmp.Or(user.Metrics.Posts, user.Metrics.Tweets).count()
		meta.Verified, meta.AccountCreated = user.Verified.flag(), user.Created.timeOrZero()
		meta.HasDescription, meta.HasProfileURL = filled(user.Description), filled(user.URL)
		if user.Picture != "" {
			meta.HasPicture = new(!strings.Contains(user.Picture, "default_profile_images"))
		}
	}
	post.Meta.URL = xAddress(post.Author, post.ID)
	return post
}
