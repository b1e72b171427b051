package archive

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"io"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dsnet/compress/bzip2"
	"github.com/klauspost/compress/zstd"
	"github.com/ulikunitz/xz"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func pack(kind, content string) string {
	var packed bytes.Buffer
	var w io.WriteCloser
	switch kind {
	case "gz":
		w = gzip.NewWriter(&packed)
	case "bz2":
		w = must(bzip2.NewWriter(&packed, nil))
	case "xz":
		w = must(xz.NewWriter(&packed))
	case "zst":
		w = must(zstd.NewWriter(&packed))
	}
	must(io.WriteString(w, content))
	w.Close()
	return packed.String()
}

// tarOf and zipOf take names and contents in turn.
func tarOf(files ...string) string {
	var packed bytes.Buffer
	w := tar.NewWriter(&packed)
	for i := 0; i < len(files); i += 2 {
		must(0, w.WriteHeader(&tar.Header{Name: files[i], Size: int64(len(files[i+1]))}))
		must(io.WriteString(w, files[i+1]))
	}
	w.Close()
	return packed.String()
}

func zipOf(files ...string) string {
	var packed bytes.Buffer
	w := zip.NewWriter(&packed)
	for i := 0; i < len(files); i += 2 {
		must(io.WriteString(must(w.Create(files[i])), files[i+1]))
	}
	w.Close()
	return packed.String()
}

// collect ignores read errors on purpose: the walk must report them anyway.
func collect(files map[string]string) func(string, io.Reader) error {
	return func(name string, content io.Reader) error {
		data, _ := io.ReadAll(content)
		files[name] = string(data)
		return nil
	}
}

func walkString(content string, maxUnpacked int64) (map[string]string, error) {
	files := map[string]string{}
	return files, WalkReader(context.Background(), "in", strings.NewReader(content), maxUnpacked, collect(files))
}

func TestNestedArchivesAreToldApartByContent(t *testing.T) {
	inner := tarOf(
		"./a.txt", "one", "._a.txt", "x", "inner",
		zipOf(`b\c`, pack("gz", "two"), "__MACOSX/c", "x", "b/.DS_Store", "x", "empty", ""),
	)
	want := map[string]string{"in/a.txt": "one", "in/inner/b/c": "two", "in/inner/empty": ""}
	for _, kind := range []string{"gz", "bz2", "xz", "zst"} {
		if got, err := walkString(pack(kind, inner), MaxSize); err != nil || !maps.Equal(got, want) {
			t.Errorf("%s: got %q, %v", kind, got, err)
		}
	}
}

func TestFolderWithALinkToItself(t *testing.T) {
	t.Chdir(t.TempDir())
	must(0, os.MkdirAll("data/sub", 0o755))
	must(0, os.WriteFile("data/sub/z", []byte(zipOf("a", "one")), 0o644))
	must(0, os.WriteFile("data/.DS_Store", nil, 0o644))
	must(0, os.Symlink("..", "data/sub/up"))
	got := map[string]string{}
	if err := Walk(
		t.Context(), "data", collect(got),
	); err != nil ||
		!maps.Equal(got, map[string]string{"data/sub/z/a": "one"}) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestZstdWindowOfTheRedditDumps(t *testing.T) {
	const frame = "\x28\xb5\x2f\xfd\x00\xa8" + "\x11\x00\x00hi" // a 2 GiB window, one raw block
	if got, err := walkString(frame, MaxSize); err != nil || got["in"] != "hi" {
		t.Errorf("got %q, %v", got, err)
	}
	if _, err := walkString(frame, 1<<20); !errors.Is(err, ErrLimit) {
		t.Errorf("a small upload may not claim that window: %v", err)
	}
}

func TestCutOffArchivesAreRefused(t *testing.T) {
	plain := tarOf("a", strings.Repeat("one ", 200), "b", "two")
	cuts := map[string]string{
		"tar inside an entry": plain[:700], "tar between entries": plain[:3*tarBlock], "zip": zipOf("a", "one")[:60],
	}
	for _, kind := range []string{"gz", "bz2", "xz", "zst"} {
		packed := pack(kind, plain)
		cuts[kind+" half"], cuts[kind+" tail"] = packed[:len(packed)/2], packed[:len(packed)-2]
	}
	for name, content := range cuts {
		if _, err := walkString(content, MaxSize); err == nil || !strings.Contains(err.Error(), "cut off") {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestEntriesThatClimbOutAreRefused(t *testing.T) {
	for _, entry := range []string{"../a", "a/../../b", "/a", `..\a`, `C:\a`} {
		for _, content := range []string{tarOf(entry, "x"), zipOf(entry, "x")} {
			if _, err := walkString(content, MaxSize); err == nil || !strings.Contains(err.Error(), "climbs out") {
				t.Errorf("%s: %v", entry, err)
			}
		}
	}
}

func TestLimits(t *testing.T) {
	nested := "x"
	for range maxNesting + 1 {
		nested = pack("gz", nested)
	}
	half := strings.Repeat("x", 6000)
	for name, content := range map[string]string{"nesting": nested, "plain": half + half,
		"entries add up": zipOf("a", half, "b", half)} {
		if _, err := walkString(content, 10_000); !errors.Is(err, ErrLimit) {
			t.Errorf("%s: %v", name, err)
		}
	}

	drain := func(_ string, content io.Reader) error { _, err := io.Copy(io.Discard, content); return err }
	bomb := strings.Repeat(pack("zst", strings.Repeat("x", 8<<20)), 100)
	if err := WalkReader(t.Context(), "bomb", strings.NewReader(bomb), MaxSize, drain); !errors.Is(err, ErrLimit) {
		t.Errorf("bomb: %v", err)
	}

	sparse := filepath.Join(t.TempDir(), "sparse")
	must(0, os.WriteFile(sparse, nil, 0o644))
	must(0, os.Truncate(sparse, MaxSize+1))
	if err := Walk(t.Context(), sparse, drain); !errors.Is(err, ErrLimit) {
		t.Errorf("file size: %v", err)
	}
}

func TestCancel(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	err := WalkReader(
		ctx, "in", strings.NewReader(zipOf("a", "", "b", "")), MaxSize,
		func(string, io.Reader) error { cancel(); return nil },
	)
	if !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}

func FuzzWalk(f *testing.F) {
	f.Add(tarOf("a", "one"))
	f.Add(zipOf("a", pack("gz", "one")))
	f.Add(pack("bz2", pack("zst", "one")))
	f.Fuzz(func(t *testing.T, content string) {
		const limit = 1 << 16
		files, _ := walkString(content, limit)
		for name, data := range files {
			if len(data) > limit || strings.Contains(name+"/", "/../") {
				t.Errorf("%q has %d bytes", name, len(data))
			}
		}
	})
}
