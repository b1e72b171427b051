package pasted

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"hearsay/internal/format"
	"hearsay/thread"
)

const (
	chatDate = `(?P<date>\d{1,4}(?:[./-] ?\d{1,4}){1,2}|\pL{3,9} \d\d?, \d{4}|\d\d? \pL{3,9} \d{4})` +
		`\.?(?: ?(?:г|р|r)\.)?`
	// The half of the day may stand on either side of the clock, and so may a word for "at".
	chatClock = `(?P<before>[^\d\]]{0,16}?)(?P<hour>\d\d?)[:.h](?P<minute>\d\d)(?:[:.](?P<second>\d\d))?` +
		`(?P<after>[^\d\],–-]{0,16}?)`
)

var (
	afternoon = regexp.MustCompile(`(?i)\bp\.? ?m\b|nachm|abends|mittags|tarde|noche|noite|afternoon|evening|ös|` +
		`下午|晚上|中午|傍晚|午後|오후|م|μ\.μ|\bch\b`)
	morning = regexp.MustCompile(`(?i)\ba\.? ?m\b|vorm|nachts|madrugada|öö|上午|凌晨|午前|오전|ص|π\.μ|\bsa\b`)
)

// chatMessage is a post whose date may still be either of two.
type chatMessage struct {
	thread.Post
	line  int
	date  format.Scalar
	clock time.Duration
}

// plainStamp gives the start of a line plain digits and blanks, and no marks of direction.
func plainStamp(line string) string {
	end := strings.Index(line, ": ")
	if end < 0 {
		end = len(line)
	}
	return strings.Map(func(c rune) rune {
		switch {
		case c == '\u200e' || c == '\u200f' || c >= '\u202a' && c <= '\u202e' || c == '\ufeff':
			return -1
		case c == '\u202f' || c == '\u00a0':
			return ' '
		case c >= '٠' && c <= '٩' || c >= '۰' && c <= '۹':
			return '0' + c%16
		}
		return c
	}, line[:end]) + line[end:]
}

// readStamp reads the date and the clock that open a line. The rest is the message's text.
func readStamp(line string, stamps ...*regexp.Regexp) (m chatMessage, opens bool) {
	line = plainStamp(line)
	for _, stamp := range stamps {
		match := stamp.FindStringSubmatch(line[:min(len(line), 100)])
		if match == nil {
			continue
		}
		part := func(name string) string { return match[stamp.SubexpIndex(name)] }
		number := func(name string) time.Duration { return time.Duration(format.Scalar(part(name)).Amount()) }
		hour, half := number("hour"), part("before")+" "+part("after")
		if afternoon.MatchString(half) && hour < 12 {
			hour += 12
		} else if morning.MatchString(half) && hour == 12 {
			hour = 0
		}
		m.date = format.Scalar(yearFirst.ReplaceAllString(strings.ReplaceAll(part("date"), ". ", "."), "$3.$2.$1"))
		m.clock, m.Text = hour*time.Hour+number("minute")*time.Minute+number("second")*time.Second, line[len(match[0]):]
		return m, true
	}
	return m, false
}

// yearFirst finds 2024/10/27, which becomes 27.10.2024, whose order is certain too.
var yearFirst = regexp.MustCompile(`^(\d{4})[./-](\d\d?)[./-](\d\d?)$`)

// chatMessages gives each message the lines up to the next.
func chatMessages(text string, open func(line string) (chatMessage, bool)) (messages []chatMessage) {
	lines := strings.Split(lineFeeds.Replace(text), "\n")
	for i, line := range lines {
		if m, opens := open(line); opens {
			m.line = i + 1
			messages = append(messages, m)
		}
	}
	for i, m := range slices.Backward(messages) {
		messages[i].Text = strings.TrimSpace(m.Text + "\n" + strings.Join(lines[m.line:], "\n"))
		lines = lines[:m.line-1]
	}
	return messages
}

// addChat makes one thread of what people wrote, since a chat as text has no links between its messages.
func addChat(in *format.Input, p format.Piece, platform string, messages []chatMessage) error {
	var calendar format.Calendar
	for _, m := range messages {
		calendar.See(m.date)
	}
	messages = slices.DeleteFunc(messages, func(m chatMessage) bool {
		if m.Author == "" {
			in.Skipped[format.SkippedNotice]++
		} else if m.Text == "" {
			in.Skipped["attachment or deleted message"]++
		}
		return m.Author == "" || m.Text == ""
	})
	if len(messages) == 0 {
		return fmt.Errorf("%w: the chat has only notices and attachments", format.ErrUnknownFormat)
	}
	source, claim := "source", strings.TrimSpace(in.Options.Claim)
	// Where the claim is no message's, all answer it.
	if at := slices.IndexFunc(messages, func(m chatMessage) bool { return strings.Contains(m.Text, claim) }); at >= 0 {
		format.Count(in.Skipped, "message before the claim", at)
		messages, source = messages[at:], strconv.Itoa(messages[at].line)
	}
	if claim == "" {
		in.Notes = append(in.Notes, p.Name+": a chat does not say what answers what, so its first message is the source; "+
			"to start from another, give some of its words with --claim")
	}
	d := in.Open(p.Place, format.Scoped{Scope: p.Scope(), ID: source})
	d.SourceID, d.TopLevel = source, true
	for _, m := range messages {
		// The clock is that of the phone, whose zone the export does not give.
		if day, err := calendar.Time(m.date); err == nil {
			m.Time = day.Add(m.clock)
		}
		m.ID = strconv.Itoa(m.line)
		e := format.Entry{Post: m.Post, At: p.Place, Platform: platform}
		if err := in.Bad(p.AtLine(m.line), "row", in.AddTo(d, e)); err != nil {
			return err
		}
	}
	return nil
}
