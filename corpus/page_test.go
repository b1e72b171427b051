package corpus

import (
	"strings"
	"testing"
)

// copiedPages are invented, with | for a line's end.
var copiedPages = map[string]struct {
	text, want string
	likes      int // of the last post
}{
	"X, the whole page": {
		"To view keyboard shortcuts, press question mark|Home|Explore|Post|Me Myself|@me|Post|See new posts|Conversation|" +
			"Quill Fen|@quillfen|The ferry has sunk, says|@harbour|today.|Image|9:30 AM · Mar 3, 2025|·|12.5K| Views|3|5|40|2|" +
			"Me Myself|Post your reply|Reply|Marrow|@marrowick|·|Mar 3|Who said so?|Quote|News|@news|·|2h|Unrelated|1|88|" +
			"Shop|@shop|Ad|Buy now|5|Tollan|@tollan_b|·|2h|Replying to |@marrowick| and |@quillfen|I did.|Show more|1|2|" +
			"7|1.2K|" +
			"Discover more|Other|@other|·|1h|Cats",
		"quillfen:The ferry has sunk, says @harbour today. -marrowick:Who said so? --tollan_b:I did.", 7,
	},
	"X, a reply's page": {
		"Quill|@quillfen|·|3h|Sunk.|4|9|Marrow|@marrowick|Who?|9:30 AM · Mar 3, 2025|Tollan @tollan_b · 2h|Me.|3 Likes",
		"quillfen:Sunk. -marrowick:Who? --tollan_b:Me.", 3,
	},
	"X, a selection": {
		"Quill|@quillfen|Sunk.|12|Marrow|@marrowick · 2h|Who?|1|0|4|90",
		"quillfen:Sunk. -marrowick:Who?",
		4,
	},
	"Bluesky": {
		"Post|Quill|\u202a@quill.bsky.social\u202c|Follow|Sunk.|March 3, 2025 at 9:30 AM|Everybody can reply|2 " +
			"reposts|9 likes|" +
			"Write your reply|\u202aMarrow\u202c|\u202a@marrow.example\u202c|·|2h|Who?|1|\u202a@tollan.bsky.social\u202c|" +
			"· 1h|No.|1|2|5",
		"quill.bsky.social:Sunk. -marrow.example:Who? -tollan.bsky.social:No.",
		5,
	},
	"Reddit": {
		"Skip to main content|Go to orvale|r/orvale|•|5h ago|quillfen|Sunk|In the harbour.|Upvote|215|Downvote|54|Go " +
			"to comments|" +
			"Share|Shop|•|Promoted|Buy now|Sort by:|Best|Comments Section|u/marrowick avatar|marrowick|•|4h ago|" +
			"Top 1% Commenter|Who?|Really.|Upvote 88 Downvote Reply Award Share|2 more replies|u/quillfen avatar|quillfen|OP|" +
			"• 3h ago|• Edited 2h ago|Me.|Upvote|12|Downvote|Reply|reply|Award|Share|Community Info Section|r/orvale",
		"quillfen:Sunk\nIn the harbour. -marrowick:Who?\nReally. -quillfen:Me.",
		12,
	},
	"Reddit with levels": {
		"Posted by u/quillfen|5 hours ago|Sunk|2 Comments|Share|level 1|marrowick|·|4 hr. ago|Who?|3|Reply|" +
			"level 2|tollan_b|·|3 hr. ago|Me.|8|Reply|Share",
		"quillfen:Sunk -marrowick:Who? --tollan_b:Me.", 8,
	},
	"old Reddit": {
		"Sunk (self.orvale)|submitted 5 hours ago by quillfen|2 commentssharesave|sorted by: best|" +
			"[–]marrowick 12 points 2 hours ago|Who?|permalinkembedsavereportreply",
		"quillfen:Sunk -marrowick:Who?", 12,
	},
	"YouTube": {
		"Sunk|Orvale News|12K subscribers|Subscribe|97 Comments|Add a comment...|@marrowick|2 days ago|Who?|3|Reply|1 " +
			"reply|" +
			"@tollan_b 1 day ago (edited)|@marrowick Me.|1.2K|Reply",
		"Orvale News:Sunk -@marrowick:Who? --@tollan_b:@marrowick Me.",
		1200,
	},
	"YouTube's comments alone": {
		"2 Comments|Sort by|Me Myself|Add a comment...|@marrowick|2 days ago|Who?|4|Reply", "? -@marrowick:Who?", 4,
	},
	"Reddit, from the title on": {
		"Sunk|Upvote 8 Downvote 2 Go to comments Share|Sort by: Best|Open comment sort options|Top|New|Old|Q&A|Cancel|" +
			"marrowick|3d ago|Who?|5|Shop|•|Promoted|Buy now|tollan_b|OP|2d ago|Me.|3|Reply",
		"Sunk -marrowick:Who? -tollan_b:Me.", 3,
	},
	"Bluesky, with its side bar": {
		"Quill|@quill.example|· 3h|Sunk.|Tollan|@tollan.example|· 1h|No.|1|2|5|Search|Discover|Following|More feeds|Help",
		"quill.example:Sunk. -tollan.example:No.", 5,
	},
}

