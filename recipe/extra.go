package recipe

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strconv"
	"strings"

	"hearsay/corpus"
	"hearsay/corpus/overlap"
	"hearsay/data"
	"hearsay/models"
	"hearsay/thread"
)

// unnamedCorpus holds the extra threads whose input names no corpus.
const unnamedCorpus = "extra"

func readWritten(ctx context.Context) (*corpus.Corpus, error) {
	files, err := fs.Glob(data.Written, "written/*.jsonl")
	var content []byte
	for i := 0; i < len(files) && err == nil; i++ {
		var lines []byte
		lines, err = data.Written.ReadFile(files[i])
		content = append(content, lines...)
	}
	if err != nil {
		return nil, err
	}
	written, err := parseEmbedded(ctx, "the written threads", content)
	for i := 0; err == nil && i < len(written.Threads); i++ {
		written.Threads[i].Corpus = WrittenData
	}
	return written, err
}

// readExtra reads the paths as one input, so that a table of labels finds its posts.
func (r *Runner) readExtra(ctx context.Context, extra []string) (threads []thread.Thread, err error) {
	inputs := [][]string{slices.DeleteFunc(slices.Clone(extra), func(path string) bool { return path == WrittenData })}
	if slices.Contains(extra, WrittenData) {
		inputs = append(inputs, []string{WrittenData})
	}
	for _, paths := range inputs {
		if len(paths) == 0 {
			continue
		}
		read, err := r.read(ctx, paths...)
		if err != nil {
			return nil, err
		}
		threads = append(threads, read.Threads...)
	}
	return threads, nil
}

// extraThreads returns those that tell of no thread which the lesson's model will be scored on.
func (j *job) extraThreads(l lesson) []thread.Thread {
	if len(j.data.Extra) == 0 {
		return nil
	}
	var invented, others []thread.Thread // invented threads tell of no real event
	for _, t := range j.data.Extra {
		if t.Corpus == WrittenData {
			invented = append(invented, t)
		} else {
			others = append(others, t)
		}
	}
	remove := overlap.Remove
	if l.recipe.Task == TaskA {
		remove = overlap.RemoveForStances
	}
	kept, removed := remove(others, slices.Concat(l.scored, l.held))
	kept = append(kept, invented...)
	j.Notef("%s: %d of %d extra threads join training; removed: %s", l.name, len(kept), len(j.data.Extra), spellCounts(removed))
	return kept
}

// extraCorpora sorts a lesson's extra threads by corpus, of each of which an epoch sees a share.
func (j *job) extraCorpora(l lesson, share float64) (corpora []models.Corpus) {
	byName := map[string][]thread.Thread{}
	for _, t := range j.extraThreads(l) {
		name := cmp.Or(t.Corpus, unnamedCorpus)
		byName[name] = append(byName[name], t)
	}
	weights, _ := l.recipe.corpusWeights() // validate has checked them
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		weight, given := weights[name]
		if !given {
			weight = 1
		}
		if weight*share > 0 {
			corpora = append(corpora, models.Corpus{Name: name, Threads: byName[name], Weight: weight * share})
		}
	}
	return append(corpora, j.origin.rehearsal(l)...)
}

func (r Recipe) corpusWeights() (map[string]float64, error) {
	const heaviest = 100
	weights := map[string]float64{}
	for pair := range strings.FieldsFuncSeq(r.CorpusWeights, func(c rune) bool { return c == ',' }) {
		name, number, _ := strings.Cut(pair, ":")
		weight, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
		if err != nil || !(weight >= 0 && weight <= heaviest) {
			return nil, fmt.Errorf("corpus_weights=%s: want NAME:WEIGHT, with a weight from 0 to %d", r.CorpusWeights, heaviest)
		}
		weights[strings.ToLower(strings.TrimSpace(name))] = weight
	}
	return weights, nil
}

// startingPoint returns the network that a lesson goes on from: one trained on the extra
// threads alone, or the run's origin. It is nil where the lesson starts from the backbone.
func (j *job) startingPoint(ctx context.Context, l lesson) (*storedNetwork, error) {
	if l.recipe.ExtraEpochs == 0 || len(j.data.Extra) == 0 {
		if j.origin == nil {
			return nil, nil
		}
		return &j.origin.storedNetwork, nil
	}
	// All folds share it, so it must know none of their events.
	first := lesson{name: l.recipe.Name + ", extra threads", recipe: l.recipe, scored: slices.Concat(j.data.Labelled, j.data.Test)}
	first.recipe.Epochs, first.recipe.ExtraEpochs, first.recipe.BagShare, first.recipe.Patience = l.recipe.ExtraEpochs, 0, 0, 0
	first.work = j.folder.work(fmt.Sprint("extra-seed-", l.recipe.Seed))
	if first.dir = Folder(first.work).path(modelFolder); !Folder(first.dir).has(manifestFile) {
		first.extra = j.extraCorpora(first, 1)
	}
	if err := j.fit(ctx, first); err != nil {
		return nil, err
	}
	stored, err := readManifest(Folder(first.dir))
	return &storedNetwork{Folder(first.dir), stored}, err
}
