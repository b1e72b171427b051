package corpus

import (
	"cmp"
	"errors"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"hearsay/thread"
)

const skippedRetweet = "retweet"

// xPost is a post of the X API v2. twarc2's flattened form has the author and
// the referenced posts filled in, where a page has them under "includes".
type xPost struct {
	ID           scalar      `json:"id"`
	Conversation scalar      `json:"conversation_id"`
	Relation     string      `json:"type"` // of a referenced post to the one that names it
	Referenced   list[xPost] `json:"referenced_tweets"`
	Text         *string     `json:"text"`
	Note         struct {
		Text string `json:"text"`
	} `json:"note_tweet"`
	Created  scalar       `json:"created_at"`
	AuthorID scalar       `json:"author_id"`
	Author   *xUser       `json:"author"`
	Entities entities     `json:"entities"`
	Versions list[scalar] `json:"edit_history_tweet_ids"`
	Metrics  struct {
		Likes    scalar `json:"like_count"`
		Retweets scalar `json:"retweet_count"`
		Reposts  scalar `json:"repost_count"`
	} `json:"public_metrics"`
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
		Posts     scalar `json:"tweet_count"`
	} `json:"public_metrics"`
}

func isXPost(rec record) bool {
	return rec.has("id") && rec.has("text") && rec.has("conversation_id", "author_id", "edit_history_tweet_ids", "referenced_tweets", "public_metrics")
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
			Users list[xUser] `json:"users"`
			Posts list[xPost] `json:"tweets"`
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
		{isRedditThing, (*reader).readRedditListing},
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
	return r.embedXPosts(page.Includes.Posts, users)
}

func (r *reader) addXPost(x xPost, users map[scalar]*xUser) error {
	if x.referenced("retweeted") != "" {
		r.Skipped[skippedRetweet]++
		return nil
	}
	if err := r.embedXPosts(x.Referenced, users); err != nil {
		return err
	}
	return r.addExported(twitter, string(x.Conversation), x.post(users))
}

func (r *reader) embedXPosts(posts []xPost, users map[scalar]*xUser) error {
	for _, x := range posts {
		if x.Text == nil {
			continue
		}
		post := x.post(users)
		r.embedded[scoped{twitter, post.ID}] = post
		if err := cmp.Or(checkLength(post), r.embedXPosts(x.Referenced, users)); err != nil {
			return err
		}
	}
	return nil
}

func (x xPost) referenced(relation string) string {
	for _, other := range x.Referenced {
		if other.Relation == relation {
			return string(other.ID)
		}
	}
	return ""
}

func (x xPost) post(users map[scalar]*xUser) thread.Post {
	post := thread.Post{
		ID: string(x.ID), Parent: x.referenced("replied_to"), Text: x.Note.Text, Time: x.Created.timeOrZero(), Author: string(x.AuthorID),
		Meta: thread.Meta{Likes: x.Metrics.Likes.count(), Reposts: cmp.Or(x.Metrics.Retweets, x.Metrics.Reposts).count(), Links: x.Entities.links()},
	}
	if post.Text == "" && x.Text != nil {
		post.Text = *x.Text
	}
	post.Text = unescape(post.Text)
	if len(x.Versions) > 0 {
		post.Meta.Edited = new(len(x.Versions) > 1)
	}
	if user, meta := cmp.Or(x.Author, users[x.AuthorID]), &post.Meta; user != nil {
		post.Author = cmp.Or(user.Name, post.Author)
		meta.Followers, meta.Friends = user.Metrics.Followers.count(), user.Metrics.Following.count()
		meta.Listed, meta.Statuses = user.Metrics.Listed.count(), user.Metrics.Posts.count()
		meta.Verified, meta.AccountCreated = user.Verified.flag(), user.Created.timeOrZero()
		meta.HasDescription, meta.HasProfileURL = filled(user.Description), filled(user.URL)
		if user.Picture != "" {
			meta.HasPicture = new(!strings.Contains(user.Picture, "default_profile_images"))
		}
	}
	return post
}
