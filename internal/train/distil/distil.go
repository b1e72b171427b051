// Package distil lets a model of stances learn from the probabilities of another, also on unlabelled posts.
package distil

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"

	"hearsay/internal/config"
	"hearsay/internal/model"
	"hearsay/internal/train/learner"
	"hearsay/thread"
)

// Check checks the run that the setting teacher names.
func Check(r config.Recipe) error {
	if r.Teacher == "" {
		return nil
	}
	switch stored, err := model.FindWhole(model.StanceRun(r.Teacher)); {
	case err != nil:
		return fmt.Errorf("teacher: %w", err)
	case !stored.Task().Posts:
		return fmt.Errorf("teacher=%s: want shipped, or a run of task A", r.Teacher)
	case !slices.Equal(stored.Classes, r.Task().Classes):
		return fmt.Errorf("teacher=%s has other classes; set labels=%s", r.Teacher, strings.Join(stored.Classes, ","))
	}
	return nil
}

// Teach has the teacher read a training's threads, and gives each post a lesson in place of its labels.
func Teach(ctx context.Context, r config.Recipe, training *learner.Training) (err error) {
	teacher, err := openTeacher(training.Library, model.StanceRun(r.Teacher))
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, teacher.Close()) }()
	posts, unlabelled := limitUnlabelled(copyThreads(training), r.TeacherPosts)
	training.Log.Notef("%s: %s teaches %d posts, %d of them unlabelled; "+
		"the figures are flattered where it has seen the scored posts",
		training.Name, r.Teacher, posts, unlabelled)
	meter, done := training.Log.Meter(training.Name+", the teacher reads"), 0
	defer meter.Clear()
	training.Lessons = map[string]learner.Lesson{}
	for number, t := range copyThreads(training) {
		answer, err := teacher.Answer(ctx, *t)
		if err != nil {
			return fmt.Errorf("teacher=%s: %w", r.Teacher, err)
		}
		for i, parent := range t.Parents() {
			post, lesson := &t.Posts[i], lessonOf(*t, i, answer, training.Task.Classes, float32(r.TeacherShare))
			// Lessons go by id, and corpora may share ids.
			if post.ID = fmt.Sprint(number, "/", i); i > 0 {
				post.Parent = fmt.Sprint(number, "/", parent)
			}
			if hasText(*post) {
				post.Stance = training.Task.Classes[slices.Index(lesson.Classes, slices.Max(lesson.Classes))]
				done++
			}
			training.Lessons[post.ID] = lesson
		}
		meter.Show(done, posts, "")
	}
	return nil
}

// copyThreads gives a training threads of its own, which may be changed, and lists them. It drops empty ones.
func copyThreads(training *learner.Training) (all []*thread.Thread) {
	own := func(threads []thread.Thread) []thread.Thread {
		threads = slices.DeleteFunc(slices.Clone(threads), func(t thread.Thread) bool { return len(t.Posts) == 0 })
		for i := range threads {
			threads[i].Posts, all = slices.Clone(threads[i].Posts), append(all, &threads[i])
		}
		return threads
	}
	training.Threads, training.Extra = own(training.Threads), slices.Clone(training.Extra)
	for i, corpus := range training.Extra {
		training.Extra[i].Threads = own(corpus.Threads)
	}
	return all
}

// limitUnlabelled keeps the labelled posts with those above them, and up to limit others: the first few of every
// thread, then the next few, since many topics teach more than many replies. It counts the posts with a text.
func limitUnlabelled(threads []*thread.Thread, limit int) (posts, unlabelled int) {
	const perRound = 16
	// The order owes nothing to the seed, so that all seeds share the teacher's answers.
	threads = slices.SortedStableFunc(slices.Values(threads), func(a, b *thread.Thread) int {
		first, second := sha256.Sum256([]byte(a.ID)), sha256.Sum256([]byte(b.ID))
		return bytes.Compare(first[:], second[:])
	})
	room, granted := limit, make([]int, len(threads))
	kept, spare := make([][]bool, len(threads)), make([][]int, len(threads))
	for i, t := range threads {
		kept[i] = t.WithAncestors(func(post int) bool { return t.Posts[post].Stance != "" })
		for post, isKept := range kept[i] {
			if !isKept && hasText(t.Posts[post]) {
				spare[i] = append(spare[i], post)
			}
		}
		if limit == 0 {
			granted[i] = len(spare[i])
		}
	}
	for before := 0; room != before && room > 0; {
		before = room
		for i := range threads {
			more := min(perRound, room, len(spare[i])-granted[i])
			granted[i], room = granted[i]+more, room-more
		}
	}
	for i, t := range threads {
		for _, post := range spare[i][:granted[i]] {
			kept[i][post] = true
		}
		all, keep := t.Posts, t.WithAncestors(func(post int) bool { return kept[i][post] })
		t.Posts = nil
		for at, post := range all {
			if !keep[at] {
				continue
			}
			if t.Posts = append(t.Posts, post); hasText(post) {
				if posts++; post.Stance == "" {
					unlabelled++
				}
			}
		}
	}
	return posts, unlabelled
}

func hasText(post thread.Post) bool { return !post.StandIn && !post.Blank() }

// lessonOf mixes the teacher's answer for a post with the labels that it has.
func lessonOf(t thread.Thread, post int, answer Answer, classes []string, share float32) learner.Lesson {
	mix := func(taught []float32, label, count int) []float32 {
		switch {
		case label < 0 && len(taught) == 0:
			return nil
		case label < 0:
			return taught
		}
		mixed := make([]float32, count)
		mixed[label] = 1
		for class, p := range taught {
			mixed[class] += share * (p - mixed[class])
		}
		return mixed
	}
	lesson := learner.Lesson{Classes: mix(answer.Stances[post], slices.Index(classes, t.Posts[post].Stance), len(classes))}
	if post > 0 {
		lesson.Basis = mix(answer.Bases[post], slices.Index(thread.Bases, t.Posts[post].Basis), len(thread.Bases))
		return lesson
	}
	var claim []float32
	if answer.Claim != nil {
		claim = []float32{float32(1 - *answer.Claim), float32(*answer.Claim)}
	}
	lesson.Claim = mix(claim, learner.ClaimClass(t.Claim), 2)
	return lesson
}
