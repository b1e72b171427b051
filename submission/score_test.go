package submission

import (
	"flag"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"hearsay/thread"
)

// Property tests repeat exactly, unless -rapid.seed names another seed.
var _ = flag.Set("rapid.seed", "1")

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func near(a, b float64) bool { return math.Abs(a-b) <= 1e-9 }

func checkEqual[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("\n got %+v\nwant %+v", got, want)
	}
}

func checkError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "\n") {
		t.Errorf("got %v, want one line with %q", err, want)
	}
}

func checkFigures(t *testing.T, got, want *Figures) {
	t.Helper()
	if got == nil || want == nil {
		checkEqual(t, got, want)
		return
	}
	if !near(got.Accuracy, want.Accuracy) || !near(got.MacroF1, want.MacroF1) ||
		(got.RMSE == nil) != (want.RMSE == nil) || got.RMSE != nil && !near(*got.RMSE, *want.RMSE) {
		t.Errorf("\n got %+v\nwant %+v", *got, *want)
	}
}

func TestScoreStances(t *testing.T) {
	key := Key{A: map[string]string{"1": "support", "2": "support", "3": "comment", "4": "comment", "5": "deny"}}
	answer := Answer{A: map[string]string{"1": "support", "2": "query", "3": "comment", "4": "support", "extra": "deny"}}
	scores := must(Score(key, answer, nil))
	checkFigures(t, scores.A, &Figures{Accuracy: 2.0 / 5, MacroF1: (1.0/2 + 0 + 2.0/3) / 3}) // deny occurs only unanswered
	checkFigures(t, scores.B, nil)
	checkEqual(t, []int{scores.A.Count, scores.A.Missing}, []int{5, 1})
	checkEqual(t, scores.A.Confusion, [][]int{{1, 0, 1, 0}, {0, 0, 0, 0}, {0, 0, 0, 0}, {1, 0, 0, 1}})
	checkEqual(t, scores.A.Classes[3], ClassFigures{Label: "comment", Precision: 1, Recall: 0.5, F1: 2.0 / 3, Support: 2})
}

func TestScoreVerdicts(t *testing.T) {
	for _, c := range []struct {
		gold               string
		verdict            Verdict
		accuracy, f1, rmse float64
	}{
		{"true", Verdict{"true", 0.5}, 1, 1, 0.5},
		{"true", Verdict{"true", 0.4}, 1, 0, 0.6},
		{"true", Verdict{"false", 0.6}, 0, 0, 1},
		{"false", Verdict{"unverified", 0}, 0, 0, 1},
		{"unverified", Verdict{"false", 0.3}, 0, 1, 0.3},
		{"unverified", Verdict{"unverified", 0.9}, 0, 1, 0.9},
	} {
		scores := must(Score(Key{B: map[string]string{"1": c.gold}}, Answer{B: map[string]Verdict{"1": c.verdict}}, nil))
		checkFigures(t, scores.B, &Figures{Accuracy: c.accuracy, MacroF1: c.f1, RMSE: &c.rmse})
		checkEqual(t, scores.B.Intervals, nil)
	}
}

func TestScoreRefuses(t *testing.T) {
	key := Key{A: map[string]string{"1": "deny"}}
	for want, answer := range map[string]Answer{
		"no id in common":   {A: map[string]string{"2": "deny"}},
		"answer is empty":   {},
		"key has no labels": {B: map[string]Verdict{"1": {"true", 1}}},
		`id "1": the label`: {A: map[string]string{"1": "denial"}},
		"confidence NaN":    {B: map[string]Verdict{"1": {"true", math.NaN()}}},
	} {
		_, err := Score(key, answer, nil)
		checkError(t, err, want)
	}
}

func TestClassify(t *testing.T) {
	gold := map[string]string{"1": "non-rumour", "2": "false", "3": "true", "4": "true"}
	figures := Classify(
		gold, map[string]string{"1": "non-rumour", "2": "joke", "3": "true", "4": "true", "extra": "deny"}, nil,
	)
	checkFigures(t, &figures, &Figures{Accuracy: 0.75, MacroF1: 0.5})
	var order []string
	for _, class := range figures.Classes {
		order = append(order, class.Label)
	}
	checkEqual(t, order, []string{"true", "false", "non-rumour", "joke"})
	checkEqual(t, Classify(gold, nil, nil).Missing, 4)
	checkEqual(t, Classify(nil, nil, nil).MacroF1, 0)
}

