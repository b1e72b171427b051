// Package expand makes more training examples, as Yang et al. (2019) do: from
// outside data sets for stance.
package expand

import (
	"bufio"
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode"

	"hearsay/internal/archive"
	"hearsay/thread"
)

// Candidate is an outside example with the stance that its label maps to.
type Candidate struct {
	Origin  string `json:"origin"`
	Stance  string `json:"stance"`
	Text    string `json:"text"`
	Context string `json:"context"` // a question's passage; a statement is its own context
}

// Counts says what was read.
type Counts struct {
	Candidates map[string]int `json:"candidates"` // by stance
	Origins    map[string]int `json:"origins"`
	Skipped    map[string]int `json:"skipped"` // by reason
}

// The reasons to skip something.
const (
	otherFile  = "file of no expansion set"
	aboveTable = "line above the table"
	otherLabel = "label with no stance"
	answerable = "answerable question"
	noText     = "no text"
	duplicate  = "duplicate from another file"
	tooFar     = "too far from the training posts"
)

// Sources tells users where to get the sets.
func Sources() string {
	return "The expansion sets come from their owners: " +
		"SemEval-2016 task 6 (http://alt.qcri.org/semeval2016/task6/data/uploads/stancedataset.zip), " +
		"Emergent (https://github.com/willferreira/mscproject), " +
		"Sentiment140 (http://cs.stanford.edu/people/alecmgo/trainingandtestdata.zip), " +
		"SQuAD 2.0 (https://rajpurkar.github.io/SQuAD-explorer/dataset/train-v2.0.json) and " +
		"CoQA (https://nlp.stanford.edu/data/coqa/coqa-train-v1.0.json). " +
		"Pass any of them with --extra, as a file, a folder or an archive."
}

// Read streams the candidates in the files, folders and archives at paths. Sets
// are told apart by content, and any other file is skipped. An error from visit
// ends the reading and is returned as it is.
func Read(ctx context.Context, paths []string, visit func(Candidate) error) (Counts, error) {
	c := newCollector(visit)
	for _, path := range paths {
		if err := archive.Walk(ctx, path, c.readFile); err != nil {
			return Counts{}, err
		}
	}
	return c.counts, nil
}

// headSize is how much of a file is searched for the signs of a set.
const headSize = 64 << 10

// collector takes what the readers of the sets find.
type collector struct {
	visit     func(Candidate) error
	stopped   error // by visit
	counts    Counts
	buffer    *bufio.Reader
	file      int32
	firstFile map[[16]byte]int32 // by fingerprint
}

func newCollector(visit func(Candidate) error) *collector {
	return &collector{
		visit: visit,
		counts: Counts{
			Candidates: map[string]int{thread.Support: 0, thread.Deny: 0, thread.Query: 0},
			Origins:    map[string]int{},
			Skipped:    map[string]int{},
		},
		buffer:    bufio.NewReaderSize(nil, headSize),
		firstFile: map[[16]byte]int32{},
	}
}

func (c *collector) readFile(name string, content io.Reader) error {
	c.file++
	c.buffer.Reset(asText(content))
	head, err := c.buffer.Peek(headSize)
	if err != nil && !errors.Is(err, io.EOF) {
		return fmt.Errorf("%s: %w", name, err)
	}
	if bytes.HasPrefix(bytes.TrimSpace(head), []byte("{")) {
		err = c.readJSON(head)
	} else {
		err = c.readTable(head)
	}
	if err != nil && c.stopped == nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return c.stopped
}

func (c *collector) skip(reason string) { c.counts.Skipped[reason]++ }

// addStatement adds a labelled text, which the paper takes as its own context.
func (c *collector) addStatement(origin, stance, text string) error {
	if stance == "" {
		c.skip(otherLabel)
		return nil
	}
	text = tidy(text)
	return c.add(Candidate{Origin: origin, Stance: stance, Text: text, Context: text})
}

// add drops what an earlier file held. Repeats within a file are the set's own, and stay.
func (c *collector) add(candidate Candidate) error {
	if candidate.Text == "" {
		c.skip(noText)
		return nil
	}
	key := fingerprint(candidate)
	if file, seen := c.firstFile[key]; seen && file != c.file {
		c.skip(duplicate)
		return nil
	}
	c.firstFile[key] = c.file
	c.counts.Candidates[candidate.Stance]++
	c.counts.Origins[candidate.Origin]++
	c.stopped = c.visit(candidate)
	return c.stopped
}

func fingerprint(c Candidate) [16]byte {
	key := strings.Join([]string{c.Origin, c.Stance, c.Text, c.Context}, "\n")
	if strings.ContainsRune(key, unicode.ReplacementChar) {
		// SemEval's two releases garble the same characters in different ways.
		key = strings.Map(func(r rune) rune {
			if r > unicode.MaxASCII {
				return -1
			}
			return r
		}, key)
	}
	sum := sha256.Sum256([]byte(key))
	return [16]byte(sum[:])
}

// tidy leaves single spaces between words.
func tidy(text string) string { return strings.Join(strings.Fields(text), " ") }
