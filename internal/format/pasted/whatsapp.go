package pasted

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"hearsay/internal/format"
	"hearsay/thread"
)

// WhatsApp reads an exported chat, or messages copied from one. It has no links between messages, so it is one thread.
type WhatsApp struct{}

const (
	chatDate = `(?P<date>\d{1,4}(?:[./-] ?\d{1,4}){1,2})\.?(?: ?(?:г|р|r)\.)?`
	// The half of the day may stand on either side of the clock, and so may a word for "at".
	chatClock = `(?P<before>[^\d\]]{0,16}?)(?P<hour>\d\d?)[:.h](?P<minute>\d\d)(?:[:.](?P<second>\d\d))?(?P<after>[^\d\],–-]{0,16}?)`
)

// chatStamps open a message on iOS, on Android, and where it was copied.
var chatStamps = []*regexp.Regexp{
	regexp.MustCompile(`^\[` + chatDate + `[,،]? ` + chatClock + `\] `),
	regexp.MustCompile(`^` + chatDate + `[,،]? ` + chatClock + `(?: [-–]|:) `),
	regexp.MustCompile(`^\[` + chatClock + `, ` + chatDate + `\] `),
}

var (
	afternoon = regexp.MustCompile(`(?i)\bp\.? ?m\b|nachm|abends|mittags|tarde|noche|noite|afternoon|evening|ös|下午|晚上|中午|傍晚|午後|오후|م|μ\.μ|\bch\b`)
	morning   = regexp.MustCompile(`(?i)\ba\.? ?m\b|vorm|nachts|madrugada|öö|上午|凌晨|午前|오전|ص|π\.μ|\bsa\b`)
	chatName  = regexp.MustCompile(`^(?:~ ?)?([^:"“„«]{1,50}):(?: |$)`)
	// What stands for a picture or a deleted message, or is added to an edited one.
	chatFiller = regexp.MustCompile(`^(<[^<>\n]+>|null|\S+\.\w{3,4} \([^()\n]+\)|This message was deleted\.?|You deleted this message\.?)(\n|$)|` +
		`\s*(\x{200e}<[^<>\n]+>|<This message was edited>|\x{200e}\pL+ omitted)$`)
)

const leftToRight = "\u200e" // opens what iOS writes in a person's name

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

// openMessage reads the line that begins a message. A notice has no author.
func openMessage(line string) (m chatMessage, opens bool) {
	line = plainStamp(line)
	for _, stamp := range chatStamps {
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
		m.date = format.Scalar(strings.ReplaceAll(part("date"), " ", ""))
		m.clock, m.Text = hour*time.Hour+number("minute")*time.Minute+number("second")*time.Second, line[len(match[0]):]
		if name := chatName.FindStringSubmatch(m.Text); name != nil {
			m.Author, m.Text = name[1], m.Text[len(name[0]):]
		}
		return m, true
	}
	return m, false
}

// Matches asks that the first line is a message's, and that someone wrote one, which a program's log lacks.
func (WhatsApp) Matches(p format.Piece) bool {
	if !p.IsFile() || !p.Named && !strings.HasSuffix(strings.ToLower(p.Path), ".txt") {
		return false
	}
	for i, line := range bytes.SplitN(p.Head, []byte("\n"), 100) {
		m, opens := openMessage(string(line))
		if i == 0 && !opens {
			return false
		} else if m.Author != "" {
			return true
		}
	}
	return false
}

func (WhatsApp) Read(in *format.Input, p format.Piece) error {
	text, err := readText(in, p)
	if err != nil {
		return err
	}
	messages, calendar := chatMessages(text, &in.Account)
	if len(messages) == 0 {
		return fmt.Errorf("%w: the chat has only notices and attachments", format.ErrUnknownFormat)
	}
	source, claim := strconv.Itoa(messages[0].line), strings.TrimSpace(in.Options.Claim)
	if at := slices.IndexFunc(messages, func(m chatMessage) bool { return strings.Contains(m.Text, claim) }); at < 0 {
		source = "source" // the claim is no message's, so all answer it
	} else {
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
		if err := in.Bad(p.AtLine(m.line), "row", in.AddTo(d, format.Entry{Post: m.Post, At: p.Place, Platform: "whatsapp"})); err != nil {
			return err
		}
	}
	return nil
}

// chatMessages returns what people wrote, and counts the rest.
func chatMessages(text string, a *format.Account) (messages []chatMessage, calendar format.Calendar) {
	lines := strings.Split(lineFeeds.Replace(text), "\n")
	for i := 0; i < len(lines); {
		m, opens := openMessage(lines[i])
		m.line = i + 1
		for i++; i < len(lines); i++ {
			if _, next := openMessage(lines[i]); next {
				break
			}
		}
		m.Text = strings.TrimSpace(strings.Join(append([]string{m.Text}, lines[m.line:i]...), "\n"))
		m.date = yearLast(m.date)
		calendar.See(m.date)
		isNotice := m.Author == "" || strings.HasPrefix(m.Text, leftToRight) ||
			len(messages) == 0 && strings.Contains(m.Text, "end-to-end encrypt")
		switch m.Text = strings.TrimSpace(chatFiller.ReplaceAllString(m.Text, "")); {
		case !opens:
		case isNotice:
			a.Skipped[format.SkippedNotice]++
		case m.Text == "":
			a.Skipped["attachment or deleted message"]++
		default:
			messages = append(messages, m)
		}
	}
	return messages, calendar
}

var yearFirst = regexp.MustCompile(`^(\d{4})[./-](\d\d?)[./-](\d\d?)$`)

// yearLast writes 2024/10/27 as 27.10.2024, whose order is certain too.
func yearLast(date format.Scalar) format.Scalar {
	return format.Scalar(yearFirst.ReplaceAllString(string(date), "$3.$2.$1"))
}
