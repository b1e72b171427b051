package server

import (
	"io"
	"net/http"

	json "github.com/go-json-experiment/json/v1"

	"hearsay/internal/view/plain"
)

const jsonType = "application/json"

// answerAPI takes the file itself as the body, or else the page's form.
func (s *service) answerAPI(r *http.Request) (result, error) {
	answer, _, err := s.answer(r)
	return answer, err
}

// queued is api for a function that needs the model, and so waits in the queue.
func queued[T any](s *service, answer func(*http.Request) (T, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		s.admit(w, r, s.queue, func(err error) {
			var value T
			if err == nil {
				value, err = answer(r)
			}
			s.allowTransfer(w)
			writeAnswer(w, value, err)
		})
	}
}

// api makes a route of a function whose answer is JSON.
func api[T any](answer func(*http.Request) (T, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		value, err := answer(r)
		writeAnswer(w, value, err)
	}
}

func writeAnswer[T any](w http.ResponseWriter, answer T, err error) {
	var body []byte
	if err == nil {
		body, err = json.Marshal(answer)
	}
	if err != nil {
		writeError(w, err)
		return
	}
	writeJSON(w, body, nil)
}

func writeError(w http.ResponseWriter, failure error) {
	body, _ := json.Marshal(refusalOf(failure)) // strings always encode
	writeJSON(w, body, failure)
}

// writeJSON escapes what encoding/json leaves for a terminal to obey, as curl
// prints to one. Here and elsewhere a failed write means that the client is gone.
func writeJSON(w http.ResponseWriter, body []byte, failure error) {
	begin(w, jsonType, failure)
	_, _ = io.WriteString(w, plain.Line(string(body))+"\n")
}

func staticJSON(body []byte) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		begin(w, jsonType, nil)
		_, _ = w.Write(body)
	}
}
