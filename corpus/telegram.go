package corpus

import (
	"bytes"
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"hearsay/internal/textio"
	"hearsay/thread"
)

// telegram reads Telegram Desktop's result.json, of one chat or of a whole account.
// It is one object of any size, so it is read message by message.
type telegram struct{}

var (
	telegramChatType = regexp.MustCompile(`"type"\s*:\s*"((public|private)_(channel|supergroup|group)|` +
		`personal_chat|bot_chat|saved_messages|replies)"`)
	telegramAccount = regexp.MustCompile(`^\{\s*("about"\s*:\s*"[^\n]*Telegram|"(personal_information|chats)"\s*:\s*\{)`)
)

func (telegram) matches(p piece) bool {
	if !bytes.HasPrefix(p.head, []byte("{")) {
		return false
	}
	before, _, found := bytes.Cut(p.head, []byte(`"messages"`))
	return found && (telegramChatType.Match(before) || bytes.Contains(p.head, []byte(`"date_unixtime"`))) ||
		telegramAccount.Match(p.head[:min(len(p.head), 2<<10)])
}

func (telegram) read(in *input, p piece) error {
	guard, decoder := newGuardedDecoder(p.content)
	export := &telegramExport{in: in, file: p.file, guard: guard, decoder: decoder}
	return withLine(export.readChat(), decoder, guard)
}

type telegramExport struct {
	in      *input
	file    *file
	guard   *textio.Guard
	decoder *jsontext.Decoder
	chats   int
}

type telegramChat struct {
	id, kind, name string
	scope          string
	services       map[scalar]bool
	// Its messages wait for its end, since its id and type may follow them.
	messages []*telegramMessage
}

// readChat also reads the account, whose chats lie in chats.list and left_chats.list.
func (x *telegramExport) readChat() error {
	x.chats++
	chat := &telegramChat{scope: x.file.scope() + ":" + strconv.Itoa(x.chats), services: map[scalar]bool{}}
	err := eachMember(x.decoder, func(name string) error {
		x.guard.StartRecord()
		switch name {
		case "chats", "left_chats":
			return x.readChat()
		case "list":
			return eachItem(x.decoder, x.readChat)
		case "messages":
			return eachItem(x.decoder, func() error { return x.readMessage(chat) })
		}
		raw, err := x.decoder.ReadValue()
		switch value := string(scalarOf(raw)); name {
		case "id":
			chat.id, chat.scope = value, "telegram "+value // which joins several exports of one chat
		case "type":
			chat.kind = value
		case "name":
			chat.name = value
		}
		return err
	})
	for i, m := range chat.messages {
		chat.messages[i] = nil
		if err := x.in.bad(m.at, "record", x.in.addPost(chat.entry(m))); err != nil {
			return err
		}
	}
	return err
}

type telegramMessage struct {
	at        place
	ID        scalar         `json:"id"`
	Type      string         `json:"type"`
	Date      scalar         `json:"date"` // in the zone of whoever exported it
	Unix      scalar         `json:"date_unixtime"`
	Edited    scalar         `json:"edited"`
	From      scalar         `json:"from"`
	FromID    scalar         `json:"from_id"`
	Parent    scalar         `json:"reply_to_message_id"`
	Elsewhere scalar         `json:"reply_to_peer_id"`
	Text      jsontext.Value `json:"text"` // a string, or a list of strings and of marked parts
	Sticker   string         `json:"sticker_emoji"`
	Poll      struct {
		Question scalar `json:"question"`
	} `json:"poll"`
	Reactions list[struct {
		Count scalar `json:"count"`
	}] `json:"reactions"`
}

func (x *telegramExport) readMessage(chat *telegramChat) error {
	raw, err := x.decoder.ReadValue()
	if err != nil {
		return err
	}
	x.guard.StartRecord()
	at := place{x.file, x.guard.LineBefore(raw, x.decoder.UnreadBuffer())}
	m, err := decode[telegramMessage](raw)
	if err != nil {
		return x.in.bad(at, "record", err)
	}
	if m.Type == "service" {
		x.in.Skipped["service message"]++
		chat.services[m.ID] = true
		return nil
	}
	m.at, chat.messages = at, append(chat.messages, &m)
	return nil
}

func (chat *telegramChat) entry(m *telegramMessage) entry {
	// In a forum, every message answers the service message that opened its topic.
	if chat.services[m.Parent] || m.Elsewhere != "" && !strings.HasSuffix(string(m.Elsewhere), cmp.Or(chat.id, "?")) {
		m.Parent = ""
	}
	post := thread.Post{
		ID: string(m.ID), Parent: string(m.Parent), Time: cmp.Or(m.Unix, m.Date).timeOrZero(),
		Author: cmp.Or(string(m.From), string(m.FromID), chat.name),
		Meta:   thread.Meta{Edited: new(m.Edited.timeOrZero().Year() > 1970)},
	}
	post.Text, post.Meta.Links = telegramText(m.Text)
	post.Text = cmp.Or(post.Text, string(m.Poll.Question), m.Sticker)
	likes := 0
	for _, reaction := range m.Reactions {
		likes += reaction.Count.amount()
		post.Meta.Likes = &likes
	}
	if linkable := strings.HasSuffix(chat.kind, "_supergroup") || strings.HasSuffix(chat.kind, "_channel"); linkable &&
		digits.MatchString(chat.id+post.ID) && chat.id != "" {
		post.Meta.URL = "https://t.me/c/" + chat.id + "/" + post.ID
	}
	return entry{Post: post, at: m.at, platform: "telegram", scope: chat.scope}
}

func telegramText(raw jsontext.Value) (string, []string) {
	if raw.Kind() != '[' {
		return string(scalarOf(raw)), nil
	}
	var text strings.Builder
	var links []string
	parts, _ := decode[list[jsontext.Value]](raw)
	for _, part := range parts {
		marked := piece{members: membersOf(part)}
		text.WriteString(string(cmp.Or(scalarOf(part), marked.text("text"))))
		link := string(marked.text("href"))
		if marked.text("type") == "link" {
			if link = string(marked.text("text")); !strings.Contains(link, "://") { // as it was typed
				link = "https://" + link
			}
		}
		links = append(links, link)
	}
	return text.String(), distinct(links)
}
