package crowd

import "math"

// Count is what one side of a thread amounts to, with each person and each text once.
type Count struct {
	// Grounds is the weight of witnesses, sources and reasons, and Bare that of mere assertions.
	Grounds, Bare float64
	People        int
	// Others is the number of people whose replies do not take this side.
	Others int
}

// Tally is all that a verdict rests on.
type Tally struct{ Support, Deny Count }

// Bar is the weight that a side needs to stand clear of the model's mistakes.
type Bar struct {
	// Least is needed in any thread.
	Least float64
	// Share is added for each other person, since the model misreads a share of any thread.
	Share float64
}

// Rule has a bar for each verdict.
type Rule struct{ True, False Bar }

// Fitted is the rule that ships; `make verdict` fits it.
var Fitted = Rule{True: Bar{0.4, 0.08}, False: Bar{0.6, 0.05}}

// ForStory raises the bars for the replies of several threads. A large story can gather several rumours about one
// event, and the denials of one must not condemn the others.
func (rule Rule) ForStory(threads int) Rule {
	more := 0.1 * float64(max(threads-1, 0))
	rule.True.Least, rule.False.Least = rule.True.Least+more, rule.False.Least+more
	return rule
}

// Probabilities are in the order of thread.Veracities. A side has even odds at its bar.
// Only grounds count for true, since a false rumour is cheered as often as a true one.
func (rule Rule) Probabilities(t Tally) []float64 {
	forTrue := rule.True.odds(t.Support.Grounds, t.Support, t.Deny)
	forFalse := rule.False.odds(t.Deny.weight(), t.Deny, t.Support)
	sum := forTrue + forFalse + 1
	return []float64{forTrue / sum, forFalse / sum, 1 / sum}
}

func (b Bar) odds(weight float64, own, other Count) float64 {
	const (
		outweigh    = 1.3 // a side must also weigh this many times the other,
		margin      = 0.5 // and this much more
		steepness   = 2
		mostLogOdds = 3   // no crowd makes a claim certain
		alone       = 0.9 // of the bar: no one settles a matter by themselves
		floor       = 0.1 // lets the other side move the odds of a side that no one takes
	)
	reached := min(
		(weight+floor)/(b.Least+b.Share*float64(own.Others)+floor),
		(own.weight()+floor)/(outweigh*other.weight()+margin+floor),
	)
	if own.People < 2 {
		reached = min(reached, alone)
	}
	return math.Exp(mostLogOdds * math.Tanh(steepness*math.Log(reached)/mostLogOdds))
}

func (c Count) weight() float64 { return c.Grounds + c.Bare }
