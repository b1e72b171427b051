package corpus

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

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

func isXPost(rec record) bool {
	return rec.has("id") && rec.has("text") && rec.has("conversation_id", "author_id", "public_metrics",
		"edit_history_tweet_ids", "edit_history_post_ids", "referenced_tweets", "referenced_posts")
}

func (r *reader) readXPost(rec record) error {
	post, err := decode[xPost](rec.raw)
	if err != nil {
		return err
	}
	return r.addXPost(post, nil)
}

// isPage also matches the answers of Pushshift's and Arctic Shift's APIs.
func isPage(rec record) bool { return rec.has("data") }

func (r *reader) readPage(rec record) error {
	page, err := decode[struct {
		Data     jsontext.Value `json:"data"`
		Includes struct {
			Users  list[xUser] `json:"users"`
			Tweets list[xPost] `json:"tweets"`
			Posts  list[xPost] `json:"posts"`
		} `json:"includes"`
	}](rec.raw)
	elements := list[jsontext.Value]{page.Data}
	if err == nil && page.Data.Kind() == '[' {
		elements, err = decode[list[jsontext.Value]](page.Data)
	}
	if err != nil {
		return err
	}
	users := map[scalar]*xUser{}
	for _, user := range page.Includes.Users {
		users[user.ID] = &user
	}
	formats := []recordFormat{
		{isRedditThing, (*reader).readArchivedTree},
		{isRedditDumped, (*reader).readRedditDumped},
		{func(rec record) bool { return rec.has("id") && rec.has("text") }, func(r *reader, rec record) error {
			post, err := decode[xPost](rec.raw)
			if err != nil {
				return err
			}
			return r.addXPost(post, users)
		}},
	}
	unknown := 0
	for _, raw := range elements {
		if err := r.readRecord(rec.file, raw, formats); errors.Is(err, errUnknownFormat) {
			unknown++
		} else if err != nil {
			return err
		}
	}
	if unknown == len(elements) {
		return errUnknownFormat
	}
	count(r.Skipped, skippedRecord, unknown)
	return r.embedXPosts(slices.Concat(page.Includes.Tweets, page.Includes.Posts), users)
}

func (r *reader) addXPost(x xPost, users map[scalar]*xUser) error {
	if err := r.embedXPosts(x.references(), users); err != nil {
		return err
	}
	if x.referenced("retweeted") != "" {
		r.Skipped[skippedRetweet]++
		return nil
	}
	r.edits.note(x)
	return r.addExported(twitter, string(x.Conversation), x.post(users))
}

func (r *reader) embedXPosts(posts []xPost, users map[scalar]*xUser) error {
	for _, x := range posts {
		if x.Text == nil {
			continue
		}
		r.edits.note(x)
		post := x.post(users)
		r.embedded[scoped{twitter, post.ID}] = post
		if err := cmp.Or(checkLength(post), r.embedXPosts(x.references(), users)); err != nil {
			return err
		}
	}
	return nil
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
		ID: string(x.ID), Parent: x.referenced("replied_to"), Time: x.Created.timeOrZero(), Author: cmp.Or(x.Username, string(x.AuthorID)),
		Meta: thread.Meta{Likes: x.Metrics.Likes.count(), Reposts: cmp.Or(x.Metrics.Retweets, x.Metrics.Reposts).count(), Links: x.Entities.links()},
	}
	if x.Text != nil {
		post.Text = unescape(*x.Text)
	}
	if note := cmp.Or(x.PostNote, x.TweetNote); note != nil {
		post.Text = cmp.Or(unescape(note.Text), post.Text)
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
	return post
}
