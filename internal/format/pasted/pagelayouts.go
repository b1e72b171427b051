package pasted

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"hearsay/internal/format"
	"hearsay/thread"
)

// The layouts are those of the sites in English.
const (
	numberPattern = `\d[\d.,]*\s?[KkMm]?`
	agoPattern    = `(?:\d+ ?(?:s|m|h|d|w|mo|y|sec|min|hr|yr|second|minute|hour|day|week|month|year)s?\.? ago|just now)`
	monthPattern  = `(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*`
	dayPattern    = `(?:` + monthPattern + ` \d\d?(?:, \d{4})?|\d\d? ` +
		monthPattern + `(?:,? \d{4})?|\d\d?[/.]\d\d?[/.]\d{2,4})`
	clockPattern = `\d\d?:\d\d(?: ?[AaPp][Mm])?`
	agePattern   = `(?:now|\d+ ?(?:s|m|h|d|w|mo|y)|` + dayPattern + `)`
)

// timelinePage is X's, and Bluesky's, which differs in its handles.
var timelinePage = page{
	opens: anyLine(`Conversation`),
	closes: anyLine(`Discover more`, `More Tweets`, `Relevant people`, `New to X\?`, `What’s happening`, `Trending now`,
		`Live on X`, `Terms of Service`, `Trending in [A-Z][\w ]{1,25}`, `More feeds`, `(?:Feedback|Privacy) ?[·•].*`),
	headings: timelineHeadings,
	clutter: anyLine(`[·•]`, `Show more`, `Image`, `GIF`, `ALT`, `Embedded video`,
		`\d\d?:\d\d(?: / \d\d?:\d\d)?`, `Follow`,
		`Following`, `Subscribe`, `Translate(?: post| Tweet)?`, `Show translation`, `Show (?:more )?replies`, `Reply`, `Post`,
		`Thread`, `See new posts`, `Show (?:probable spam|this thread|additional replies.*)`, `Read (?:\d+ )?more repl\w+`,
		`Continue thread.*`, `This (?:Post|Tweet) (?:is|was) .* Learn more`,
		`(?:Parody|Commentary|Fan) account`, `Automated(?: by @\w+)?`, `Search`, `Discover`),
	footer: anyLine(timestampPattern, `Quote(?: Tweet)?`, `Post your reply`, `Write your reply`,
		`Every(?:body|one) can reply`,
		`Readers added context.*`, `(?:`+numberPattern+` ?(?i:views?|reposts?|retweets?|quotes?|likes?|repl(?:y|ies)|saves?|`+
			`bookmarks?)[ ,·]*)+`,
		numberPattern+`(?:\s+`+numberPattern+`){2,}`),
	likes: timelineLikes,
	title: func([]string) thread.Post { return thread.Post{} },
}

const timestampPattern = `(?:Last edited )?(?:` + clockPattern + ` ?· ?` + dayPattern + `|` +
	dayPattern + `(?: at |,? )` + clockPattern + `).*`

var (
	handleLine    = regexp.MustCompile(`^(?:(.{1,60}?) +)?@([\w.-]+)(?: *([·•]) *(` + agePattern + `)?)?$`)
	ageLine       = anyLine(`[·•]? *` + agePattern)
	timestampLine = anyLine(timestampPattern)
	replyingLine  = regexp.MustCompile(`^Reply(?:ing)? to(?: +@?([\w.-]+).*)?$`)
	alsoReplying  = anyLine(`and(?: @[\w.-]+| \d+ others?)?`, `\d+ others?`)
	likesLine     = regexp.MustCompile(`(?i)(` + numberPattern + `) likes?\b`)
)

// timelineHeadings finds a name, a handle and an age. The page's own post has
// no age but a timestamp below it, and a mention may stand alone on a line too.
func timelineHeadings(lines []string) (string, []heading) {
	var found []heading
	for i, line := range lines {
		match := handleLine.FindStringSubmatch(line)
		if match == nil {
			continue
		}
		h := heading{start: i, end: i + 1, author: match[2], dated: match[4] != ""}
		if match[1] == "" && i > 0 && isDisplayName(lines[i-1]) {
			h.start--
		}
		if next := lineAt(lines, h.end); !h.dated && (next == "·" || next == "•") {
			h.end++
		}
		switch next := lineAt(lines, h.end); {
		case !h.dated && ageLine.MatchString(next):
			h.end, h.dated = h.end+1, true
		case next == "Ad" || next == "Promoted":
			h.dated, h.advert = true, true
		}
		h.advert = h.advert || strings.HasPrefix(lineAt(lines, h.start-1), "Quote") && len(lineAt(lines, h.start-1)) < 12
		if h.dated || match[1] == "" || i == 0 {
			found = append(found, h.withAddressee(lines))
		}
	}
	found = withoutMentions(lines, found)
	if slices.ContainsFunc(found, func(h heading) bool { return strings.Contains(h.author, ".") }) {
		return format.Bluesky, found
	}
	return format.Twitter, found
}

