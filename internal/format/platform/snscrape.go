package platform

import (
	"cmp"

	"hearsay/internal/format"
	"hearsay/internal/textio"
	"hearsay/thread"
)

// snscrape reads the posts on X of that tool, and of twscrape, which kept its names.
// Its other platforms are flat records.
type snscrape struct{}

type scrapedTweet struct {
	ID           format.Scalar `json:"id"`
	Conversation format.Scalar `json:"conversationId"`
	Parent       format.Scalar `json:"inReplyToTweetId"`
	Raw          string        `json:"rawContent"`
	Content      string        `json:"content"` // its name in older versions
	Rendered     string        `json:"renderedContent"`
	URL          format.Scalar `json:"url"`
	Date         format.Scalar `json:"date"`
	Likes        format.Scalar `json:"likeCount"`
	Reposts      format.Scalar `json:"retweetCount"`
	Replies      format.Scalar `json:"replyCount"`
	Retweeted    *struct{}     `json:"retweetedTweet"`
	Links        format.List[struct {
		URL string `json:"url"`
	}] `json:"links"`
	Outlinks format.List[string] `json:"outlinks"`
	User     struct {
		Name      string        `json:"username"`
		Created   format.Scalar `json:"created"`
		Verified  format.Scalar `json:"verified"`
		Followers format.Scalar `json:"followersCount"`
		Friends   format.Scalar `json:"friendsCount"`
		Listed    format.Scalar `json:"listedCount"`
		Statuses  format.Scalar `json:"statusesCount"`
	} `json:"user"`
}

func (snscrape) Matches(p format.Piece) bool {
	return p.Has("conversationid") && p.Has("rawcontent", "content", "renderedcontent") && p.HasObject("user") &&
		!holdsPosts(p)
}

func (snscrape) Read(in *format.Input, p format.Piece) error {
	t, err := format.Decode[scrapedTweet](p.Raw)
	if err != nil {
		return err
	}
	if t.Retweeted != nil {
		in.Skipped[format.SkippedRetweet]++
		return nil
	}
	links := t.Outlinks
	for _, link := range t.Links {
		links = append(links, link.URL)
	}
	user := t.User
	post := thread.Post{
		ID: string(t.ID), Parent: string(t.Parent), Text: textio.Unescape(cmp.Or(t.Raw, t.Content, t.Rendered)),
		Time: t.Date.TimeOrZero(), Author: user.Name,
		Meta: thread.Meta{
			Likes: t.Likes.Count(), Reposts: t.Reposts.Count(), Links: format.Distinct(links),
			URL:       cmp.Or(t.URL.Address(), XAddress(user.Name, string(t.ID))),
			Followers: user.Followers.Count(), Friends: user.Friends.Count(), Listed: user.Listed.Count(),
			Statuses: user.Statuses.Count(), Verified: user.Verified.Flag(), AccountCreated: user.Created.TimeOrZero(),
		},
	}
	root := string(t.Conversation)
	if !p.Has("inreplytotweetid") && post.ID != root { // the oldest versions tell only the conversation
		post.Parent = root
	}
	return in.AddPost(format.Entry{Post: post, At: p.Place, Platform: format.Twitter, Root: root,
		Replies: t.Replies.Amount()})
}
