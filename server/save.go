package server

import (
	"bytes"
	"fmt"
	"io"
	"mime"
	"net/http"
	"slices"
	"strconv"
	"time"

	"hearsay/internal/view"
	"hearsay/thread"
)

const linesType = "application/jsonl"

// format is a kind of file in which readings are saved, as `pipeline predict` writes it.
type format struct {
	Name, Label string
	mediaType   string
	writer      func(io.Writer) view.Writer
}

var formats = []format{
	{"html", "HTML", htmlType, view.NewHTML},
	{"csv", "CSV", "text/csv; charset=utf-8", newMarkedCSV},
	{"xlsx", "Excel", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", view.NewExcel},
	{"json", "JSON", jsonType, view.NewJSON},
	{"md", "Brief", "text/markdown; charset=utf-8", view.NewBrief},
}

// newMarkedCSV starts with a byte-order mark, without which Excel garbles all but ASCII.
func newMarkedCSV(w io.Writer) view.Writer {
	_, _ = io.WriteString(w, "\ufeff") // a failure shows in the next write
	return view.NewCSV(w)
}

// withResult calls reply with the earlier answer that a request brings back: as the body, or in a form.
func (s *service) withResult(w http.ResponseWriter, r *http.Request, reply func(result, input, error)) {
	s.admit(w, r, s.saves, func(err error) {
		var answer result
		var sent input
		if err == nil {
			sent, err = s.receive(r, s.Limits.UnpackedBytes)
		}
		if err == nil && sent.result == nil {
			sent.result = sent.uploads()[0].content
		}
		if err == nil {
			answer, err = s.readResult(sent.result)
		}
		sent.addNote(answer.Threads)
		s.allowTransfer(w)
		reply(answer, sent, err)
	})
}

func (s *service) saveResult(w http.ResponseWriter, r *http.Request) {
	s.withResult(w, r, func(answer result, sent input, err error) {
		if err != nil {
			writeError(w, err)
			return
		}
		save(w, "hearsay", sent.format, answer.Threads)
	})
}

func (s *service) saveCase(w http.ResponseWriter, r *http.Request) {
	c, err := s.getCase(r)
	if err != nil {
		writeError(w, err)
		return
	}
	save(w, fmt.Sprintf("case-%d", c.ID), r.URL.Query().Get("format"), []thread.Reading{c.Reading})
}

func (s *service) saveLabels(w http.ResponseWriter, r *http.Request) {
	attach(w, "labels.jsonl", linesType, func(w io.Writer) error { return s.desk.Export(r.Context(), w) })
}

// saveBackup streams the file, which may be large, and gives the client as long as it needs.
func (s *service) saveBackup(w http.ResponseWriter, r *http.Request) {
	_ = http.NewResponseController(w).SetWriteDeadline(time.Time{})
	err := s.desk.Backup(r.Context(), func(file io.Reader, size int64) {
		w.Header().Set("Content-Disposition", "attachment; filename=desk-"+time.Now().Format(time.DateOnly)+".sqlite")
		w.Header().Set("Content-Length", strconv.FormatInt(size, 10))
		begin(w, "application/vnd.sqlite3", nil)
		_, _ = io.Copy(w, file)
	})
	if err != nil {
		writeError(w, err)
	}
}

func save(w http.ResponseWriter, name, formatName string, readings []thread.Reading) {
	i := slices.IndexFunc(formats, func(f format) bool { return f.Name == formatName })
	if i < 0 {
		writeError(w, refuse(http.StatusBadRequest, "the format must be html, csv, xlsx, json or md, not %.20q", formatName))
		return
	}
	f := formats[i]
	if f.mediaType == jsonType && len(readings) > 1 {
		f.Name, f.mediaType = "jsonl", linesType
	}
	attach(w, name+"."+f.Name, f.mediaType, func(w io.Writer) error { return writeAll(f.writer(w), readings) })
}

// attach sends a file whole, or else the failure.
func attach(w http.ResponseWriter, name, mediaType string, write func(io.Writer) error) {
	var file bytes.Buffer
	if err := write(&file); err != nil {
		writeError(w, err)
		return
	}
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
	begin(w, mediaType, nil)
	_, _ = w.Write(file.Bytes())
}
