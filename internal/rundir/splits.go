package rundir

import "hearsay/thread"

// ProbabilitiesFile names the file that holds a run's predictions for a split.
func ProbabilitiesFile(split string) string { return split + "-probabilities.json" }

// KeyFile names the one with the split's gold labels.
func KeyFile(split string) string { return split + "-key.json" }

// AnswerFile names the one with its answers.
func AnswerFile(split string) string {
	if split == thread.Test {
		return "answer.json"
	}
	return split + "-answer.json"
}
