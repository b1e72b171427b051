package server

import (
	"bytes"
	"context"
	"errors"
	"net/http"

	json "github.com/go-json-experiment/json/v1"

	"hearsay/corpus"
	"hearsay/internal/teach"
	"hearsay/thread"
)

// classes returns the stances that the model tells apart.
func (s *service) classes(ctx context.Context) ([]string, error) {
	reading, err := s.readOne(ctx, thread.Thread{ID: "0", Posts: []thread.Post{{ID: "0", Text: "This is it."}}})
	return reading.StanceClasses(), err
}

func (s *service) readOne(ctx context.Context, t thread.Thread) (thread.Reading, error) {
	return s.inTurn(ctx, t, func(float64) {})
}

// teachModel trains on the desk's labels, and keeps the result only if it is better than the model in use.
func (s *service) teachModel(r *http.Request) (outcome teach.Outcome, err error) {
	ctx, lesson := r.Context(), teach.Lesson{Current: s.readOne}
	var labels bytes.Buffer
	if err := s.desk.Export(ctx, &labels); err != nil {
		return outcome, err
	}
	if labels.Len() > 0 {
		read, err := corpus.AnyLabels().Parse(ctx, "the desk's labels", &labels, int64(labels.Len())+1)
		if err != nil {
			return outcome, err
		}
		lesson.Threads = read.Threads
	}
	if lesson.Classes, err = s.classes(ctx); err != nil {
		return outcome, err
	}
	if outcome, err = s.taught.Teach(ctx, lesson); errors.Is(err, teach.ErrTooFew) {
		return outcome, refuse(http.StatusBadRequest, "%v", err).advise("Correct or confirm more stances first.")
	}
	return outcome, err
}

// modelChoice names a taught model, or with the empty name the one that the server was started with.
type modelChoice struct {
	Model string `json:"model"`
}

func (s *service) useModel(r *http.Request) (modelChoice, error) {
	chosen, err := readSmall[modelChoice](r)
	if err != nil {
		return chosen, err
	}
	if err = s.taught.Use(r.Context(), chosen.Model); errors.Is(err, teach.ErrNoModel) {
		return chosen, refuse(http.StatusNotFound, "%v", err)
	}
	return chosen, err
}

func readSmall[T any](r *http.Request) (value T, err error) {
	const most = 64 << 10
	if err := json.NewDecoder(http.MaxBytesReader(nil, r.Body, most)).Decode(&value); err != nil {
		return value, refuse(http.StatusBadRequest, "the body is not the JSON that this address takes: %v", err)
	}
	return value, nil
}
