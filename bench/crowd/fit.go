package main

import (
	"hearsay/internal/crowd"
)

// wrongCost is how many right verdicts a wrong one undoes.
// An alarm on news undoes one, since its replies may well dispute it.
const wrongCost = 2

// A higher least weight leaves plain threads unsettled, and a lower share is too near to what
// the model finds in long threads of ordinary news.
var (
	leasts = []float64{0.4, 0.6}
	shares = []float64{0.05, 0.06, 0.07, 0.08, 0.1, 0.12, 0.15}
)

// bestRule searches the bars in turn, since one hardly bears on the other.
func bestRule(all corpora) crowd.Rule {
	strictest := crowd.Bar{Least: leasts[len(leasts)-1], Share: shares[len(shares)-1]}
	rule := crowd.Rule{True: strictest, False: strictest}
	for _, bar := range []*crowd.Bar{&rule.False, &rule.True} {
		best, most := *bar, worth(all, rule)
		for _, bar.Least = range leasts {
			for _, bar.Share = range shares {
				if w := worth(all, rule); w >= most { // of equals, the strictest
					best, most = *bar, w
				}
			}
		}
		*bar = best
	}
	return rule
}

// worth is the right verdicts less the cost of the wrong ones.
func worth(all corpora, rule crowd.Rule) int {
	r := scoreAll(all, func(string) crowd.Rule { return rule })["all"]
	return r.Settled - r.Wrong - wrongCost*r.Wrong - r.FalseAlarms
}
