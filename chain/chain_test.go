package chain

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"hearsay/thread"
)

// layout reads each letter as a token; "(", "|" and ")" are the special ones.
func layout(form string) Layout {
	return Layout{Form: form, ChainTokens: 64, RowTokens: 64, Vocabulary: Vocabulary{
		Normalise: strings.TrimSpace, Start: '(', Delimiter: '|', End: ')',
		Encode: func(text string) (tokens []int) {
			for _, letter := range strings.ReplaceAll(text, " ", "") {
				tokens = append(tokens, int(letter))
			}
			return tokens
		},
	}}
}

func spell(tokens []int) string {
	letters := make([]rune, len(tokens))
	for i, token := range tokens {
		letters[i] = rune(token)
	}
	return string(letters)
}

func build(id string, parents []int, texts ...string) thread.Thread {
	posts := make([]thread.Post, len(parents))
	for i, parent := range parents {
		posts[i] = thread.Post{ID: fmt.Sprint(id, i), Text: texts[i], Stance: thread.Comment}
		if parent >= 0 {
			posts[i].Parent = fmt.Sprint(id, parent)
		}
	}
	return thread.Thread{ID: id, Label: thread.True, Posts: thread.Repair(id+"0", posts, map[string]int{})}
}

func randomThread(random *rand.Rand, id string) thread.Thread {
	parents, texts := []int{-1}, []string{"source"}
	for i := range random.IntN(30) {
		parents = append(parents, random.IntN(i+1))
		texts = append(texts, strings.Repeat(string(rune('a'+i)), random.IntN(15)))
	}
	return build(id, parents, texts...)
}

func read(rows []Row) map[string]string {
	texts := map[string]string{}
	for _, row := range rows {
		for _, target := range row.Targets {
			texts[target.ID] += spell(row.Read(target))
		}
	}
	return texts
}

func TestFormsOfSubtaskA(t *testing.T) {
	line := build("p", []int{-1, 0, 1, 2}, "ss", "oo", "pp", "tt")
	for form, want := range map[string][4]string{
		Tree:    {"(ss)", "(ss)(oo)", "(ss)(oo)(pp)", "(ss)(pp)(tt)"},
		Pairs:   {"(|ss)", "(ss|oo)", "(ssoo|pp)", "(sspp|tt)"},
		Context: {"(|ss)", "(ss|oo)", "(ssoo|pp)", "(ssoopp|tt)"},
		Roles:   {"(ss|||ss)", "(ss|||oo)", "(ss||oo|pp)", "(ss|oo|pp|tt)"},
	} {
		got := read(layout(form).Rows(line))
		for i, post := range line.Posts {
			if got[post.ID] != want[i] {
				t.Errorf("%s, post %d: %s, want %s", form, i, got[post.ID], want[i])
			}
		}
	}
}

func TestBudgetCutsOtherPostsThenTheLongestPart(t *testing.T) {
	line, l := build("p", []int{-1, 0, 1, 2}, "ssssssss", "oooo", "ppp", "tttt"), layout(Roles)
	l.Features = func(_ thread.Post, depth int) []int { return []int{'0' + depth} }
	for budget, want := range map[int]string{
		30: "(ssssssss|0|oooo|ppp|2|tttt|3)", 27: "(ssssssss|0|o|ppp|2|tttt|3)", 22: "(ssss|0||ppp|2|tttt|3)",
		5: "(s|0||p|2|t|3)",
	} {
		l.ChainTokens = budget
		if got := read(l.Rows(line))["p3"]; got != want {
			t.Errorf("budget %d: %s, want %s", budget, got, want)
		}
	}
}

func TestSlicing(t *testing.T) {
	l, words := layout(Whole), func(word string, count int) string { return strings.Repeat(word+" ", count) }
	l.Slice, l.ChainTokens = true, 512
	branches := build("p", []int{-1, 0, 1, 0}, words("s", 40), words("a", 60), words("b", 20), "c")
	source := "|" + strings.Repeat("s", 28) + ")"
	first := "(" + strings.Repeat("a", 60) + strings.Repeat("b", 10) + source
	for training, want := range map[bool][]string{true: {first, "(bbbbbbbbbb" + source, "(c" + source},
		false: {first, "(c" + source}} {
		var got []string
		for _, chain := range l.Chains(branches, training) {
			got = append(got, spell(chain.Tokens))
		}
		if !slices.Equal(got, want) {
			t.Errorf("training=%v: %q, want %q", training, got, want)
		}
	}
}

