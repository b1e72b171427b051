package dataset

import (
	"fmt"
	"slices"

	"hearsay/thread"
)

// CheckThreadIDs refuses two threads with one id, since answers go by id.
func CheckThreadIDs(threads []thread.Thread) error {
	corpusOf := make(map[string]string, len(threads))
	for _, t := range threads {
		switch other, repeated := corpusOf[t.ID]; {
		case repeated && other != "" && other != t.Corpus && t.Corpus != "":
			return fmt.Errorf("thread %s is in both %s and %s; choose one with --set corpus=%s", t.ID, other, t.Corpus, other)
		case repeated:
			return fmt.Errorf("two threads have the id %.60q; give each its own", t.ID)
		}
		corpusOf[t.ID] = t.Corpus
	}
	return nil
}

// QualifyPostIDs prefixes post ids with their thread's if two threads share one,
// as in a file that numbers each thread's posts from 1.
func QualifyPostIDs(threads []thread.Thread) bool {
	ids, posts := map[string]bool{}, 0
	for _, t := range threads {
		for _, post := range t.Posts {
			ids[post.ID] = true
		}
		posts += len(t.Posts)
	}
	if len(ids) == posts {
		return false
	}
	for i, t := range threads {
		threads[i].Posts = slices.Clone(t.Posts)
		for j, post := range t.Posts {
			threads[i].Posts[j].ID = t.ID + "/" + post.ID
			if j > 0 {
				threads[i].Posts[j].Parent = t.ID + "/" + post.Parent
			}
		}
	}
	return true
}