func TestCopiedPages(t *testing.T) {
	for name, page := range copiedPages {
		for _, lineEnd := range []string{"\n", "\r\n\r\n"} {
			c, err := upload(Options{Text: true}, "in.txt", strings.ReplaceAll(page.text, "|", lineEnd))
			equal(t, name, outline(c, err), page.want)
			posts := c.Threads[0].Posts
			equal(t, name+": likes", posts[len(posts)-1].Meta.Likes, &page.likes)
		}
	}
}

func TestTypedText(t *testing.T) {
	for text, want := range map[string]string{
		"[[URGENT]] Fire\nWho":                        "[[URGENT]] Fire -Who",
		"{sigh} Fire\n[1] Who":                        "{sigh} Fire -[1] Who",
		"Fire, they say\nWho, me?\nYes, you":          "Fire, they say -Who, me? -Yes, you",
		"Fire\ncomment, like, link\nWho\nMe":          "Fire -comment, like, link -Who -Me",
		"Fire\n\tWho\n\tMe\n\tNo":                     "Fire -Who -Me -No",
		"Fire\n@ann\n100\nHe left 2 hours ago":        "Fire -@ann -100 -He left 2 hours ago",
		"Author\tComment\nb\tWho\nc\tMe":              "? -b:Who -c:Me",
		"| user | text |\n|---|---|\n| b | Who |\n":   "? -b:Who",
		"id,parent,body\n1,,Fire\n2,1,\"Who, me?\"\n": "Fire -Who, me?",
	} {
		equal(t, text, outline(upload(Options{Text: true}, "pasted", text)), want)
	}
	for text, want := range map[string]string{
		"Wer\tSatz\nb\tWho": `"Wer", "Satz"`, "Nr;Satz\n1;Who\n2;Me": `"Nr", "Satz"`,
		`{"id": "a", "posts": [`: "broken JSON", "<!DOCTYPE html>\n<p>Fire": "known format",
	} {
		_, err := upload(Options{Text: true}, "pasted", text)
		wantError(t, err, want)
	}
}

func FuzzText(f *testing.F) {
	for _, page := range copiedPages {
		f.Add(strings.ReplaceAll(page.text, "|", "\n"), false)
	}
	f.Add("id,parent,title,body,link_id,label\n1,,a,b,t3_1,deny\n2,t1_1,,\"c\",t3_1,true", true)
	f.Add("source_text\treply_text\tdate\na\t\"b\t13/02/2024", true)
	f.Add(`{"title":"a","comments":[{"body":"b","replies":[{"body":NaN}]}]}`+"\n{", true)
	f.Fuzz(func(t *testing.T, text string, skipBad bool) {
		checkTrees(t, Options{Text: true, SkipBad: skipBad}, "in", text)
	})
}