// halfRight has 40 threads of 10 posts, each thread wholly right or wholly wrong.
func halfRight() (key Key, answer Answer, threadOf map[string]string) {
	key.A, answer.A, threadOf = map[string]string{}, map[string]string{}, map[string]string{}
	for i := range 400 {
		id := strconv.Itoa(i)
		key.A[id], answer.A[id], threadOf[id] = thread.Support, thread.Stances[i/200], fmt.Sprint("t", i/10)
	}
	return key, answer, threadOf
}

func TestIntervalsMatchTheBinomial(t *testing.T) {
	key, answer, threadOf := halfRight()
	for _, c := range []struct {
		unit     string
		threadOf map[string]string
		units    float64
	}{{"post", nil, 400}, {"thread", threadOf, 40}} {
		intervals := must(Score(key, answer, c.threadOf)).A.Intervals
		want := 2 * 1.96 * math.Sqrt(0.25/c.units)
		if width := intervals.Accuracy.High - intervals.Accuracy.Low; intervals.Unit != c.unit ||
			math.Abs(width/want-1) > 0.1 {
			t.Errorf("got %+v, want a width of %.3f by %s", intervals, want, c.unit)
		}
		checkEqual(t, must(Score(key, answer, c.threadOf)).A.Intervals, intervals)
	}
}

func TestPairingFindsAGainThatSeparateIntervalsHide(t *testing.T) {
	key, first, threadOf := halfRight()
	_, second, _ := halfRight()
	for i := 200; i < 400; i += 10 {
		second.A[strconv.Itoa(i)] = thread.Support
	}
	gain := must(Compare(key, first, second, threadOf)).A.Accuracy
	if !near(gain.Difference, 0.05) || !gain.Clear() ||
		gain.Second > must(Score(key, first, threadOf)).A.Intervals.Accuracy.High {
		t.Errorf("got %+v", gain)
	}
	same := must(Compare(key, first, first, threadOf)).A.MacroF1
	if same.Interval != (Interval{}) || same.Clear() {
		t.Errorf("an answer differs from itself: %+v", same)
	}
}

func TestCompareRefuses(t *testing.T) {
	key := Key{A: map[string]string{"1": "deny"}, B: map[string]string{"1": "true"}}
	stances, verdicts := Answer{A: key.A}, Answer{B: map[string]Verdict{"1": {"true", 1}}}
	for want, second := range map[string]Answer{"different subtasks": verdicts, "second answer": {},
		"only one post": stances} {
		_, err := Compare(key, stances, second, nil)
		checkError(t, err, want)
	}
}

func verdictsFor(t *rapid.T, count int) Answer {
	answer := Answer{B: map[string]Verdict{}}
	for i := range rapid.IntRange(1, count).Draw(t, "answered") {
		answer.B[strconv.Itoa(i)] = Verdict{
			rapid.SampledFrom(thread.Veracities).Draw(t, "label"), rapid.Float64Range(0, 1).Draw(t, "confidence"),
		}
	}
	return answer
}

func TestCompareAgreesWithScore(t *testing.T) {
	key := Key{B: map[string]string{"0": "true", "1": "false", "2": "unverified", "3": "true"}}
	rapid.Check(t, func(t *rapid.T) {
		first, second := verdictsFor(t, len(key.B)), verdictsFor(t, len(key.B))
		if len(first.B) != len(second.B) {
			if _, err := Compare(key, first, second, nil); err == nil {
				t.Fatal("answers that cover different ids were compared")
			}
			return
		}
		compared, scored := must(Compare(key, first, second, nil)).B, must(Score(key, second, nil)).B
		if compared.RMSE.Second != *scored.RMSE || compared.MacroF1.Second != scored.MacroF1 ||
			compared.MissingSecond != scored.Missing {
			t.Fatalf("compared %+v, scored %+v", compared, scored)
		}
		if rmse := scored.Intervals.RMSE; !isProbability(rmse.Low) || rmse.Low > *scored.RMSE+1e-9 ||
			rmse.High < *scored.RMSE-1e-9 {
			t.Fatalf("%v is outside %+v", *scored.RMSE, rmse)
		}
	})
}
