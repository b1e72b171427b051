package pasted

import (
	"regexp"
	"strings"

	"hearsay/internal/format"
)

// WhatsApp reads an exported chat, or messages copied from one.
type WhatsApp struct{}

// chatStamps open a message on iOS, on Android, and where it was copied.
var chatStamps = []*regexp.Regexp{
	regexp.MustCompile(`^\[` + chatDate + `[,،]? ` + chatClock + `\] `),
	regexp.MustCompile(`^` + chatDate + `[,،]? ` + chatClock + `(?: [-–]|:) `),
	regexp.MustCompile(`^\[` + chatClock + `, ` + chatDate + `\] `),
}

var (
	chatName = regexp.MustCompile(`^(?:~ ?)?((?:[^:"“„«]|"[^:"]*"|“[^:”]*”){1,50}):(?: |$)`)
	// What stands for a picture or a deleted message, or is added to an edited one.
	chatFiller = regexp.MustCompile(`^(<[^<>\n]+>|null|(image|video|audio|sticker|GIF) omitted|` +
		`\S+\.\w{3,4} \([^()\n]+\)|This message was deleted\.?|You deleted this message\.?)(\n|$)|` +
		`\s*(\x{200e}<[^<>\n]+>|<This message was edited>|\x{200e}\pL+ omitted)$`)
)

const leftToRight = "\u200e" // opens what iOS writes in a person's name

// openWhatsApp reads the line that begins a message. A notice has no author.
func openWhatsApp(line string) (chatMessage, bool) {
	m, opens := readStamp(line, chatStamps...)
	if name := chatName.FindStringSubmatch(m.Text); name != nil {
		m.Author, m.Text = name[1], m.Text[len(name[0]):]
	}
	return m, opens
}

// Matches asks that the first line is a message's, and that someone wrote one, which a program's log lacks.
func (WhatsApp) Matches(p format.Piece) bool {
	if !p.IsFile() || !p.Named && !strings.HasSuffix(strings.ToLower(p.Path), ".txt") {
		return false
	}
	for i, line := range strings.SplitN(lineFeeds.Replace(string(p.Head)), "\n", 100) {
		m, opens := openWhatsApp(line)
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
	messages := chatMessages(text, openWhatsApp)
	opened := false
	for i := range messages {
		m := &messages[i]
		if strings.HasPrefix(m.Text, leftToRight) || !opened && strings.Contains(m.Text, "end-to-end encrypt") {
			m.Author = ""
		}
		m.Text, opened = strings.TrimSpace(chatFiller.ReplaceAllString(m.Text, "")), opened || m.Author != ""
	}
	return addChat(in, p, "whatsapp", messages)
}
