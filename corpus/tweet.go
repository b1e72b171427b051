package corpus

import (
	"cmp"

	"hearsay/thread"
)

// tweet is a post of Twitter's API 1.1, in which the research corpora are stored.
type tweet struct {
	ID       scalar `json:"id_str"`
	NumberID scalar `json:"id"`
	Parent   scalar `json:"in_reply_to_status_id_str"`
	ParentID scalar `json:"in_reply_to_status_id"`
	Text     string `json:"text"`
	FullText string `json:"full_text"`
	Extended struct {
		FullText string `json:"full_text"`
	} `json:"extended_tweet"`
	Created   scalar    `json:"created_at"`
	Likes     scalar    `json:"favorite_count"`
	Reposts   scalar    `json:"retweet_count"`
	Entities  entities  `json:"entities"`
	Retweeted *struct{} `json:"retweeted_status"`
	User      *struct {
		Name           string `json:"screen_name"`
		Followers      scalar `json:"followers_count"`
		Friends        scalar `json:"friends_count"`
		Listed         scalar `json:"listed_count"`
		Statuses       scalar `json:"statuses_count"`
		Verified       scalar `json:"verified"`
		DefaultProfile scalar `json:"default_profile"`
		DefaultPicture scalar `json:"default_profile_image"`
		Description    string `json:"description"`
		URL            string `json:"url"`
		Created        scalar `json:"created_at"`
	} `json:"user"`
}

type entities struct {
	URLs  list[expandedURL] `json:"urls"`
	Media list[expandedURL] `json:"media"`
}

type expandedURL struct {
	Short    string `json:"url"`
	Expanded string `json:"expanded_url"`
}

func (e entities) links() []string {
	var links []string
	for _, link := range append(e.URLs, e.Media...) {
		links = append(links, cmp.Or(link.Expanded, link.Short))
	}
	return links
}

func isTweet(rec record) bool {
	return rec.has("id_str", "in_reply_to_status_id") && rec.has("text", "full_text")
}

func (t tweet) post() thread.Post {
	post := thread.Post{
		ID:     string(cmp.Or(t.ID, t.NumberID)),
		Parent: string(cmp.Or(t.Parent, t.ParentID)),
		Text:   unescape(cmp.Or(t.Extended.FullText, t.FullText, t.Text)),
		Time:   t.Created.timeOrZero(),
		Meta:   thread.Meta{Likes: t.Likes.count(), Reposts: t.Reposts.count(), Links: t.Entities.links()},
	}
	if user, meta := t.User, &post.Meta; user != nil {
		post.Author = user.Name
		meta.Followers, meta.Friends = user.Followers.count(), user.Friends.count()
		meta.Listed, meta.Statuses = user.Listed.count(), user.Statuses.count()
		meta.Verified, meta.DefaultProfile = user.Verified.flag(), user.DefaultProfile.flag()
		meta.HasDescription, meta.HasProfileURL = new(user.Description != ""), new(user.URL != "")
		meta.AccountCreated = user.Created.timeOrZero()
		if isDefault := user.DefaultPicture.flag(); isDefault != nil {
			meta.HasPicture = new(!*isDefault)
		}
	}
	return post
}

// readTweet reads a tweet outside a corpus's folders, as twarc 1 saved them.
func (r *reader) readTweet(rec record) error {
	t, err := decode[tweet](rec.raw)
	if err != nil {
		return err
	}
	if t.Retweeted != nil {
		r.Skipped[skippedRetweet]++
		return nil
	}
	return r.addExported(twitter, "", t.post())
}
