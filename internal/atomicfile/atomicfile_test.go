package atomicfile

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAFileIsReplacedWholeOrLeftAlone(t *testing.T) {
	for _, name := range []string{"answer.json", strings.Repeat("é", 125)} {
		dir := t.TempDir()
		path, broken := filepath.Join(dir, name), errors.New("broken off")
		if err := errors.Join(Bytes(path, []byte("first")), Bytes(path, []byte("second"))); err != nil {
			t.Fatal(err)
		}
		err := Write(path, func(w io.Writer) error {
			_, err := w.Write(make([]byte, 1<<16))
			return errors.Join(err, broken)
		})
		content, _ := os.ReadFile(path)
		if left, _ := os.ReadDir(dir); !errors.Is(err, broken) || string(content) != "second" || len(left) != 1 {
			t.Errorf("got %v, the content %.20q and the files %v", err, content, left)
		}
	}
}
