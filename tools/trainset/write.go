package main

import (
	"bytes"
	"os"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"hearsay/thread"
)

type threadRecord struct {
	ID     string       `json:"id"`
	Corpus string       `json:"corpus"`
	Event  string       `json:"event,omitzero"`
	Label  string       `json:"label,omitzero"`
	Split  string       `json:"split,omitzero"`
	Claim  *bool        `json:"claim,omitzero"`
	Posts  []postRecord `json:"posts"`
}

type postRecord struct {
	ID     string    `json:"id"`
	Parent string    `json:"parent,omitzero"`
	Text   string    `json:"text"`
	Author string    `json:"author,omitzero"`
	Stance string    `json:"stance,omitzero"`
	Basis  string    `json:"basis,omitzero"`
	Links  []string  `json:"links,omitzero"`
	Time   time.Time `json:"time,omitzero"`
}

// write stores threads in Hearsay's own JSON Lines.
func write(path string, threads []thread.Thread) error {
	var lines bytes.Buffer
	encoder := jsontext.NewEncoder(&lines)
	for _, t := range threads {
		record := threadRecord{ID: t.ID, Corpus: t.Corpus, Event: t.Event, Label: t.Label, Split: t.Split, Claim: t.Claim}
		for _, p := range t.Posts {
			record.Posts = append(record.Posts,
				postRecord{p.ID, p.Parent, p.Text, p.Author, p.Stance, p.Basis, p.Meta.Links, p.Time})
		}
		if err := json.MarshalEncode(encoder, record); err != nil {
			return err
		}
	}
	return os.WriteFile(path, lines.Bytes(), 0o666)
}
