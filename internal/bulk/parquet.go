package bulk

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go"

	"hearsay/internal/view"
	"hearsay/thread"
)

// row is a post with its thread.
type row struct {
	*thread.Reading
	post *thread.PostReading
}

func (r row) coverage() *thread.Coverage { return cmp.Or(r.Coverage, &thread.Coverage{}) }

// column has a type and a value for each row. What is unknown or empty is null.
type column struct {
	name  string
	node  parquet.Node
	value func(row) parquet.Value
}

func text(name string, of func(row) string) column {
	return column{name, parquet.String(), func(r row) parquet.Value {
		return known(of(r) != "", parquet.ByteArrayValue([]byte(of(r))))
	}}
}

func number(name string, of func(row) float64) column {
	return column{name, parquet.Leaf(parquet.DoubleType), func(r row) parquet.Value { return parquet.DoubleValue(of(r)) }}
}

func count(name string, of func(row) *int) column {
	return column{name, parquet.Int(64), func(r row) parquet.Value {
		if n := of(r); n != nil {
			return parquet.Int64Value(int64(*n))
		}
		return parquet.NullValue()
	}}
}

func known(isKnown bool, value parquet.Value) parquet.Value {
	if !isKnown {
		return parquet.NullValue()
	}
	return value
}

// columns are named as in the Python package's frames: first the post's, then its thread's.
func columns(classes []string) []column {
	all := []column{
		text("thread_id", func(r row) string { return r.ID }),
		text("id", func(r row) string { return r.post.ID }),
		text("parent_id", func(r row) string { return r.post.Parent }),
		count("depth", func(r row) *int { return &r.post.Depth }),
		text("author", func(r row) string { return r.post.Author }),
		{"time", parquet.Timestamp(parquet.Microsecond), func(r row) parquet.Value {
			return known(!r.post.Time.IsZero(), parquet.Int64Value(r.post.Time.UnixMicro()))
		}},
		{"text", parquet.String(), func(r row) parquet.Value { return parquet.ByteArrayValue([]byte(r.post.Text)) }},
		text("stance", func(r row) string { return r.post.Stance }),
	}
	for _, class := range classes {
		all = append(all, number("p_"+class, func(r row) float64 { return r.post.Probabilities[class] }))
	}
	return append(all,
		text("basis", func(r row) string { return r.post.Basis }),
		count("likes", func(r row) *int { return r.post.Likes }),
		text("url", func(r row) string { return r.post.URL }),

		text("platform", func(r row) string { return r.Platform }),
		text("event", func(r row) string { return r.Event }),
		text("veracity", func(r row) string { return r.Veracity }),
		text("leaning", func(r row) string { return r.Leaning }),
		number("confidence", func(r row) float64 { return r.Confidence }),
		text("declined", func(r row) string { return r.Declined }),
		text("summary", func(r row) string { return r.Summary }),
		text("language", func(r row) string { return r.Language }),
		text("model", func(r row) string { return r.Model }),
		text("model_version", func(r row) string { return r.ModelVersion }),
		text("warnings", func(r row) string { return strings.Join(r.Warnings, " ") }),
		text("caveat", func(r row) string { return r.Caveat }),
		count("missing_replies", func(r row) *int { return new(r.coverage().Total - r.coverage().Read) }),
		count("skipped_rows", func(r row) *int { return new(r.coverage().Skipped) }),
		count("orphans", func(r row) *int { return new(r.coverage().Orphans) }),
	)
}

// checkColumns are those of a thread's best fact-check.
func checkColumns() []column {
	best := func(r row) thread.Check { return append(slices.Clip(r.FactChecks), thread.Check{})[0] }
	return []column{
		text("fact_check", func(r row) string { return best(r).Claim }),
		text("fact_check_by", func(r row) string { return best(r).Publisher }),
		text("fact_check_rating", func(r row) string { return best(r).Rating }),
		text("fact_check_date", func(r row) string { return best(r).Date }),
		text("fact_check_url", func(r row) string { return best(r).URL }),
	}
}

// orderedGroup keeps the columns' order, where parquet.Group has the alphabet's.
type orderedGroup struct {
	parquet.Group
	columns []column
}

func (g orderedGroup) Fields() []parquet.Field {
	place := func(field parquet.Field) int {
		return slices.IndexFunc(g.columns, func(c column) bool { return c.name == field.Name() })
	}
	return slices.SortedFunc(slices.Values(g.Group.Fields()), func(a, b parquet.Field) int { return place(a) - place(b) })
}

type parquetWriter struct {
	to      io.Writer
	out     *parquet.GenericWriter[any] // nil until a reading has told the stances
	columns []column
}

func newParquet(w io.Writer) view.Writer { return &parquetWriter{to: w} }

func (p *parquetWriter) start(classes []string, checked bool) {
	if p.columns = columns(classes); checked {
		p.columns = append(p.columns, checkColumns()...)
	}
	group := orderedGroup{parquet.Group{}, p.columns}
	for _, c := range p.columns {
		group.Group[c.name] = parquet.Optional(c.node)
	}
	p.out = parquet.NewGenericWriter[any](p.to, parquet.NewSchema("post", group), parquet.Compression(&parquet.Zstd),
		parquet.DefaultEncodingFor(parquet.ByteArray, &parquet.RLEDictionary)) // the most widely read
}

func (p *parquetWriter) Write(reading thread.Reading) error {
	if p.out == nil {
		p.start(reading.StanceClasses(), reading.FactChecks != nil)
	}
	rows := make([]parquet.Row, len(reading.Posts))
	for i := range reading.Posts {
		for index, c := range p.columns {
			value, defined := c.value(row{&reading, &reading.Posts[i]}), 1
			if value.IsNull() {
				defined = 0
			}
			rows[i] = append(rows[i], value.Level(0, defined, index))
		}
	}
	_, err := p.out.WriteRows(rows)
	return err
}

func (p *parquetWriter) Close() error {
	if p.out == nil {
		p.start(thread.Stances, false)
	}
	return p.out.Close()
}
