package view

import (
	"bytes"
	"html/template"
	"io"
	"regexp"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"hearsay/evidence"
	"hearsay/internal/crowd"
	"hearsay/thread"
)

func asBrief(t *testing.T, readings ...thread.Reading) string {
	t.Helper()
	var out strings.Builder
	render(t, NewBrief(&out), readings...)
	return out.String()
}

func asWorkbook(t *testing.T, readings ...thread.Reading) *excelize.File {
	t.Helper()
	var out bytes.Buffer
	render(t, NewExcel(&out), readings...)
	if !IsWorkbook(bytes.NewReader(out.Bytes()), int64(out.Len())) {
		t.Error("a workbook of ours is not known as one")
	}
	book, err := excelize.OpenReader(&out)
	if err != nil {
		t.Fatal(err)
	}
	return book
}

var markupAndCode = regexp.MustCompile(`(?s)<head>.*</head>|<pre>.*?</pre>`)

// views returns the text of every view, alone and in a list, with its blanks evened out.
func views(t *testing.T, r thread.Reading) map[string]string {
	t.Helper()
	found := map[string]string{}
	for name := range writers(nil) {
		for suffix, readings := range map[string][]thread.Reading{"": {r}, ", listed": {r, r}} {
			var out strings.Builder
			render(t, writers(&out)[name], readings...)
			found[name+suffix] = strings.Join(strings.Fields(markupAndCode.ReplaceAllString(out.String(), "")), " ")
		}
	}
	book := asWorkbook(t, r)
	for _, sheet := range book.GetSheetList() {
		rows, _ := book.GetRows(sheet)
		for _, row := range rows {
			found["excel"] += strings.Join(row, " ") + " "
		}
	}
	return found
}

func TestEveryViewHasTheVerdictInWordsAndItsLimits(t *testing.T) {
	for name, text := range views(t, dam()) {
		t.Run(name, func(t *testing.T) {
			wanted := []string{"5 people support it", "11 copies", "An invented warning.", "English", "shipped",
				"not a fact check"}
			if !strings.HasPrefix(name, "json") {
				wanted = append(wanted, "20 of 1,655 replies", "13 accounts less than a month old", "nearly the same words")
			}
			if name != "terminal, listed" {
				wanted = append(wanted, "witness", "https://www.snopes.com/dam", "https://social.example/p/2", "user_2")
			}
			for _, want := range wanted {
				expectInOrder(t, text, want)
			}
			forPeople := !strings.HasPrefix(name, "json") && !strings.HasPrefix(name, "csv") && name != "excel"
			figure := regexp.MustCompile(`leans|confidence|log-odds|[ >+]0\.\d\d[ <]`).FindString(text)
			if forPeople && figure != "" {
				t.Errorf("it shows %q", figure)
			}
		})
	}
}

func TestEveryViewSaysWhyItDeclines(t *testing.T) {
	r := flat("x", thread.Deny)
	r.Declined = crowd.NoClaim
	for range 2 { // without a summary, and with one
		for name, text := range views(t, r) {
			expectInOrder(t, text, crowd.NoClaim)
			if strings.Contains(text, "The claim") || strings.Contains(text, "leans") {
				t.Errorf("%s speaks of a claim or a leaning", name)
			}
		}
		evidence.Update(&r)
	}
}

func TestEveryViewSaysThatTheFirstPostIsADebunk(t *testing.T) {
	counted, trained := dam(), bridge()
	counted.Posts[0].SetStance(thread.Deny)
	evidence.Update(&counted)
	trained.Posts[0].Stance = thread.Deny
	for _, r := range []thread.Reading{counted, trained} {
		for name, text := range views(t, r) {
			if said := strings.Count(text, denial); !strings.HasPrefix(name, "json") && said == 0 ||
				said > 1 && (name == "brief" || name == "terminal") {
				t.Errorf("%s of %s says it %d times", name, r.ID, said)
			}
		}
	}
}

func TestARestatedClaimIsInEveryView(t *testing.T) {
	r := dam()
	r.Restated = "The dam stands"
	evidence.Update(&r)
	for _, text := range views(t, r) {
		expectInOrder(t, text, r.Restated)
	}
}

func TestEveryViewSaysWhatWasLeftOut(t *testing.T) {
	r := dam()
	r.Coverage = &thread.Coverage{Read: 20, Total: 24, Skipped: 4, Orphans: 1}
	for name, text := range views(t, r) {
		if !strings.HasPrefix(name, "json") {
			expectInOrder(t, text, "4 rows of the input could not be read", "1 reply answers a post that is not in the input")
		}
		if strings.Contains(text, "none is known to be missing") {
			t.Errorf("%s says that nothing is missing", name)
		}
	}
}

func TestEveryViewTakesItsStancesFromTheReading(t *testing.T) {
	ours := regexp.MustCompile(`p_deny|\d deny|[dD]enials|query|comment|disputed`)
	for name, text := range views(t, debate()) {
		expectInOrder(t, text, "strongly disagree")
		if word := ours.FindString(text); word != "" {
			t.Errorf("%s speaks of %q", name, word)
		}
	}
}

