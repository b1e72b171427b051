package table

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/go-json-experiment/json/jsontext"

	"hearsay/internal/format"
)

// jsonFile is a run of values, and a top-level array the run of its elements.
type jsonFile struct{ vocabulary vocabulary }

func (jsonFile) Matches(p format.Piece) bool {
	if p.Typed {
		return format.OpensJSON.Match(p.Head)
	}
	return bytes.HasPrefix(p.Head, []byte("{")) || bytes.HasPrefix(p.Head, []byte("["))
}

func (j jsonFile) Read(in *format.Input, p format.Piece) error {
	b := &format.Batch{Table: format.NewTable(nil), Usual: j.vocabulary}
	b.Table.Records = true
	err := in.EachRecord(p, func(at format.Place, raw jsontext.Value) error {
		return in.OfferRecord(format.Piece{Place: at, Raw: raw, Members: format.MembersOf(raw), Batch: b})
	})
	if err != nil {
		return err
	}
	if rows := b.Table.Len(); rows > 0 {
		err = in.Offer(format.Piece{Place: p.Place, Table: b.Table})
		if !errors.Is(err, format.ErrUnknownFormat) || b.Known == rows {
			format.Count(in.Skipped, format.SkippedRecord, b.Unknown)
			return err
		}
		b.Unknown += rows
	}
	if b.Known == 0 {
		return fmt.Errorf("%w: the JSON holds no record that we read", format.ErrUnknownFormat)
	}
	format.Count(in.Skipped, format.SkippedRecord, b.Unknown)
	return nil
}
