package disksort

import (
	"cmp"
	"errors"
	"io"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func TestRecordsComeBackAsFromAStableSort(t *testing.T) {
	type record struct {
		group int
		text  string
	}
	for _, count := range []int{0, 1, chunkPieces, 3*chunkPieces + 7} {
		t.Setenv("TMPDIR", t.TempDir())
		sorter, random := New(t.Context()), rand.New(rand.NewPCG(1, 2))
		var want, got []record
		for i := range count {
			want = append(want, record{random.IntN(700), strconv.Itoa(i) + strings.Repeat("x", pieceSize*(i%1000/998))})
			if err := sorter.Add(Key{want[i].group}, []byte(want[i].text)); err != nil {
				t.Fatal(err)
			}
		}
		if left, _ := os.ReadDir(os.TempDir()); count <= 1 && len(left) > 0 {
			t.Errorf("%d records made %v", count, left)
		}
		slices.SortStableFunc(want, func(a, b record) int { return cmp.Compare(a.group, b.group) })
		text, err := sorter.Next()
		for ; err == nil && len(got) < count; text, err = sorter.Next() {
			got = append(got, record{want[len(got)].group, string(text)})
		}
		if left, _ := os.ReadDir(os.TempDir()); !errors.Is(err, io.EOF) || !slices.Equal(got, want) || len(left) > 0 {
			t.Errorf("%d records: %d came back, with error %v, and %v is left", count, len(got), err, left)
		}
	}
}

func TestAFolderThatTakesNoFileIsNamed(t *testing.T) {
	t.Setenv("TMPDIR", os.DevNull)
	sorter := New(t.Context())
	var err error
	for i := 0; i < 3*chunkPieces && err == nil; i++ {
		err = sorter.Add(Key{i}, nil)
	}
	if err == nil {
		_, err = sorter.Next()
	}
	if err == nil || !strings.Contains(err.Error(), os.DevNull+", which TMPDIR") {
		t.Errorf("error %v", err)
	}
}
