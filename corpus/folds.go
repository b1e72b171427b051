package corpus

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"

	"hearsay/internal/format"
	"hearsay/internal/kfold"
	"hearsay/internal/textio"
	"hearsay/thread"
)

// Folds gives each thread its fold, from 0 to k-1, and leaves none empty.
//
// With spec "event", each event stays whole and the folds get about as many
// threads each. A thread with no event is its own, but most must have one. With "random", the folds are
// stratified by label. Any other spec is a file with the columns id and fold,
// which decides k.
func Folds(threads []thread.Thread, spec string, k int, seed uint64) ([]int, error) {
	if spec != "event" && spec != "random" {
		return foldsFromFile(threads, spec)
	}
	if k < 2 {
		return nil, fmt.Errorf("cannot make %d folds: it takes at least 2", k)
	}
	if spec == "event" {
		return eventFolds(threads, k, seed)
	}
	if len(threads) < k {
		return nil, fmt.Errorf("cannot make %d folds of %d threads", k, len(threads))
	}
	folds := make([]int, len(threads))
	for dealt, i := range shuffledByLabel(threads, seed) {
		folds[i] = dealt % k
	}
	return folds, nil
}

// HoldOut sets a share of the threads aside, stratified by label. Both parts
// keep their order. Given two threads and a share between 0 and 1, neither is empty.
func HoldOut(threads []thread.Thread, share float64, seed uint64) (rest, held []thread.Thread) {
	n := len(threads)
	wanted := int(math.Round(min(max(share, 0), 1) * float64(n)))
	if share > 0 && share < 1 {
		wanted = min(max(wanted, 1), n-1)
	}
	isHeld := make([]bool, n)
	order := shuffledByLabel(threads, seed)
	for pick := range wanted {
		isHeld[order[(2*pick+1)*n/(2*wanted)]] = true // evenly spaced, so each label gets its share
	}
	for i, t := range threads {
		if isHeld[i] {
			held = append(held, t)
		} else {
			rest = append(rest, t)
		}
	}
	return rest, held
}

func shuffled(n int, seed uint64) []int { return rand.New(rand.NewPCG(seed, 0)).Perm(n) }

// shuffledByLabel returns the threads' indices label by label, in random order within each.
func shuffledByLabel(threads []thread.Thread, seed uint64) []int {
	order := shuffled(len(threads), seed)
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(threads[i].Label, threads[j].Label) })
	return order
}

// eventFolds puts the largest event that is left into the smallest fold.
func eventFolds(threads []thread.Thread, k int, seed uint64) ([]int, error) {
	lacking := len(slices.DeleteFunc(slices.Clone(threads), func(t thread.Thread) bool { return t.Event != "" }))
	if 2*lacking > len(threads) {
		return nil, fmt.Errorf("cannot make folds by event: %d of %d threads have no event, so they would be random ones; "+
			"add the column or field event, or for Twitter15 and Twitter16 the topics (Twitter15_label_All.txt, "+
			"Twitter16_label_All.txt), or ask for --folds random or --folds FILE", lacking, len(threads))
	}
	events := kfold.Gather(shuffled(len(threads), seed), func(i int) string { return strings.ToLower(threads[i].Event) })
	if len(events) < k {
		return nil, fmt.Errorf("cannot make %d folds of %d events; ask for fewer, or for random folds", k, len(events))
	}
	folds := make([]int, len(threads))
	kfold.Deal(events, k, func(fold int, members []int) {
		for _, i := range members {
			folds[i] = fold
		}
	})
	return folds, nil
}

func foldsFromFile(threads []thread.Thread, path string) ([]int, error) {
	content, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("folds are event, random or a file: %w", err)
	}
	defer content.Close()
	return ReadFolds(threads, path, content)
}

// ReadFolds is Folds for a table with the columns id and fold. The path is for errors.
func ReadFolds(threads []thread.Thread, path string, content io.Reader) ([]int, error) {
	numbers := map[string]int{}
	err := eachFold(bufio.NewReaderSize(textio.Decode(content), format.HeadSize), func(id string, value format.Scalar) error {
		number, err := strconv.Atoi(strings.TrimSuffix(value.Trimmed(), ".0"))
		if err != nil {
			return fmt.Errorf("the fold %.40q is no whole number", value)
		}
		if earlier, found := numbers[id]; found && earlier != number {
			return fmt.Errorf("thread %.60q is in two folds", id)
		}
		numbers[id] = number
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	folds, used := make([]int, len(threads)), map[int]bool{}
	for i, t := range threads {
		number, found := numbers[t.ID]
		if !found {
			return nil, fmt.Errorf("%s: thread %.60q has no fold", path, t.ID)
		}
		folds[i], used[number] = number, true
	}
	if len(used) < 2 {
		return nil, fmt.Errorf("%s: the threads are in fewer than 2 folds", path)
	}
	inOrder := slices.Sorted(maps.Keys(used))
	for i, number := range folds {
		folds[i], _ = slices.BinarySearch(inOrder, number)
	}
	return folds, nil
}

// eachFold reads the columns id and fold, which are the first two where no header names them.
func eachFold(content *bufio.Reader, read func(id string, fold format.Scalar) error) error {
	place := func(cells []string, key string) int {
		return slices.IndexFunc(cells, func(cell string) bool { return format.ColumnKey(cell) == key })
	}
	idPlace := func(cells []string) int { // a table that has both has a post's id under id
		return cmp.Or(place(cells, "threadid")+1, place(cells, "id")+1) - 1
	}
	head, _ := content.Peek(format.HeadSize)
	h, named := textio.FindHeader(head, func(cells []string) int {
		return format.One(idPlace(cells) >= 0 && place(cells, "fold") >= 0)
	})
	id, fold := idPlace(h.Cells), place(h.Cells, "fold")
	if !named {
		h, _ = textio.FindHeader(head, func([]string) int { return 1 })
		if h.Separator, id, fold = cmp.Or(h.Separator, '\t'), 0, 1; idPlace(h.Cells) != 0 {
			h.Line = 0
		}
	}
	return format.EachCSVRow(h, content, func(line int, cells []string, err error) error {
		if err == nil && len(cells) <= max(id, fold) {
			err = errors.New("expected two cells, an id and its fold")
		}
		var threadID string
		if err == nil {
			threadID, err = format.CellID("id", format.Unguard(cells[id]))
		}
		if err == nil {
			err = read(threadID, format.Scalar(cells[fold]))
		}
		if err != nil {
			return fmt.Errorf("line %d: %w", line, err)
		}
		return nil
	})
}
