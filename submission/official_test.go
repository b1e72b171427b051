package submission

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/bzip2"
	"io"
	"io/fs"
	"os"
	"strings"
	"testing"

	json "github.com/go-json-experiment/json/v1"

	"hearsay/internal/testenv"
)

func devKey(t *testing.T) Key {
	t.Helper()
	packed := must(os.ReadFile(testenv.Shared(t, "data/rumoureval2019.tar.bz2")))
	outer := tar.NewReader(bzip2.NewReader(bytes.NewReader(packed)))
	for {
		if strings.HasSuffix(must(outer.Next()).Name, "training-data.zip") {
			data := must(io.ReadAll(outer))
			inner := must(zip.NewReader(bytes.NewReader(data), int64(len(data))))
			return must(parseKey(must(fs.ReadFile(inner, "rumoureval-2019-training-data/dev-key.json")), Classes{}))
		}
	}
}

func TestAgreesWithTheOfficialScorer(t *testing.T) {
	var expected map[string]Scores
	if err := json.Unmarshal(
		must(os.ReadFile(testenv.Shared(t, "scorer/expected.json"))), &expected,
	); err != nil ||
		len(expected) == 0 {
		t.Fatalf("%d cases: %v", len(expected), err)
	}
	key := devKey(t)
	for name, want := range expected {
		t.Run(name, func(t *testing.T) {
			got := must(Score(key, must(ReadAnswer(testenv.Shared(t, "scorer/submissions/"+name))), nil))
			checkFigures(t, got.A, want.A)
			checkFigures(t, got.B, want.B)
		})
	}
}
