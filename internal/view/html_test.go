package view

import (
	"flag"
	"fmt"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"hearsay/thread"
)

// Property tests repeat exactly, unless -rapid.seed names another seed.
var _ = flag.Set("rapid.seed", "1")

func asHTML(t testing.TB, readings ...thread.Reading) string {
	t.Helper()
	var out strings.Builder
	render(t, NewHTML(&out), readings...)
	return out.String()
}

func TestHTMLShowsTheEvidence(t *testing.T) {
	expectInOrder(t, asHTML(t, bridge()), "<title>The old bridge", `"word">false`, "confidence 0.71", "Others agree",
		`href="#t1-4"`,
		"not a fact check", "Strongest denials", "Not true", "Those barriers", "Open questions", "33%", "12 h", `id="t1-4"`,
		"</html>")
	expectInOrder(t, asHTML(t), "0 threads", "</html>")
	expectInOrder(t, asHTML(t, thread.Reading{}), "not in the input", "</html>")
}

func TestTimeline(t *testing.T) {
	r := bridge()
	r.Posts[6].Time = time.Time{}
	got := newDigest(r).Timeline()
	var denials []int
	for _, cell := range got.Lanes[1].Cells {
		denials = append(denials, cell.Count)
	}
	if want := "[2 min 5 min 10 min 30 min 1 h 2 h] [0 0 0 2 0 0] 1"; fmt.Sprint(got.Periods, denials, got.Undated) !=
		want {
		t.Errorf("got %v, want %s", got, want)
	}
}

func TestTimelineCountsEveryReplyOnce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := flat("x")
		delays := rapid.SliceOfN(rapid.IntRange(-10, 2_000_000), 1, 20).Draw(t, "minutes")
		for i, minutes := range delays {
			r.Posts = append(r.Posts, post(fmt.Sprint(i), "x", thread.Stances[i%4], 0.5, minutes, "reply"))
		}
		got, total := newDigest(r).Timeline(), 0
		for _, lane := range got.Lanes {
			if len(lane.Cells) != len(got.Periods) || len(lane.Cells) > mostPeriods {
				t.Fatalf("%d cells under %v", len(lane.Cells), got.Periods)
			}
			for _, cell := range lane.Cells {
				total += cell.Count
			}
		}
		if total != len(delays) {
			t.Fatalf("counted %d of %d", total, len(delays))
		}
	})
}

func TestOnlyPagesOfThreadsAreKnownAsOurs(t *testing.T) {
	for page, want := range map[string]bool{
		asHTML(t): true, asHTML(t, dam()): true, asHTML(t, dam(), bridge()): true,
		"<!doctype html><title>Hearsay</title>": false, `{"id": "a"}`: false,
	} {
		if IsPage(strings.NewReader(page)) != want {
			t.Errorf("IsPage is not %v for %.80s", want, page)
		}
	}
}
