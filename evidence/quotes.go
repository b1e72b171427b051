package evidence

import (
	"cmp"
	"math"
	"slices"

	"hearsay/internal/copies"
	"hearsay/internal/crowd"
	"hearsay/thread"
)

// mostQuoted is how many replies of a side, and how many questions, are picked out.
const mostQuoted = 5

// The tiers of a reply. No response lifts it out of its own.
const (
	bare = iota
	rude // a witness or a source, with an insult
	grounded
)

// candidate is a reply with its rank.
type candidate struct {
	thread.Quote
	post  thread.PostReading
	tier  int
	score float64
}

func better(a, b candidate) int {
	return cmp.Or(b.tier-a.tier, cmp.Compare(b.score, a.score), copies.Earlier(a.post, b.post))
}

func newCandidate(post thread.PostReading, group copies.Group) candidate {
	c := candidate{post: post, Quote: thread.Quote{
		Post: post.ID, Author: post.Author, Time: post.Time, Text: post.Text, Stance: post.Stance, Basis: post.Basis,
	}}
	c.URL, _ = Address(post.URL)
	if post.Likes != nil {
		c.Likes = *post.Likes
	}
	if group.Copied() {
		c.Copies = len(group) - 1
	}
	return c
}

// response is a factor between a half and one and a half.
func (c candidate) response() float64 {
	likes := math.Copysign(math.Log1p(math.Abs(float64(c.Likes))), float64(c.Likes)) // Reddit's can be below zero
	return 1 + math.Tanh(float64(c.Agree-c.Disagree)/4+likes/8)/2
}

// ranked returns a side's replies, less copies, insults and doubtful ones.
func (t talk) ranked(stance string) (found []candidate) {
	for _, group := range t.groups {
		for _, post := range group {
			if post.Stance != stance || t.copyOf[post.ID] != "" || !crowd.Quotable(post) || !t.holds(post) {
				continue
			}
			c := newCandidate(post, group)
			c.Agree, c.Disagree = t.answering(post, stance), t.answering(post, OtherSide(stance))
			c.score = crowd.Weight(post) * c.response()
			switch {
			case crowd.Insult(post):
				c.tier = rude
			case post.Basis == thread.BasisNone || post.Basis == "" && copies.Short(post.Text):
				c.tier = bare
			default:
				c.tier = grounded
			}
			found = append(found, c)
		}
	}
	slices.SortFunc(found, better)
	return found
}

// answering counts the other people who answer a post with a stance.
func (t talk) answering(post thread.PostReading, stance string) int {
	return len(t.voices(where(t.answers[post.ID], func(answer thread.PostReading) bool {
		return answer.Stance == stance && crowd.Person(answer) != crowd.Person(post) && crowd.Quotable(answer)
	})))
}

// openQuestions gives a question once, however often it was asked, and not at all if it was answered once.
func (t talk) openQuestions() []thread.Quote {
	var open []candidate
	for _, group := range t.groups {
		post := group[0]
		if post.Stance == thread.Query && t.holds(post) && !crowd.Insult(post) && !slices.ContainsFunc(group, t.answered) {
			c := newCandidate(post, group)
			c.Agree = t.answering(post, thread.Query)
			c.score = post.Sure() * c.response()
			open = append(open, c)
		}
	}
	slices.SortFunc(open, better)
	return best(open)
}

// answered takes for an answer any reply by someone else that neither asks nor insults.
func (t talk) answered(question thread.PostReading) bool {
	return slices.ContainsFunc(t.answers[question.ID], func(answer thread.PostReading) bool {
		return answer.Stance != thread.Query && crowd.Person(answer) != crowd.Person(question) && crowd.Quotable(answer)
	})
}

func best(ranked []candidate) []thread.Quote {
	quotes := onePerPerson(ranked)
	return quotes[:min(len(quotes), mostQuoted)]
}

func witnesses(sides []candidate) []thread.Quote {
	sides = slices.DeleteFunc(sides, func(c candidate) bool { return !firstHand(c.post) })
	slices.SortFunc(sides, better)
	return onePerPerson(sides)
}

func onePerPerson(ranked []candidate) (quotes []thread.Quote) {
	seen := map[string]bool{}
	for _, c := range ranked {
		if person := crowd.Person(c.post); !seen[person] {
			quotes, seen[person] = append(quotes, c.Quote), true
		}
	}
	return quotes
}