func isDisplayName(line string) bool {
	return len([]rune(line)) <= 64 && !counter.MatchString(line) && !replyingLine.MatchString(line) && line != "and"
}

func (h heading) withAddressee(lines []string) heading {
	match := replyingLine.FindStringSubmatch(lineAt(lines, h.end))
	if match == nil {
		return h
	}
	h.end, h.answers = h.end+1, match[1]
	for next := lineAt(lines, h.end); match[1] == "" && loneMention.MatchString(next) || alsoReplying.MatchString(next); {
		if h.end++; strings.HasPrefix(next, "@") {
			h.answers = cmp.Or(h.answers, next[1:])
		}
		next = lineAt(lines, h.end)
	}
	return h
}

// withoutMentions keeps, of the handles with no age, only that of the page's own post.
func withoutMentions(lines []string, candidates []heading) (found []heading) {
	stamp := slices.IndexFunc(lines, timestampLine.MatchString)
	anyDated := slices.ContainsFunc(candidates, func(h heading) bool { return h.dated })
	own := -1
	for i, h := range candidates {
		above := lineAt(lines, h.start-1)
		switch {
		case h.dated && !h.advert && h.start < stamp:
			own = -1 // what came before it is an ancestor's text, or the menu's own account
		case h.dated, h.start > stamp && (stamp >= 0 || i > 0):
		case own < 0 && lineAt(lines, h.start) != "@"+h.author, own < 0 && h.start == 0,
			counter.MatchString(above), above == "Post", above == "Sort":
			own = i
		}
	}
	for i, h := range candidates {
		h.source = i == own
		if len(found) > 0 && h.start < found[len(found)-1].end {
			continue
		}
		if h.dated || h.source || !anyDated && stamp < 0 && lineAt(lines, h.start) != "@"+h.author {
			h.dated = h.dated || h.source && stamp >= 0
			found = append(found, h)
		}
	}
	return found
}

// timelineLikes knows the counters apart only where none is left out for being 0.
func timelineLikes(platform string, footer []string) *int {
	var counters []string
	for _, line := range footer {
		if likes := format.Submatch(likesLine, line); likes != "" {
			return format.Scalar(likes).Tally()
		}
		if !counter.MatchString(line) {
			break
		}
		counters = append(counters, line)
	}
	if platform == format.Twitter && len(counters) == 4 || platform == format.Bluesky && len(counters) == 3 {
		return format.Scalar(counters[2]).Tally()
	}
	return nil
}

var youTubePage = page{
	closes:   anyLine(`Top is selected, so you.*`),
	headings: youTubeHeadings,
	clutter:  anyLine(`Read more`, `Show (?:less|more replies)`, `Translate to \w+`, `Pinned by .*`, `[·•]`),
	footer: anyLine(`Reply`, `Like`, `Dislike`, `(?:[·•] )?`+numberPattern+` repl(?:y|ies)`, `Hide replies`,
		numberPattern+`\s+Reply`, numberPattern+` Comments(?:.{0,3}Sort by)?`, `Sort (?:by|comments)`, `Add a comment.*`),
	likes: func(_ string, footer []string) *int {
		first, _, _ := strings.Cut(lineAt(footer, 0), "Reply")
		return format.Scalar(first).Tally()
	},
	title: func(above []string) thread.Post {
		if i := slices.IndexFunc(above, subscribersLine.MatchString); i > 1 {
			return thread.Post{Text: above[i-2], Author: above[i-1]}
		}
		return typedAbove(above)
	},
}

var (
	subscribersLine = anyLine(numberPattern + ` subscribers?`)
	youTubeHeading  = regexp.MustCompile(`^(@[^\s•]+)[\s•]+` + agoPattern + `(?: \(edited\))?$`)
	openingMention  = regexp.MustCompile(`^@([^\s,:]+)`)
)

func youTubeHeadings(lines []string) (_ string, found []heading) {
	for i, line := range lines {
		for _, length := range []int{1, 2} {
			if !strings.HasPrefix(line, "@") || i+length > len(lines) {
				break
			}
			if author := format.Submatch(youTubeHeading, strings.Join(lines[i:i+length], " ")); author != "" {
				answers := format.Submatch(openingMention, lineAt(lines, i+length))
				found = append(found, heading{start: i, end: i + length, author: author, dated: true, answers: answers})
				break
			}
		}
	}
	return format.YouTube, found
}

