package linear

import (
	"flag"
	"hash/fnv"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"
)

// Property tests repeat exactly, unless -rapid.seed names another seed.
var _ = flag.Set("rapid.seed", "1")

func plainTerms(grams ...string) Terms {
	return count(Map(grams, func(gram string) uint32 {
		hash := fnv.New32a()
		hash.Write([]byte(gram))
		return hash.Sum32()
	}))
}

func TestGramsAreHashesOfTheirText(t *testing.T) {
	got := WordGrams([]string{"not", "so", "not"}, []string{"né"})
	if want := plainTerms("not", "so", "not", "né", "not so", "so not"); !slices.Equal(got, want) {
		t.Errorf("word grams: got %v, want %v", got, want)
	}
	got = CharGrams([]string{"né"})
	if want := plainTerms(" n", " né", " né ", "né", "né ", "é "); !slices.Equal(got, want) {
		t.Errorf("character grams: got %v, want %v", got, want)
	}
}

func TestTFIDFFollowsItsFormula(t *testing.T) {
	documents := []Terms{plainTerms("a", "b"), plainTerms("a", "b"), plainTerms("a", "c")}
	a, b, unseen := 1+math.Log(2), 1+math.Log(4.0/3), 1+math.Log(4.0/2)
	length := math.Sqrt(a*a + b*b + unseen*unseen)
	got := make([]float64, 2)
	for _, entry := range FitTFIDF(documents, 10).Vector(plainTerms("a", "a", "b", "z")) {
		got[entry.Column] = float64(entry.Value)
	}
	if want := []float64{a / length, b / length}; !floats.EqualApprox(got, want, 1e-6) {
		t.Errorf("got %v, want %v", got, want)
	}
	if limited := FitTFIDF(documents, 1); limited.Columns() != 1 || len(limited.Vector(plainTerms("a"))) != 1 {
		t.Error("the limit does not keep the commonest term alone")
	}
}

// noisy has three overlapping classes, and a fourth without rows.
func noisy() Data {
	random := rand.New(rand.NewPCG(1, 2))
	data := Data{Targets: Targets{Classes: 4}, Columns: 3}
	for range 90 {
		label := random.IntN(5) % 3
		row := []float64{random.NormFloat64(), random.NormFloat64(), random.NormFloat64()}
		row[label] += 2
		data.Rows, data.Labels = append(data.Rows, Dense(row)), append(data.Labels, label)
	}
	data.Weights = Balance(data.Labels, nil)
	return data
}

func TestLearnersReachTheMinimumOfTheirLoss(t *testing.T) {
	const c = 0.5
	data := noisy()
	logistic, err := FitLogistic(data, c)
	if err != nil {
		t.Fatal(err)
	}
	for name, learner := range map[string]struct {
		model *Model
		loss  func(scores []float64, label int) float64
	}{
		"logistic": {logistic, func(scores []float64, label int) float64 { return -math.Log(Softmax(scores)[label]) }},
		"svm": {FitSVM(data, c), func(scores []float64, label int) (loss float64) {
			scores[label] = -scores[label]
			for _, margin := range scores {
				loss += math.Pow(max(0, 1+margin), 2)
			}
			return loss
		}},
	} {
		objective := func() (total float64) {
			for i, row := range data.Rows {
				total += c * data.Weights[i] * learner.loss(learner.model.Scores(row), data.Labels[i])
			}
			for _, weight := range learner.model.weights {
				total += float64(weight*weight) / 2
			}
			return total
		}
		least := objective()
		for i, weight := range learner.model.weights {
			for _, step := range []float32{-0.03, 0.03} {
				learner.model.weights[i] = weight + step
				if moved := objective(); moved < least {
					t.Errorf("%s: moving weight %d lowers the loss from %g to %g", name, i, least, moved)
				}
			}
			learner.model.weights[i] = weight
		}
	}
}

func TestBalanceMakesClassesEqual(t *testing.T) {
	if got := Balance([]int{0, 0, 0, 2}, nil); !floats.EqualApprox(got, []float64{2.0 / 3, 2.0 / 3, 2.0 / 3, 2}, 1e-12) {
		t.Errorf("got %v", got)
	}
	if got := GroupWeights(
		[]string{"a", "a", "a", "a", "", ""},
	); !floats.EqualApprox(
		got, []float64{0.75, 0.75, 0.75, 0.75, 1.5, 1.5}, 1e-12,
	) {
		t.Errorf("by group: got %v", got)
	}
}

func TestKernelSVMLearnsWhatNoPlaneSeparates(t *testing.T) {
	direction := func(turn float64) []float32 {
		return []float32{float32(math.Cos(turn * math.Pi / 2)), float32(math.Sin(turn * math.Pi / 2))}
	}
	var rows [][]float32
	var labels []int
	for i := range 40 {
		rows, labels = append(rows, direction(float64(i%4)+float64(i)/100)), append(labels, i%2)
	}
	model := FitKernelSVM(rows, labels, 3)
	for quarter := range 4 {
		if scores := model.Scores(
			direction(float64(quarter) + 0.205),
		); floats.MaxIdx(scores) != quarter%2 ||
			math.Abs(floats.Max(scores)-1) > 0.2 {
			t.Errorf("quarter %d: got %v", quarter, scores)
		}
	}
}

