package platform

import (
	"bytes"
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"hearsay/internal/format"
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

func (telegram) Matches(p format.Piece) bool {
	if !bytes.HasPrefix(p.Head, []byte("{")) {
		return false
	}
	before, _, found := bytes.Cut(p.Head, []byte(`"messages"`))
	return found && (telegramChatType.Match(before) || bytes.Contains(p.Head, []byte(`"date_unixtime"`))) ||
		telegramAccount.Match(p.Head[:min(len(p.Head), 2<<10)])
}

func (telegram) Read(in *format.Input, p format.Piece) error {
	guard, decoder := format.NewGuardedDecoder(p.Content)
	export := &telegramExport{in: in, file: p.File, guard: guard, decoder: decoder}
	return format.WithLine(export.readChat(), decoder, guard)
}

type telegramExport struct {
	in      *format.Input
	file    *format.File
	guard   *textio.Guard
	decoder *jsontext.Decoder
	chats   int
}

type telegramChat struct {
	id, kind, name string
	scope          string
	services       map[format.Scalar]bool
	// Its messages wait for its end, since its id and type may follow them.
	messages []*telegramMessage
}

// readChat also reads the account, whose chats lie in chats.list and left_chats.list.
func (x *telegramExport) readChat() error {
	x.chats++
	chat := &telegramChat{scope: x.file.Scope() + ":" + strconv.Itoa(x.chats), services: map[format.Scalar]bool{}}
	err := format.EachMember(x.decoder, func(name string) error {
		x.guard.StartRecord()
		switch name {
		case "chats", "left_chats":
			return x.readChat()
		case "list":
			return format.EachItem(x.decoder, x.readChat)
		case "messages":
			return format.EachItem(x.decoder, func() error { return x.readMessage(chat) })
		}
		raw, err := x.decoder.ReadValue()
		switch value := string(format.ScalarOf(raw)); name {
		case "id":
			chat.id, chat.scope = value, "telegram "+value // which joins several exports of one chat
		case "type":
			chat.kind = value
		case "name":
			chat.name = value
		}
		return err
	})
	chat.findTopics()
	for i, m := range chat.messages {
		chat.messages[i] = nil
		if err := x.in.Bad(m.at, "record", x.in.AddPost(chat.entry(m))); err != nil {
			return err
		}
	}
	return err
}

type telegramMessage struct {
	at        format.Place
	ID        format.Scalar  `json:"id"`
	Type      string         `json:"type"`
	Date      format.Scalar  `json:"date"` // in the zone of whoever exported it
	Unix      format.Scalar  `json:"date_unixtime"`
	Edited    format.Scalar  `json:"edited"`
	From      format.Scalar  `json:"from"`
	FromID    format.Scalar  `json:"from_id"`
	Parent    format.Scalar  `json:"reply_to_message_id"`
	Elsewhere format.Scalar  `json:"reply_to_peer_id"`
	Text      jsontext.Value `json:"text"` // a string, or a list of strings and of marked parts
	Rich      jsontext.Value `json:"rich_message"`
	Sticker   string         `json:"sticker_emoji"`
	Poll      struct {
		Question jsontext.Value `json:"question"`
	} `json:"poll"`
	Reactions format.List[struct {
		Count format.Scalar `json:"count"`
	}] `json:"reactions"`
}

func (x *telegramExport) readMessage(chat *telegramChat) error {
	raw, err := x.decoder.ReadValue()
	if err != nil {
		return err
	}
	x.guard.StartRecord()
	at := x.file.AtLine(x.guard.LineBefore(raw, x.decoder.UnreadBuffer()))
	m, err := format.Decode[telegramMessage](raw)
	if err != nil {
		return x.in.Bad(at, "record", err)
	}
	if m.Type == "service" {
		x.in.Skipped[format.SkippedNotice]++
		chat.services[m.ID] = true
		return nil
	}
	if m.Type == "unsupported" {
		x.in.Skipped["message that Telegram could not export"]++
		return nil
	}
	m.at, chat.messages = at, append(chat.messages, &m)
	return nil
}

func (chat *telegramChat) entry(m *telegramMessage) format.Entry {
	// In a forum, every message answers the service message that opened its topic.
	if chat.services[m.Parent] || m.Elsewhere != "" && !strings.HasSuffix(string(m.Elsewhere), cmp.Or(chat.id, "?")) {
		m.Parent = ""
	}
	post := thread.Post{
		ID: string(m.ID), Parent: string(m.Parent), Time: cmp.Or(m.Unix, m.Date).TimeOrZero(),
		Author: cmp.Or(string(m.From), string(m.FromID), chat.name),
		Meta:   thread.Meta{Edited: new(m.Edited.TimeOrZero().Year() > 1970)},
	}
	var text telegramText
	for _, raw := range []jsontext.Value{m.Text, m.Rich, m.Poll.Question} {
		if text.Len() == 0 {
			text.add(raw, "", 0)
		}
	}
	post.Text, post.Meta.Links = cmp.Or(strings.TrimSpace(text.String()), m.Sticker), format.Distinct(text.links)
	likes := 0
	for _, reaction := range m.Reactions {
		likes += reaction.Count.Amount()
		post.Meta.Likes = &likes
	}
	if linkable := strings.HasSuffix(chat.kind, "_supergroup") || strings.HasSuffix(chat.kind, "_channel"); linkable &&
		format.Digits.MatchString(chat.id+post.ID) && chat.id != "" {
		post.Meta.URL = "https://t.me/c/" + chat.id + "/" + post.ID
	}
	return format.Entry{Post: post, At: m.at, Platform: "telegram", Scope: chat.scope}
}

// findTopics marks the topics of a forum whose opening lies before the exported range. Every message of a topic
// answers that opening, so it is an absent message, far older than the rest, that several answer.
func (chat *telegramChat) findTopics() {
	if !strings.HasSuffix(chat.kind, "_supergroup") || len(chat.messages) == 0 {
		return
	}
	const farOlder = 1000 // messages
	first, answers := chat.messages[0].ID.Amount(), map[format.Scalar]int{}
	for _, m := range chat.messages {
		first = min(first, m.ID.Amount())
		answers[m.Parent]++
	}
	for parent, n := range answers {
		if id := parent.Amount(); n > 1 && id > 0 && id < max(first/2, first-farOlder) {
			chat.services[parent] = true
		}
	}
}
