package pasted

import (
	"regexp"
	"strings"

	"hearsay/internal/format"
)

// Discord reads the plain text that DiscordChatExporter writes. Its JSON and CSV are tables.
type Discord struct{}

var (
	discordHeader = regexp.MustCompile(`^={20,}\s+Guild: `)
	// A message ends in sections such as {Reactions}, and the file in a count between two rules.
	discordExtras = regexp.MustCompile(`(?s)(^|\n)(\{(Attachments|Embed|Reactions|Stickers)\}|={20,}) *(\n.*)?$`)
	discordNotice = regexp.MustCompile(`^(Joined the server|Pinned a message|Started a thread)\.$`)
)

// Matches looks for the exporter's header.
func (Discord) Matches(p format.Piece) bool { return discordHeader.Match(p.Head) }

func (Discord) Read(in *format.Input, p format.Piece) error {
	text, err := readText(in, p)
	if err != nil {
		return err
	}
	messages := chatMessages(text, func(line string) (chatMessage, bool) {
		m, opens := readStamp(line, chatStamps[0])
		m.Author, m.Text = strings.TrimSuffix(strings.TrimSpace(m.Text), " (pinned)"), ""
		return m, opens
	})
	for i := range messages {
		m := &messages[i]
		if m.Text = strings.TrimSpace(discordExtras.ReplaceAllString(m.Text, "")); discordNotice.MatchString(m.Text) {
			m.Author = ""
		}
	}
	return addChat(in, p, "discord", messages)
}