func TestALongSourceMakesFurtherTrainingChains(t *testing.T) {
	l := layout(Whole)
	l.Slice, l.SliceSource, l.ChainTokens = true, true, 512
	source := strings.Repeat("s ", 28) + strings.Repeat("t ", 28) + strings.Repeat("u ", 28) + "v"
	cut := func(replies, word string) string { return "(" + replies + "|" + strings.Repeat(word, 28) + ")" }
	for training, want := range map[bool][]string{
		true:  {cut("a", "s"), cut("b", "s"), cut("a", "t"), cut("b", "u"), "(a|v)"},
		false: {cut("a", "s"), cut("b", "s")},
	} {
		var got []string
		for _, chain := range l.Chains(build("p", []int{-1, 0, 0}, source, "a", "b"), training) {
			got = append(got, spell(chain.Tokens))
		}
		if !slices.Equal(got, want) {
			t.Errorf("training=%v: %q, want %q", training, got, want)
		}
	}
	if alone := l.Chains(build("p", []int{-1}, source), true); len(alone) != 4 {
		t.Errorf("a source with no replies gave %d chains, want 4", len(alone))
	}
}

func TestPackingChangesNothingThatAPostReads(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 100 {
		threads := []thread.Thread{randomThread(random, "x"), randomThread(random, "y")}
		for _, form := range []string{Tree, Context, Roles} {
			packed, roomy := layout(form), layout(form)
			packed.Causal, roomy.RowTokens = true, 10000
			rows := packed.TrainingRows(threads)
			got, want := read(rows), read(roomy.TrainingRows(threads))
			if fmt.Sprint(got) != fmt.Sprint(want) || len(got) != len(threads[0].Posts)+len(threads[1].Posts) {
				t.Fatalf("%s: packed %v, want %v", form, got, want)
			}
			for _, row := range rows {
				checkPositions(t, row, packed.RowTokens)
			}
		}
	}
}

func checkPositions(t *testing.T, row Row, limit int) {
	t.Helper()
	for _, segment := range row.Segments {
		want := 0
		if len(segment.Sees) > 0 {
			above := row.Segments[slices.Max(segment.Sees)]
			want = above.Position + len(above.Tokens)
		}
		if segment.Position != want || row.Length() > limit {
			t.Fatalf("a segment starts at %d, want %d, in a row of %d tokens", segment.Position, want, row.Length())
		}
	}
}

func TestUnlabelledPostsAreOnlyContextInTraining(t *testing.T) {
	line := build("p", []int{-1, 0, 1, 0}, "s", "p", "t", "u")
	line.Posts[0].StandIn, line.Posts[1].Stance, line.Posts[3].Stance = true, "", ""
	rows := layout(Tree).TrainingRows([]thread.Thread{line})
	if got := fmt.Sprint(read(rows)); got != "map[p2:(s)(p)(t)]" || rows[0].Length() != 9 {
		t.Errorf("got %s in %d tokens", got, rows[0].Length())
	}
}

func TestGraphsAgainstTheirDefinition(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, kind := range []string{UndirectedSiblings, Undirected, DirectedSiblings, Directed} {
		threads := []thread.Thread{randomThread(random, "x"), randomThread(random, "y")}
		g, heard := NewGraph(threads, kind), map[[2]int]int{}
		for edge, listener := range g.Listener {
			heard[[2]int{listener, g.Speaker[edge]}]++
		}
		for listener, clique := range g.CliqueOf() {
			for _, speaker := range g.Cliques[clique] {
				heard[[2]int{listener, speaker}]++
			}
		}
		parents := threads[0].Parents()
		for _, parent := range threads[1].Parents() {
			parents = append(parents, parent+min(parent+1, 1)*len(threads[0].Posts))
		}
		for i := range parents {
			for j := range parents {
				want := i == j || parents[i] == j || (strings.HasPrefix(kind, "un") && parents[j] == i) ||
					(strings.HasSuffix(kind, "siblings") && parents[i] == parents[j] && parents[i] >= 0)
				if times := heard[[2]int{i, j}]; times > 1 || (times == 1) != want {
					t.Fatalf("%s: %d hears %d %d times", kind, i, j, times)
				}
			}
		}
	}
}

func TestALongPostKeepsBothEnds(t *testing.T) {
	l := layout(Tree)
	l.SourceTokens, l.ReplyTokens, l.TailShare = 4, 6, 0.5
	got := read(l.Rows(build("t", []int{-1, 0, 0}, "abcdefg", "0123456789", "xyz")))
	if got["t1"] != "(abfg)(012789)" || got["t2"] != "(abfg)(xyz)" {
		t.Errorf("got %v", got)
	}
}

func TestSlicesLoseNoWord(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		words, size := rapid.SliceOf(rapid.StringN(1, 2, -1)).Draw(t, "words"), rapid.IntRange(1, 8).Draw(t, "size")
		got := sliceUp(words, size)
		if len(got) != max(1, (len(words)+size-1)/size) || !slices.Equal(slices.Concat(got...), words) {
			t.Fatalf("got %q", got)
		}
		if slices.ContainsFunc(got[:len(got)-1], func(slice []string) bool { return len(slice) != size }) {
			t.Fatalf("a slice before the last is not full: %q", got)
		}
	})
}
