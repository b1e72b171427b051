package server

import (
	"net/http"
	"strconv"

	json "github.com/go-json-experiment/json/v1"

	"hearsay/internal/desk"
	"hearsay/thread"
)

// maxChange is the most bytes in the body of a change to a case.
const maxChange = 1 << 20

// caseID is 0, which no case has, for a path that names no number.
func caseID(r *http.Request) int64 {
	id, _ := strconv.ParseInt(r.PathValue("id"), 10, 64)
	return id
}

// change is the body of a request that changes a case.
type change struct {
	Version int     `json:"version"`
	Post    string  `json:"post"`
	Stance  *string `json:"stance"`
	Status  *string `json:"status"`
	Note    *string `json:"note"`
	Claim   *string `json:"claim"`
	Minutes *int    `json:"minutes"`
	With    int64   `json:"with"`
	By      string  `json:"by"`
}

func (c *change) decode(r *http.Request) error {
	if err := json.NewDecoder(http.MaxBytesReader(nil, r.Body, maxChange)).Decode(c); err != nil {
		return refuse(http.StatusBadRequest, "the body must be a JSON object of at most %s: %v", inUnits(maxChange), err)
	}
	c.By = authorOf(r, c.By)
	return nil
}

// read decodes a change, which must have a version and the value at field. So a slip of a name erases nothing.
func (c *change) read(r *http.Request, name string, field **string) error {
	if err := c.decode(r); err != nil {
		return err
	}
	if c.Version < 1 || *field == nil {
		return refuse(http.StatusBadRequest, `the body needs %q, and the "version" of the case as you last saw it`, name)
	}
	return nil
}

// changing is api for a change to a case. A client may spare itself the posts, which in a long case are megabytes.
func changing(answer func(*http.Request) (desk.Case, error)) http.HandlerFunc {
	return api(func(r *http.Request) (desk.Case, error) {
		c, err := answer(r)
		if r.Header.Get("Prefer") == "return=minimal" {
			c.Reading.Posts, c.Reading.Evidence = []thread.PostReading{}, nil
		}
		return c, err
	})
}

func queryOf(r *http.Request) desk.Query {
	values := r.URL.Query()
	page, _ := strconv.Atoi(values.Get("page"))
	return desk.Query{
		Words: values.Get("q"), Status: values.Get("status"), News: values.Get("news") != "", Page: max(page, 1) - 1,
	}
}

func (s *service) listCases(r *http.Request) (desk.List, error) {
	return s.desk.List(r.Context(), queryOf(r))
}

func (s *service) getCase(r *http.Request) (desk.Case, error) {
	return s.openCase(r.Context(), caseID(r))
}

func (s *service) seenBefore(r *http.Request) ([]desk.Seen, error) {
	c, err := s.getCase(r)
	if err != nil {
		return nil, err
	}
	seen, err := s.desk.SeenBefore(r.Context(), c)
	return append([]desk.Seen{}, seen...), err
}

func (s *service) listDoubts(r *http.Request) ([]desk.Doubt, error) {
	queue, err := s.desk.Queue(r.Context())
	return append([]desk.Doubt{}, queue...), err
}

func (s *service) setStance(r *http.Request) (desk.Case, error) {
	var c change
	if err := c.read(r, "stance", &c.Stance); err != nil {
		return desk.Case{}, err
	}
	return s.desk.SetStance(r.Context(), caseID(r), c.Version, c.Post, *c.Stance, c.By)
}

func (s *service) setStatus(r *http.Request) (desk.Case, error) {
	var c change
	if err := c.read(r, "status", &c.Status); err != nil {
		return desk.Case{}, err
	}
	return s.desk.SetStatus(r.Context(), caseID(r), c.Version, *c.Status)
}

func (s *service) setNote(r *http.Request) (desk.Case, error) {
	var c change
	if err := c.read(r, "note", &c.Note); err != nil {
		return desk.Case{}, err
	}
	return s.desk.SetNote(r.Context(), caseID(r), c.Version, *c.Note, c.By)
}

func (s *service) markRead(r *http.Request) (desk.Case, error) {
	var c change
	if err := c.decode(r); err != nil {
		return desk.Case{}, err
	}
	return s.desk.MarkRead(r.Context(), caseID(r), c.Version)
}

func (s *service) setClaim(r *http.Request) (desk.Case, error) {
	var c change
	if err := c.read(r, "claim", &c.Claim); err != nil {
		return desk.Case{}, err
	}
	claim, err := cleanClaim(*c.Claim)
	if err != nil {
		return desk.Case{}, err
	}
	kept, err := s.keepOne(r.Context(), desk.Origin{}, s.progress.of(r), func() (desk.Draft, error) {
		return s.desk.Restate(r.Context(), caseID(r), c.Version, claim)
	})
	return kept.Case, err
}

type deleted struct {
	ID int64 `json:"deleted"`
}

func (s *service) deleteCase(r *http.Request) (deleted, error) {
	version, err := strconv.Atoi(r.URL.Query().Get("version"))
	if err != nil {
		return deleted{}, refuse(http.StatusBadRequest, "give the version of the case as you last saw it, as ?version=N")
	}
	return deleted{caseID(r)}, s.desk.Delete(r.Context(), caseID(r), version)
}
