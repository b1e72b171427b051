package hub

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"hearsay/internal/download"
)

const (
	defaultEndpoint = "https://huggingface.co"
	maxRedirects    = 10
	entryNotFound   = "EntryNotFound"
)

// client speaks to the hub or to a mirror of it.
type client struct {
	*download.Client
	endpoint *url.URL
	offline  bool
}

// remoteFile is what the hub says of a file.
type remoteFile struct {
	url, commit, checksum string
	size                  int64 // 0 where unknown
}

func newClient() (*client, error) {
	endpoint, err := url.Parse(cmp.Or(os.Getenv("HF_ENDPOINT"), defaultEndpoint))
	if err != nil || endpoint.Host == "" || endpoint.Scheme != "http" && endpoint.Scheme != "https" {
		return nil, fmt.Errorf("HF_ENDPOINT must be an address such as %s", defaultEndpoint)
	}
	patience := download.DefaultPatience
	if seconds := os.Getenv("HF_HUB_DOWNLOAD_TIMEOUT"); seconds != "" {
		if patience, err = time.ParseDuration(seconds + "s"); err != nil || patience <= 0 {
			return nil, fmt.Errorf("HF_HUB_DOWNLOAD_TIMEOUT must be a number of seconds, not %q", seconds)
		}
	}
	offline := slices.Contains([]string{"1", "true", "yes", "on"}, strings.ToLower(os.Getenv("HF_HUB_OFFLINE")))
	c := &client{download.NewClient(patience), endpoint, offline}
	c.HTTPClient.Transport = authorizer{endpoint, strings.TrimSpace(os.Getenv("HF_TOKEN")), c.HTTPClient.Transport}
	c.HTTPClient.CheckRedirect = checkRedirect
	return c, nil
}

// authorizer gives the token to the endpoint alone. net/http would pass a
// request's own header on to subdomains and to other ports.
type authorizer struct {
	endpoint *url.URL
	token    string
	next     http.RoundTripper
}

func (a authorizer) RoundTrip(request *http.Request) (*http.Response, error) {
	if a.token != "" && request.URL.Scheme == a.endpoint.Scheme && request.URL.Host == a.endpoint.Host {
		request = request.Clone(request.Context())
		request.Header.Set("Authorization", "Bearer "+a.token)
	}
	return a.next.RoundTrip(request)
}

// checkRedirect stops a HEAD request where the hub hands over to its storage,
// whose ETag is not the file's checksum.
func checkRedirect(request *http.Request, via []*http.Request) error {
	if request.Method == http.MethodHead && request.Response.Header.Get("X-Linked-Etag") != "" {
		return http.ErrUseLastResponse
	}
	if len(via) >= maxRedirects {
		return fmt.Errorf("stopped after %d redirects", maxRedirects)
	}
	return nil
}

func (c *client) describe(ctx context.Context, model, revision, name string) (remoteFile, error) {
	if c.offline {
		return remoteFile{}, errors.New("it is not in the cache, and HF_HUB_OFFLINE forbids a download")
	}
	escaped := (&url.URL{Path: name}).EscapedPath()
	address := c.endpoint.JoinPath(model, "resolve", url.PathEscape(revision), escaped).String()
	response, err := c.Send(ctx, http.MethodHead, address, 0)
	if refused, ok := errors.AsType[*download.Refusal](err); ok {
		return remoteFile{}, &refusal{refused, refused.Header.Get("X-Error-Code"), commitOf(refused.Response)}
	}
	if err != nil {
		return remoteFile{}, err
	}
	defer response.Body.Close()
	etag := cmp.Or(response.Header.Get("X-Linked-Etag"), response.Header.Get("Etag"))
	checksum := strings.Trim(strings.TrimPrefix(etag, "W/"), `"`)
	file := remoteFile{url: address, commit: commitOf(response), checksum: checksum}
	// Both become paths in the cache, so nothing but a hash will do.
	if file.commit == "" || !blobName.MatchString(file.checksum) {
		return remoteFile{}, fmt.Errorf("%s does not answer like a model hub: it names no commit or no checksum",
			c.endpoint.Host)
	}
	if size, err := strconv.ParseInt(response.Header.Get("X-Linked-Size"), 10, 64); err == nil {
		file.size = size
	} else if response.StatusCode == http.StatusOK {
		file.size = max(0, response.ContentLength)
	}
	return file, nil
}

// commitOf returns the commit that a response or a redirect before it names.
func commitOf(response *http.Response) string {
	for ; response != nil; response = response.Request.Response {
		if commit := response.Header.Get("X-Repo-Commit"); commitHash.MatchString(commit) {
			return commit
		}
	}
	return ""
}

// refusal adds what the hub says beside a status.
type refusal struct {
	*download.Refusal
	code, commit string // from the hub; a mirror may leave them out
}

func (r *refusal) lacksFile() bool {
	return r.StatusCode == http.StatusNotFound && (r.code == entryNotFound || r.code == "")
}

func (r *refusal) Error() string {
	advice := "check the name; a private or gated model needs HF_TOKEN"
	switch r.code {
	case "GatedRepo":
		advice = "it is gated, so accept its terms on the hub and set HF_TOKEN"
	case "RevisionNotFound":
		advice = "it has no such revision"
	case entryNotFound:
		advice = "it has no " + probeFile + ", so it is not a transformers model"
	}
	return r.Refusal.Error() + ": " + advice
}
