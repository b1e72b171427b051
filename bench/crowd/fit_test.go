package main

import (
	"slices"
	"testing"

	"hearsay/internal/crowd"
	"hearsay/thread"
)

func TestTheFittedRuleTellsRumoursFromNewsByTheirShareOfDenials(t *testing.T) {
	denied := func(label string, others int) []example {
		deny := crowd.Count{Grounds: 4, People: 4, Others: others}
		return slices.Repeat([]example{{label: label, tally: crowd.Tally{Deny: deny}}}, 10)
	}
	all := corpora{"invented": slices.Concat(denied(thread.False, 40), denied(news, 150))}
	rule := bestRule(all)
	got := scoreAll(all, func(string) crowd.Rule { return rule })["all"]
	if want := (record{Rumours: 10, Settled: 10, News: 10, SettledRate: 1}); got != want {
		t.Errorf("%+v gives %+v, want %+v", rule, got, want)
	}
}
