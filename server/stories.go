package server

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"

	"hearsay/internal/desk"
	"hearsay/internal/match/story"
	"hearsay/thread"
)

// check sets beside a reading its published fact-checks, and those settled cases that are like the case with this id.
// They are looked up each time, so that an old case meets a new check.
func (s *service) check(ctx context.Context, r *thread.Reading, id int64) error {
	m, err := s.checks.Find(ctx, *r)
	if err != nil {
		return err
	}
	var settled []thread.Check
	if id != 0 {
		settled, err = s.desk.Settled(ctx, id)
	}
	for _, c := range settled {
		if c.Accepted {
			m.FactChecks = append(m.FactChecks, c)
		} else {
			m.LikeClaims = append(m.LikeClaims, c)
		}
	}
	if r.SetMatches(m); errors.Is(err, desk.ErrNoEncoders) { // the desk is of use without them
		r.Warnings = append(slices.Clip(r.Warnings), "Other cases were not searched for this claim: the server could not "+
			"download the models that compare claims.")
		return nil
	}
	return err
}

func (s *service) checkAll(ctx context.Context, answer result) error {
	ids := append(slices.Clone(answer.Cases), make([]int64, len(answer.Threads))...)
	for i := range answer.Threads {
		if err := s.check(ctx, &answer.Threads[i], ids[i]); err != nil {
			return err
		}
	}
	return nil
}

func (s *service) openCase(ctx context.Context, id int64) (desk.Case, error) {
	c, err := s.desk.Case(ctx, id)
	if err != nil {
		return c, err
	}
	err = s.check(ctx, &c.Reading, id)
	return c, err
}

// deskStory is a story of the desk with its verdict.
type deskStory struct {
	thread.Story
	Cases []desk.Summary `json:"cases"`
}

func (s *service) pool(ctx context.Context, cases desk.Story) (deskStory, error) {
	var readings []thread.Reading
	own := func(c thread.Check) bool { // a case is no check of its own story
		return c.Case != 0 && !c.Accepted &&
			slices.ContainsFunc(cases.Cases, func(s desk.Summary) bool { return s.ID == c.Case })
	}
	for _, summary := range cases.Cases {
		c, err := s.openCase(ctx, summary.ID)
		if err != nil {
			return deskStory{}, err
		}
		c.Reading.ID, c.Reading.LikeClaims = fmt.Sprint("case ", c.ID), slices.DeleteFunc(c.Reading.LikeClaims, own)
		readings = append(readings, c.Reading)
	}
	pooled := story.Pool(readings)
	story.Name(&pooled, strconv.FormatInt(cases.Cases[0].ID, 10))
	return deskStory{pooled, cases.Cases}, nil
}

func (s *service) listStories(r *http.Request) ([]desk.Story, error) {
	return s.desk.Stories(r.Context())
}

func (s *service) getStory(r *http.Request) (deskStory, error) {
	cases, err := s.desk.Story(r.Context(), caseID(r))
	if err != nil {
		return deskStory{}, err
	}
	return s.pool(r.Context(), cases)
}

func (s *service) mergeStories(r *http.Request) (desk.Story, error) {
	var c change
	if err := c.decode(r); err != nil {
		return desk.Story{}, err
	}
	if c.With < 1 {
		return desk.Story{}, refuse(http.StatusBadRequest, `the body needs "with", the number of a case in the other story`)
	}
	return s.desk.MergeStories(r.Context(), caseID(r), c.With)
}

func (s *service) takeOut(r *http.Request) (desk.Story, error) {
	return s.desk.TakeOut(r.Context(), caseID(r))
}

// storyRow is a story in the list.
type storyRow struct {
	thread.StoryVerdict
	ID int64
}

type storiesView struct {
	Rows  []storyRow
	Total int
	Page  int // from 1
}

// Before and After are the pages beside this one, or 0.
func (v storiesView) Before() int { return v.Page - 1 }

func (v storiesView) After() int {
	if v.Page*desk.PageSize >= v.Total {
		return 0
	}
	return v.Page + 1
}

func (s *service) showStories(w http.ResponseWriter, r *http.Request) {
	stories, err := s.listStories(r)
	it := storiesView{Total: len(stories), Page: min(queryOf(r).Page, len(stories)/desk.PageSize) + 1}
	stories = stories[(it.Page-1)*desk.PageSize:]
	for i := 0; i < min(len(stories), desk.PageSize) && err == nil; i++ {
		readings := make([]thread.Reading, len(stories[i].Cases))
		for at := 0; at < len(readings) && err == nil; at++ {
			var c desk.Case
			c, err = s.desk.Case(r.Context(), stories[i].Cases[at].ID)
			readings[at] = c.Reading
		}
		it.Rows = append(it.Rows, storyRow{story.Pool(readings).StoryVerdict, stories[i].Cases[0].ID})
	}
	if err != nil {
		s.writeFailure(w, r, err)
		return
	}
	p := s.newPage(r, "Stories", nil)
	p.write(w, render(p, "story-list", it))
}

type storyView struct {
	deskStory
	Rows   []desk.Seen
	Others []desk.Story
}

func (s *service) showStory(w http.ResponseWriter, r *http.Request) {
	var it storyView
	var err error
	if it.deskStory, err = s.getStory(r); err == nil {
		it.Others, err = s.listStories(r)
	}
	if err != nil {
		s.writeFailure(w, r, err)
		return
	}
	it.Others = slices.DeleteFunc(it.Others, func(other desk.Story) bool { return other.Cases[0].ID == it.Cases[0].ID })
	for _, c := range it.Cases {
		it.Rows = append(it.Rows, desk.Seen{Case: c})
	}
	p := s.newPage(r, "Story "+it.ID, nil)
	p.story, p.frame.Controls.Story = &it.Story, render(p, "story-tools", it)
	p.write(w, render(p, "top", struct{}{}))
}
