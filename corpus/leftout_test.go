package corpus

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"hearsay/thread"
)

func TestWhatIsLeftOutStaysWithItsThread(t *testing.T) {
	for _, header := range []string{"thread_id,id,parent_id,text", "conversation_id,id,reply_to,body"} {
		c := must(upload(Options{SkipBad: true}, "in.csv",
			header+"\na,a,,Fire\na,2,a,No, never\na,3,a,Yes\na,4,9,Who\nb,b,,Flood\n"))
		equal(t, header, []thread.LeftOut{c.Threads[0].LeftOut, c.Threads[1].LeftOut},
			[]thread.LeftOut{{Skipped: 1, Orphans: 1}, {}})
		equal(t, "loss", c.Threads[0].Coverage().Loss(), "1 of its 3 replies in the input could not be read")
	}
	c := must(upload(Options{SkipBad: true}, "in.jsonl",
		`{"id":1,"text":"Fire"}`+"\n{\"id\":2,\n"+`{"id":3,"parent_id":1,"text":"No"}`))
	equal(t, "a broken record in a file of one thread", c.Threads[0].LeftOut.Skipped, 1)

	const cut = "id,text,comments\np,Fire,\"[{'id': 'a', 'text': 'No'}]\"\nq,Flood,\"[{'id': 'b', 'text': 'N\""
	_, err := parse(cut)
	wantError(t, err, "line 3: a list of replies is cut off")
	equal(t, "a cut list", must(upload(Options{SkipBad: true}, "in.csv", cut)).Threads[1].LeftOut.Skipped, 1)
}

func TestAColumnThatMayBeStructureIsNamed(t *testing.T) {
	c := must(parse("clip,comment\n" + strings.Repeat("mill,Who\n", 3) + strings.Repeat("dam,No\n", 3) + "dam,Me\n"))
	wantWarning(t, c, `if the column "clip" tells threads apart, give --columns text=comment,thread=clip`)
	c = must(parse("sıra,üst,comment\n1,0,Who\n2,1,Me\n3,0,No"))
	wantWarning(t, c, `if the column "üst" names parents, give --columns text=comment,id=sıra,parent=üst`)
	c = must(parse("id,quoted_id,text\nm1,,Fire\nm2,m1,Who"))
	wantWarning(t, c, `give --columns text=text,id=id,parent=quoted_id`)
	c = must(parse("id,up,text\nm1,,Fire\nm2,m1,Who\nm3,,Flood"))
	equal(t, "sources or comments", strings.Contains(c.Notes[0], "comments on one post with --claim"), true)
	c = must(parse("comment,is_reply\nMe,true\nWho,false\nNo,true"))
	equal(t, "doubts", len(c.Threads[0].LeftOut.Warnings), 1)
}

func TestEachReadingOfAnAmbiguousTableWorks(t *testing.T) {
	for table, want := range map[string][]string{
		"n,up,x,y\na1,,The mill is on fire,Die Mühle brennt ja\na2,a1,Who says so now,Wer sagt denn das": {
			"Die Mühle brennt ja -Wer sagt denn das", "The mill is on fire -Who says so now",
		},
		"id,x,y,text\na1,,,Fire\na2,a1,,Who\na3,a2,a4,Me\na4,a1,a2,No": {"Fire -Who --Me -No", "Fire | Who -No --Me"},
	} {
		_, err := parse(table)
		question, asks := errors.AsType[*ColumnsError](err)
		if !asks || strings.Contains(question.Question, "--") || len(question.Table.Rows) == 0 {
			t.Fatal(err)
		}
		var got []string
		for _, reading := range question.Readings {
			got = append(got, outline(upload(Options{Columns: reading}, "in", table)))
		}
		equal(t, table, got, want)
		wantError(t, err, "with --columns text=", " or --columns text=", ",id=")
	}
}

func TestAGuessIsNeverGold(t *testing.T) {
	const table = "thread_id,id,parent_id,text,stance,label,confidence,p_support,p_deny,caveat,review,note\n" +
		"t,1,,Fire,support,true,0.8,0.9,0.1,x,,Ask the mill\nt,2,1,No,deny,,,0.6,0.4,,,\nt,3,1,Yes,support,,,0.7,0.3,,x,\n"
	const record = `{"id":"t","veracity":"true","caveat":"x","note":"Ask the mill","posts":[
		{"id":"1","text":"Fire","stance":"support","probabilities":{"support":0.9,"deny":0.1}},
		{"id":"2","parent":"1","text":"No","stance":"deny","probabilities":{"support":0.6,"deny":0.4}},
		{"id":"3","parent":"1","text":"Yes","stance":"support","probabilities":{"support":0.7,"deny":0.3},
		 "review":"confirmed"}]}`
	for _, content := range []string{table, record} {
		c := must(parse(content))
		got := []string{c.Threads[0].Label, c.Threads[0].Note}
		for _, post := range c.Threads[0].Posts {
			got = append(got, post.Stance+" "+post.Review)
		}
		equal(t, content, got, []string{"", "Ask the mill", " ", "deny corrected", "support confirmed"})
		equal(t, "probabilities", c.Threads[0].Source().Probabilities, map[string]float64{"support": 0.9, "deny": 0.1})
		equal(t, "a note", strings.Contains(strings.Join(c.Notes, ""), "a model's guesses"), true)
	}
}

