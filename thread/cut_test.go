package thread

import (
	"flag"
	"reflect"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"
)

// Property tests repeat exactly, unless -rapid.seed names another seed.
var _ = flag.Set("rapid.seed", "1")

func TestCuts(t *testing.T) {
	whole := Thread{
		Posts: postsOf("s@0 a<s@5 early<a@1 untimed<a late<a@30 b<s@10"),
		Cascade: []Edge{
			{0, 1, 20, false}, {1, 2, 3, false}, {0, 3, 5, true}, {3, 4, 30, true}, {0, 5, 7, false}, {0, 6, 10, true},
		},
	}
	for name, c := range map[string]struct {
		got     Thread
		posts   string
		cascade []Edge
	}{
		"within 4":  {whole.Within(4 * time.Minute), "s", nil},
		"within 7":  {whole.Within(7 * time.Minute), "s a<s early<a untimed<a", []Edge{{0, 1, 5, true}, {0, 2, 7, false}}},
		"within 30": {whole.Within(30 * time.Minute), shapeOf(whole.Posts), whole.Cascade},
		"first 0":   {whole.First(0), "s", nil},
		"first 2":   {whole.First(2), "s a<s", []Edge{{0, 1, 5, true}}},
		"first 5": {whole.First(5), "s a<s early<a untimed<a b<s",
			[]Edge{{0, 1, 5, true}, {0, 2, 7, false}, {0, 3, 10, true}}},
		"first 99": {whole.First(99), shapeOf(whole.Posts), whole.Cascade},
	} {
		if shapeOf(c.got.Posts) != c.posts || !slices.Equal(c.got.Cascade, c.cascade) {
			t.Errorf("%s: %s, %v", name, shapeOf(c.got.Posts), c.got.Cascade)
		}
	}
}

func TestCutsOfAStandInStartAtTheFirstReply(t *testing.T) {
	whole := Thread{Posts: Repair("s", postsOf("a<s@5 b<s@6 c<s@20"), map[string]int{})}
	for _, got := range []Thread{whole.First(2), whole.Within(time.Minute)} {
		if shapeOf(got.Posts) != "s a<s b<s" {
			t.Error(shapeOf(got.Posts))
		}
	}
}

func TestEveryCutIsATree(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		posts := tangle(t)
		whole, n := Thread{Posts: Repair("0", posts, map[string]int{})}, rapid.IntRange(1, 16).Draw(t, "n")
		first := whole.First(n)
		if kept := slices.DeleteFunc(
			slices.Clone(first.Posts), func(p Post) bool { return p.StandIn },
		); len(
			kept,
		) != min(
			n, len(posts),
		) {
			t.Fatalf("the first %d are %s", n, shapeOf(kept))
		}
		for _, cut := range []Thread{first, whole.Within(time.Duration(n) * time.Minute / 2)} {
			if !reflect.DeepEqual(cut.Posts, Repair("0", cut.Posts, map[string]int{})) {
				t.Fatalf("%s is no tree", shapeOf(cut.Posts))
			}
		}
	})
}
