package linear

import "slices"

// Term is the 32-bit FNV-1a hash of an n-gram, with how often a text has it.
// Models keep hashes so that they hold no post text.
type Term struct {
	Hash  uint32
	Count int32
}

// Terms is a bag of n-grams, sorted by hash.
type Terms []Term

const (
	hashStart = 2166136261
	hashPrime = 16777619
)

// extend hashes text on from an earlier hash, which hash/fnv cannot do without allocating.
func extend(hash uint32, text string) uint32 {
	for i := range len(text) {
		hash = (hash ^ uint32(text[i])) * hashPrime
	}
	return hash
}

// WordGrams counts the words and word pairs of some texts. No pair spans two texts.
func WordGrams(texts ...[]string) Terms {
	var hashes []uint32
	for _, words := range texts {
		for i, word := range words {
			hash := extend(hashStart, word)
			hashes = append(hashes, hash)
			if i+1 < len(words) {
				hashes = append(hashes, extend(extend(hash, " "), words[i+1]))
			}
		}
	}
	return count(hashes)
}

// CharGrams counts the runs of 2 to 5 characters within words, each word
// having a blank on either side.
func CharGrams(words []string) Terms {
	const shortest, longest = 2, 5
	var hashes []uint32
	for _, word := range words {
		letters := []rune(" " + word + " ")
		for start := range letters {
			hash := uint32(hashStart)
			for n, letter := range letters[start:min(start+longest, len(letters))] {
				hash = extend(hash, string(letter))
				if n+1 >= shortest {
					hashes = append(hashes, hash)
				}
			}
		}
	}
	return count(hashes)
}

func count(hashes []uint32) Terms {
	slices.Sort(hashes)
	var terms Terms
	for i, hash := range hashes {
		if i == 0 || hash != hashes[i-1] {
			terms = append(terms, Term{Hash: hash})
		}
		terms[len(terms)-1].Count++
	}
	return terms
}
