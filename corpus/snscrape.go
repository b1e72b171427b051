package corpus

import (
	"cmp"

	"hearsay/internal/textio"
	"hearsay/thread"
)

// snscrape reads the posts on X of that tool, and of twscrape, which kept its names.
// Its other platforms are flat records.
type snscrape struct{}

type scrapedTweet struct {
	ID           scalar    `json:"id"`
	Conversation scalar    `json:"conversationId"`
	Parent       scalar    `json:"inReplyToTweetId"`
	Raw          string    `json:"rawContent"`
	Content      string    `json:"content"` // its name in older versions
	Rendered     string    `json:"renderedContent"`
	URL          scalar    `json:"url"`
	Date         scalar    `json:"date"`
	Likes        scalar    `json:"likeCount"`
	Reposts      scalar    `json:"retweetCount"`
	Replies      scalar    `json:"replyCount"`
	Retweeted    *struct{} `json:"retweetedTweet"`
	Links        list[struct {
		URL string `json:"url"`
	}] `json:"links"`
	Outlinks list[string] `json:"outlinks"`
	User     struct {
		Name      string `json:"username"`
		Created   scalar `json:"created"`
		Verified  scalar `json:"verified"`
		Followers scalar `json:"followersCount"`
		Friends   scalar `json:"friendsCount"`
		Listed    scalar `json:"listedCount"`
		Statuses  scalar `json:"statusesCount"`
	} `json:"user"`
}

func (snscrape) matches(p piece) bool {
	return p.has("conversationid") && p.has("rawcontent", "content", "renderedcontent") && p.hasObject("user")
}

func (snscrape) read(in *input, p piece) error {
	t, err := decode[scrapedTweet](p.raw)
	if err != nil {
		return err
	}
	if t.Retweeted != nil {
		in.Skipped[skippedRetweet]++
		return nil
	}
	links := t.Outlinks
	for _, link := range t.Links {
		links = append(links, link.URL)
	}
	user := t.User
	post := thread.Post{
		ID: string(t.ID), Parent: string(t.Parent), Text: textio.Unescape(cmp.Or(t.Raw, t.Content, t.Rendered)),
		Time: t.Date.timeOrZero(), Author: user.Name,
		Meta: thread.Meta{
			Likes: t.Likes.count(), Reposts: t.Reposts.count(), Links: distinct(links),
			URL:       cmp.Or(t.URL.address(), xAddress(user.Name, string(t.ID))),
			Followers: user.Followers.count(), Friends: user.Friends.count(), Listed: user.Listed.count(),
			Statuses: user.Statuses.count(), Verified: user.Verified.flag(), AccountCreated: user.Created.timeOrZero(),
		},
	}
	root := string(t.Conversation)
	if !p.has("inreplytotweetid") && post.ID != root { // the oldest versions tell only the conversation
		post.Parent = root
	}
	return in.addPost(entry{Post: post, at: p.place, platform: twitter, root: root, replies: t.Replies.amount()})
}
