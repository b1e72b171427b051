package main

import (
	"net"

	"github.com/pkg/browser"

	"hearsay/internal/progress"
)

// openBrowser shows the page that is served at address. The server goes on if that fails.
func openBrowser(log progress.Log, address net.TCPAddr) {
	if address.IP.IsUnspecified() {
		address.IP = net.IPv4(127, 0, 0, 1)
	}
	page := "http://" + address.String()
	if err := browser.OpenURL(page); err != nil {
		log.Notef("no browser could be opened (%v); go to %s yourself", err, page)
	}
}
