package main

import (
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"hearsay/corpus"
	"hearsay/internal/dataset"
	"hearsay/internal/evaluate"
	"hearsay/internal/report"
	"hearsay/submission"
	"hearsay/task"
)

// scoring is what score and compare share.
type scoring struct {
	asJSON bool
	data   []string

	key      submission.Key
	answers  []submission.Answer
	threadOf map[string]string
}

func (s *scoring) register(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&s.asJSON, "json", false, "print JSON")
	cmd.Flags().StringArrayVar(&s.data, "data", nil,
		"the corpus, so that intervals for A resample whole threads (an answer in a run's folder needs none)")
}

// read takes the key, then the answers.
func (s *scoring) read(cmd *cobra.Command, paths []string) (err error) {
	// A key made by hand need not declare the classes that an answer does.
	first, _ := submission.ReadAnswer(paths[1]) // its error comes after the key's
	if s.key, err = submission.ReadKey(paths[0], first.Classes); err != nil {
		return err
	}
	for _, path := range paths[1:] {
		answer, err := submission.ReadAnswer(path)
		if err != nil {
			return err
		}
		if s.answers = append(s.answers, answer); s.threadOf == nil {
			s.threadOf = evaluate.ThreadsBeside(path)
		}
	}
	if s.data = given(s.data); len(s.data) == 0 {
		return nil
	}
	read, err := dataset.Read(cmd.Context(), corpus.AnyLabels(), s.data...)
	if err != nil {
		return err
	}
	s.threadOf = map[string]string{}
	for _, t := range read.Threads {
		for _, post := range t.Posts {
			s.threadOf[post.ID], s.threadOf[t.ID+"/"+post.ID] = t.ID, t.ID
		}
	}
	return nil
}

func scoreCommand() *cobra.Command {
	var s scoring
	cmd := &cobra.Command{
		Use:   "score KEY SUBMISSION",
		Short: "Score an answer by the rules of RumourEval 2019",
		Example: `  pipeline score final-eval-key.json runs/a/answer.json
  pipeline score runs/a/dev-key.json runs/a/dev-answer.json --json`,
		Args: cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, paths []string) error {
			if err := s.read(cmd, paths); err != nil {
				return err
			}
			scores, err := submission.Score(s.key, s.answers[0], s.threadOf)
			if err != nil {
				if filepath.Base(paths[1]) == "answer.json" {
					err = fmt.Errorf("%w (a run's answer.json is for test, its dev-answer.json for dev)", err)
				}
				return fmt.Errorf("%s against %s: %w", paths[1], paths[0], err)
			}
			if s.asJSON {
				return printJSON(cmd, scores)
			}
			for i, figures := range []*submission.Figures{scores.A, scores.B} {
				if figures != nil && err == nil {
					err = report.Figures(cmd.OutOrStdout(), "Subtask "+task.All[i].Name, *figures)
					fmt.Fprintln(cmd.OutOrStdout())
				}
			}
			return err
		},
	}
	s.register(cmd)
	return cmd
}