// corners has a label that no linear model can tell.
func corners() (rows [][]float64, labels []int) {
	for i := range 256 {
		x, y := i%16, i/16
		rows, labels = append(rows, []float64{float64(x), float64(y), 7}), append(labels, (x/10+y/10)%2)
	}
	for i := 0; i < len(rows); i += 16 {
		rows[i][0] = math.NaN()
	}
	return rows, labels
}

func TestTreesLearnAnInteraction(t *testing.T) {
	rows, labels := corners()
	trees := FitTrees(rows, labels, 3, 60, 1)
	for i, row := range rows {
		if got := floats.MaxIdx(trees.Scores(row)); got != labels[i] {
			t.Fatalf("%v: got class %d, want %d", row, got, labels[i])
		}
	}
	if !reflect.DeepEqual(trees, FitTrees(rows, labels, 3, 60, 1)) {
		t.Error("the same seed gave other trees")
	}
}

func TestPoolFindsTheTrueWeights(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	truth := Pool{[]float64{2, 0}, []float64{0.5, -0.5}}
	var items [][][]float64
	var labels []int
	for range 4000 {
		parts := [][]float64{{random.NormFloat64(), 0}, {random.NormFloat64(), 0}}
		label := 0
		if random.Float64() > Softmax(truth.Scores(parts))[0] {
			label = 1
		}
		items, labels = append(items, parts), append(labels, label)
	}
	got, err := FitPool(items, Targets{Labels: labels}, Pool{[]float64{1, 1}, []float64{0, 0}}, 1)
	if err != nil || !floats.EqualApprox(got.Weights, truth.Weights, 0.15) ||
		!floats.EqualApprox(got.Biases, truth.Biases, 0.15) {
		t.Errorf("got %v, %v; want about %v", got, err, truth)
	}
}

func TestSplitsHoldOutEachItemOnceAndKeepGroupsWhole(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		groups := rapid.SliceOfN(rapid.SampledFrom([]string{"", "a", "b", "c"}), 2, 30).Draw(t, "groups")
		several := len(slices.Compact(slices.Clone(groups))) > 1
		held := make([]int, len(groups))
		for _, split := range Splits(groups, rapid.IntRange(2, 6).Draw(t, "k"), rapid.Int64().Draw(t, "seed")) {
			if len(split.Train) == 0 || len(split.Held) == 0 || len(split.Train)+len(split.Held) != len(groups) {
				t.Fatalf("not a partition: %v", split)
			}
			for _, i := range split.Held {
				held[i]++
				if slices.Contains(split.Train, i) ||
					several && groups[i] != "" && slices.Contains(Pick(groups, split.Train), groups[i]) {
					t.Fatalf("item %d or its group is on both sides of %v", i, split)
				}
			}
		}
		if slices.Min(held) != 1 || slices.Max(held) != 1 {
			t.Fatalf("times held out: %v", held)
		}
	})
}

type parts struct {
	blocks Blocks
	model  *Model
	trees  *Trees
}

func saveParts(t *testing.T) (string, *parts) {
	rows, labels := corners()
	bags := []Terms{plainTerms("a", "b"), nil}
	saved := &parts{FitBlocks([][]Terms{bags, bags}, 10), FitSVM(noisy(), 1), FitTrees(rows, labels, 4, 3, 1)}
	dir := t.TempDir()
	if err := Save(dir, "parts", 4, func(store *Store) {
		store.PutBlocks("blocks", saved.blocks)
		store.PutModel("model", saved.model)
		store.PutTrees("trees", saved.trees)
	}); err != nil {
		t.Fatal(err)
	}
	return dir, saved
}

func loadParts(dir string) (*parts, error) {
	return Load(os.DirFS(dir), dir, "parts", func(classes int, store *Store) *parts {
		return &parts{store.Blocks("blocks", 2), store.Model("model", 3, classes), store.Trees("trees", 3, classes)}
	})
}

func TestLoadGivesWhatWasSaved(t *testing.T) {
	dir, saved := saveParts(t)
	if loaded, err := loadParts(dir); err != nil || !reflect.DeepEqual(loaded, saved) {
		t.Errorf("got %v, %v; want %v", loaded, err, saved)
	}
}

func TestLoadNamesTheDamage(t *testing.T) {
	cut := func(text string) string { return text[:len(text)/2] }
	for _, damage := range []struct {
		file string
		edit func(string) string
		want string
	}{
		{"parts.json", cut, "parts.json: damaged"},
		{"parts.safetensors", cut, "parts.safetensors: damaged"},
		{"parts.json", strings.NewReplacer(`"format": 1`, `"format": 2`).Replace, "has format 2"},
		{"parts.json", strings.NewReplacer(`"settings": 4`, `"settings": 5`).Replace, `"model" has 16 values, not 20`},
	} {
		dir, _ := saveParts(t)
		path := filepath.Join(dir, damage.file)
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(damage.edit(string(text))), 0o644); err != nil {
			t.Fatal(err)
		}
		if _, err := loadParts(dir); err == nil || !strings.Contains(err.Error(), damage.want) {
			t.Errorf("got %v, want %q", err, damage.want)
		}
	}
	if _, err := loadParts(t.TempDir()); err == nil || !strings.Contains(err.Error(), "parts.json: no such file") {
		t.Errorf("an empty folder: got %v", err)
	}
}
