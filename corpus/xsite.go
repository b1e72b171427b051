package corpus

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"hearsay/internal/textio"
)

// zeeschuimer unwraps what the browser extension of that name has captured.
type zeeschuimer struct{}

func (zeeschuimer) matches(p piece) bool {
	return p.depth == 0 && p.has("source_platform") && p.hasObject("data")
}

func (zeeschuimer) read(in *input, p piece) error { return in.offerRecord(p.inner(p.get("data"))) }

// xSite reads the JSON that X's own site loads: GraphQL's timelines, the older
// adaptive ones, and the single posts that tools cut out of either.
type xSite struct{}

// xResult is a post of the API 1.1 under "legacy", with what was added later around it.
type xResult struct {
	Inner    *xResult   `json:"tweet"` // of a post whose visibility is limited
	ID       scalar     `json:"rest_id"`
	Promoted bool       `json:"promoted"` // as Zeeschuimer marks it
	User     *tweetUser `json:"user"`
	Legacy   *struct {
		tweet
		Reposted *struct{} `json:"retweeted_status_result"`
		Original scalar    `json:"retweeted_status_id_str"`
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
}

// xSiteUser has had its fields moved out of "legacy" one by one.
type xSiteUser struct {
	Legacy tweetUser `json:"legacy"`
	Core   tweetUser `json:"core"`
	Counts struct {
		Followers scalar `json:"followers"`
		Following scalar `json:"following"`
	} `json:"relationship_counts"`
	Verification struct {
		Verified scalar `json:"verified"`
	} `json:"verification"`
}

func (u xSiteUser) user() *tweetUser {
	user := u.Legacy
	user.Name, user.Created = cmp.Or(u.Core.Name, user.Name), cmp.Or(u.Core.Created, user.Created)
	user.Followers, user.Friends = cmp.Or(user.Followers, u.Counts.Followers), cmp.Or(user.Friends, u.Counts.Following)
	user.Verified = cmp.Or(user.Verified, u.Verification.Verified)
	return &user
}

func isXResult(p piece) bool {
	return p.hasObject("legacy") || p.hasObject("tweet") && p.has("__typename")
}

func (xSite) matches(p piece) bool {
	return isXResult(p) || p.hasObject("globalobjects") ||
		p.has("data", "instructions", "entries", "entryid") &&
			(bytes.Contains(p.raw, []byte(`"tweet_results"`)) || bytes.Contains(p.raw, []byte(`"tweetResult"`)))
}

func (xSite) read(in *input, p piece) error {
	switch {
	case isXResult(p):
		result, err := decode[xResult](p.raw)
		if err != nil {
			return err
		}
		return result.add(in, p.place)
	case p.has("globalobjects"):
		return readAdaptive(in, p)
	}
	return cmp.Or(checkRecord(p.raw), readTimeline(in, p))
}

// readTimeline looks for posts at any depth, since each page of the site nests them in its own way.
func readTimeline(in *input, p piece) error {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(p.raw), lenient)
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
			entryID = string(scalarOf(raw))
		case strings.Contains(entryID, "promoted") || strings.HasPrefix(entryID, "tweetdetailrelatedtweets"):
			in.Skipped[skippedAdvert]++
		default:
			results, err := decode[struct {
				Result xResult `json:"result"`
			}](raw)
			if err == nil {
				err = results.Result.add(in, p.place)
			}
			if err := in.bad(p.place, "record", err); err != nil {
				return err
			}
		}
	}
}

const skippedAdvert = "advertisement or suggested post"

func (x xResult) add(in *input, at place) error {
	switch {
	case x.Inner != nil:
		return x.Inner.add(in, at)
	case x.Legacy == nil:
		in.Skipped["unavailable X post"]++
		return nil
	case x.Promoted:
		in.Skipped[skippedAdvert]++
		return nil
	case x.Legacy.Reposted != nil || x.Legacy.Retweeted != nil || x.Legacy.Original != "":
		in.Skipped[skippedRetweet]++
		return nil
	case x.Legacy.FullText == "" && x.Legacy.Text == "" && x.Legacy.Conversation == "":
		return errUnknownFormat // an account, which has a "legacy" too
	}
	t := x.Legacy.tweet
	t.ID, t.User = cmp.Or(t.ID, x.ID), cmp.Or(x.User, t.User)
	if user := x.Core.Users.Result; user != nil {
		t.User = user.user()
	}
	e := t.entry(at)
	if note := x.Note.Results.Result; note.Text != "" {
		e.Text, e.Meta.Links = textio.Unescape(note.Text), distinct(append(note.Entities.links(), e.Meta.Links...))
	}
	return in.addPost(e)
}

func readAdaptive(in *input, p piece) error {
	objects, err := decode[struct {
		Tweets map[string]struct {
			tweet
			UserID   scalar `json:"user_id_str"`
			Original scalar `json:"retweeted_status_id_str"`
		} `json:"tweets"`
		Users map[string]*tweetUser `json:"users"`
	}](p.get("globalobjects"))
	for _, id := range slices.Sorted(maps.Keys(objects.Tweets)) {
		t := objects.Tweets[id]
		if t.ID, t.User = cmp.Or(t.ID, scalar(id)), objects.Users[string(t.UserID)]; t.Original != "" {
			in.Skipped[skippedRetweet]++
		} else if err == nil {
			err = in.addPost(t.entry(p.place))
		}
	}
	return err
}
