package server

import (
	"errors"
	"fmt"
	"net/http"
)

// retryAfter is the seconds that a client is asked to wait when the queue is full.
const retryAfter = "2"

// refusal is an error that is the request's fault, with the status that says so.
type refusal struct {
	status  int
	message string
}

func (r refusal) Error() string { return r.message }

func refuse(status int, format string, args ...any) error {
	return refusal{status, fmt.Sprintf(format, args...)}
}

// begin sends the headers of the answer to a request that ended with err, which may be nil.
func begin(w http.ResponseWriter, contentType string, err error) {
	status := http.StatusOK
	if refused, ok := errors.AsType[refusal](err); ok {
		status = refused.status
	} else if err != nil {
		status = http.StatusInternalServerError
	}
	if status == http.StatusTooManyRequests {
		w.Header().Set("Retry-After", retryAfter)
	}
	w.Header().Set("Content-Type", contentType)
	w.WriteHeader(status)
}

func inUnits(bytes int64) string {
	if bytes%(1<<20) == 0 {
		return fmt.Sprintf("%d MiB", bytes>>20)
	}
	return fmt.Sprintf("%d bytes", bytes)
}
