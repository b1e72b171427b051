package expand

import (
	"regexp"
	"strings"

	json "github.com/go-json-experiment/json/v1"

	"hearsay/thread"
)

const coqa = "coqa"

var coqaSet = jsonSet{origin: coqa, sign: regexp.MustCompile(`"input_text"\s*:`), readEntry: readCoqaStory}

type coqaTurn struct {
	Text string      `json:"input_text"`
	ID   json.Number `json:"turn_id"`
}

func readCoqaStory(c *collector, decoder *json.Decoder) error {
	var story struct {
		Text      string     `json:"story"`
		Questions []coqaTurn `json:"questions"`
		Answers   []coqaTurn `json:"answers"`
	}
	if err := decoder.Decode(&story); err != nil {
		return err
	}
	unknown := map[json.Number]bool{}
	for _, answer := range story.Answers {
		unknown[answer.ID] = strings.EqualFold(tidy(answer.Text), "unknown")
	}
	passage := tidy(story.Text)
	for _, question := range story.Questions {
		isUnknown, answered := unknown[question.ID]
		switch {
		case !answered:
			c.skip(otherLabel)
		case !isUnknown:
			c.skip(answerable)
		default:
			candidate := Candidate{Origin: coqa, Stance: thread.Query, Text: tidy(question.Text), Context: passage}
			if err := c.add(candidate); err != nil {
				return err
			}
		}
	}
	return nil
}
