package evidence

import (
	"math"
	"slices"
	"time"

	"hearsay/internal/copies"
	"hearsay/internal/crowd"
	"hearsay/thread"
)

const (
	burstSpan = time.Hour
	// A burst from few accounts has leastFromFew replies, and leastEach from each account.
	leastFromFew = 10
	leastEach    = 4
	// A burst from new accounts has leastNew of them, each younger than newAccount when it posted.
	leastNew   = 5
	newAccount = 30 * 24 * time.Hour
	// leastShare of a side's replies in that time must be the burst's: any large crowd has some such accounts.
	leastShare = 0.25
)

// copies returns the largest group first.
func (t talk) copies() (found []thread.Copies) {
	for _, group := range t.groups {
		if group.Copied() {
			found = append(found, thread.Copies{Stance: group[0].Stance, Posts: ids(group), Accounts: accounts(group)})
		}
	}
	slices.SortStableFunc(found, func(a, b thread.Copies) int { return len(b.Posts) - len(a.Posts) })
	return found
}

func (t talk) bursts(stance string) (found []thread.Burst) {
	side := where(slices.Concat(t.groups...), func(post thread.PostReading) bool { return post.Stance == stance })
	slices.SortFunc(side, copies.Earlier)
	flag := func(kind string, burst []thread.PostReading) {
		first, last := burst[0].Time, burst[len(burst)-1].Time
		during := where(side, func(p thread.PostReading) bool { return !p.Time.Before(first) && !p.Time.After(last) })
		if float64(len(burst)) < leastShare*float64(len(during)) {
			return
		}
		b := thread.Burst{Kind: kind, Stance: stance, Posts: ids(burst), Accounts: accounts(burst)}
		if !first.IsZero() {
			b.Minutes = max(int(math.Ceil(last.Sub(first).Minutes())), 1)
		}
		found = append(found, b)
	}
	if burst := prolific(densest(prolific(side))); len(burst) >= leastFromFew {
		flag(thread.FewAccounts, burst)
	}
	if burst := densest(where(side, fromNewAccount)); accounts(burst) >= leastNew {
		flag(thread.NewAccounts, burst)
	}
	return found
}

func fromNewAccount(post thread.PostReading) bool {
	return !post.AccountCreated.IsZero() && !post.Time.IsZero() && post.Time.Sub(post.AccountCreated) < newAccount
}

// prolific keeps the replies of those who wrote many.
func prolific(posts []thread.PostReading) []thread.PostReading {
	counts := byPerson(posts)
	return where(posts, func(post thread.PostReading) bool { return counts[crowd.Person(post)] >= leastEach })
}

// densest returns the longest run of sorted replies within burstSpan. Those with no time are one run.
func densest(posts []thread.PostReading) (longest []thread.PostReading) {
	start := 0
	for end, post := range posts {
		for post.Time.Sub(posts[start].Time).Abs() > burstSpan {
			start++
		}
		if end+1-start > len(longest) {
			longest = posts[start : end+1]
		}
	}
	return longest
}

func accounts(posts []thread.PostReading) int { return len(byPerson(posts)) }

func byPerson(posts []thread.PostReading) map[string]int {
	counts := map[string]int{}
	for _, post := range posts {
		counts[crowd.Person(post)]++
	}
	return counts
}
