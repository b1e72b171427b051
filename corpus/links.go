package corpus

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"
)

const (
	blueskyAPI = "https://public.api.bsky.app"
	// blueskyAPIVariable names another server with that API.
	blueskyAPIVariable = "HEARSAY_BLUESKY_API"
)

var (
	blueskyLink  = regexp.MustCompile(`^/profile/([^/]+)/post/([^/]+)/?$`)
	mastodonLink = regexp.MustCompile(`^(?:/web|/deck)?/(?:@[^/]+|(?:users/[^/]+/|api/v1/)?statuses)/([0-9A-Za-z]+)/?$`)
)

// IsPostLink reports whether an address has the form of a Bluesky or Mastodon post's.
func IsPostLink(address string) bool {
	link, err := url.Parse(address)
	return err == nil && isLink(address) && (blueskyLink.MatchString(link.Path) || mastodonLink.MatchString(link.Path))
}

func isLink(path string) bool {
	return strings.HasPrefix(path, "https://") || strings.HasPrefix(path, "http://")
}

// readLink fetches a post with its ancestors and its replies.
func (r *reader) readLink(address string) error {
	link, err := url.Parse(address)
	if err != nil {
		return err
	}
	if match := blueskyLink.FindStringSubmatch(link.Path); match != nil {
		err = r.fetchBluesky(match[1], match[2])
	} else if match := mastodonLink.FindStringSubmatch(link.Path); match != nil {
		err = r.fetchMastodon(link.Scheme + "://" + link.Host + "/api/v1/statuses/" + match[1])
	} else {
		err = errors.New("not the address of a Bluesky or Mastodon post; for other platforms, pass an export")
	}
	if err != nil {
		return fmt.Errorf("%s: %w", address, err)
	}
	return nil
}

func (r *reader) fetchBluesky(author, post string) error {
	// 1000 is the most that the API allows; it gives 6 levels unless asked.
	query := url.Values{"uri": {"at://" + author + "/app.bsky.feed.post/" + post}, "depth": {"1000"}, "parentHeight": {"1000"}}
	api := strings.TrimSuffix(cmp.Or(os.Getenv(blueskyAPIVariable), blueskyAPI), "/")
	_, err := r.fetch(api+"/xrpc/app.bsky.feed.getPostThread?"+query.Encode(), recordFormat{isBluesky, (*reader).readBluesky})
	if err != nil {
		return err
	}
	return r.releaseWhole()
}

func (r *reader) fetchMastodon(address string) error {
	rawStatus, err := r.fetch(address, recordFormat{isMastodonStatus, (*reader).readMastodonStatus})
	if err != nil {
		return err
	}
	rawContext, err := r.fetch(address+"/context", recordFormat{isMastodonContext, (*reader).readMastodonContext})
	if err != nil {
		return err
	}
	status, statusErr := decode[mastodonStatus](rawStatus)
	context, contextErr := decode[mastodonContext](rawContext)
	direct := slices.DeleteFunc(context.Descendants, func(reply mastodonStatus) bool { return reply.Parent != status.ID })
	if status.hasMoreRepliesThan(len(direct)) {
		r.warnOfMastodonCut()
	}
	return cmp.Or(statusErr, contextErr)
}

// fetch reads a server's answer as one record, and returns it too.
func (r *reader) fetch(address string, format recordFormat) ([]byte, error) {
	response, err := get(r.ctx, r.client, address, requestTimeout)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(&recordGuard{source: response.Body, limit: maxRecordSize})
	if err != nil {
		return nil, err
	}
	body = bytes.TrimSpace(body)
	err = r.readRecord(file{name: address}, body, []recordFormat{format})
	if errors.Is(err, errUnknownFormat) {
		return nil, errors.New("the server's answer is no thread")
	}
	return body, err
}
