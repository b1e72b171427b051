package link

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/hashicorp/go-retryablehttp"

	"hearsay/internal/format"
)

// longestWait is the longest wait that a server may ask for and that is worth sitting out.
const longestWait = time.Minute

// Get retries what may pass, and waits as long as the server asks. The timeout
// covers one attempt with its body. Any answer but 200 is an error.
func Get(ctx context.Context, through *http.Client, address string, timeout time.Duration) (*http.Response, error) {
	client := retryablehttp.NewClient()
	client.Logger, client.ErrorHandler = nil, retryablehttp.PassthroughErrorHandler
	client.RetryMax, client.RetryWaitMin = 2, 250*time.Millisecond
	client.HTTPClient.Timeout = timeout
	if transport, ok := client.HTTPClient.Transport.(*http.Transport); ok {
		transport.ResponseHeaderTimeout, transport.DisableKeepAlives = RequestTimeout, true
	}
	if through != nil {
		client.HTTPClient = through
	}
	client.Backoff = func(least, most time.Duration, attempt int, response *http.Response) time.Duration {
		return max(askedWait(response), retryablehttp.DefaultBackoff(least, most, attempt, response))
	}
	client.CheckRetry = func(ctx context.Context, response *http.Response, err error) (bool, error) {
		if wait := askedWait(response); wait > longestWait {
			return false, fmt.Errorf("the server asks us to come back in %s", wait.Round(time.Second))
		}
		return retryablehttp.DefaultRetryPolicy(ctx, response, err)
	}

	request, err := retryablehttp.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("User-Agent", "hearsay")
	response, err := client.Do(request)
	if err == nil && response.StatusCode == http.StatusOK {
		return response, nil
	}
	if response != nil {
		defer response.Body.Close()
	}
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return nil, failure.Err // the caller names the address
	}
	if err != nil {
		return nil, err
	}
	status := response.StatusCode
	return nil, fmt.Errorf("the server answered %d %s%s", status, http.StatusText(status), errorText(response.Body))
}

// askedWait reads Retry-After, or the end of a rate limit's window: Mastodon's
// X-RateLimit-Reset is a date, and Bluesky's RateLimit-Reset is Unix seconds.
func askedWait(response *http.Response) time.Duration {
	wait := retryablehttp.DefaultBackoff(0, 0, 0, response)
	if response == nil || response.StatusCode != http.StatusTooManyRequests || wait > 0 {
		return wait
	}
	reset := format.Scalar(cmp.Or(response.Header.Get("X-RateLimit-Reset"),
		response.Header.Get("RateLimit-Reset"))).TimeOrZero()
	if reset.IsZero() {
		return 0
	}
	if now, err := http.ParseTime(response.Header.Get("Date")); err == nil { // the server's clock, as ours may differ
		return reset.Sub(now)
	}
	return time.Until(reset)
}

// errorText quotes what Bluesky and Mastodon say beside a status.
func errorText(body io.Reader) string {
	raw, _ := io.ReadAll(io.LimitReader(body, 16<<10))
	said, _ := format.Decode[struct {
		Error   format.Scalar `json:"error"`
		Message format.Scalar `json:"message"`
	}](raw)
	if text := strings.Trim(string(said.Error+": "+said.Message), ": "); text != "" {
		return fmt.Sprintf(", saying %.300q", text)
	}
	return ""
}

// RequestTimeout is a variable for the tests' sake.
var RequestTimeout = 20 * time.Second
