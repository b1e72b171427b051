package platform

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"

	"hearsay/internal/format"
	"hearsay/thread"
)

// youTube reads the items of the Data API: comment threads, comments, and videos, which are their sources.
type youTube struct {
	videos map[string]string // by top-level comment, for the replies that name only that
}

func newYouTube() youTube { return youTube{videos: map[string]string{}} }

type youTubeItem struct {
	Kind    string        `json:"kind"`
	ID      format.Scalar `json:"id"`
	Snippet struct {
		Video     string        `json:"videoId"`
		Post      string        `json:"postId"` // a channel's post has comments too
		Top       *youTubeItem  `json:"topLevelComment"`
		Replies   format.Scalar `json:"totalReplyCount"`
		Parent    string        `json:"parentId"`
		Original  string        `json:"textOriginal"`
		Display   string        `json:"textDisplay"` // HTML, unless plain text was asked for
		Author    string        `json:"authorDisplayName"`
		Likes     format.Scalar `json:"likeCount"`
		Published format.Scalar `json:"publishedAt"`

		Title       string `json:"title"`
		Description string `json:"description"`
		Channel     string `json:"channelTitle"`
	} `json:"snippet"`
	Statistics struct {
		Likes    format.Scalar `json:"likeCount"`
		Comments format.Scalar `json:"commentCount"`
	} `json:"statistics"`
	Replies struct {
		Comments format.List[youTubeItem] `json:"comments"`
	} `json:"replies"`
}

const youTubeVideo = "youtube#video"

// Matches does without the kind, which a request may leave out.
func (youTube) Matches(p format.Piece) bool {
	return p.HasObject("snippet") && (p.Text("kind") == youTubeVideo ||
		p.Inner(p.Get("snippet")).Has("toplevelcomment", "textdisplay", "textoriginal"))
}

func (y youTube) Read(in *format.Input, p format.Piece) error {
	item, err := format.Decode[youTubeItem](p.Raw)
	if err != nil {
		return err
	}
	s := item.Snippet
	if item.Kind == youTubeVideo {
		video := thread.Post{
			ID: string(item.ID), Text: format.JoinTitle(s.Title, s.Description), Author: s.Channel,
			Time: s.Published.TimeOrZero(),
			Meta: thread.Meta{Likes: item.Statistics.Likes.Count(), URL: YouTubeAddress(string(item.ID), "")},
		}
		return in.AddPost(format.Entry{
			Post: video, At: p.Place, Platform: format.YouTube, Root: video.ID, Comments: item.Statistics.Comments.Amount(),
		})
	}
	if s.Top == nil {
		return in.AddPost(item.comment(p.Place, cmp.Or(s.Video, s.Post), ""))
	}
	s.Top.ID = cmp.Or(s.Top.ID, item.ID)
	video := cmp.Or(s.Video, s.Top.Snippet.Video)
	s.Top.Snippet.Video, y.videos[string(s.Top.ID)] = video, video
	top := s.Top.comment(p.Place, cmp.Or(video, s.Post, "source"), "")
	top.Replies = s.Replies.Amount()
	err = in.AddPost(top)
	for _, reply := range item.Replies.Comments {
		reply.Snippet.Video = video
		err = cmp.Or(err, in.AddPost(reply.comment(p.Place, top.Root, top.ID)))
	}
	return err
}

func (y youTube) Finish(in *format.Input) error { //nolint:unparam // as a finisher
	for _, e := range in.Loose {
		if e.Platform == format.YouTube && e.Meta.URL == "" {
			e.Meta.URL = YouTubeAddress(y.videos[e.Parent], e.ID)
		}
	}
	return nil
}

// YouTubeHTML tells the API's HTML from its plain text, which has the same name.
var YouTubeHTML = regexp.MustCompile(`<br ?/?>|<a href=|</(b|i|del|s)>|&(#\d+|quot|amp|lt|gt);`)

// youTubeMark matches the links that YouTube makes of a hashtag, a mention, and a time in the video.
var youTubeMark = regexp.MustCompile(`//www\.youtube\.com/(results\?|hashtag/|channel/|@|watch\?v=([\w-]+)&t=)`)

func (item youTubeItem) comment(at format.Place, video, parent string) format.Entry {
	s := item.Snippet
	text, links := s.Display, []string(nil)
	if YouTubeHTML.MatchString(text) {
		text, links = format.PlainText(text)
	}
	links = slices.DeleteFunc(links, func(link string) bool {
		mark := youTubeMark.FindStringSubmatch(link)
		return mark != nil && (mark[2] == "" || mark[2] == video || video == "")
	})
	return format.Entry{At: at, Platform: format.YouTube, Root: video, Post: thread.Post{
		ID: string(item.ID), Parent: cmp.Or(parent, s.Parent, video), Text: cmp.Or(s.Original, text), Author: s.Author,
		Time: s.Published.TimeOrZero(),
		Meta: thread.Meta{Likes: s.Likes.Count(), Links: format.Distinct(links),
			URL: YouTubeAddress(s.Video, string(item.ID))},
	}}
}

// YouTubeAddress is that of the video where comment is empty.
func YouTubeAddress(video, comment string) string {
	if video == "" {
		return ""
	}
	address := "https://www.youtube.com/watch?v=" + url.QueryEscape(video)
	if comment != "" {
		address += "&lc=" + url.QueryEscape(comment)
	}
	return address
}
