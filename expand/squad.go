package expand

import (
	"regexp"

	json "github.com/go-json-experiment/json/v1"

	"hearsay/thread"
)

const squad = "squad2"

var squadSet = jsonSet{origin: squad, sign: regexp.MustCompile(`"qas"\s*:\s*\[`), readEntry: readSquadArticle}

func readSquadArticle(c *collector, decoder *json.Decoder) error {
	var article struct {
		Paragraphs []struct {
			Context   string `json:"context"`
			Questions []struct {
				Text       string `json:"question"`
				Impossible bool   `json:"is_impossible"`
			} `json:"qas"`
		} `json:"paragraphs"`
	}
	if err := decoder.Decode(&article); err != nil {
		return err
	}
	for _, paragraph := range article.Paragraphs {
		passage := tidy(paragraph.Context)
		for _, question := range paragraph.Questions {
			candidate := Candidate{Origin: squad, Stance: thread.Query, Text: tidy(question.Text), Context: passage}
			if !question.Impossible {
				c.skip(answerable)
			} else if err := c.add(candidate); err != nil {
				return err
			}
		}
	}
	return nil
}
