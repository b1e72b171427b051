package submission

import (
	"archive/zip"
	"bytes"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	json "github.com/go-json-experiment/json/v1"
	"golang.org/x/text/encoding/unicode"

	"hearsay/thread"
)

var sample = Answer{A: map[string]string{"2": "deny", "10": "query"}, B: map[string]Verdict{"10": {"false", 0.8}}}

func saved(t *testing.T, data []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func zipped(content []byte, names ...string) []byte {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for _, name := range names {
		must(must(archive.Create(name)).Write(content))
	}
	must(0, archive.Close())
	return packed.Bytes()
}

func TestOfficialShape(t *testing.T) {
	var compact bytes.Buffer
	must(0, json.Compact(&compact, must(Answer{B: sample.B}.JSON())))
	checkEqual(t, compact.String(), `{"subtaskaenglish":{},"subtaskbenglish":{"10":["false",0.8]},`+
		`"subtaskadanish":{},"subtaskbdanish":{},"subtaskarussian":{},"subtaskbrussian":{}}`)
	packed := must(sample.Zip())
	entry := must(zip.NewReader(bytes.NewReader(packed), int64(len(packed)))).File[0]
	if entry.Name != "answer.json" || entry.Modified.Year() != 2019 || !bytes.Equal(packed, must(sample.Zip())) {
		t.Errorf("the archive is not reproducible: %+v", entry.FileHeader)
	}
	_, err := Answer{B: map[string]Verdict{"7": {"true", 2}}}.Zip()
	checkError(t, err, `id "7"`)
}

func TestAnswersAsPeopleSaveThem(t *testing.T) {
	clean := must(sample.JSON())
	for name, data := range map[string][]byte{
		"clean":         clean,
		"zip":           must(sample.Zip()),
		"zipped folder": zipped(clean, "run/answer.json", "__MACOSX/run/._answer.json"),
		"BOM and CRLF":  []byte("\uFEFF" + strings.ReplaceAll(string(clean), "\n", "\r\n")),
		"UTF-16":        must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(clean)),
	} {
		t.Run(name, func(t *testing.T) { checkEqual(t, must(ReadAnswer(saved(t, data))), sample) })
	}
}

func TestBadAnswers(t *testing.T) {
	tooLarge := bytes.Repeat([]byte(" "), maxFileBytes+1)
	for _, c := range []struct{ content, want string }{
		{"", "broken JSON in line 1"},
		{"{\n\"subtaskaenglish\": {\n,", "broken JSON in line 3"},
		{`[]`, "expected an object"},
		{`{"1": "deny"}`, "expected an object"},
		{`{"subtaskaenglish": {"1": "agree"}}`, `id "1": the label "agree" is none of`},
		{`{"subtaskaenglish": {"1": 2}}`, `id "1": expected a label, found a JSON number`},
		{`{"subtaskbenglish": {"1": ["true", 2]}}`, `id "1": the confidence 2`},
		{`{"subtaskbenglish": {"1": "true"}}`, `id "1": a verdict is`},
		{`{"subtaskbenglish": {"1": ["true", null]}}`, `id "1": a verdict is`},
		{`{"subtaskbenglish": {"1": ["true", "0.5"]}}`, `id "1": a verdict is`},
		{string(must(sample.Zip())[:60]), "cut off"},
		{string(zipped(nil, "other.json")), "holds 0 files"},
		{string(zipped(nil, "a/answer.json", "b/answer.json")), "holds 2 files"},
		{string(zipped(tooLarge, "answer.json")), "limit of 32 MiB"},
	} {
		path := saved(t, []byte(c.content))
		_, err := ReadAnswer(path)
		checkError(t, err, c.want)
		checkError(t, err, path)
	}
	_, err := ReadAnswer(t.TempDir())
	checkError(t, err, "is a folder")
}

func TestReadKey(t *testing.T) {
	// The organisers' test key repeats its empty sections.
	path := saved(
		t,
		[]byte(
			`{"subtaskaenglish": {"1": "deny"}, "subtaskbenglish": {"1": "true"}, "subtaskbdanish": {}, "subtaskbdanish": {}}`,
		),
	)
	checkEqual(t, must(ReadKey(path, Classes{})),
		Key{A: map[string]string{"1": "deny"}, B: map[string]string{"1": "true"}})
	_, err := ReadKey(saved(t, must(sample.JSON())), Classes{})
	checkError(t, err, "not a key")
}

func TestKeyOf(t *testing.T) {
	key := KeyOf([]thread.Thread{
		{
			ID: "1", Label: "false",
			Posts: []thread.Post{{ID: "1", Stance: "support", StandIn: true}, {ID: "2", Stance: "deny"}, {ID: "3"}},
		},
		{ID: "4", Label: "non-rumour", Posts: []thread.Post{{ID: "4"}}},
	})
	checkEqual(t, key, Key{A: map[string]string{"2": "deny"}, B: map[string]string{"1": "false"}})
}

func FuzzParse(f *testing.F) {
	f.Add(must(sample.JSON()))
	f.Add(must(sample.Zip()))
	f.Add([]byte(`{"subtaskbenglish": {"1": "true"}}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		if key, err := parseKey(
			data, Classes{},
		); err == nil && len(key.A) > 0 &&
			must(Score(key, Answer{A: key.A}, nil)).A.MacroF1 != 1 {
			t.Fatalf("%v does not match itself", key)
		}
		if answer, err := parseAnswer(data); err == nil {
			if again := must(
				parseAnswer(must(answer.JSON())),
			); !maps.Equal(again.A, answer.A) ||
				!maps.Equal(again.B, answer.B) {
				t.Fatalf("%v came back as %v", answer, again)
			}
		}
	})
}
