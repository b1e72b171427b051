// Screenshot saves pictures of pages, for a look after changing their design:
// a light one at desktop width and a dark one at phone width.
//
//	go run ./internal/browsertest/screenshot FOLDER PAGE...
//
// A page is a file, or an address on your own server.
package main

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/chromedp/chromedp"

	"hearsay/internal/browsertest"
)

var screens = []struct {
	name, scheme string
	width        int64
}{{"desktop", "light", browsertest.Desktop}, {"phone", "dark", browsertest.Phone}}

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "screenshot:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	if len(args) < 2 {
		return errors.New("give a folder, and one page or more")
	}
	if err := os.MkdirAll(args[0], 0o755); err != nil {
		return err
	}
	tab, stop, err := browsertest.Start(context.Background())
	if err != nil {
		return err
	}
	defer stop()
	for _, page := range args[1:] {
		if err := shoot(tab, page, args[0]); err != nil {
			return fmt.Errorf("%s: %w", page, err)
		}
	}
	return nil
}

func shoot(tab context.Context, page, folder string) error {
	path, err := filepath.Abs(page)
	if err != nil {
		return err
	}
	address := (&url.URL{Scheme: "file", Path: path}).String()
	if strings.HasPrefix(page, "http://") {
		address = page
	}
	for _, screen := range screens {
		if err := chromedp.Do(
			tab, browsertest.Screen(screen.width, screen.scheme), chromedp.Navigate(address),
		); err != nil {
			return err
		}
		picture, err := chromedp.Run(tab, chromedp.FullScreenshot(100))
		if err != nil {
			return err
		}
		name := filepath.Join(folder, strings.TrimSuffix(filepath.Base(page), ".html")+"-"+screen.name+".png")
		if err := os.WriteFile(name, picture, 0o644); err != nil {
			return err
		}
		fmt.Println(name)
	}
	return nil
}
