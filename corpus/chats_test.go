package corpus

import (
	"strings"
	"testing"
	"time"
)

func TestWhatsAppInItsLocales(t *testing.T) {
	const android, ios = "@ - ", "[@] "
	for stamp, frame := range map[string]string{
		"10/27/24, 9:01\u202fPM": android, "27/10/2024, 21:01": android, "27.10.24, 21:01": android,
		"27/10/24 9:01 p.\u00a0m.": android,
		"27-10-2024 21:01":         android, "2024-10-27, 9:01 p.m.": android, "27/10/2024 à 21:01": android,
		"27/10/24 21.01":    android,
		"2024/10/27 下午9:01": android, "2024. 10. 27. 오후 9:01": android, "٢٧\u200f/١٠\u200f/٢٠٢٤، ٩:٠١ م": android,
		"Oct 27, 2024, 9:01 PM": android, "27 Oct 2024, 21:01": android,
		"27.10.24, 9:01 abends": android, "10/27/24, 9:01:00\u202fPM": ios, "27.10.2024 klo 21.01.00": ios,
		"27/10/2024 21:01:00": ios, "2024/10/27 21:01:00": ios, "21:01, 27/10/2024": ios, "27.10.24 г., 21:01:00": ios,
	} {
		chat := "@Messages are end-to-end encrypted.\n@Ada changed the subject from \"a: b\" to \"c\"\n@Bo: <Media " +
			"omitted>\n" +
			"@Ada Quillon: Fire\n\nPass it on: now\n@+44 7700 900001: No <This message was edited>\n@Bo: This message " +
			"was deleted\n"
		if frame == ios {
			chat = "@Town: \u200eMessages are safe.\r\n\u200e@Bo: \u200eimage omitted\r\n@Ada Quillon: Fire\r\n\r\nPass " +
				"it on: now\r\n" +
				"@\u202a+44 7700 900001\u202c: No \u200e<This message was edited>\r\n"
		}
		c, err := upload(Options{}, "chat.zip", zipped("_chat.txt",
			strings.ReplaceAll(chat, "@", strings.Replace(frame, "@", stamp, 1))))
		if equal(t, stamp, outline(c, err), "Ada Quillon:Fire\n\nPass it on: now -+44 7700 900001:No"); err == nil {
			equal(t, stamp, c.Threads[0].Source().Time, time.Date(2024, 10, 27, 21, 1, 0, 0, time.UTC))
		}
	}
}

func TestAnotherMessageAsTheClaim(t *testing.T) {
	const chat = "1/2/24, 09:00 - a: Hello\r1/2/24, 09:01 - b: The mill is on fire\r1/2/24, 09:02 - c: No\r"
	for claim, want := range map[string]string{
		"": "a:Hello -b:The mill is on fire -c:No", "on fire": "b:The mill is on fire -c:No",
		"A flood": "A flood -a:Hello -b:The mill is on fire -c:No",
	} {
		c, err := upload(Options{Claim: claim}, "chat.txt", chat)
		equal(t, claim, outline(c, err), want)
		equal(t, "a day that may be a month", c.Threads[0].Posts[1].Time, time.Time{})
	}
}

func TestParagraphsAndLists(t *testing.T) {
	for text, want := range map[string]string{
		"\nFire\nWho\n\n":                     "Fire -Who",
		"Fire\nat noon\n\nWho\nsays\n \nNo":   "Fire\nat noon -Who\nsays -No",
		"Fire\n\nWho\n  Me\n  too\n\nNo":      "Fire -Who --Me\ntoo -No",
		"Fire\n\n- Who\n  - Me\n- No":         "Fire -Who --Me -No",
		"•\tFire\n•\tWho\n•\tNo":              "Fire -Who -No",
		"1.\tFire, they say\n2.\tWho\n3.\tNo": "Fire, they say -Who -No",
		"Fire\n1)\tWho\n2)\tNo":               "Fire -Who -No",
		"Fire\n- 5 degrees here":              "Fire -- 5 degrees here",
		"The caf\xe9\nIt isn\x92t":            "The café -It isn’t",
	} {
		equal(t, text, outline(upload(Options{Text: true}, "pasted", text)), want)
	}
}

func TestDiscordAsText(t *testing.T) {
	rule := strings.Repeat("=", 62) + "\r\n"
	chat := rule + "Guild: Orvale\r\nChannel: news\r\n" + rule +
		"\r\n[10/27/2024 9:00 PM] cy\r\nJoined the server.\r\n\r\n" +
		"[10/27/2024 9:01 PM] ada (pinned)\r\nFire\r\nat noon\r\n\r\n{Reactions}\r\nwow (2)\r\n\r\n" +
		"[10/27/2024 9:02 PM] bo\r\n\r\n{Attachments}\r\nhttps://example.com/a.png\r\n\r\n" +
		"[10/27/2024 9:03 PM] bo\r\nNo\r\n\r\n" + rule + "Exported 4 message(s)\r\n" + rule
	c, err := upload(Options{}, "news.txt", chat)
	equal(t, "chat", outline(c, err), "ada:Fire\nat noon -bo:No")
	equal(t, "time", c.Threads[0].Source().Time, time.Date(2024, 10, 27, 21, 1, 0, 0, time.UTC))
	equal(t, "skipped", c.Skipped, map[string]int{"service message": 1, "attachment or deleted message": 1})
}