var redditPage = page{
	closes: anyLine(`Community Info Section`, `New to Reddit\?`, `More posts you may like`, `Top Posts`,
		`Reddit Rules.*`),
	headings: redditHeadings,
	clutter: anyLine(`[·•]`, `OP`, `MOD`, `[·•]? ?[Ee]dited `+agoPattern, `\S+ avatar`, `User avatar`,
		`Profile Badge .*`, `emoji:.*`,
		`Top \d+% (?:Commenter|Poster)`, `Comment Image`, `Read more`, `Go to \w+`, `Skip to main content`, `Join`,
		`r/\w+ - .*`, `Archived post\..*`, `Comment (?:deleted by user|removed by \w+)`, `Cake icon`),
	footer: anyLine(`(?:(?:Upvote|Downvote|Vote|Reply|reply|Award|Give Award|Share|Report|Save|Follow|Go to comments|`+
		`permalink|embed|save|parent|report|give award|share|hide)\s*(?:-?`+numberPattern+`\s*)?)+`,
		numberPattern+` [Cc]omments?(?:share.*)?`, `\d+ more repl(?:y|ies)`, `More replies`, `load more comments.*`,
		`Continue this thread.*`, `Comments Section`, `Sort by:.*`, `Open comment sort options`, `Join the conversation`,
		`Add a comment`),
	likes: func(_ string, footer []string) *int {
		return format.Scalar(format.Submatch(redditVotes, strings.Join(footer[:min(len(footer), 3)], " "))).Tally()
	},
	title: typedAbove,
}

const redditName = `(?:u/)?([\w-]{3,20}|\[deleted\])`

var (
	redditVotes = regexp.MustCompile(`^(?:Upvote )?(-?\d[\d.,]*[KkMm]?)(?: |$)`)
	// The lines of a heading are joined by blanks before they are matched.
	redditComments = regexp.MustCompile(`^(?:level (\d+) )?` + redditName + `(?: (?:OP|MOD|Op|Cake icon))*` +
		`(?: ?[•·] ?` + agoPattern + `| \d+(?:m|h|d|mo|y) ago)(?: ?[•·]? ?[Ee]dited ` + agoPattern + `)?$`)
	redditAdvert  = regexp.MustCompile(`^` + redditName + ` ?[•·] ?(?:Promoted|Ad)$`)
	redditSources = []*regexp.Regexp{
		regexp.MustCompile(`^r/\w+ ?[•·] ?` + agoPattern + ` ` + redditName + `$`),
		regexp.MustCompile(`^(?:r/\w+ ?[•·] ?)?Posted by ` + redditName + ` ?[•·]? ?` + agoPattern + `$`),
	}
	oldRedditComment = regexp.MustCompile(`^\[[–+-]\] ?` + redditName + `.*?(?: (-?` + numberPattern + `) points?)? ` +
		agoPattern + `.*$`)
	oldRedditSource = regexp.MustCompile(`^submitted ` + agoPattern + `.*? by ` + redditName)
	oldRedditDomain = regexp.MustCompile(` \([\w.-]+\)$`)
)

func redditHeadings(lines []string) (_ string, found []heading) {
	for i := 0; i < len(lines); i++ {
		if h, ok := redditHeadingAt(lines, i); ok && (!h.advert || len(found) > 0) {
			if h.source && slices.ContainsFunc(found, func(h heading) bool { return !h.source }) {
				found = append(found, heading{start: i, end: len(lines), advert: true}) // other posts of the community
				break
			}
			found, i = append(found, h), h.end-1
		}
	}
	return format.Reddit, found
}

func redditHeadingAt(lines []string, i int) (heading, bool) {
	const longest, longestLine = 7, 120
	h := heading{start: i, end: i + 1, dated: true}
	if match := oldRedditComment.FindStringSubmatch(lines[i]); match != nil {
		h.author, h.likes = match[1], format.Scalar(match[2]).Tally()
		return h, true
	}
	if h.author = format.Submatch(oldRedditSource, lines[i]); h.author != "" && i > 0 {
		h.start, h.source, h.text = i-1, true, oldRedditDomain.ReplaceAllString(lines[i-1], "")
		return h, true
	}
	for h.end = min(i+longest, len(lines)); h.end > i && len(lines[i]) < longestLine; h.end-- {
		if len(lines[h.end-1]) >= longestLine {
			continue
		}
		joined := strings.Join(lines[i:h.end], " ")
		if h.advert = redditAdvert.MatchString(joined); h.advert {
			return h, true
		}
		if !strings.Contains(joined, " ago") && !strings.Contains(joined, "just now") {
			continue
		}
		for _, pattern := range redditSources {
			if h.author = format.Submatch(pattern, joined); h.author != "" {
				h.source = true
				return h, true
			}
		}
		typed := h.end == i+1 && !strings.ContainsAny(joined, "•·") // as in "left 3d ago"
		if match := redditComments.FindStringSubmatch(joined); match != nil && !typed {
			h.author, h.level = match[2], format.Scalar(match[1]).Amount()
			return h, true
		}
	}
	return h, false
}
