package main

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"unicode"

	"hearsay/internal/copies"
	"hearsay/preprocess"
	"hearsay/thread"
)

const (
	// A word is of a topic if at most this share of threads has it, or this many.
	topicalShare, topicalThreads = 0.04, 4
	// A smaller corpus does not show which words are common.
	leastThreads = 50
	// Fewer words may fit any claim, as "the photo is old" does.
	leastWords = 7
	tries      = 20
)

// withMovedReplies copies the supports and denials that name their topic under sources on other topics.
// There they are comments, so a model must read the claim to tell the two apart.
func withMovedReplies(threads []thread.Thread, times int, seed uint64) []thread.Thread {
	if len(threads) < leastThreads {
		return threads
	}
	topical, random := topicalWords(threads), rand.New(rand.NewPCG(seed, 0))
	topics, hosts := make([][]string, len(threads)), slices.Clone(threads)
	for i, t := range threads {
		topics[i] = topical(t.Source().Text)
	}
	for from, t := range threads {
		repeats := copies.Repeats(t.Source().Text)
		for _, reply := range t.Posts[1:] {
			words := topical(reply.Text)
			retweet := t.Corpus != "written" && repeats(reply.Text) // real threads have too many to move
			if retweet || !namesTopic(reply, shared(words, topics[from])) {
				continue
			}
			for try, moved := 0, 0; try < tries && moved < times; try++ {
				to := random.IntN(len(hosts))
				host := &hosts[to]
				if host.Claim == nil || !*host.Claim || t.Event != "" && t.Event == host.Event ||
					shared(slices.Concat(words, topics[from]), topics[to]) > 0 {
					continue
				}
				moved++
				host.Posts = append(slices.Clip(host.Posts), thread.Post{
					ID: fmt.Sprint(host.ID, "-moved-", len(host.Posts)), Parent: host.Source().ID,
					Text: reply.Text, Stance: thread.Comment,
				})
			}
		}
	}
	return hosts
}

// movedAlone gives the sources with only the replies that were moved under them.
func movedAlone(threads []thread.Thread, seed uint64) (hosts []thread.Thread) {
	for i, host := range withMovedReplies(threads, 1, seed) {
		if moved := host.Posts[len(threads[i].Posts):]; len(moved) > 0 {
			source := host.Source()
			source.Stance = ""
			hosts = append(hosts, thread.Thread{ID: host.ID, Corpus: "moved", Posts: append([]thread.Post{source}, moved...)})
		}
	}
	return hosts
}

// namesTopic wants two of the source's topical words, or one in a reply that gives grounds.
func namesTopic(reply thread.Post, shared int) bool {
	words := wordsOf(reply.Text)
	if slices.ContainsFunc(words, isUnspaced) { // pairs of letters overlap, so a word counts about twice
		shared, words = shared/2, words[:len(words)/2]
	}
	grounded := reply.Basis != "" && reply.Basis != thread.BasisNone
	return (reply.Stance == thread.Support || reply.Stance == thread.Deny) && len(words) >= leastWords &&
		(shared >= 2 || shared == 1 && grounded)
}

// topicalWords returns what finds the words of a text that few threads have.
func topicalWords(threads []thread.Thread) func(text string) []string {
	counts := map[string]float64{}
	for _, t := range threads {
		var all []string
		for _, post := range t.Posts {
			all = append(all, wordsOf(post.Text)...)
		}
		for _, word := range distinct(all) {
			counts[word]++
		}
	}
	most := max(topicalShare*float64(len(threads)), topicalThreads)
	return func(text string) []string {
		return slices.DeleteFunc(distinct(wordsOf(text)), func(word string) bool { return counts[word] > most })
	}
}

// wordsOf takes pairs of letters for words where a script has no blanks.
func wordsOf(text string) (words []string) {
	for word := range strings.FieldsFuncSeq(strings.ToLower(preprocess.Light(text)), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsMark(r)
	}) {
		if !isUnspaced(word) {
			words = append(words, strings.TrimSuffix(word, "s"))
			continue
		}
		letters := []rune(word)
		for i := 1; i < len(letters); i++ {
			words = append(words, string(letters[i-1:i+1]))
		}
	}
	return words
}

func isUnspaced(word string) bool { return strings.ContainsFunc(word, copies.Unspaced) }

func distinct(words []string) []string { return slices.Compact(slices.Sorted(slices.Values(words))) }

func shared(words, with []string) (count int) {
	for _, word := range words {
		if slices.Contains(with, word) {
			count++
		}
	}
	return count
}
