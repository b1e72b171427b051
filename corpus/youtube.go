package corpus

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"

	"hearsay/thread"
)

// youTube reads the items of the Data API: comment threads, comments, and videos, which are their sources.
type youTube struct {
	videos map[string]string // by top-level comment, for the replies that name only that
}

func newYouTube() youTube { return youTube{videos: map[string]string{}} }

type youTubeItem struct {
	Kind    string `json:"kind"`
	ID      scalar `json:"id"`
	Snippet struct {
		Video     string       `json:"videoId"`
		Post      string       `json:"postId"` // a channel's post has comments too
		Top       *youTubeItem `json:"topLevelComment"`
		Replies   scalar       `json:"totalReplyCount"`
		Parent    string       `json:"parentId"`
		Original  string       `json:"textOriginal"`
		Display   string       `json:"textDisplay"` // HTML, unless plain text was asked for
		Author    string       `json:"authorDisplayName"`
		Likes     scalar       `json:"likeCount"`
		Published scalar       `json:"publishedAt"`

		Title       string `json:"title"`
		Description string `json:"description"`
		Channel     string `json:"channelTitle"`
	} `json:"snippet"`
	Statistics struct {
		Likes    scalar `json:"likeCount"`
		Comments scalar `json:"commentCount"`
	} `json:"statistics"`
	Replies struct {
		Comments list[youTubeItem] `json:"comments"`
	} `json:"replies"`
}

const youTubeVideo = "youtube#video"

// matches does without the kind, which a request may leave out.
func (youTube) matches(p piece) bool {
	return p.hasObject("snippet") && (p.text("kind") == youTubeVideo ||
		p.inner(p.get("snippet")).has("toplevelcomment", "textdisplay", "textoriginal"))
}

func (y youTube) read(in *input, p piece) error {
	item, err := decode[youTubeItem](p.raw)
	if err != nil {
		return err
	}
	s := item.Snippet
	if item.Kind == youTubeVideo {
		video := thread.Post{
			ID: string(item.ID), Text: joinTitle(s.Title, s.Description), Author: s.Channel, Time: s.Published.timeOrZero(),
			Meta: thread.Meta{Likes: item.Statistics.Likes.count(), URL: youTubeAddress(string(item.ID), "")},
		}
		return in.addPost(entry{
			Post: video, at: p.place, platform: youtube, root: video.ID, comments: item.Statistics.Comments.amount(),
		})
	}
	if s.Top == nil {
		return in.addPost(item.comment(p.place, cmp.Or(s.Video, s.Post), ""))
	}
	s.Top.ID = cmp.Or(s.Top.ID, item.ID)
	video := cmp.Or(s.Video, s.Top.Snippet.Video)
	s.Top.Snippet.Video, y.videos[string(s.Top.ID)] = video, video
	top := s.Top.comment(p.place, cmp.Or(video, s.Post, "source"), "")
	top.replies = s.Replies.amount()
	err = in.addPost(top)
	for _, reply := range item.Replies.Comments {
		reply.Snippet.Video = video
		err = cmp.Or(err, in.addPost(reply.comment(p.place, top.root, top.ID)))
	}
	return err
}

func (y youTube) finish(in *input) error { //nolint:unparam // as a finisher
	for _, e := range in.loose {
		if e.platform == youtube && e.Meta.URL == "" {
			e.Meta.URL = youTubeAddress(y.videos[e.Parent], e.ID)
		}
	}
	return nil
}

// youTubeMark matches the links that YouTube makes of a hashtag, a mention, and a time in the video.
var youTubeMark = regexp.MustCompile(`//www\.youtube\.com/(results\?|hashtag/|channel/|@|watch\?v=([\w-]+)&t=)`)

func (item youTubeItem) comment(at place, video, parent string) entry {
	s := item.Snippet
	text, links := plainText(s.Display)
	links = slices.DeleteFunc(links, func(link string) bool {
		mark := youTubeMark.FindStringSubmatch(link)
		return mark != nil && (mark[2] == "" || mark[2] == video || video == "")
	})
	return entry{at: at, platform: youtube, root: video, Post: thread.Post{
		ID: string(item.ID), Parent: cmp.Or(parent, s.Parent, video), Text: cmp.Or(s.Original, text), Author: s.Author,
		Time: s.Published.timeOrZero(),
		Meta: thread.Meta{Likes: s.Likes.count(), Links: distinct(links), URL: youTubeAddress(s.Video, string(item.ID))},
	}}
}

func youTubeAddress(video, comment string) string {
	if video == "" {
		return ""
	}
	address := "https://www.youtube.com/watch?v=" + url.QueryEscape(video)
	if comment != "" {
		address += "&lc=" + url.QueryEscape(comment)
	}
	return address
}
