package corpus

import (
	"cmp"
	"regexp"
	"strings"

	"hearsay/internal/textio"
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
		FullText string   `json:"full_text"`
		Entities entities `json:"entities"`
	} `json:"extended_tweet"`
	Conversation scalar     `json:"conversation_id_str"` // on X's own site
	Replies      scalar     `json:"reply_count"`
	Created      scalar     `json:"created_at"`
	Likes        scalar     `json:"favorite_count"`
	Reposts      scalar     `json:"retweet_count"`
	Entities     entities   `json:"entities"`
	Retweeted    *struct{}  `json:"retweeted_status"`
	User         *tweetUser `json:"user"`
}

type tweetUser struct {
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

func (t tweet) post() thread.Post {
	post := thread.Post{
		ID:     string(cmp.Or(t.ID, t.NumberID)),
		Parent: string(cmp.Or(t.Parent, t.ParentID)),
		Text:   textio.Unescape(cmp.Or(t.Extended.FullText, t.FullText, t.Text)),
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

var (
	retweetText = regexp.MustCompile(`^RT @\w+: `)
	xHandle     = regexp.MustCompile(`^\w*[A-Za-z_]\w*$`)
)

// xAddress makes do without the author, whom X finds by the id.
func xAddress(author, id string) string {
	if !digits.MatchString(id) {
		return ""
	}
	if author = strings.TrimSpace(author); !xHandle.MatchString(author) {
		author = "i/web"
	}
	return "https://x.com/" + author + "/status/" + id
}

// entry is post with what the research corpora go without, since models were trained on them so.
func (t tweet) entry(at place) entry {
	e := entry{Post: t.post(), at: at, platform: twitter, root: string(t.Conversation), replies: t.Replies.amount()}
	if t.Extended.FullText != "" { // the short text's own link is to the rest of itself
		e.Meta.Links = t.Extended.Entities.links()
	}
	e.Meta.URL = xAddress(e.Author, e.ID)
	return e
}

// tweets are those of the API 1.1 outside a corpus's folders, as twarc 1 saved them.
type tweets struct{}

func (tweets) matches(p piece) bool {
	return p.has("id_str", "in_reply_to_status_id") && p.has("text", "full_text") && p.get("user").Kind() != '"' &&
		(p.hasObject("user", "entities", "extended_tweet", "retweeted_status") || !p.hasColumnsBeyond(
			"id", "id_str", "text", "full_text", "created_at", "in_reply_to_status_id", "in_reply_to_status_id_str",
			"favorite_count", "retweet_count", "reply_count", "source", "retweeted_status"))
}

func (tweets) read(in *input, p piece) error {
	t, err := decode[tweet](p.raw)
	if err != nil {
		return err
	}
	if t.Retweeted != nil {
		in.Skipped[skippedRetweet]++
		return nil
	}
	return in.addPost(t.entry(p.place))
}
