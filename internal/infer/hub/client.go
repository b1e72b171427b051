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

	"github.com/hashicorp/go-retryablehttp"
)

const (
	defaultEndpoint = "https://huggingface.co"
	defaultPatience = time.Minute
	maxRedirects    = 10
	retries         = 3
	entryNotFound   = "EntryNotFound"
)

// firstPause is the wait before a retry; it doubles with each one.
var firstPause = 500 * time.Millisecond

// client speaks to the hub or to a mirror of it.
type client struct {
	endpoint *url.URL
	offline  bool
	patience time.Duration // how long the server may stay silent
	http     *retryablehttp.Client
}

// remoteFile is what the hub says of a file.
type remoteFile struct {
	url, commit, checksum string
	size                  int64 // -1 where unknown
}

func newClient() (*client, error) {
	endpoint, err := url.Parse(cmp.Or(os.Getenv("HF_ENDPOINT"), defaultEndpoint))
	if err != nil || endpoint.Host == "" || endpoint.Scheme != "http" && endpoint.Scheme != "https" {
		return nil, fmt.Errorf("HF_ENDPOINT must be an address such as %s", defaultEndpoint)
	}
	c := &client{
		endpoint: endpoint,
		offline:  slices.Contains([]string{"1", "true", "yes", "on"}, strings.ToLower(os.Getenv("HF_HUB_OFFLINE"))),
		patience: defaultPatience,
		http:     retryablehttp.NewClient(),
	}
	if seconds := os.Getenv("HF_HUB_DOWNLOAD_TIMEOUT"); seconds != "" {
		if c.patience, err = time.ParseDuration(seconds + "s"); err != nil || c.patience <= 0 {
			return nil, fmt.Errorf("HF_HUB_DOWNLOAD_TIMEOUT must be a number of seconds, not %q", seconds)
		}
	}
	transport := http.DefaultTransport.(*http.Transport).Clone() // with the environment's proxies
	transport.ResponseHeaderTimeout = c.patience
	transport.DisableCompression = true // sizes and ranges must count the file's own bytes
	c.http.HTTPClient = &http.Client{
		Transport:     authorizer{endpoint, strings.TrimSpace(os.Getenv("HF_TOKEN")), transport},
		CheckRedirect: checkRedirect,
	}
	c.http.Logger = nil
	c.http.RetryMax, c.http.RetryWaitMin = retries, firstPause
	c.http.ErrorHandler = retryablehttp.PassthroughErrorHandler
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

// send asks for a file from an offset on. A status of 400 or more is an error.
func (c *client) send(ctx context.Context, method, address string, offset int64) (*http.Response, error) {
	if c.offline {
		return nil, errors.New("it is not in the cache, and HF_HUB_OFFLINE forbids a download")
	}
	request, err := retryablehttp.NewRequestWithContext(ctx, method, address, nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("User-Agent", "hearsay")
	if offset > 0 {
		request.Header.Set("Range", fmt.Sprintf("bytes=%d-", offset))
	}
	response, err := c.http.Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		// Its own text would show a signed address, several lines long.
		return nil, fmt.Errorf("cannot download from %s: %w", c.endpoint.Host, failure.Err)
	}
	if err != nil {
		return nil, err
	}
	if response.StatusCode < http.StatusBadRequest {
		return response, nil
	}
	response.Body.Close()
	if response.StatusCode >= http.StatusInternalServerError || response.StatusCode == http.StatusTooManyRequests {
		return nil, fmt.Errorf("%s answers with status %d: try again later", c.endpoint.Host, response.StatusCode)
	}
	return nil, &refusal{c.endpoint.Host, response.StatusCode, response.Header.Get("X-Error-Code"), commitOf(response)}
}

func (c *client) describe(ctx context.Context, model, revision, name string) (remoteFile, error) {
	escaped := (&url.URL{Path: name}).EscapedPath()
	address := c.endpoint.JoinPath(model, "resolve", url.PathEscape(revision), escaped).String()
	response, err := c.send(ctx, http.MethodHead, address, 0)
	if err != nil {
		return remoteFile{}, err
	}
	defer response.Body.Close()
	etag := cmp.Or(response.Header.Get("X-Linked-Etag"), response.Header.Get("Etag"))
	checksum := strings.Trim(strings.TrimPrefix(etag, "W/"), `"`)
	file := remoteFile{url: address, commit: commitOf(response), checksum: checksum, size: -1}
	// Both become paths in the cache, so nothing but a hash will do.
	if file.commit == "" || !blobName.MatchString(file.checksum) {
		return remoteFile{}, fmt.Errorf("%s does not answer like a model hub: it names no commit or no checksum",
			c.endpoint.Host)
	}
	if size, err := strconv.ParseInt(response.Header.Get("X-Linked-Size"), 10, 64); err == nil {
		file.size = size
	} else if response.StatusCode == http.StatusOK {
		file.size = response.ContentLength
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

// refusal is an answer that asking again will not change.
type refusal struct {
	host         string
	status       int
	code, commit string // from the hub; a mirror may leave them out
}

func (r *refusal) lacksFile() bool {
	return r.status == http.StatusNotFound && (r.code == entryNotFound || r.code == "")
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
	return fmt.Sprintf("%s refused it (%d %s): %s", r.host, r.status, http.StatusText(r.status), advice)
}
