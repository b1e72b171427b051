package server

import (
	"encoding/json"
	"io"
	"mime"
	"net/http"

	"hearsay/report"
)

const jsonType = "application/json"

// answerAPI takes the file itself as the body, or else the page's form.
func (s *service) answerAPI(w http.ResponseWriter, r *http.Request) {
	unwrap := func(body []byte) (input, error) {
		mediaType, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type"))
		if mediaType == formType {
			return fromForm(r, body)
		}
		return input{name: "the body", content: body, typed: mediaType == "text/plain"}, nil
	}
	s.handle(w, r, unwrap, func(answer result, err error) {
		var body []byte
		if err == nil {
			body, err = json.Marshal(answer)
		}
		if err != nil {
			writeError(w, err)
			return
		}
		writeJSON(w, body, nil)
	})
}

func writeError(w http.ResponseWriter, failure error) {
	body, _ := json.Marshal(map[string]string{"error": failure.Error()}) // strings always encode
	writeJSON(w, body, failure)
}

// writeJSON escapes what encoding/json leaves for a terminal to obey, as curl
// prints to one. Here and elsewhere a failed write means that the client is gone.
func writeJSON(w http.ResponseWriter, body []byte, failure error) {
	begin(w, jsonType, failure)
	_, _ = io.WriteString(w, report.Plain(string(body))+"\n")
}

func staticJSON(body []byte) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		begin(w, jsonType, nil)
		_, _ = w.Write(body)
	}
}
