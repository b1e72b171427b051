// Package download fetches large files. A transfer resumes where it broke off, and a file appears only when its
// checksum is right.
package download

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/hashicorp/go-retryablehttp"
)

const (
	// DefaultPatience is how long a server may stay silent.
	DefaultPatience = time.Minute
	retries         = 3
)

// Client tries again what may pass. It follows the environment's proxies.
type Client struct {
	*retryablehttp.Client
	patience time.Duration
}

// NewClient returns a client that gives up on a server that is silent for so long.
func NewClient(patience time.Duration) *Client {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.ResponseHeaderTimeout = patience
	transport.DisableCompression = true // sizes and ranges must count the file's own bytes
	c := &Client{retryablehttp.NewClient(), patience}
	c.HTTPClient, c.Logger = &http.Client{Transport: transport}, nil
	c.RetryMax, c.RetryWaitMin = retries, min(patience/100, 500*time.Millisecond) // the wait doubles each time
	c.ErrorHandler = retryablehttp.PassthroughErrorHandler
	return c
}

// Refusal is an answer that asking again will not change. Its body is closed.
type Refusal struct {
	Host string
	*http.Response
}

func (r *Refusal) Error() string {
	return fmt.Sprintf("%s refused it (%d %s)", r.Host, r.StatusCode, http.StatusText(r.StatusCode))
}

// Send asks for a file from an offset on. A status of 400 or more is an error.
func (c *Client) Send(ctx context.Context, method, address string, offset int64) (*http.Response, error) {
	request, err := retryablehttp.NewRequestWithContext(ctx, method, address, nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("User-Agent", "hearsay")
	if offset > 0 {
		request.Header.Set("Range", fmt.Sprintf("bytes=%d-", offset))
	}
	response, err := c.Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		// Its own text would show a signed address, several lines long.
		return nil, fmt.Errorf("cannot download from %s: %w", request.URL.Host, failure.Err)
	}
	if err != nil || response.StatusCode < http.StatusBadRequest {
		return response, err
	}
	response.Body.Close()
	if response.StatusCode >= http.StatusInternalServerError || response.StatusCode == http.StatusTooManyRequests {
		return nil, fmt.Errorf("%s answers with status %d: try again later", request.URL.Host, response.StatusCode)
	}
	return nil, &Refusal{request.URL.Host, response}
}
