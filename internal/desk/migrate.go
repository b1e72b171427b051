package desk

import (
	"context"
	"errors"
	"fmt"
)

// applicationID marks the file as a desk; it spells "Hsay".
const applicationID = 0x48736179

// migration leads from one version of the schema to the next.
type migration struct {
	statements string
	// convert, if set, then changes the stored data. It must use SQL of its own, and not load or save, which need the
	// latest schema. What is derived from a case, such as its line in the list, is made again after the last step.
	convert func(*transaction)
}

// migrations are counted by the file's user_version. Add to the end, and change none that has been released: the
// desks in testdata must still open.
var migrations = []migration{
	{statements: schema1},
	{statements: schema2, convert: convertTo2},
}

// migrate brings the file up to date, wholly or not at all. One that is up to date is only read.
func (d *Desk) migrate(ctx context.Context, steps []migration) error {
	var pending []migration
	if err := d.read(ctx, func(t *transaction) { pending = t.pending(steps) }); err != nil || len(pending) == 0 {
		return err
	}
	return d.write(ctx, func(t *transaction) {
		for _, step := range t.pending(steps) {
			if t.exec(step.statements); step.convert != nil {
				step.convert(t)
			}
		}
		for _, id := range column[int64](t, "SELECT id FROM cases") {
			s := t.load(id)
			t.indexReading(s)
			t.save(s)
		}
		t.exec(fmt.Sprintf("PRAGMA application_id = %d; PRAGMA user_version = %d", applicationID, len(steps)))
	})
}

func (t *transaction) pending(steps []migration) []migration {
	version := cell[int](t, "PRAGMA user_version")
	empty := version == 0 && cell[int](t, "SELECT count(*) FROM sqlite_schema") == 0
	switch {
	case !empty && cell[int](t, "PRAGMA application_id") != applicationID:
		t.fail(errors.New("this database is no desk"))
	case version > len(steps):
		t.fail(fmt.Errorf("a newer Hearsay wrote this desk: it has version %d, and this one reads up to %d",
			version, len(steps)))
	default:
		return steps[version:]
	}
	return nil
}