func TestBrief(t *testing.T) {
	brief := asBrief(t, dam())
	expectInOrder(t, brief, "## The claim\n\n“No, the dam has not burst” — user_0 · 4 Mar 2021 08:00 UTC\n",
		"**Verdict: true.**", "## Strongest denials\n\n- “@user0 They are hiding it", "11 copies",
		"## Strongest supports", "[social.example](<https://social.example/p/2>)", "## Witnesses", "## Open questions",
		"inspected", "## Links to open\n\n",
		"- [snopes.com](<https://www.snopes.com/dam>) · fact-check · cited by 1 person: 1 support",
		"water.gov.uk", "official", "## Coverage", "## Note\n\nRing the water board first.", "## Caveat")
	if strings.Contains(brief, "idiot") {
		t.Error("the brief quotes an insult")
	}
	for text, want := range map[string]string{
		"![x](https://a.example) <b> *a*": `!\[x\](https://a.example) \<b\> \*a\*`, "1. a\n# b": `1\. a \# b`, "---": `\---`,
	} {
		if got := inert(text); got != want {
			t.Errorf("%q is set as %q", text, got)
		}
	}
}

func TestABriefWithNoVerdictGivesNone(t *testing.T) {
	r := flat("x", thread.Comment)
	r.Declined = crowd.NoClaim
	evidence.Update(&r)
	expectInOrder(t, asBrief(t, r), "## The reading\n\n**No verdict:** the first post makes no claim")
	expectInOrder(t, asHTML(t, r), "makes no claim", "restate the claim")
}

func TestAQuoteHasOnlyItsAuthorsWords(t *testing.T) {
	for text, want := range map[string]string{
		"> It burst\n\n> at noon\n\nNo: https://www.water.example/reports/2021/the-dam-is-whole": "[…] No: water.example/…",
		"> only this": "> only this",
	} {
		if got := (&node{PostReading: thread.PostReading{Text: text}}).Gist(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestALongReplyIsQuotedWhereItTakesItsStance(t *testing.T) {
	r := flat("x", thread.Deny)
	reply := &r.Posts[1]
	reply.Text, reply.Quote = strings.Repeat("I have lived here for years. ", 30)+"It is a hoax.", "It is a hoax."
	all := views(t, r)
	for _, name := range []string{"terminal", "html", "brief", "excel"} {
		expectInOrder(t, strings.ReplaceAll(all[name], `\`, ""), "[…] It is a hoax.")
	}
}

func TestOnlyWebAddressesBecomeLinks(t *testing.T) {
	r := dam()
	r.Posts[2].URL = "javascript:alert(1)"
	r.Evidence.Links = []thread.Link{{URL: "data:text/html,x"}, {URL: "https://snopes.com@other.example/",
		Site: "snopes.com"}}
	for name, text := range views(t, r) {
		if !strings.HasPrefix(name, "json") && regexp.MustCompile(`javascript|data:text|snopes.com@`).MatchString(text) {
			t.Errorf("%s has a bad address", name)
		}
	}
	expectInOrder(t, asHTML(t, r), "<b>other.example</b>")
}

func TestAFrameAddsItsControls(t *testing.T) {
	var out strings.Builder
	render(t, NewFramedHTML(&out, Frame{
		Controls: Controls{
			Thread: func(r *thread.Reading) template.HTML { return template.HTML("<i>" + r.ID + "</i>") },
			Post: func(_ *thread.Reading, p thread.PostReading) template.HTML {
				return template.HTML("<u>" + p.ID + "</u>")
			},
		},
	}), bridge())
	expectInOrder(t, out.String(), "</h1>", "<i>bridge</i>", `id="t1-0"`, "<u>a</u></div>", `id="t1-6"`, "<u>g</u></div>")
}

func TestAWorkbookKeepsTextAsText(t *testing.T) {
	r := flat("1234567890123456789", thread.Deny)
	r.Posts[1].Text = "=1+1"
	book := asWorkbook(t, r)
	for at, want := range map[string]string{"A1": "thread_id", "A2": r.ID, "D3": "=1+1", "K3": "0.91"} {
		got, _ := book.GetCellValue("Posts", at)
		if formula, _ := book.GetCellFormula("Posts", at); got != want || formula != "" {
			t.Errorf("%s is %q with the formula %q, want %q", at, got, formula, want)
		}
	}
	if rows, _ := asWorkbook(t).GetRows("Posts"); len(rows) != 1 {
		t.Errorf("no threads make %d rows", len(rows))
	}
	asWorkbook(t, poisoned())
	other, err := excelize.NewFile().WriteToBuffer()
	if err != nil || IsWorkbook(bytes.NewReader(other.Bytes()), int64(other.Len())) {
		t.Errorf("another program's workbook is taken for ours, or %v", err)
	}
	if failing := NewExcel(fullDisk{}); failing.Write(r) != nil ||
		!strings.Contains(failing.Close().Error(), io.ErrShortWrite.Error()) {
		t.Error("a failed write is not reported")
	}
}
