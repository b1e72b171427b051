package wordvec

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"context"
	"encoding/binary"
	"errors"
	"flag"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// Property tests repeat exactly, unless -rapid.seed names another seed.
var _ = flag.Set("rapid.seed", "1")

func all(string) bool { return true }

func save(t rapid.TB, folder, content string) string {
	path := filepath.Join(folder, "vectors")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func packed(vector ...float32) string {
	var out []byte
	for _, x := range vector {
		out = binary.LittleEndian.AppendUint32(out, math.Float32bits(x))
	}
	return string(out)
}

func zipped(t rapid.TB, content string) string {
	var out bytes.Buffer
	writer := gzip.NewWriter(&out)
	if _, err := writer.Write([]byte(content)); errors.Join(err, writer.Close()) != nil {
		t.Fatal("gzip failed")
	}
	return out.String()
}

func TestEveryFormatGivesTheSameVectors(t *testing.T) {
	folder := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		width := rapid.IntRange(4, 12).Draw(t, "width")
		words := rapid.SliceOfNDistinct(rapid.StringMatching(`[a-zé#,.1\x{85}]{1,5}`), 1, 8, rapid.ID).Draw(t, "words")
		wanted := func(word string) bool { return len(word)%2 == 1 }
		want := map[string][]float32{}
		var text, tight, spaced string
		for _, word := range words {
			vector := rapid.SliceOfN(rapid.Float32Range(-3, 3), width, width).Draw(t, "vector")
			if wanted(word) {
				want[word] = vector
			}
			text += word + " " + strings.Trim(fmt.Sprint(vector), "[]") + "\n"
			tight += word + " " + packed(vector...)
			spaced += word + " " + packed(vector...) + "\n"
		}
		sizes := fmt.Sprintln(len(words), width)
		for format, content := range map[string]string{
			"GloVe":               text,
			"no last newline":     strings.TrimSuffix(text, "\n"),
			"word2vec":            sizes + strings.ReplaceAll(text, "\n", " \n"),
			"saved on Windows":    "\ufeff" + strings.ReplaceAll(sizes+text+"\n", "\n", "\r\n"),
			"binary":              sizes + tight,
			"binary with newline": sizes + spaced,
			"compressed":          zipped(t, sizes+tight),
		} {
			got, gotWidth, err := Read(context.Background(), save(t, folder, content), wanted)
			if err != nil || gotWidth != width || !reflect.DeepEqual(got, want) {
				t.Fatalf("%s: got %v, %d, %v; want %v", format, got, gotWidth, err, want)
			}
		}
	})
}

func TestWordsWithSpacesAndRepeats(t *testing.T) {
	got, _, err := Read(t.Context(), save(t, t.TempDir(), "a 1 2\n. . . 3 4\na 5 6\nroute 66 7 8\n"), all)
	if want := map[string][]float32{
		"a": {1, 2}, ". . .": {3, 4}, "route 66": {7, 8},
	}; err != nil ||
		!reflect.DeepEqual(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestErrorsNameFileAndPlace(t *testing.T) {
	for _, c := range []struct{ content, want string }{
		{"", "holds no word vectors"},
		{"some plain words\n", `line 1: "plain" is not a finite number`},
		{"a\t1\t2\n", "separated by spaces"},
		{"a 1 2\nb 1\n", "line 2: 1 numbers where 2"},
		{"a 1 2\nb 0.1 0.2 0.3\n", "line 2: 3 numbers where 2"},
		{"a 1 2\n\nb 1 NaN\n", `line 3: "NaN"`},
		{"1 2\na 0.5 oops\n", `line 2: "oops"`},
		{"3 2\na 1 2\n", "promises 3 words, and the file holds 1"},
		{"1 999999999\n", "line 1: a vector has 999999999 numbers"},
		{strings.Repeat("a", 2<<20), "line 1: longer than 1 MiB"},
		{"2 2\na " + packed(1, 2) + "b " + packed(1), "word 2: the file is cut off"},
		{"1 2\na " + packed(1, float32(math.Inf(1))), "word 1: +Inf"},
		{zipped(t, "a 1 2\n")[:20], "cut off"},
	} {
		path := save(t, t.TempDir(), c.content)
		if _, _, err := Read(
			t.Context(), path, all,
		); err == nil || !strings.Contains(err.Error(), c.want) ||
			!strings.Contains(err.Error(), path) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestSeveralFilesAreRefused(t *testing.T) {
	folder := t.TempDir()
	if err := os.Rename(save(t, folder, "a 1 2\n"), filepath.Join(folder, "narrow")); err != nil {
		t.Fatal(err)
	}
	save(t, folder, "a 1 2 3\n")
	if _, _, err := Read(t.Context(), folder, all); err == nil || !strings.Contains(err.Error(), "several files") {
		t.Errorf("got %v", err)
	}
}

func FuzzRead(f *testing.F) {
	f.Add("a 1 2\n. . 3 4\n")
	f.Add("1 2\na 1 2 \n")
	f.Add("1 2\na " + packed(1, 2) + "\n")
	buffer := bufio.NewReaderSize(nil, maxLine)
	f.Fuzz(func(t *testing.T, content string) {
		buffer.Reset(strings.NewReader(content))
		read := &table{wanted: all, vectors: map[string][]float32{}}
		if read.read(buffer) != nil {
			return
		}
		for word, vector := range read.vectors {
			if len(vector) != read.width {
				t.Fatalf("%q has %d numbers, and the width is %d", word, len(vector), read.width)
			}
		}
	})
}
