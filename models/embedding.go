//go:build libtorch

package models

import "hearsay/internal/torch"

// embedding is a table of token vectors, with a second one for tokens that were added after it.
type embedding struct {
	table, added torch.Tensor
	inFile       *torch.Table       // takes the place of a table that does not learn
	touched      *torch.TouchedRows // set where only the rows that a step looks up learn
}

// newTokenTable reads a backbone's table of token vectors.
func newTokenTable(b builder, a *architecture, addedTokens int) (e embedding) {
	words := b
	if b.FixedWords {
		words.Tuning = Frozen
	}
	if words.Tuning == Full || a.Causal { // a language model's loss needs every row
		e.table = words.inherited(a.wordTable, a.Vocabulary, a.Width)
	} else {
		name := b.pretrained.find(a.wordTable)
		e.inFile = b.scope.OpenTable(&b.weights.keeper, b.pretrained.file, name, a.Vocabulary, a.Width)
	}
	e.added = newAddedTokens(b, addedTokens, a.Width)
	return e
}

func newAddedTokens(b builder, count, width int) torch.Tensor {
	if count == 0 {
		return torch.Tensor{}
	}
	b.prefix, b.head = "", true
	return b.normal("added_tokens", 0.02, count, width)
}

func (e embedding) lookup(s *torch.Scope, tokens []int) torch.Tensor {
	var addedAt, addedIDs, ordinaryAt, ordinaryIDs []int
	size := e.size()
	for i, token := range tokens {
		if token >= size {
			addedAt, addedIDs = append(addedAt, i), append(addedIDs, token-size)
		} else {
			ordinaryAt, ordinaryIDs = append(ordinaryAt, i), append(ordinaryIDs, token)
		}
	}
	ordinary := e.rows(s, ordinaryIDs)
	if len(addedAt) == 0 {
		return ordinary
	}
	return s.AddRows(s.SumRows(ordinary, ordinaryAt, len(tokens)), addedAt, s.Rows(e.added, addedIDs))
}

func (e embedding) size() int {
	if e.inFile != nil {
		return e.inFile.Len()
	}
	return e.table.Size(0)
}

func (e embedding) rows(s *torch.Scope, tokens []int) torch.Tensor {
	if e.inFile != nil {
		return s.TableRows(e.inFile, tokens)
	}
	if e.touched != nil {
		return s.TouchRows(e.table, tokens, e.touched)
	}
	return s.Rows(e.table, tokens)
}
