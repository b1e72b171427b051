package format

import (
	"strings"

	"golang.org/x/net/html"
)

// PlainText returns the words of a post's HTML, and the links that are no
// mention or hashtag. The "RE:" line that a Mastodon server adds to a quote is not the
// author's, so only its link is kept.
func PlainText(content string) (string, []string) {
	var (
		text  strings.Builder
		links []string
		added string // the element that holds that line, while it is open
		depth int    // of elements of that name
	)
	for tokens := html.NewTokenizer(strings.NewReader(content)); tokens.Next() != html.ErrorToken; {
		token := tokens.Token()
		if depth == 0 && strings.Contains(attribute(token, "class"), "quote-inline") {
			added = token.Data
		}
		switch {
		case token.Data != added:
		case token.Type == html.StartTagToken:
			depth++
		case token.Type == html.EndTagToken:
			if depth--; depth <= 0 {
				added, depth = "", 0
			}
		}
		switch {
		case token.Type == html.TextToken:
			if depth == 0 {
				text.WriteString(token.Data)
			}
		case token.Type == html.EndTagToken:
			text.WriteString(blockEnds[token.Data])
		case token.Data == "br":
			text.WriteString("\n")
		case token.Data == "a":
			class := attribute(token, "class")
			address := attribute(token, "href")
			if address != "" && !strings.Contains(class, "mention") && !strings.Contains(class, "hashtag") {
				links = append(links, address)
			}
		}
	}
	return strings.TrimSpace(text.String()), links
}

var blockEnds = map[string]string{
	"p": "\n\n", "pre": "\n\n", "h1": "\n\n", "h2": "\n\n", "h3": "\n\n", "blockquote": "\n", "li": "\n",
}

func attribute(token html.Token, name string) string {
	for _, attr := range token.Attr {
		if attr.Key == name {
			return attr.Val
		}
	}
	return ""
}
