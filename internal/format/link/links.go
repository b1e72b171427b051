// Package link fetches the thread at the address of a Bluesky or Mastodon post.
package link

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"

	"hearsay/internal/format"
	"hearsay/internal/format/platform"
	"hearsay/internal/textio"
)

const (
	blueskyAPI = "https://public.api.bsky.app"
	// BlueskyAPIVariable names another server with that API.
	BlueskyAPIVariable = "HEARSAY_BLUESKY_API"
)

var (
	blueskyLink  = regexp.MustCompile(`^/profile/([^/]+)/post/([^/]+)/?$`)
	mastodonLink = regexp.MustCompile(
		`^(?:/web|/deck)?/(?:@[^/]+|(?:(?:ap/)?users/[^/]+/|api/v1/)?statuses)/([0-9A-Za-z]+)/?$`)
)

// IsPostLink reports whether an address has the form of a Bluesky or Mastodon post's.
func IsPostLink(address string) bool {
	link, err := url.Parse(address)
	return err == nil && format.IsLink(address) &&
		(blueskyLink.MatchString(link.Path) || mastodonLink.MatchString(link.Path))
}

// fetcher reads links into an input.
type fetcher struct {
	in     *format.Input
	client *http.Client // nil for our own
}

// read fetches a post with its ancestors and its replies.
func (f fetcher) read(address string) error {
	link, err := url.Parse(address)
	if err != nil {
		return err
	}
	if match := blueskyLink.FindStringSubmatch(link.Path); match != nil {
		err = f.fetchBluesky(match[1], match[2])
	} else if match := mastodonLink.FindStringSubmatch(link.Path); match != nil {
		err = f.fetchMastodon(link.Scheme + "://" + link.Host + "/api/v1/statuses/" + match[1])
	} else {
		err = errors.New("not the address of a Bluesky or Mastodon post; for other platforms, pass an export")
	}
	if err != nil {
		return fmt.Errorf("%s: %w", address, err)
	}
	return nil
}

func (f fetcher) fetchBluesky(author, post string) error {
	// 1000 is the most that the API allows; it gives 6 levels unless asked.
	uri := "at://" + author + "/app.bsky.feed.post/" + post
	query := url.Values{"uri": {uri}, "depth": {"1000"}, "parentHeight": {"1000"}}
	api := strings.TrimSuffix(cmp.Or(os.Getenv(BlueskyAPIVariable), blueskyAPI), "/")
	_, err := f.fetch(api+"/xrpc/app.bsky.feed.getPostThread?"+query.Encode(), platform.BlueskyThreads{})
	return err
}

func (f fetcher) fetchMastodon(address string) error {
	rawStatus, err := f.fetch(address, platform.MastodonStatuses{})
	if err != nil {
		return err
	}
	rawContext, err := f.fetch(address+"/context", platform.MastodonStatuses{})
	if err != nil {
		return err
	}
	status, statusErr := format.Decode[platform.MastodonStatus](rawStatus)
	context, contextErr := format.Decode[platform.MastodonContext](rawContext)
	direct := slices.DeleteFunc(context.Descendants, func(s platform.MastodonStatus) bool { return s.Parent != status.ID })
	if status.HasMoreRepliesThan(len(direct)) {
		platform.WarnOfMastodonCut(f.in)
	}
	return cmp.Or(statusErr, contextErr)
}

// fetch reads a server's answer as one record, and returns it too.
func (f fetcher) fetch(address string, expected format.Format) ([]byte, error) {
	response, err := Get(f.in.Ctx, f.client, address, RequestTimeout)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(textio.NewGuard(response.Body, format.MaxRecordSize))
	if err != nil {
		return nil, err
	}
	body = bytes.TrimSpace(body)
	p := format.Piece{Place: f.in.NewFile(address).AtLine(0), Raw: body, Members: format.MembersOf(body)}
	p.Batch = &format.Batch{}
	if err = format.ErrUnknownFormat; expected.Matches(p) {
		err = expected.Read(f.in, p)
	}
	if errors.Is(err, format.ErrUnknownFormat) {
		return nil, errors.New("the server's answer is no thread")
	}
	return body, err
}

// Read reads the thread at an address. A nil client is our own.
func Read(in *format.Input, client *http.Client, address string) error {
	return fetcher{in, client}.read(address)
}
