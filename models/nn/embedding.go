//go:build libtorch

package nn

import (
	"hearsay/internal/infer/tensors"
	"hearsay/internal/train/torch"
)

// Embedding is a table of token vectors, with a second one for tokens that were added after it.
type Embedding struct {
	Table, Added torch.Tensor
	InFile       *tensors.Table     // takes the place of a table that does not learn
	touched      *torch.TouchedRows // set where only the rows that a step looks up learn
	fixed        bool               // the table is stored with the other weights, and does not learn
}

// Lookup returns a row for each token.
func (e Embedding) Lookup(s *torch.Scope, tokens []int) torch.Tensor {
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
	return s.AddRows(s.SumRows(ordinary, ordinaryAt, len(tokens)), addedAt, s.Rows(e.Added, addedIDs))
}

func (e Embedding) size() int {
	if e.InFile != nil {
		return e.InFile.Rows
	}
	return e.Table.Size(0)
}

func (e Embedding) rows(s *torch.Scope, tokens []int) torch.Tensor {
	if e.InFile != nil {
		return s.TableRows(e.InFile, tokens)
	}
	if e.fixed {
		return s.Rows(s.Detach(e.Table), tokens)
	}
	if e.touched != nil {
		return s.TouchRows(e.Table, tokens, e.touched)
	}
	return s.Rows(e.Table, tokens)
}

// Distinct looks each different token up once. It returns their vectors, and
// the sequences as rows of those.
func (e Embedding) Distinct(s *torch.Scope, sequences [][]int) (torch.Tensor, [][]int) {
	var tokens []int
	rowOf, rows := map[int]int{}, make([][]int, len(sequences))
	for i, sequence := range sequences {
		for _, token := range sequence {
			if _, found := rowOf[token]; !found {
				rowOf[token], tokens = len(tokens), append(tokens, token)
			}
			rows[i] = append(rows[i], rowOf[token])
		}
	}
	return e.Lookup(s, tokens), rows
}
