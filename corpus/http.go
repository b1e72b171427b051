package corpus

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/hashicorp/go-retryablehttp"
)

// longestWait is the longest Retry-After that is worth sitting out.
const longestWait = time.Minute

// get retries what may pass, and waits as long as the server asks. The timeout
// covers one attempt with its body. Any answer but 200 is an error.
func get(ctx context.Context, through *http.Client, address string, timeout time.Duration) (*http.Response, error) {
	client := retryablehttp.NewClient()
	client.Logger, client.ErrorHandler = nil, retryablehttp.PassthroughErrorHandler
	client.RetryMax, client.RetryWaitMin = 2, 250*time.Millisecond
	client.HTTPClient.Timeout = timeout
	if transport, ok := client.HTTPClient.Transport.(*http.Transport); ok {
		transport.ResponseHeaderTimeout, transport.DisableKeepAlives = requestTimeout, true
	}
	if through != nil {
		client.HTTPClient = through
	}
	client.CheckRetry = func(ctx context.Context, response *http.Response, err error) (bool, error) {
		if wait := retryablehttp.DefaultBackoff(0, 0, 0, response); wait > longestWait {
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
		response.Body.Close()
	}
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return nil, failure.Err // the caller names the address
	}
	if err != nil {
		return nil, err
	}
	return nil, fmt.Errorf("the server answered %d %s", response.StatusCode, http.StatusText(response.StatusCode))
}

// requestTimeout is a variable for the tests' sake.
var requestTimeout = 20 * time.Second
