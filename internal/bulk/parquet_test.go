package bulk

import (
	"bytes"
	"errors"
	"reflect"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go"

	"hearsay/thread"
)

func TestParquetKeepsTypesNullsAndOwnClasses(t *testing.T) {
	const long = "1234567890123456789"
	when := time.Date(2024, 11, 5, 18, 4, 0, 0, time.UTC)
	var file bytes.Buffer
	w := newParquet(&file)
	reading := thread.Reading{ID: "007", Veracity: thread.False, Classes: []string{"pro", "anti"}}
	reading.Posts = []thread.PostReading{
		{ID: long, Text: "=1+1\x1b", Time: when, Likes: new(0), Probabilities: map[string]float64{"pro": 0.25, "anti": 0.75}},
		{ID: "2", Parent: long},
	}
	if err := errors.Join(w.Write(reading), w.Close()); err != nil {
		t.Fatal(err)
	}
	type post struct {
		Thread   *string  `parquet:"thread_id"`
		ID       *string  `parquet:"id"`
		Parent   *string  `parquet:"parent_id"`
		Text     *string  `parquet:"text"`
		Time     *int64   `parquet:"time,timestamp(microsecond)"`
		Likes    *int64   `parquet:"likes"`
		Anti     *float64 `parquet:"p_anti"`
		Veracity *string  `parquet:"veracity"`
	}
	want := []post{
		{new("007"), new(long), nil, new("=1+1\x1b"), new(when.UnixMicro()), new(int64(0)), new(0.75), new("false")},
		{new("007"), new("2"), new(long), new(""), nil, nil, new(0.0), new("false")},
	}
	content := bytes.NewReader(file.Bytes())
	if got := must(parquet.Read[post](content, content.Size())); !reflect.DeepEqual(got, want) {
		t.Errorf("rows %+v", got)
	}
	if fields := must(parquet.OpenFile(content, content.Size())).Schema().Fields(); fields[0].Name() != "thread_id" {
		t.Errorf("the first column is %s", fields[0].Name())
	}
}
