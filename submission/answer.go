// Package submission turns probabilities into RumourEval 2019 answers, reads
// and writes the official files, and scores answers as the organisers do.
package submission

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	json "github.com/go-json-experiment/json/v1"

	"hearsay/thread"
)

const (
	answerName = "answer.json"
	sectionA   = "subtaskaenglish"
	sectionB   = "subtaskbenglish"
)

// Verdict is the answer for one thread. In JSON it is the pair ["false", 0.8].
type Verdict struct {
	Label      string
	Confidence float64
}

// Answer holds a stance for each post id and a verdict for each thread id.
type Answer struct {
	A map[string]string
	B map[string]Verdict
	Classes
}

// Classes are the user's own, which a file declares; nil stands for those of RumourEval.
// With its own classes, subtask B is scored as plain labels, and has no RMSE.
type Classes struct {
	PostClasses   []string `json:"post_classes,omitempty"`
	ThreadClasses []string `json:"thread_classes,omitempty"`
}

// or fills in what c leaves open.
func (c Classes) or(other Classes) Classes {
	if c.PostClasses == nil {
		c.PostClasses = other.PostClasses
	}
	if c.ThreadClasses == nil {
		c.ThreadClasses = other.ThreadClasses
	}
	return c
}

var usualClasses = Classes{thread.Stances, thread.Veracities}

// Key holds the gold stance of each post id and veracity of each thread id.
type Key struct {
	A, B map[string]string
	Classes
}

// Reads returns what the verdict tells people and counts as in macro-F1:
// unverified below a confidence of 0.5, otherwise its label.
func (v Verdict) Reads() string {
	if v.Confidence < 0.5 {
		return thread.Unverified
	}
	return v.Label
}

// MarshalJSON writes the official pair.
func (v Verdict) MarshalJSON() ([]byte, error) {
	return json.Marshal([]any{v.Label, v.Confidence})
}

// UnmarshalJSON reads the official pair.
func (v *Verdict) UnmarshalJSON(data []byte) error {
	var pair []json.RawMessage
	var confidence *float64
	if json.Unmarshal(data, &pair) != nil || len(pair) != 2 ||
		json.Unmarshal(pair[0], &v.Label) != nil || json.Unmarshal(pair[1], &confidence) != nil || confidence == nil {
		return errors.New(`a verdict is a label and a number, such as ["false", 0.8]`)
	}
	v.Confidence = *confidence
	return nil
}

// KeyOf collects the gold labels of threads. Labels that subtask B does not
// have, such as non-rumour, are left out.
func KeyOf(threads []thread.Thread) Key {
	key := Key{A: map[string]string{}, B: map[string]string{}}
	for _, t := range threads {
		if slices.Contains(thread.Veracities, t.Label) {
			key.B[t.ID] = t.Label
		}
		for _, post := range t.Posts {
			if post.Stance != "" && !post.StandIn {
				key.A[post.ID] = post.Stance
			}
		}
	}
	return key
}

// JSON returns answer.json in the official shape, with its ids sorted.
func (a Answer) JSON() ([]byte, error) {
	if err := a.check(); err != nil {
		return nil, err
	}
	file := struct {
		A        map[string]string  `json:"subtaskaenglish"`
		B        map[string]Verdict `json:"subtaskbenglish"`
		ADanish  struct{}           `json:"subtaskadanish"`
		BDanish  struct{}           `json:"subtaskbdanish"`
		ARussian struct{}           `json:"subtaskarussian"`
		BRussian struct{}           `json:"subtaskbrussian"`
		Classes
	}{A: map[string]string{}, B: map[string]Verdict{}, Classes: a.Classes} // the official scorer fails on null
	maps.Copy(file.A, a.A)
	maps.Copy(file.B, a.B)
	data, err := json.MarshalIndent(file, "", " ")
	if err != nil {
		return nil, err
	}
	return append(data, '\n'), nil
}

// Zip returns the archive to upload. The same answer gives the same bytes.
func (a Answer) Zip() ([]byte, error) {
	data, err := a.JSON()
	if err != nil {
		return nil, err
	}
	header := &zip.FileHeader{Name: answerName, Method: zip.Deflate, Modified: time.Date(2019, 1, 1, 0, 0, 0, 0, time.UTC)}
	header.SetMode(0o644)
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	entry, err := archive.CreateHeader(header)
	if err != nil {
		return nil, err
	}
	if _, err := entry.Write(data); err != nil {
		return nil, err
	}
	if err := archive.Close(); err != nil {
		return nil, err
	}
	return packed.Bytes(), nil
}

func (a Answer) check() error {
	labels := make(map[string]string, len(a.B))
	for _, id := range sortedIDs(a.B) {
		labels[id] = a.B[id].Label
		if confidence := a.B[id].Confidence; !isProbability(confidence) {
			return entryError(sectionB, id, fmt.Errorf("the confidence %v is not between 0 and 1", confidence))
		}
	}
	return Key{a.A, labels, a.Classes}.check()
}

func (k Key) check() error {
	known := k.or(usualClasses)
	if err := checkLabels(sectionA, k.A, known.PostClasses); err != nil {
		return err
	}
	return checkLabels(sectionB, k.B, known.ThreadClasses)
}

func checkLabels(section string, labels map[string]string, known []string) error {
	for _, id := range sortedIDs(labels) {
		if !slices.Contains(known, labels[id]) {
			return entryError(section, id, fmt.Errorf("the label %.40q is none of %s", labels[id], strings.Join(known, ", ")))
		}
	}
	return nil
}

func entryError(section, id string, cause error) error {
	return fmt.Errorf("%s, id %.80q: %w", section, id, cause)
}

// isProbability is false for NaN too.
func isProbability(p float64) bool { return p >= 0 && p <= 1 }

func sortedIDs[V any](byID map[string]V) []string { return slices.Sorted(maps.Keys(byID)) }
