package verdict

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"hearsay/models/linear"
)

// signal is one number about a thread, or NaN where the input does not tell.
type signal struct {
	// high and low say, for people, that it is above or below the usual.
	high, low string
	measure   func(*view) float64
}

// The columns of a row of stances.
const (
	support = iota
	deny
	query
)

// The columns of a row of entailments.
const (
	entails = iota
	contradicts
)

var stanceSignals = []signal{
	{"the source asserts the claim", "the source does not assert the claim", sourceStance(support)},
	{"the source asks rather than tells", "the source does not ask", sourceStance(query)},
	{"many replies support it", "few replies support it", stanceShare(support, everyReply)},
	{"many replies deny it", "few replies deny it", stanceShare(deny, everyReply)},
	{"many replies question it", "few replies question it", stanceShare(query, everyReply)},
	{"direct replies support it", "direct replies seldom support it", stanceShare(support, direct)},
	{"direct replies deny it", "direct replies seldom deny it", stanceShare(deny, direct)},
	{"direct replies question it", "direct replies seldom question it", stanceShare(query, direct)},
	{"later replies deny it", "later replies seldom deny it", stanceShare(deny, late)},
	{"later replies question it", "later replies seldom question it", stanceShare(query, late)},
	{"denials come with links", "denials seldom come with links", stanceShare(deny, linking)},
	{"denials meet with agreement", "denials meet with little agreement", agreedDenials},
}

var wordingSignals = []signal{
	{"the source hedges", "the source does not hedge", sourceHas(hedges)},
	{"the source attributes the claim", "the source attributes the claim to nobody", sourceHas(attributions)},
	{"the source speaks of confirmation", "the source speaks of no confirmation", sourceHas(confirmations)},
	{"the source is worded as breaking news", "the source is not worded as breaking news", sourceHas(urgency)},
	{"the source is personal", "the source is impersonal", sourceHas(personal)},
	{"the source negates something", "the source negates nothing", sourceHas(negations)},
	{"the source is sensational", "the source is not sensational", sourceHas(sensations)},
	{"the source speaks of a hoax or of debunking", "the source speaks of no hoax", sourceHas(debunking)},
	{"the source has a link", "the source has no link", sourceHas(linkWords)},
	{
		"the source has a question mark", "the source has no question mark",
		sourceMark(func(r rune) bool { return r == '?' }),
	},
	{"the source exclaims", "the source does not exclaim", sourceMark(func(r rune) bool { return r == '!' })},
	{"the source gives figures", "the source gives no figures", sourceMark(unicode.IsDigit)},
	{"replies call it fake", "few replies call it fake", replyShare(debunking)},
	{"replies speak of lies", "few replies speak of lies", replyShare(accusations)},
	{"replies speak of proof or confirmation", "few replies speak of proof or confirmation", replyShare(doubts)},
	{"replies show sympathy", "few replies show sympathy", replyShare(sympathy)},
	{"replies laugh", "few replies laugh", replyShare(laughter)},
	{"replies give links", "few replies give links", replyShare(linkWords)},
}

var siteSignals = []signal{
	{"the source links to a news outlet", "the source links to no known news outlet", sourceLinks(newsSites)},
	{
		"the source links to a site where anyone can post", "the source links to no site where anyone can post",
		sourceLinks(openSites),
	},
	{"replies link to news outlets", "replies link to no known news outlet", replyLinks(newsSites)},
	{"replies link to fact checks or reference sites", "replies link to no fact check", replyLinks(referenceSites)},
}

var accountSignals = []signal{
	{
		"the account is verified", "the account is not verified",
		func(v *view) float64 { return linear.Flag(v.source.Meta.Verified) },
	},
	{
		"the account has many followers", "the account has few followers",
		func(v *view) float64 { return linear.LogCount(v.source.Meta.Followers) },
	},
	{
		"the account follows many", "the account follows few",
		func(v *view) float64 { return linear.LogCount(v.source.Meta.Friends) },
	},
	{
		"the account posts a lot", "the account posts little",
		func(v *view) float64 { return linear.LogCount(v.source.Meta.Statuses) },
	},
	{"the account is old", "the account is young", accountAge},
}

