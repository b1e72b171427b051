package corpus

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

	"hearsay/internal/textio"
)

const (
	blueskyAPI = "https://public.api.bsky.app"
	// blueskyAPIVariable names another server with that API.
	blueskyAPIVariable = "HEARSAY_BLUESKY_API"
)

var (
	blueskyLink  = regexp.MustCompile(`^/profile/([^/]+)/post/([^/]+)/?$`)
	mastodonLink = regexp.MustCompile(
		`^(?:/web|/deck)?/(?:@[^/]+|(?:(?:ap/)?users/[^/]+/|api/v1/)?statuses)/([0-9A-Za-z]+)/?$`)
)

// IsPostLink reports whether an address has the form of a Bluesky or Mastodon post's.
func IsPostLink(address string) bool {
	link, err := url.Parse(address)
	return err == nil && isLink(address) && (blueskyLink.MatchString(link.Path) || mastodonLink.MatchString(link.Path))
}

func isLink(path string) bool {
	return strings.HasPrefix(path, "https://") || strings.HasPrefix(path, "http://")
}

// fetcher reads links into an input.
type fetcher struct {
	in     *input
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
	api := strings.TrimSuffix(cmp.Or(os.Getenv(blueskyAPIVariable), blueskyAPI), "/")
	_, err := f.fetch(api+"/xrpc/app.bsky.feed.getPostThread?"+query.Encode(), blueskyThreads{})
	if err != nil {
		return err
	}
	return f.in.releaseWhole()
}

func (f fetcher) fetchMastodon(address string) error {
	rawStatus, err := f.fetch(address, mastodonStatuses{})
	if err != nil {
		return err
	}
	rawContext, err := f.fetch(address+"/context", mastodonStatuses{})
	if err != nil {
		return err
	}
	status, statusErr := decode[mastodonStatus](rawStatus)
	context, contextErr := decode[mastodonContext](rawContext)
	direct := slices.DeleteFunc(context.Descendants, func(s mastodonStatus) bool { return s.Parent != status.ID })
	if status.hasMoreRepliesThan(len(direct)) {
		warnOfMastodonCut(f.in)
	}
	return cmp.Or(statusErr, contextErr)
}

// fetch reads a server's answer as one record, and returns it too.
func (f fetcher) fetch(address string, expected format) ([]byte, error) {
	response, err := get(f.in.ctx, f.client, address, requestTimeout)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(textio.NewGuard(response.Body, maxRecordSize))
	if err != nil {
		return nil, err
	}
	body = bytes.TrimSpace(body)
	p := piece{place: place{file: f.in.newFile(address)}, raw: body, members: membersOf(body), batch: newBatch(nil)}
	if err = errUnknownFormat; expected.matches(p) {
		err = expected.read(f.in, p)
	}
	if errors.Is(err, errUnknownFormat) {
		return nil, errors.New("the server's answer is no thread")
	}
	return body, err
}
