package desk

import (
	"slices"
	"strconv"

	"hearsay/thread"
)

// carry returns the user's stances by the ids of a thread's new posts. A reviewed post that these lack, or that its
// author has deleted since, is put back among them with those above it, so that no correction is lost.
func carry(old []thread.PostReading, reviews map[string]review, posts *[]thread.PostReading) map[string]string {
	needed := map[string]bool{}
	for _, post := range slices.Backward(old) {
		if needed[post.ID] || reviews[post.ID].stance != "" {
			needed[post.ID], needed[post.Parent] = true, true
		}
	}
	stances, became := map[string]string{}, match(old, *posts)
	place := func(id string) int {
		return slices.IndexFunc(*posts, func(post thread.PostReading) bool { return post.ID == id })
	}
	for _, post := range old {
		if !needed[post.ID] {
			continue
		}
		was, stance := post.ID, reviews[post.ID].stance
		if id, found := became[was]; !found {
			for place(post.ID) >= 0 {
				post.ID += "-earlier"
			}
			if parent, found := became[post.Parent]; found {
				post.Parent = parent
			}
			became[was], *posts = post.ID, insert(*posts, place(post.Parent), post)
		} else if now := &(*posts)[place(id)]; stance != "" && blank(*now) {
			post.ID, post.Parent, post.Depth = now.ID, now.Parent, now.Depth
			*now = post
		}
		if stance != "" {
			stances[became[was]] = stance
		}
	}
	return stances
}

// insert makes a post the last answer to the one at parent, which is -1 where the source is absent.
func insert(posts []thread.PostReading, parent int, post thread.PostReading) []thread.PostReading {
	if post.Parent == "" {
		return slices.Insert(posts, 0, post)
	}
	post.Depth = 1
	if parent >= 0 {
		post.Depth = posts[parent].Depth + 1
	}
	end := parent + 1
	for end < len(posts) && posts[end].Depth >= post.Depth {
		end++
	}
	return slices.Insert(posts, end, post)
}

// match returns the new id of each old post that is still there. Where ids are mere numbers of lines, which shift
// when one is added, posts are known by their words: first with those of what they answer, then alone.
func match(old, posts []thread.PostReading) map[string]string {
	names := []func(post, parent thread.PostReading) string{
		func(post, _ thread.PostReading) string { return post.ID },
	}
	if numbered(old) || numbered(posts) {
		names = []func(post, parent thread.PostReading) string{
			func(post, parent thread.PostReading) string {
				return post.Author + "\x00" + post.Text + "\x00" + parent.Text
			},
			func(post, _ thread.PostReading) string { return post.Text },
		}
	}
	became, taken := map[string]string{}, map[string]bool{}
	if len(old) > 0 && len(posts) > 0 && old[0].Parent == "" && posts[0].Parent == "" {
		became[old[0].ID], taken[posts[0].ID] = posts[0].ID, true
	}
	oldByID, newByID := byID(old), byID(posts)
	for _, name := range names {
		free := map[string][]string{}
		for _, post := range posts {
			if n := name(post, newByID[post.Parent]); !taken[post.ID] {
				free[n] = append(free[n], post.ID)
			}
		}
		for _, post := range old {
			if n := name(post, oldByID[post.Parent]); became[post.ID] == "" && len(free[n]) > 0 {
				became[post.ID], taken[free[n][0]], free[n] = free[n][0], true, free[n][1:]
			}
		}
	}
	return became
}

func byID(posts []thread.PostReading) map[string]thread.PostReading {
	index := make(map[string]thread.PostReading, len(posts))
	for _, post := range posts {
		index[post.ID] = post
	}
	return index
}

// numbered reports whether most ids are small numbers, as those of pasted lines and of a table's rows are.
func numbered(posts []thread.PostReading) bool {
	const slack = 100 // for rows that were skipped
	count := 0
	for _, post := range posts {
		if number, err := strconv.Atoi(post.ID); err == nil && number <= len(posts)+slack {
			count++
		}
	}
	return 2*count >= len(posts)
}