var spreadSignals = []signal{
	{
		"the thread has many replies", "the thread has few replies",
		func(v *view) float64 { return math.Log1p(float64(len(v.Thread.Posts) - 1)) },
	},
	{"most replies answer the source", "replies answer each other", func(v *view) float64 {
		return v.mean(everyReply, func(i int) float64 { return linear.Number(direct(v, i)) })
	}},
	{"replies come slowly", "replies come quickly", func(v *view) float64 { return math.Log1p(v.medianMinutes) }},
	{
		"the source is widely reposted", "the source is seldom reposted",
		func(v *view) float64 { return linear.LogCount(v.source.Meta.Reposts) },
	},
}

var entailmentSignals = []signal{
	{"the first replies restate the claim", "the first replies do not restate the claim", entailmentShare(entails)},
	{
		"the first replies contradict the claim", "the first replies do not contradict the claim",
		entailmentShare(contradicts),
	},
}

func entailmentShare(column int) func(*view) float64 {
	return func(v *view) float64 {
		wasRead := func(v *view, i int) bool { return len(v.Entailments[i]) > column }
		return v.mean(wasRead, func(i int) float64 { return v.Entailments[i][column] })
	}
}

func sourceStance(stance int) func(*view) float64 {
	return func(v *view) float64 {
		if v.Stances == nil || len(v.words[0]) == 0 {
			return math.NaN()
		}
		return v.Stances[0][stance]
	}
}

func stanceShare(stance int, among filter) func(*view) float64 {
	return func(v *view) float64 {
		if v.Stances == nil {
			return math.NaN()
		}
		return v.mean(among, func(i int) float64 { return v.Stances[i][stance] })
	}
}

// agreedDenials is the share of nested replies that answer a denial by agreeing or by denying too.
func agreedDenials(v *view) float64 {
	if v.Stances == nil {
		return math.NaN()
	}
	return v.mean(func(v *view, i int) bool { return !direct(v, i) }, func(i int) float64 {
		return v.Stances[v.parents[i]][deny] * max(v.Stances[i][deny], linear.Number(agreement.in(v.words[i])))
	})
}

func sourceHas(cues list) func(*view) float64 {
	return func(v *view) float64 {
		if len(v.words[0]) == 0 {
			return math.NaN()
		}
		return linear.Number(cues.in(v.words[0]))
	}
}

func sourceMark(mark func(rune) bool) func(*view) float64 {
	return func(v *view) float64 {
		if len(v.words[0]) == 0 {
			return math.NaN()
		}
		return linear.Number(
			slices.ContainsFunc(v.words[0], func(word string) bool { return strings.ContainsFunc(word, mark) }),
		)
	}
}

// replyShare takes a root, since the first such reply says more than the tenth.
func replyShare(cues list) func(*view) float64 {
	return func(v *view) float64 {
		return math.Sqrt(v.mean(everyReply, func(i int) float64 { return linear.Number(cues.in(v.words[i])) }))
	}
}

func sourceLinks(sites list) func(*view) float64 {
	return func(v *view) float64 {
		if len(v.source.Meta.Links) == 0 {
			return math.NaN()
		}
		return linear.Number(sites.linked(v.source.Meta.Links))
	}
}

func replyLinks(sites list) func(*view) float64 {
	return func(v *view) float64 {
		links := func(i int) []string { return v.Thread.Posts[i].Meta.Links }
		return v.mean(
			func(_ *view, i int) bool { return len(links(i)) > 0 },
			func(i int) float64 { return linear.Number(sites.linked(links(i))) },
		)
	}
}

func accountAge(v *view) float64 {
	return math.Log1p(linear.Minutes(v.source.Meta.AccountCreated, v.source.Time) / (24 * 60))
}
