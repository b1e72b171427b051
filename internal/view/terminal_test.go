package view

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"hearsay/internal/view/plain"
	"hearsay/thread"
)

func onTerminal(t *testing.T, options TerminalOptions, readings ...thread.Reading) string {
	t.Helper()
	var out strings.Builder
	render(t, NewTerminal(&out, options), readings...)
	return out.String()
}

func writers(w io.Writer) map[string]Writer {
	return map[string]Writer{
		"terminal": NewTerminal(w, TerminalOptions{}), "trees": NewTerminal(w, TerminalOptions{Trees: true}),
		"json": NewJSON(w), "csv": NewCSV(w), "html": NewHTML(w), "brief": NewBrief(w),
	}
}

func TestTerminalShowsOneThreadInFull(t *testing.T) {
	expectInOrder(t, onTerminal(t, TerminalOptions{}, bridge()),
		"Thread bridge · mastodon · old-bridge · 6 replies", "support 93%  source · user_a · 4 Mar 2021 08:00 UTC",
		"├─ query 92%  #1 · user_b · +2 min\n│  Where did you hear that?\n│  └─ support 52%", "└─ comment 97%  #6",
		"deny        2  33%", "Strongest denials", "#4 Not true", "user_e · 4 Mar 2021 08:28 UTC", "#3 Those",
		"Verdict: false (confidence 0.71)", "+0.90 for false  Others agree", "+0.60 for false  #4 Not true",
		"not a fact check")
}

func TestAnOpenVerdictSaysItsLeaningAndStaysBelowAHalf(t *testing.T) {
	expectInOrder(t, onTerminal(t, TerminalOptions{}, flat("x")), "Verdict: unverified (leans true, confidence 0.49)")
}

func TestRepliesWithoutTheirSource(t *testing.T) {
	r := bridge()
	r.Posts = r.Posts[1:]
	expectInOrder(t, onTerminal(t, TerminalOptions{}, r), "6 replies", "source post is not in the input",
		"├─ query 92%  #1", "└─ comment 97%")
}

func TestListsPutTheMostDisputedFirst(t *testing.T) {
	readings := []thread.Reading{
		flat("calm", thread.Support), flat("asked", thread.Query), flat("lone", thread.Deny),
		flat("hot", thread.Deny, thread.Deny, thread.Deny, thread.Comment), flat("empty"),
	}
	for _, name := range []string{"terminal", "html"} {
		var out strings.Builder
		render(t, writers(&out)[name], readings...)
		expectInOrder(t, out.String(), "5 threads", "of hot", "of lone", "of asked", "of calm", "of empty")
	}
	expectInOrder(t, onTerminal(t, TerminalOptions{Trees: true}, readings...), "Thread calm", "Verdict", "Thread asked",
		"Verdict")
}

func TestTerminalKeepsToItsWidth(t *testing.T) {
	for _, width := range []int{40, 61, 100} {
		trees := onTerminal(t, TerminalOptions{Width: width, Trees: true}, chain(300), bridge(), poisoned(), dam(), debate())
		list := onTerminal(t, TerminalOptions{Width: width}, chain(300), bridge(), dam(), debate())
		for line := range strings.SplitSeq(trees+list, "\n") {
			if plain.Cells.StringWidth(line) > width && !strings.HasPrefix(line, "    https://") {
				t.Fatalf("wider than %d: %q", width, line)
			}
		}
		expectInOrder(t, trees, "#300 to #2")
	}
}

func TestColourAddsOnlyColour(t *testing.T) {
	coloured := onTerminal(t, TerminalOptions{Colour: true}, bridge())
	expectInOrder(t, coloured, "\x1b[31mdeny")
	if got := regexp.MustCompile("\x1b\\[[0-9;]*m").ReplaceAllString(coloured, ""); got !=
		onTerminal(t, TerminalOptions{}, bridge()) {
		t.Errorf("without its colours, the view differs from the plain one:\n%s", got)
	}
}

func active(r rune) bool { return r != '\n' && unicode.In(r, unicode.Cc, unicode.Bidi_Control) }

func TestEveryViewKeepsTextInertAndShowsTheCaveat(t *testing.T) {
	for name := range writers(nil) {
		for _, readings := range [][]thread.Reading{{poisoned()}, {poisoned(), bridge()}} {
			var out strings.Builder
			render(t, writers(&out)[name], readings...)
			text := out.String()
			if name == "csv" {
				text = strings.ReplaceAll(text, "\u202e", "") // data for training keeps its direction
			}
			if strings.ContainsFunc(text, active) || !utf8.ValidString(text) {
				t.Errorf("%s lets a control through: %q", name, text)
			}
			if name == "brief" {
				text = strings.NewReplacer(`\\`, `\`, `\[`, "[").Replace(text)
			}
			expectInOrder(t, text, `\u001b[2J\u009b31m`)
			if len(readings) > 1 {
				expectInOrder(t, text, "not a fact check")
			}
		}
	}
}

func TestALongListComesBackFromDiskInOrder(t *testing.T) {
	const threads, size = 300, 64 << 10
	list := ranking{render: func(w io.Writer, d *digest, _ int) error {
		_, err := fmt.Fprintf(w, "%-*s", size, d.ID)
		return err
	}}
	defer list.release()
	var disputed, calm []string
	for i := range threads {
		id, stance, kind := fmt.Sprint(i), thread.Comment, &calm
		if i%3 == 2 {
			stance, kind = thread.Deny, &disputed
		}
		*kind = append(*kind, id)
		if err := list.add(flat(id, stance)); err != nil {
			t.Fatal(err)
		}
	}
	var out strings.Builder
	if err := list.writeSorted(&out); err != nil {
		t.Fatal(err)
	}
	if got, want := fmt.Sprint(strings.Fields(out.String())), fmt.Sprint(append(disputed, calm...)); got != want {
		t.Errorf("order %s, want %s", got, want)
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, io.ErrShortWrite }

func TestAFailedWriteIsReported(t *testing.T) {
	for name, w := range writers(fullDisk{}) {
		if err := errors.Join(w.Write(bridge()), w.Close()); !errors.Is(err, io.ErrShortWrite) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
