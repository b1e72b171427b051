package platform

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"hearsay/internal/format"
	"hearsay/internal/textio"
)

// zeeschuimer unwraps what the browser extension of that name has captured.
type zeeschuimer struct{}

func (zeeschuimer) Matches(p format.Piece) bool {
	return p.Depth == 0 && p.Has("source_platform") && p.HasObject("data")
}

func (zeeschuimer) Read(in *format.Input, p format.Piece) error {
	return in.OfferRecord(p.Inner(p.Get("data")))
}

// xSite reads the JSON that X's own site loads: GraphQL's timelines, the older
// adaptive ones, and the single posts that tools cut out of either.
type xSite struct{ api *xAPI } // which makes one post of its versions

// xResult is a post of the API 1.1 under "legacy", with what was added later around it.
type xResult struct {
	Inner    *xResult      `json:"tweet"` // of a post whose visibility is limited
	ID       format.Scalar `json:"rest_id"`
	Promoted bool          `json:"promoted"` // as Zeeschuimer marks it
	User     *tweetUser    `json:"user"`
	Legacy   *struct {
		Tweet
		Reposted *struct{}     `json:"retweeted_status_result"`
		Original format.Scalar `json:"retweeted_status_id_str"`
	} `json:"legacy"`
	Core struct {
		Users struct {
			Result *xSiteUser `json:"result"`
		} `json:"user_results"`
	} `json:"core"`
	Note struct {
		Results struct {
			Result struct {
				Text     string   `json:"text"`
				Entities entities `json:"entity_set"`
			} `json:"result"`
		} `json:"note_tweet_results"`
	} `json:"note_tweet"`
	Article struct {
		Results struct {
			Result struct {
				Title   string `json:"title"`
				Preview string `json:"preview_text"`
			} `json:"result"`
		} `json:"article_results"`
	} `json:"article"`
	Edits struct {
		xVersions
		Initial xVersions `json:"edit_control_initial"`
	} `json:"edit_control"`
}

type xVersions struct {
	IDs format.List[format.Scalar] `json:"edit_tweet_ids"`
}

// xSiteUser has had its fields moved out of "legacy" one by one.
type xSiteUser struct {
	Legacy tweetUser `json:"legacy"`
	Core   tweetUser `json:"core"`
	Counts struct {
		Followers format.Scalar `json:"followers"`
		Following format.Scalar `json:"following"`
	} `json:"relationship_counts"`
	Verification struct {
		Verified format.Scalar `json:"verified"`
	} `json:"verification"`
}

func (u xSiteUser) user() *tweetUser {
	user := u.Legacy
	user.Name, user.Created = cmp.Or(u.Core.Name, user.Name), cmp.Or(u.Core.Created, user.Created)
	user.Followers, user.Friends = cmp.Or(user.Followers, u.Counts.Followers), cmp.Or(user.Friends, u.Counts.Following)
	user.Verified = cmp.Or(user.Verified, u.Verification.Verified)
	return &user
}

func isXResult(p format.Piece) bool {
	return p.HasObject("legacy") || p.HasObject("tweet") && p.Has("__typename")
}

func (xSite) Matches(p format.Piece) bool {
	return isXResult(p) || p.HasObject("globalobjects") ||
		p.Has("data", "instructions", "entries", "entryid") &&
			(bytes.Contains(p.Raw, []byte(`"tweet_results"`)) || bytes.Contains(p.Raw, []byte(`"tweetResult"`)))
}

func (site xSite) Read(in *format.Input, p format.Piece) error {
	switch {
	case isXResult(p):
		result, err := format.Decode[xResult](p.Raw)
		if err != nil {
			return err
		}
		return site.add(in, p.Place, result)
	case p.Has("globalobjects"):
		return readAdaptive(in, p)
	}
	return cmp.Or(format.CheckRecord(p.Raw), site.readTimeline(in, p))
}

// readTimeline looks for posts at any depth, since each page of the site nests them in its own way.
func (site xSite) readTimeline(in *format.Input, p format.Piece) error {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(p.Raw), format.Lenient)
	for entryID := ""; ; {
		token, err := decoder.ReadToken()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if kind, read := decoder.StackIndex(decoder.StackDepth()); token.Kind() != '"' || kind != '{' || read%2 == 0 {
			continue
		}
		name := token.String()
		if name != "entryId" && name != "tweet_results" && name != "tweetResult" {
			continue
		}
		raw, err := decoder.ReadValue()
		switch {
		case err != nil:
			return err
		case name == "entryId":
			entryID = string(format.ScalarOf(raw))
		case strings.Contains(entryID, "promoted") || strings.HasPrefix(entryID, "tweetdetailrelatedtweets"):
			in.Skipped[format.SkippedAdvert]++
		default:
			results, err := format.Decode[struct {
				Result xResult `json:"result"`
			}](raw)
			if err == nil {
				err = site.add(in, p.Place, results.Result)
			}
			if err := in.Bad(p.Place, "record", err); err != nil {
				return err
			}
		}
	}
}

func (site xSite) add(in *format.Input, at format.Place, x xResult) error {
	switch {
	case x.Inner != nil:
		return site.add(in, at, *x.Inner)
	case x.Legacy == nil:
		in.Skipped["unavailable X post"]++
		return nil
	case x.Promoted:
		in.Skipped[format.SkippedAdvert]++
		return nil
	case x.Legacy.Reposted != nil || x.Legacy.Retweeted != nil || x.Legacy.Original != "":
		in.Skipped[format.SkippedRetweet]++
		return nil
	case x.Legacy.FullText == "" && x.Legacy.Text == "" && x.Legacy.Conversation == "":
		return format.ErrUnknownFormat // an account, which has a "legacy" too
	}
	t := x.Legacy.Tweet
	t.ID, t.User = cmp.Or(t.ID, x.ID), cmp.Or(x.User, t.User)
	if user := x.Core.Users.Result; user != nil {
		t.User = user.user()
	}
	e := t.entry(at)
	if note := x.Note.Results.Result; note.Text != "" {
		e.Text, e.Meta.Links = textio.Unescape(note.Text), format.Distinct(append(note.Entities.links(), e.Meta.Links...))
	}
	if article := x.Article.Results.Result; article.Title != "" { // the post itself is only a link to it
		e.Text = format.JoinTitle(article.Title, article.Preview)
	}
	return site.api.hold(e, slices.Concat(x.Edits.IDs, x.Edits.Initial.IDs))
}

func readAdaptive(in *format.Input, p format.Piece) error {
	objects, err := format.Decode[struct {
		Tweets map[string]struct {
			Tweet
			UserID   format.Scalar `json:"user_id_str"`
			Original format.Scalar `json:"retweeted_status_id_str"`
		} `json:"tweets"`
		Users map[string]*tweetUser `json:"users"`
	}](p.Get("globalobjects"))
	for _, id := range slices.Sorted(maps.Keys(objects.Tweets)) {
		t := objects.Tweets[id]
		if t.ID, t.User = cmp.Or(t.ID, format.Scalar(id)), objects.Users[string(t.UserID)]; t.Original != "" {
			in.Skipped[format.SkippedRetweet]++
		} else if err == nil {
			err = in.AddPost(t.entry(p.Place))
		}
	}
	return err
}
