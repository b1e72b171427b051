package table

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"hearsay/internal/format"
	"hearsay/internal/format/platform"
	"hearsay/thread"
)

// entry reads a row's post. Only in our own format does it have its parent.
func (s *sheet) entry(in *format.Input, row int) (format.Entry, error) {
	e := format.Entry{
		At: s.file.AtLine(s.Line(row)), Scope: s.scope,
		Platform: cmp.Or(strings.ToLower(s.get(row, "platform").Present()), s.platform),
		Replies:  s.get(row, "reply_count").Amount(), Comments: s.get(row, "comment_count").Amount(),
	}
	for name := range ownColumns {
		if width, short := s.Short[row]; short && (s.own || name == "text") &&
			slices.Index(s.columns, s.first(name)) >= width {
			return e, fmt.Errorf("the row has fewer cells than the header's %d", len(s.Columns))
		}
	}
	var errs [7]error
	e.ID, errs[0] = format.CellID("id", s.get(row, "id"))
	e.Parent, errs[1] = s.wholeID(row, "parent")
	_, errs[2] = s.wholeID(row, "thread")
	if !s.own {
		e.ID = s.postID(row)
	}
	if e.Time, errs[3] = s.calendar.Time(s.unquoted(s.get(row, "time"))); !s.strictTimes && errs[3] != nil {
		if !s.unclearTimes {
			in.Warn("%s: %v; such times are left out", e.At, errs[3])
		}
		s.unclearTimes, errs[3] = true, nil
	}
	e.Stance, errs[4] = in.Options.Stance(s.get(row, "stance"))
	e.Basis, errs[5] = format.OneOf("basis", s.get(row, "basis"), thread.Bases)
	e.Facts, errs[6] = s.facts(in, row)
	e.Text, e.Author, e.Tags = s.text(row, "text"), s.author(row), format.SplitTags(s.get(row, "tags"))
	e.Meta, e.Columns = s.meta(row), s.kept(in.Options.Keep, row)
	if s.isSaved {
		e.Probabilities = s.probabilities(row)
		in.KeepIfGold(&e.Post, s.review.At(row))
		e.ReviewedBy, e.History = s.Cell(row, "reviewedby").Trimmed(), s.history(row)
	}
	return e, cmp.Or(errs[:]...)
}

// wholeID reads the id of a row's parent or thread, and fails where rounding has lost it.
func (s *sheet) wholeID(row int, name string) (string, error) {
	cell := format.Scalar(s.get(row, name).Present())
	id, err := format.CellID(name+"_id", cell)
	if err != nil {
		if whole, lost := s.index.unrounded(string(cell)); lost == nil {
			return whole, nil
		}
	}
	return id, err
}

// kept returns the cells that the caller wants with each post, which may be those of the post above it.
func (s *sheet) kept(names []string, row int) (cells map[string]string) {
	for _, name := range names {
		for at := (place{s, row}); at.sheet != nil; at = at.upper(at.row) {
			if c := at.Find(format.ColumnKey(name)); c != nil {
				if cells == nil {
					cells = map[string]string{}
				}
				cells[name] = c.At(at.row).Trimmed()
				break
			}
		}
	}
	return cells
}

func (s *sheet) facts(in *format.Input, row int) (*format.Facts, error) {
	if !s.isSaved && !slices.ContainsFunc([]string{"label", "event", "split", "corpus", "claim"}, s.maps) {
		return nil, nil
	}
	own := platform.OwnThread{
		Label: s.get(row, "label"), Event: s.get(row, "event"), Split: s.get(row, "split"),
		Corpus: format.Optional{Scalar: s.get(row, "corpus")}, Claim: format.Optional{Scalar: s.get(row, "claim")},
	}
	if s.isSaved {
		s.addSavedFacts(in, &own, row)
	}
	return own.Facts(in.Options)
}

var (
	expandedInList = regexp.MustCompile(`["']expanded_url["']: ?["']([^"']+)`)
	linksApart     = strings.NewReplacer(`\/`, "/", ",http", " http")
	linkInList     = regexp.MustCompile(`(https?://[^\s"']*[^\s"',\]])`)
)

func (s *sheet) author(row int) string {
	cell := s.unquoted(s.get(row, "author"))
	switch {
	case s.own:
		return cell.Trimmed()
	case s.first("author").kind == number:
		return plainID(cell)
	}
	return strings.TrimPrefix(cell.Present(), "https://twitter.com/") // as pandas writes snscrape's user
}

func (s *sheet) meta(row int) thread.Meta {
	address := s.unquoted(s.get(row, "url"))
	created, _ := s.calendar.Time(s.unquoted(s.get(row, "account_created")))
	meta := thread.Meta{
		Likes: s.get(row, "likes").Tally(), Reposts: s.get(row, "reposts").Tally(),
		Followers: s.get(row, "followers").Tally(),
		Verified:  s.get(row, "verified").Answer(), AccountCreated: created, URL: address.Address(),
	}
	if list := string(s.get(row, "links")); list != "" {
		list = linksApart.Replace(list)
		found := expandedInList.FindAllStringSubmatch(list, -1)
		if found == nil {
			found = linkInList.FindAllStringSubmatch(list, -1)
		}
		for _, match := range found {
			meta.Links = append(meta.Links, match[1])
		}
		meta.Links = format.Distinct(meta.Links)
	}
	if s.platform == format.Reddit {
		// A submission's url is what it links to, and is its own address only where it links to nothing.
		if target := s.Cell(row, "url").Address(); target != "" && !platform.RedditThreadInLink.MatchString(target) {
			meta.Links = append(meta.Links, target)
		}
		if meta.URL = platform.RedditAddress(address); !platform.RedditThreadInLink.MatchString(meta.URL) {
			meta.URL = ""
		}
	}
	return meta
}

// sourceBeside makes a post of the source that a row has beside its own.
func (s *sheet) sourceBeside(row int, threadID, text string) *thread.Post {
	post := s.withPostColumns(row, thread.Post{ID: threadID, Text: text})
	post.Meta.URL = cmp.Or(post.Meta.URL, s.addressOf(post, threadID), format.Scalar(threadID).Address())
	return &post
}

// withPostColumns fills gaps from columns such as post_author, which are never a comment's.
func (s *sheet) withPostColumns(row int, post thread.Post) thread.Post {
	if post.Time.IsZero() {
		post.Time, _ = s.calendar.Time(s.get(row, "source_time"))
	}
	post.Author = cmp.Or(post.Author, s.get(row, "source_author").Present())
	post.Meta.Likes = cmp.Or(post.Meta.Likes, s.get(row, "source_likes").Tally())
	address := platform.RedditAddress(s.get(row, "source_url"))
	if s.platform == format.Reddit && address != "" && !platform.RedditThreadInLink.MatchString(address) {
		post.Meta.Links, address = format.Distinct(append(post.Meta.Links, address)), ""
	}
	post.Meta.URL = cmp.Or(post.Meta.URL, address)
	return post
}
