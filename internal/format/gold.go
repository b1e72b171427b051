package format

import (
	"fmt"

	"hearsay/thread"
)

// IsMarked reports whether a person has ticked a cell, in whatever way.
func IsMarked(cell Scalar) bool {
	answer := cell.Answer()
	return cell.Present() != "" && (answer == nil || *answer)
}

// KeepIfGold takes the stance off a post of a saved reading, unless a person has changed it or marked it as reviewed.
func (a *Account) KeepIfGold(post *thread.Post, review Scalar) {
	const rounding = 1e-4
	likeliest := 0.0
	for _, p := range post.Probabilities {
		likeliest = max(likeliest, p)
	}
	changed := post.Probabilities[post.Stance] < likeliest-rounding
	switch {
	case post.Stance == "":
		post.Basis = ""
	case changed || review.Trimmed() == thread.Corrected:
		post.Review = thread.Corrected
	case IsMarked(review):
		post.Review = thread.Confirmed
	default:
		post.Stance, post.Basis = "", ""
		a.guessedStances++
	}
}

// GuessesNote begins the note that counts the guesses.
const GuessesNote = "the input has a model's guesses"

func (a *Account) noteGuesses() {
	if a.guessedStances+a.GuessedLabels > 0 {
		a.Notes = append(a.Notes, fmt.Sprintf(GuessesNote+", which are not taken as labels (stances: %d; "+
			"threads: %d); change a wrong one, and confirm a right one with an x in the column review or label_review",
			a.guessedStances, a.GuessedLabels))
	}
}
