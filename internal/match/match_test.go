package match

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"hearsay/internal/infer/kernel"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func claimsOf(t *testing.T, role Role, texts ...string) []Claim {
	return must(must(Open(t.Context(), nil)).Claims(t.Context(), role, texts...))
}

func sourcesOf(t *testing.T, texts ...string) (sources []Source) {
	for _, claim := range claimsOf(t, Post, texts...) {
		sources = append(sources, Source{Claim: claim})
	}
	return sources
}

func expectStories(t *testing.T, sources []Source, want string) {
	t.Helper()
	if got := fmt.Sprint(must(NewPosts(sources).Group(t.Context()))); got != want {
		t.Errorf("got the stories %s, want %s", got, want)
	}
}

func TestClean(t *testing.T) {
	for text, want := range map[string]string{
		"RT @ana: #NorthBridge2 is “down” https://t.co/x &amp; gone": "North Bridge 2 is 'down' & gone",
		"大坝决\u200b堤了[泪] 某人的微博视频":                                     "大坝决堤了",
	} {
		if got := Clean(text); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func TestADebunkJoinsItsRumourAndTwoRumoursOfOneEventStayApart(t *testing.T) {
	expectStories(t, sourcesOf(t,
		"A shark is swimming down the flooded Eastquay high street after the storm",
		"The Eastquay hospital has lost all power in the storm, and patients are being moved",
		"No, there is no shark in the flooded Eastquay high street. The photo is an old fake.",
		"Patients moved out of Eastquay hospital after power cut",
		"Looters have emptied the Eastquay supermarket during the storm",
		"Photo shows a SHARK in the floodwater on Eastquay high street",
		"北镇大坝今天凌晨决堤了，下游村民正在撤离",
		"辟谣：北镇大坝没有决堤，下游村民无需撤离",
		"北镇的自来水被污染了，大家千万不要喝",
	), "[[0 2 5] [1 3] [6 7] [4] [8]]")
}

func TestATranslationJoinsItsRumour(t *testing.T) {
	expectStories(t, sourcesOf(t,
		"The government will ban cash payments from next January",
		"El gobierno prohibirá los pagos en efectivo a partir del próximo enero",
		"El gobierno subirá las pensiones a partir del próximo enero",
	), "[[0 1] [2]]")
}

func TestPostsThatSayNothingAreJoinedOnlyByALink(t *testing.T) {
	sources := sourcesOf(t, "Look at this", "Look at this", "", "", "看图", "看图",
		"The mayor has resigned over the harbour contract", "Wow", "A whale is stranded on the east beach")
	expectStories(t, sources, "[[0] [1] [2] [3] [4] [5] [6] [7] [8]]")
	sources[6].Pages, sources[7].Pages = []string{"a/mayor"}, []string{"a/mayor"}
	expectStories(t, sources[6:], "[[0 1] [2]]")
	sources[7].Pages, sources[8].Pages = nil, []string{"a/mayor"}
	expectStories(t, sources[6:], "[[0] [1] [2]]")
}

func TestPinsGoBeforeLikeness(t *testing.T) {
	const dam = "The Northtown dam has burst"
	sources := sourcesOf(t, dam, dam, dam, "A whale is stranded on the east beach")
	sources[0].Pin, sources[2].Pin, sources[3].Pin = 1, 2, 2
	expectStories(t, sources, "[[0 1] [2 3]]")
}

func TestSearchAcceptsACheckInAnyLanguageAndNoOther(t *testing.T) {
	const garlic = "Eating raw garlic cures the flu within one day."
	checks := []string{
		"The government will ban cash payments from next January.", garlic, garlic,
		"Ein Wal ist am Strand von Ostkai gestrandet.", "?",
	}
	index := NewIndex(claimsOf(t, FactCheck, checks...), checks)
	for text, want := range map[string]string{
		"my aunt says raw garlic gets rid of flu in a single day!!": "[1 2]",
		"Comer ajo crudo cura la gripe en un solo día":              "[1 2]",
		"吃生大蒜一天就能治好流感":                                              "[1 2]",
		"Правительство запретит оплату наличными с января":          "[0]",
		"A whale is stranded on the beach at Ostkai":                "[3]",
		"The government will raise pensions from next January":      "[]",
		"The price of garlic has doubled this year":                 "[]",
		"this": "[]",
		"":     "[]",
	} {
		var accepted []int
		for _, hit := range index.Search(claimsOf(t, Post, text)[0]) {
			if hit.Accepted() {
				accepted = append(accepted, hit.Place)
			}
		}
		if fmt.Sprint(accepted) != want {
			t.Errorf("%q is matched to %v, want %s", text, accepted, want)
		}
	}
}

func TestManyChecksOfOneRumourDoNotHideEachOther(t *testing.T) {
	checks := []string{
		"A photo shows a shark swimming down Eastquay's flooded high street.", "Shark spotted in Eastquay after the storm",
		"Viral image of a shark in floodwater was taken in Eastquay town centre this week",
		"Una foto muestra un tiburón nadando por una calle inundada de Eastquay",
		"Hai schwimmt durch überflutete Hauptstraße von Eastquay",
	}
	index := NewIndex(claimsOf(t, FactCheck, checks...), checks)
	for _, post := range []string{
		"omg there's a shark in the flood in Eastquay", "Un requin nage dans les rues inondées d'Eastquay",
	} {
		if hits := index.Search(claimsOf(t, Post, post)[0]); !hits[0].Accepted() {
			t.Errorf("%q gives %+v", post, hits)
		}
	}
}

func TestChecksOfOneWordingHaveOneScore(t *testing.T) {
	const claim = "The Northtown dam has burst"
	claims := claimsOf(t, FactCheck, claim+". What we know of the weekend's floods", claim)
	hits := NewIndex(claims, []string{"“" + claim + "”.", claim}).Search(claimsOf(t, Post, claim)[0])
	if hits[0].Place != 0 || hits[0].Score != hits[1].Score || !hits[0].Accepted() {
		t.Errorf("got %+v", hits)
	}
}

func randomVector(random *rand.Rand) *Vector {
	numbers := make([]float32, dimensions)
	for i := range numbers {
		numbers[i] = float32(random.NormFloat64())
	}
	return quantise(numbers)
}

func TestAScanAgreesWithPlainCosines(t *testing.T) {
	random, vectors, seen := rand.New(rand.NewPCG(1, 1)), make([]*Vector, 801), 0
	for i := range vectors[1:] {
		vectors[i+1] = randomVector(random)
	}
	at := func(i int) *Vector { return vectors[i] }
	all := newPanels(kernel.Columns, len(vectors), at)
	all.scan(newPanels(kernel.Rows, 3, at), 3, len(vectors), func(row, first int, cosines []float32) {
		for i, got := range cosines {
			if seen++; math.Abs(float64(got)-cosine(vectors[row], vectors[first+i])) > 0.01 {
				t.Fatalf("vectors %d and %d: %v", row, first+i, got)
			}
		}
	})
	if seen != 3*len(vectors) {
		t.Errorf("%d cosines were given", seen)
	}
}

func TestStoriesOfAnySizeAreFoundInAnyOrder(t *testing.T) {
	for seed := range uint64(5) {
		random := rand.New(rand.NewPCG(seed, 1))
		var sources []Source
		for story := range uint32(30) {
			v := randomVector(random)
			for range 1 + random.IntN(40) {
				c := Claim{Multilingual: v}
				for _, word := range slices.Sorted(slices.Values(random.Perm(12)[:8])) {
					c.Terms = append(c.Terms, Term{100*story + uint32(word), 1, 9 * sixteenths})
				}
				sources = append(sources, Source{Claim: c})
			}
		}
		random.Shuffle(len(sources), func(i, j int) { sources[i], sources[j] = sources[j], sources[i] })
		groups := must(NewPosts(sources).Group(t.Context()))
		for _, places := range groups {
			if len(groups) != 30 || slices.ContainsFunc(places, func(i int) bool {
				return sources[i].Multilingual != sources[places[0]].Multilingual
			}) {
				t.Fatalf("seed %d: got %v", seed, groups)
			}
		}
	}
}

func FuzzParse(f *testing.F) {
	claim := Claim{"Chinese", true, []Term{{7, 1, 90}}, randomVector(rand.New(rand.NewPCG(1, 1))), nil}
	if got := must(Parse(claim.Bytes())); !reflect.DeepEqual(got, claim) {
		f.Errorf("%v comes back as %v", claim, got)
	}
	f.Add(claim.Bytes())
	f.Fuzz(func(t *testing.T, data []byte) {
		if c, err := Parse(data); err == nil && len(c.Bytes()) != len(data) {
			t.Errorf("%d bytes come back as %d", len(data), len(c.Bytes()))
		}
	})
}
