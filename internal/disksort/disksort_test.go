package disksort

import (
	"cmp"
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
	for _, count := range []int{0, 1, chunkRecords, 3*chunkRecords + 7} {
		t.Setenv("TMPDIR", t.TempDir())
		sorter, random := New(t.Context()), rand.New(rand.NewPCG(1, 2))
		var want, got []record
		for i := range count {
			want = append(want, record{random.IntN(700), strconv.Itoa(i)})
			if err := sorter.Add(want[i].group, []byte(want[i].text)); err != nil {
				t.Fatal(err)
			}
		}
		if left, _ := os.ReadDir(os.TempDir()); count <= chunkRecords && len(left) > 0 {
			t.Errorf("%d records made %v", count, left)
		}
		err := sorter.Each(func(group int, text []byte) error {
			got = append(got, record{group, string(text)})
			return nil
		})
		slices.SortStableFunc(want, func(a, b record) int { return cmp.Compare(a.group, b.group) })
		if left, _ := os.ReadDir(os.TempDir()); err != nil || !slices.Equal(got, want) || len(left) > 0 {
			t.Errorf("%d records: %d came back, with error %v, and %v is left", count, len(got), err, left)
		}
	}
}

func TestAFolderThatTakesNoFileIsNamed(t *testing.T) {
	t.Setenv("TMPDIR", os.DevNull)
	sorter := New(t.Context())
	var err error
	for i := 0; i < 3*chunkRecords && err == nil; i++ {
		err = sorter.Add(i, nil)
	}
	if err == nil {
		err = sorter.Each(func(int, []byte) error { return nil })
	}
	if err == nil || !strings.Contains(err.Error(), os.DevNull+", which TMPDIR") {
		t.Errorf("error %v", err)
	}
}
