package server

import (
	"slices"

	"hearsay/evidence"
	"hearsay/internal/desk"
	"hearsay/thread"
)

// restore gives a reading all that people and desks added to the saved file that its thread came from.
func restore(reading *thread.Reading, saved thread.Thread) {
	reading.Note, reading.NoteBy, reading.Status = saved.Note, saved.NoteBy, saved.Status
	posts, classes, corrected := map[string]thread.Post{}, reading.StanceClasses(), false
	for _, post := range saved.Posts {
		if post.Review != "" || post.History != nil {
			posts[post.ID] = post
		}
	}
	for i := range reading.Posts {
		post := &reading.Posts[i]
		was := posts[post.ID]
		if was.History != nil {
			post.History = *was.History
		}
		if was.Review != "" && slices.Contains(classes, was.Stance) {
			post.SetStance(was.Stance)
			post.ReviewedBy, corrected = was.ReviewedBy, true
		}
	}
	if corrected {
		evidence.Update(reading)
	}
}

// savedThread is the thread of a reading, with all that restore gives back.
func savedThread(reading thread.Reading) thread.Thread {
	t := desk.ThreadOf(reading)
	t.Note, t.NoteBy, t.Status = reading.Note, reading.NoteBy, reading.Status
	posts := t.Posts[len(t.Posts)-len(reading.Posts):] // after a stand-in
	for i, post := range reading.Posts {
		if post.Review != "" {
			posts[i].Stance, posts[i].Review, posts[i].ReviewedBy = post.Stance, post.Review, post.ReviewedBy
		}
		if reading.Status != "" {
			posts[i].History = &post.History
		}
	}
	return t
}
