package server

import (
	"context"
	"errors"
	"net"
	"net/http"
	"regexp"
	"syscall"
	"time"

	"code.dny.dev/ssrf"

	"hearsay/corpus"
)

const (
	mostFetches = 2
	fetchTime   = 45 * time.Second // for all the requests that a link takes
	// A link takes two requests at most, so these keep under Mastodon's 300 in five minutes. Bluesky allows more.
	fetchRate, fetchBurst = 1.0 / 3, 20
)

var (
	loneLink   = regexp.MustCompile(`^\s*((?:https?|at)://\S+)\s*$`)
	errPrivate = errors.New("this server fetches only from public addresses, on the web's usual ports")
	public     = ssrf.New()

	errNoLinks = refuse(http.StatusBadRequest, "this server follows no links: start it with --allow-links, "+
		"or give a Bluesky or Mastodon address to `pipeline predict`").
		advise("This page does not open links. %s", pasteInstead)
)

// publicOnly sees each address as it is dialled, so neither a name nor a redirect can lead past it.
// Its error hides what a name resolved to.
func publicOnly(network, address string, connection syscall.RawConn) error {
	if public.Safe(network, address, connection) != nil {
		return errPrivate
	}
	return nil
}

// newLinkClient takes no proxy, which would dial where control cannot see.
func newLinkClient(control func(network, address string, connection syscall.RawConn) error) *http.Client {
	dialer := &net.Dialer{Control: control, Timeout: headerTime}
	return &http.Client{Transport: &http.Transport{DialContext: dialer.DialContext, DisableKeepAlives: true}}
}

// link returns the address that is all of the input, if it is one.
func (in input) link() string {
	if uploads := in.uploads(); len(uploads) == 1 && in.result == nil {
		if match := loneLink.FindSubmatch(uploads[0].content); match != nil {
			return string(match[1])
		}
	}
	return ""
}

func (s *service) readLink(ctx context.Context, in input) (*corpus.Corpus, error) {
	address := in.link()
	switch {
	case !s.AllowLinks:
		return nil, errNoLinks
	case !corpus.IsPostLink(address):
		return nil, refuse(http.StatusBadRequest, "%.200s is not the address of a Bluesky or Mastodon post", address).
			advise("Only Bluesky and Mastodon posts can be read from a link. %s", sendInstead)
	}
	if err := s.links.Wait(ctx); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, fetchTime)
	defer cancel()
	parsed, err := corpus.Options{SkipBad: in.SkipBad}.Fetch(ctx, s.client, address)
	switch {
	case errors.Is(err, errPrivate):
		return nil, refuse(http.StatusBadRequest, "%.200s: %v", address, errPrivate).
			advise("This link leads to a private address, which the server never opens.")
	case err != nil:
		return nil, refuse(http.StatusBadGateway, "%v", err).
			advise("The post could not be fetched. Check that the link opens without logging in, and try again.")
	}
	return parsed, nil
}
