package thread

import (
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

var noon = time.Date(2024, 1, 1, 12, 0, 0, 0, time.UTC)

// postsOf reads "id<parent@minutes" words; parent and minutes may be left out.
func postsOf(words string) []Post {
	var posts []Post
	for word := range strings.FieldsSeq(words) {
		var post Post
		word, minutes, timed := strings.Cut(word, "@")
		post.ID, post.Parent, _ = strings.Cut(word, "<")
		if n, _ := strconv.Atoi(minutes); timed {
			post.Time = noon.Add(time.Duration(n) * time.Minute)
		}
		posts = append(posts, post)
	}
	return posts
}

func shapeOf(posts []Post) string {
	var words []string
	for _, post := range posts {
		words = append(words, strings.TrimSuffix(post.ID+"<"+post.Parent, "<"))
	}
	return strings.Join(words, " ")
}

func TestRepair(t *testing.T) {
	for _, c := range []struct{ in, want, reason string }{
		{"c<a@3 a<s@2 s@0 b<s@1", "s b<s a<s c<a", ""},
		{"s 10<s 9<s", "s 9<s 10<s", ""},
		{"s a<s a<x", "s a<s", RepairDuplicate},
		{"a<s", "s a<s", RepairNoSource},
		{"s<a a<s", "s a<s", RepairSourceParent},
		{"s a b<a", "s a<s b<a", RepairExtraRoot},
		{"s a<x b<a", "s a<s b<a", RepairOrphan},
		{"s a<a", "s a<s", RepairCycle},
		{"s d<a@0 a<b@2 b<c@1 c<a@3", "s b<s a<b d<a c<a", RepairCycle},
	} {
		repairs, want := map[string]int{}, map[string]int{c.reason: 1}
		delete(want, "")
		tree := Repair("s", postsOf(c.in), repairs)
		if got := shapeOf(
			tree,
		); got != c.want || !maps.Equal(repairs, want) ||
			tree[0].StandIn != (c.reason == RepairNoSource) {
			t.Errorf("%s: got %s, %v", c.in, got, repairs)
		}
	}
}

func TestRepairOfALongChain(t *testing.T) {
	posts := make([]Post, 100_000)
	for i := range posts {
		posts[i] = Post{ID: strconv.Itoa(i), Parent: strconv.Itoa(i + 1)}
	}
	if depth := (Thread{Posts: Repair("100000", posts, map[string]int{})}).Depth(); depth != len(posts) {
		t.Errorf("depth %d", depth)
	}
}

// tangle draws posts with distinct ids, any parents and any times.
func tangle(t *rapid.T) []Post {
	var words []string
	for _, id := range rapid.SliceOfNDistinct(rapid.IntRange(0, 20), 0, 15, rapid.ID).Draw(t, "ids") {
		words = append(words, strconv.Itoa(id)+rapid.StringMatching(`(<1?[0-9])?(@[0-9])?`).Draw(t, "parent and time"))
	}
	return postsOf(strings.Join(words, " "))
}

func TestRepairMakesOneTreeWhateverTheOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		posts := tangle(t)
		tree := Repair("0", posts, map[string]int{})
		if kept := slices.DeleteFunc(slices.Clone(tree), func(p Post) bool { return p.StandIn }); len(kept) != len(posts) {
			t.Fatalf("%d of %d posts are left", len(kept), len(posts))
		}
		trail := []string{""} // depth first: a parent is on the way down to the post before
		for _, post := range tree {
			at := slices.Index(trail, post.Parent)
			if at < 0 || (at == 0) != (post.ID == "0") {
				t.Fatalf("%s is out of place in %s", post.ID, shapeOf(tree))
			}
			trail = append(trail[:at+1], post.ID)
		}
		if other := Repair(
			"0", rapid.Permutation(posts).Draw(t, "order"), map[string]int{},
		); !reflect.DeepEqual(
			tree, other,
		) {
			t.Fatalf("%s, but also %s", shapeOf(tree), shapeOf(other))
		}
		repairs := map[string]int{}
		if again := Repair("0", tree, repairs); !reflect.DeepEqual(tree, again) || len(repairs) > 0 {
			t.Fatalf("a second repair made %v", repairs)
		}
	})
}
