package submission

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"strings"

	json "github.com/go-json-experiment/json/v1"

	"hearsay/internal/textio"
)

// maxFileBytes holds about a million answers; RumourEval has 8,529 posts.
const maxFileBytes = 32 << 20

// ReadKey reads gold labels in the shape of the organisers' dev-key.json. The key may have
// these classes without declaring them.
func ReadKey(path string, classes Classes) (Key, error) {
	return readFile(path, func(data []byte) (Key, error) { return parseKey(data, classes) })
}

// ReadAnswer reads an answer.json, or a zip archive that holds one.
func ReadAnswer(path string) (Answer, error) { return readFile(path, parseAnswer) }

func readFile[T any](path string, parse func([]byte) (T, error)) (T, error) {
	var none T
	file, err := os.Open(path)
	if err != nil {
		return none, err
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.IsDir() {
		return none, fmt.Errorf("%s is a folder: name a file in it", path)
	}
	data, err := readLimited(file)
	if err != nil {
		return none, fmt.Errorf("%s: %w", path, err)
	}
	parsed, err := parse(data)
	if err != nil {
		return none, fmt.Errorf("%s: %w", path, err)
	}
	return parsed, nil
}

func readLimited(r io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, maxFileBytes+1))
	if len(data) > maxFileBytes {
		return nil, fmt.Errorf("larger than the limit of %d MiB for a key or an answer", maxFileBytes>>20)
	}
	return data, err
}

func parseKey(data []byte, classes Classes) (Key, error) {
	file, err := parseSections[string](data)
	if err != nil {
		return Key{}, fmt.Errorf("not a key: %w", err)
	}
	key := Key{file.a, file.b, file.or(classes)}
	return key, key.check()
}

func parseAnswer(data []byte) (Answer, error) {
	if bytes.HasPrefix(data, []byte("PK")) {
		var err error
		if data, err = unzipAnswer(data); err != nil {
			return Answer{}, err
		}
	}
	file, err := parseSections[Verdict](data)
	if err != nil {
		return Answer{}, fmt.Errorf("not an answer: %w", err)
	}
	answer := Answer{file.a, file.b, file.Classes}
	return answer, answer.check()
}

func unzipAnswer(data []byte) ([]byte, error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, fmt.Errorf("the archive is cut off or damaged: %w", err)
	}
	var found []*zip.File
	for _, entry := range archive.File {
		if strings.EqualFold(path.Base(entry.Name), answerName) {
			found = append(found, entry)
		}
	}
	if len(found) != 1 {
		return nil, fmt.Errorf("the archive holds %d files named %s, and needs one", len(found), answerName)
	}
	entry, err := found[0].Open()
	if err == nil {
		defer entry.Close()
		data, err = readLimited(entry)
	}
	if err != nil {
		return nil, fmt.Errorf("unpacking %s: %w", answerName, err)
	}
	return data, nil
}

// sections are the two English ones, B being the type of an entry of subtask B.
type sections[B any] struct {
	a map[string]string
	b map[string]B
	Classes
}

func parseSections[B any](data []byte) (s sections[B], err error) {
	data, err = textio.DecodeBytes(data)
	if err != nil {
		return s, err
	}
	var file struct {
		A map[string]json.RawMessage `json:"subtaskaenglish"`
		B map[string]json.RawMessage `json:"subtaskbenglish"`
		Classes
	}
	err = json.Unmarshal(data, &file)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return s, fmt.Errorf("broken JSON in line %d: %w", 1+bytes.Count(data[:syntax.Offset], []byte("\n")), err)
	}
	if err != nil || file.A == nil && file.B == nil {
		return s, fmt.Errorf("expected an object whose %q or %q maps ids to labels", sectionA, sectionB)
	}
	s.Classes = file.Classes
	if s.a, err = parseEntries[string](sectionA, file.A); err != nil {
		return s, err
	}
	s.b, err = parseEntries[B](sectionB, file.B)
	return s, err
}

func parseEntries[V any](section string, raw map[string]json.RawMessage) (map[string]V, error) {
	entries := make(map[string]V, len(raw))
	for _, id := range sortedIDs(raw) {
		var entry V
		err := json.Unmarshal(raw[id], &entry)
		if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			err = fmt.Errorf("expected a label, found a JSON %s", mismatch.Value)
		}
		if err != nil {
			return nil, entryError(section, id, err)
		}
		entries[id] = entry
	}
	return entries, nil
}
