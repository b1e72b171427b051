package platform

import (
	"cmp"
	"regexp"
	"strings"

	"hearsay/internal/format"
	"hearsay/internal/textio"
	"hearsay/thread"
)

// Tweet is a post of Twitter's API 1.1, in which the research corpora are stored.
type Tweet struct {
	ID       format.Scalar `json:"id_str"`
	NumberID format.Scalar `json:"id"`
	Parent   format.Scalar `json:"in_reply_to_status_id_str"`
	ParentID format.Scalar `json:"in_reply_to_status_id"`
	Text     string        `json:"text"`
	FullText string        `json:"full_text"`
	Extended struct {
		FullText string   `json:"full_text"`
		Entities entities `json:"entities"`
	} `json:"extended_tweet"`
	Conversation format.Scalar `json:"conversation_id_str"` // on X's own site
	Replies      format.Scalar `json:"reply_count"`
	Created      format.Scalar `json:"created_at"`
	Likes        format.Scalar `json:"favorite_count"`
	Reposts      format.Scalar `json:"retweet_count"`
	Entities     entities      `json:"entities"`
	Retweeted    *struct{}     `json:"retweeted_status"`
	User         *tweetUser    `json:"user"`
}

type tweetUser struct {
	Name           string        `json:"screen_name"`
	Followers      format.Scalar `json:"followers_count"`
	Friends        format.Scalar `json:"friends_count"`
	Listed         format.Scalar `json:"listed_count"`
	Statuses       format.Scalar `json:"statuses_count"`
	Verified       format.Scalar `json:"verified"`
	DefaultProfile format.Scalar `json:"default_profile"`
	DefaultPicture format.Scalar `json:"default_profile_image"`
	Description    string        `json:"description"`
	URL            string        `json:"url"`
	Created        format.Scalar `json:"created_at"`
}

type entities struct {
	URLs  format.List[expandedURL] `json:"urls"`
	Media format.List[expandedURL] `json:"media"`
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

// Post has the fields that the research corpora have.
func (t Tweet) Post() thread.Post {
	post := thread.Post{
		ID:     string(cmp.Or(t.ID, t.NumberID)),
		Parent: string(cmp.Or(t.Parent, t.ParentID)),
		Text:   textio.Unescape(cmp.Or(t.Extended.FullText, t.FullText, t.Text)),
		Time:   t.Created.TimeOrZero(),
		Meta:   thread.Meta{Likes: t.Likes.Count(), Reposts: t.Reposts.Count(), Links: t.Entities.links()},
	}
	if user, meta := t.User, &post.Meta; user != nil {
		post.Author = user.Name
		meta.Followers, meta.Friends = user.Followers.Count(), user.Friends.Count()
		meta.Listed, meta.Statuses = user.Listed.Count(), user.Statuses.Count()
		meta.Verified, meta.DefaultProfile = user.Verified.Flag(), user.DefaultProfile.Flag()
		meta.HasDescription, meta.HasProfileURL = new(user.Description != ""), new(user.URL != "")
		meta.AccountCreated = user.Created.TimeOrZero()
		if isDefault := user.DefaultPicture.Flag(); isDefault != nil {
			meta.HasPicture = new(!*isDefault)
		}
	}
	return post
}

var (
	// RetweetText matches a retweet that nothing else marks.
	RetweetText = regexp.MustCompile(`^RT @\w+: `)
	xHandle     = regexp.MustCompile(`^\w*[A-Za-z_]\w*$`)
)

// XAddress makes do without the author, whom X finds by the id.
func XAddress(author, id string) string {
	if !format.Digits.MatchString(id) {
		return ""
	}
	if author = strings.TrimSpace(author); !xHandle.MatchString(author) {
		author = "i/web"
	}
	return "https://x.com/" + author + "/status/" + id
}

// entry is post with what the research corpora go without, since models were trained on them so.
func (t Tweet) entry(at format.Place) format.Entry {
	e := format.Entry{Post: t.Post(), At: at, Platform: format.Twitter, Root: string(t.Conversation),
		Replies: t.Replies.Amount()}
	if t.Extended.FullText != "" { // the short text's own link is to the rest of itself
		e.Meta.Links = t.Extended.Entities.links()
	}
	e.Meta.URL = XAddress(e.Author, e.ID)
	return e
}

// tweets are those of the API 1.1 outside a corpus's folders, as twarc 1 saved them.
type tweets struct{}

func (tweets) Matches(p format.Piece) bool {
	return p.Has("id_str", "in_reply_to_status_id") && p.Has("text", "full_text") && p.Get("user").Kind() != '"' &&
		!holdsPosts(p) &&
		(p.HasObject("user", "entities", "extended_tweet", "retweeted_status") || !p.HasColumnsBeyond(
			"id", "id_str", "text", "full_text", "created_at", "in_reply_to_status_id", "in_reply_to_status_id_str",
			"favorite_count", "retweet_count", "reply_count", "source", "retweeted_status"))
}

func (tweets) Read(in *format.Input, p format.Piece) error {
	t, err := format.Decode[Tweet](p.Raw)
	if err != nil {
		return err
	}
	if t.Retweeted != nil {
		in.Skipped[format.SkippedRetweet]++
		return nil
	}
	return in.AddPost(t.entry(p.Place))
}
