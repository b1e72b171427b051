// Package sample holds a small invented corpus, for trying things out.
package sample

import _ "embed" // for the corpus

// Threads is the corpus, in Hearsay's JSON Lines.
//
//go:embed threads.jsonl
var Threads []byte
