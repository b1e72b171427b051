package main

import (
	"hearsay/bench/readings"
	"hearsay/internal/crowd"
	"hearsay/submission"
	"hearsay/thread"
)

// news is the label of an ordinary post, which no one has disputed.
const news = thread.NonRumour

// example is a thread whose truth is known.
type example struct {
	label    string // true, false or news
	tally    crowd.Tally
	declined bool
}

type corpora map[string][]example

func exampleOf(read readings.Read) (e example, counts bool) {
	e = example{read.Truth(), crowd.TallyOf(read.Reading.Posts), read.Reading.Declined != ""}
	return e, e.label == thread.True || e.label == thread.False || e.label == news
}

// record counts a rule's verdicts. Those on news count only as alarms.
type record struct {
	Rumours     int     `json:"rumours"`
	Settled     int     `json:"settled"`
	Wrong       int     `json:"wrong"`
	CalledTrue  int     `json:"called_true"`
	News        int     `json:"news"`
	FalseAlarms int     `json:"false_alarms"`
	SettledRate float64 `json:"settled_rate"`
	WrongRate   float64 `json:"wrong_rate"`
}

func (r *record) add(e example, rule crowd.Rule) {
	said := thread.Unverified
	if !e.declined {
		said = submission.VerdictOf(thread.Veracities, rule.Probabilities(e.tally)).Reads()
	}
	count := func(n *int, holds bool) {
		if holds {
			*n++
		}
	}
	rumour, settled := e.label != news, said != thread.Unverified
	count(&r.News, !rumour)
	count(&r.FalseAlarms, !rumour && said == thread.False)
	count(&r.Rumours, rumour)
	count(&r.Settled, rumour && settled)
	count(&r.Wrong, rumour && settled && said != e.label)
	count(&r.CalledTrue, rumour && said == thread.True)
	r.SettledRate = float64(r.Settled) / float64(max(r.Rumours, 1))
	r.WrongRate = float64(r.Wrong) / float64(max(r.Settled, 1))
}

// scoreAll gives a record for each corpus, and one for "all".
func scoreAll(all corpora, ruleFor func(name string) crowd.Rule) map[string]record {
	records, total := map[string]record{}, record{}
	for name, examples := range all {
		rule, own := ruleFor(name), record{}
		for _, e := range examples {
			own.add(e, rule)
			total.add(e, rule)
		}
		records[name] = own
	}
	records["all"] = total
	return records
}
