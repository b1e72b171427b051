package expand

import (
	"errors"
	"fmt"
	"io"
	"regexp"

	json "github.com/go-json-experiment/json/v1"

	"hearsay/internal/textio"
)

// jsonSet is a set published as {"data": [entry, …]}.
type jsonSet struct {
	origin    string
	sign      *regexp.Regexp // occurs near the start of its files
	readEntry func(*collector, *json.Decoder) error
}

var (
	jsonSets = []jsonSet{squadSet, coqaSet}
	dataList = regexp.MustCompile(`"data"\s*:\s*\[`)
)

func (c *collector) readJSON(head []byte) error {
	for _, set := range jsonSets {
		if !set.sign.Match(head) || !dataList.Match(head) {
			continue
		}
		entries := 0
		guard := textio.NewGuard(c.buffer, maxRecord)
		err := eachEntry(json.NewDecoder(guard), func(decoder *json.Decoder) error {
			guard.StartRecord()
			if err := set.readEntry(c, decoder); err != nil {
				return err
			}
			entries++
			return nil
		})
		if err != nil {
			return fmt.Errorf("entry %d of the %s data: %w", entries+1, set.origin, inPlainWords(err))
		}
		return nil
	}
	c.skip(otherFile)
	return nil
}

// eachEntry calls read with the decoder before each entry of "data", so that
// only one is in memory at a time.
func eachEntry(decoder *json.Decoder, read func(*json.Decoder) error) error {
	err := within(decoder, '{', func(decoder *json.Decoder) error {
		key, err := decoder.Token()
		if err != nil {
			return err
		}
		if key == "data" {
			return within(decoder, '[', read)
		}
		return decoder.Decode(new(json.RawMessage))
	})
	if err != nil {
		return err
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return errors.New("more follows the end of the JSON")
	}
	return nil
}

// within calls read for each member of the object or list that comes next.
func within(decoder *json.Decoder, opening json.Delim, read func(*json.Decoder) error) error {
	token, err := decoder.Token()
	if err != nil {
		return err
	}
	if token != opening {
		return fmt.Errorf("%q was expected", opening)
	}
	for decoder.More() {
		if err := read(decoder); err != nil {
			return err
		}
	}
	_, err = decoder.Token()
	return err
}

func inPlainWords(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("the file is cut off")
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("unexpected %s at %q", wrong.Value, "data."+wrong.Field)
	}
	return err
}
