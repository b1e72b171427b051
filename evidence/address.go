package evidence

import (
	"net"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/net/idna"
	"mvdan.cc/xurls/v2"

	"hearsay/thread"
)

var inText = sync.OnceValue(func() *regexp.Regexp {
	web, _ := xurls.StrictMatchingScheme("https?://") // it fails only for a broken pattern
	return web
})

// Address returns an address as it is safe to link to, and the host that it really leads to, in ASCII, so that
// look-alike letters show. Both are empty for all but http and https.
func Address(raw string) (address, site string) {
	u := parse(raw)
	if u == nil {
		return "", ""
	}
	return u.String(), siteOf(u)
}

func parse(raw string) *url.URL {
	u, err := url.Parse(strings.TrimSpace(raw))
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" {
		return nil
	}
	u.User = nil // the first half of https://trusted.example@other.example
	if net.ParseIP(u.Hostname()) == nil {
		host, err := hostNames.ToASCII(u.Hostname())
		if err != nil || strings.ContainsFunc(host, notOfHost) {
			return nil
		}
		u.Host = strings.TrimSuffix(host+":"+u.Port(), ":")
	}
	// The parser leaves a query as it came, with any blanks and overrides.
	var query strings.Builder
	for _, r := range u.RawQuery {
		if r <= ' ' || r > '~' || strings.ContainsRune(`"<>\`, r) {
			query.WriteString(url.PathEscape(string(r)))
		} else {
			query.WriteRune(r)
		}
	}
	u.RawQuery = query.String()
	return u
}

// hostNames maps a name as browsers do.
var hostNames = idna.New(idna.MapForLookup(), idna.StrictDomainName(false), idna.CheckHyphens(false))

func notOfHost(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-._", r)
}

func siteOf(u *url.URL) string {
	return strings.TrimSuffix(strings.TrimPrefix(u.Hostname(), "www."), ".")
}

// page is the same for the addresses of one page, whatever their scheme, fragment and marks of tracking.
func page(u *url.URL) string {
	query := slices.DeleteFunc(strings.Split(u.RawQuery, "&"), func(part string) bool {
		name, _, _ := strings.Cut(part, "=")
		return strings.HasPrefix(name, "utm_") || slices.Contains([]string{"", "fbclid", "gclid", "igshid", "ref_src"}, name)
	})
	slices.Sort(query)
	return siteOf(u) + ":" + u.Port() + strings.TrimSuffix(u.Path, "/") + "?" + strings.Join(query, "&")
}

// Pages names the pages that a post cites, so that two addresses of one page get one name.
func Pages(post thread.PostReading) (names []string) {
	for _, u := range cited(post) {
		names = append(names, page(u))
	}
	return names
}

// addressEnds parts an address from closing quotes, and from the next clause in scripts that set no blank there.
var addressEnds = strings.NewReplacer(
	"，", " ", "。", " ", "、", " ", "！", " ", "？", " ", "；", " ", "）", " ", "】", " ", "」", " ", "』", " ", "》", " ",
	"”", " ", "“", " ", "’ ", " ", "’.", " ", "’,", " ", "‘", " ", "»", " ", "«", " ", "›", " ", "‹", " ", `\_`, "_",
)

// cited returns the addresses that the platform gives for a post, and those in its text.
func cited(post thread.PostReading) (found []*url.URL) {
	for _, raw := range post.Links {
		if u := parse(raw); u != nil {
			found = append(found, u)
		}
	}
	if !strings.Contains(post.Text, "://") {
		return found
	}
	expanded := len(found) > 0
	for word := range strings.FieldsSeq(addressEnds.Replace(post.Text + " ")) {
		if !strings.Contains(word, "://") { // the pattern is slow
			continue
		}
		for _, at := range inText().FindAllStringIndex(word, -1) {
			u, rest := parse(word[at[0]:at[1]]), word[at[1]:]
			cut := strings.HasPrefix(rest, "…") || expanded && strings.HasPrefix(rest, "...")
			if u != nil && !cut && (!expanded || u.Host != "t.co") {
				found = append(found, u)
			}
		}
	}
	return found
}