func TestKeptColumnsAndSeparateRows(t *testing.T) {
	o := Options{Keep: []string{"Country"}, Separate: true, Stances: []string{"pro", "anti"}}
	c := must(upload(o, "in.csv", "text,label,country\nGood,pro,se\nBad,anti,fi"))
	equal(t, "rows", outline(c, nil), "? -Good | ? -Bad")
	equal(t, "the second", []any{c.Threads[1].Posts[1].Stance, c.Threads[1].Posts[1].Columns},
		[]any{"anti", map[string]string{"Country": "fi"}})
	for _, content := range []string{
		`{"title":"Fire","country":"se","comments":[{"text":"Who"}]}`,
		`{"country":"se","posts":[{"id":1,"text":"Fire"},{"id":2,"text":"Who"}]}`,
	} {
		equal(t, content, must(upload(o, "in.json", content)).Threads[0].Posts[1].Columns, map[string]string{"Country": "se"})
	}
}

func TestEachRow(t *testing.T) {
	root := folderOf(t, map[string]string{
		"a.csv":  "Checks\n\nClaim Reviewed;Rating\nFire;false\n",
		"b.json": `{"checks":[{"claimReviewed":"Flood","rating":"true"}]}`,
	})
	var got []string
	must(0, EachRow(t.Context(), root, func(r Row) error {
		got = append(got, filepath.Base(r.Place), r.Get("claim", "claim_reviewed"), r.Get("rating"))
		return nil
	}))
	equal(t, "rows", got, []string{"a.csv: line 4", "Fire", "false", "b.json: line 1", "Flood", "true"})
}

func TestALateAccentStaysUTF8(t *testing.T) {
	c := must(parse("comment,author\n" + strings.Repeat("Who,b\n", 10_000) + "The café,Zoë"))
	equal(t, "the last post", strings.HasSuffix(outline(c, nil), "-Zoë:The café"), true)
}

func TestIDsThatWereRounded(t *testing.T) {
	const rows = "id,parent_id,text\n1830028545839042568,,Fire\n1830053974142601305,"
	for _, parent := range []string{"1.8300285458390426e+18", "1.83002854583904E+18", "1830028545839040000",
		"1830028545839042560.0"} {
		equal(t, parent, outline(parse(rows+parent+",Who")), "Fire -Who")
	}
	const tweets = `{"id":1830028545839042568,"in_reply_to_status_id":null,"text":"Fire"}
		{"id":1830053974142601305,"in_reply_to_status_id":%s,"text":"Who"}`
	equal(t, "a frame of tweets", outline(parse(fmt.Sprintf(tweets, "1.8300285458390426e+18"))), "Fire -Who")
	_, err := parse(fmt.Sprintf(tweets, "1.83e+18"))
	wantError(t, err, "line 2", "was rounded")
	for _, rest := range []string{"1.83E+18,Who", "1.83002854583904E+18,Who\n1830028545839041568,,Flood"} {
		_, err := parse(rows + rest)
		wantError(t, err, "was rounded")
	}
}

func TestJSONThatOpensWithACommentIsNoTable(t *testing.T) {
	_, err := upload(Options{}, "in.jsonl", "// saved today\n"+strings.Repeat(`{"id":1,"text":"Fire"}`+"\n", 3))
	wantError(t, err, "JSON must open")
}

func TestASheetOfNotesIsNoThread(t *testing.T) {
	c, err := parse(workbook(map[string][][]any{
		"Sheet1":  {{"id", "parent_id", "text"}, {1, "", "Fire"}, {2, 1, "Who"}},
		"Read me": {{"Exported from an invented tool"}, {"Exported on a Monday"}},
	}))
	equal(t, "threads", outline(c, err), "Fire -Who")
	equal(t, "skipped", c.Skipped, map[string]int{"sheet with no posts": 1})
}

func TestOtherSpreadsheetsAndWideTables(t *testing.T) {
	_, err := upload(Options{}, "in.ods", zipped("META-INF/manifest.xml", "<manifest/>"))
	wantError(t, err, ".ods", "save it as .xlsx or CSV")
	_, err = upload(Options{}, "in.xls", "<table><tr><td>text</td></tr></table>")
	wantError(t, err, ".xls", "save it as .xlsx or CSV")
	wide := make([]any, 1001)
	for i := range wide {
		wide[i] = "text"
	}
	for _, content := range []string{workbook(map[string][][]any{"A": {wide}}),
		"id,text" + strings.Repeat(",x", 999) + "\n1,a"} {
		if _, err := parse(content); !errors.Is(err, ErrLimit) {
			t.Error(err)
		}
	}
}
