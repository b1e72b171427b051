package dataset

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"

	"hearsay/data"
	"hearsay/internal/format"
	"hearsay/internal/textio"
	"hearsay/thread"
)

func foldsFromFile(threads []thread.Thread, path string) ([]int, error) {
	content, err := os.Open(path)
	if err != nil && slices.Contains([]string{ShippedFolds, "event-folds", "data/" + ShippedFolds}, path) {
		return readFolds(threads, ShippedFolds+", which divides RumourEval 2019", bytes.NewReader(data.EventFolds))
	} else if err != nil {
		return nil, fmt.Errorf("folds are event, random or a file: %w", err)
	}
	defer content.Close()
	return readFolds(threads, path, content)
}

// readFolds reads a table with the columns id and fold. The path is for errors.
func readFolds(threads []thread.Thread, path string, content io.Reader) ([]int, error) {
	numbers := map[string]int{}
	text := bufio.NewReaderSize(textio.Decode(content), format.HeadSize)
	err := eachFold(text, func(id string, value format.Scalar) error {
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
