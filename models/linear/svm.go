package linear

import (
	"math"
	"math/rand/v2"
)

// FitSVM fits one linear SVM a class against the rest: c times the weighted
// squared hinge loss plus half the squared weights, by coordinate descent on
// the dual (Hsieh et al. 2008). The classes share each pass over a row.
func FitSVM(data Data, c float64) *Model {
	const passes, tolerance = 200, 0.02
	weights := make([]float64, (data.Columns+1)*data.Classes)
	duals := make([]float64, len(data.Rows)*data.Classes)
	lengths := Map(data.Rows, func(row Vector) float64 {
		squares := 1.0 // the bias column
		for _, entry := range row {
			squares += float64(entry.Value) * float64(entry.Value)
		}
		return squares
	})
	random := rand.New(rand.NewPCG(1, 1))
	scores, steps := make([]float64, data.Classes), make([]float64, data.Classes)
	for range passes {
		var steepest float64
		for _, i := range random.Perm(len(data.Rows)) {
			score(scores, weights, data.Rows[i])
			ridge := 1 / (2 * c * data.weight(i))
			moved := false
			for class, margin := range scores {
				sign := -1.0
				if class == data.Labels[i] {
					sign = 1
				}
				dual := &duals[i*data.Classes+class]
				curvature := lengths[i] + ridge
				change := max(-*dual, (1-sign*margin-ridge**dual)/curvature)
				*dual += change
				steps[class] = sign * change
				steepest = max(steepest, math.Abs(change)*curvature)
				moved = moved || change != 0
			}
			if moved {
				addOuter(weights, data.Rows[i], steps)
			}
		}
		if steepest < tolerance {
			break
		}
	}
	return newModel(data.Classes, weights)
}

// BagSVM is a linear SVM on the TF-IDF of an item's bags.
type BagSVM struct {
	Blocks Blocks
	Model  *Model
}

// FitBagSVM fits the vocabularies as FitBlocks does, and then the SVM as FitSVM does.
func FitBagSVM(items [][]Terms, targets Targets, limit int, c float64) BagSVM {
	blocks := FitBlocks(items, limit)
	return BagSVM{blocks, FitSVM(Data{Targets: targets, Rows: Map(items, blocks.Vector), Columns: blocks.Columns()}, c)}
}

// Scores returns each class's margin.
func (b BagSVM) Scores(bags []Terms) []float64 { return b.Model.Scores(b.Blocks.Vector(bags)) }

// PutBagSVM stores a BagSVM.
func (s *Store) PutBagSVM(name string, svm BagSVM) {
	s.PutBlocks(name, svm.Blocks)
	s.PutModel(name+".weights", svm.Model)
}

// BagSVM reads a BagSVM over so many bags.
func (s *Store) BagSVM(name string, bags, classes int) BagSVM {
	blocks := s.Blocks(name, bags)
	return BagSVM{blocks, s.Model(name+".weights", blocks.Columns(), classes)}
}
