package server

import (
	"errors"
	"fmt"
	"net/http"

	"hearsay/internal/desk"
	"hearsay/internal/view/plain"
)

// retryAfter is the seconds that a client is asked to wait when the queue is full.
const retryAfter = "2"

// refusal is a failure as the client gets it.
type refusal struct {
	status int
	reason error  // set where a caller looks into it
	Cause  string `json:"error"`
	// Advice says in plain words what is wrong and what to do, where the cause does not.
	Advice string `json:"advice,omitempty"`
	// Detail is the cause as a page shows it, with nothing on the command line.
	Detail string `json:"detail,omitempty"`
	// Ask names what the user may choose, and then send the same input again.
	Ask string `json:"ask,omitempty"`
}

// What a refusal may ask.
const (
	askClaim   = "claim"    // whether one claim is for all threads
	askColumns = "columns"  // which column of a table is which
	askSkip    = "skip_bad" // whether to read the rest
)

func (r refusal) Error() string { return r.Cause }

func (r refusal) Unwrap() error { return r.reason }

func refuse(status int, format string, args ...any) refusal {
	cause := fmt.Sprintf(format, args...)
	return refusal{status: status, Cause: cause, Detail: plain.WithoutFlags(cause)}
}

func (r refusal) asking(what string) refusal {
	r.Ask = what
	return r
}

func (r refusal) advise(format string, args ...any) refusal {
	r.Advice = fmt.Sprintf(format, args...)
	return r
}

func refusalOf(err error) refusal {
	if refused, ok := errors.AsType[refusal](err); ok {
		return refused
	}
	switch {
	case errors.Is(err, desk.ErrNotFound):
		return refuse(http.StatusNotFound, "%v", err).advise("This case is not on the desk. It may have been deleted.")
	case errors.Is(err, desk.ErrConflict), errors.Is(err, desk.ErrStale):
		return refuse(http.StatusConflict, "%v", err).advise("It was changed in another tab, or by someone else.")
	case errors.Is(err, desk.ErrInvalid):
		return refuse(http.StatusBadRequest, "%v", err)
	}
	return refuse(http.StatusInternalServerError, "%v", err).advise("The server failed, and changed nothing.")
}

func tooLarge(format string, args ...any) refusal {
	what := fmt.Sprintf(format, args...)
	return refuse(http.StatusRequestEntityTooLarge, "%s; `pipeline predict` takes larger input", what).
		advise("This is too large for the page. Send a part of it.")
}

// begin sends the headers of the answer to a request that ended with err, which may be nil.
func begin(w http.ResponseWriter, contentType string, err error) {
	status := http.StatusOK
	if err != nil {
		status = refusalOf(err).status
	}
	if status == http.StatusTooManyRequests && w.Header().Get("Retry-After") == "" {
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
