//go:build libtorch

package models

import (
	"math/rand/v2"

	"hearsay/internal/config"
	"hearsay/internal/torch"
)

// threadBatches deals out whole threads, or with the setting SampledReplies a new sample of each in every epoch.
func threadBatches(
	threads []readThread, settings config.Network, newBatch func([]readThread) batch,
) func(*rand.Rand) []batch {
	if settings.SampledReplies == 0 {
		return shuffledBatches(threads, settings.Batch, newBatch)
	}
	return func(random *rand.Rand) []batch {
		return chunked(shuffled(threads, random), settings.Batch, func(whole []readThread) batch {
			seed := random.Uint64() // all epochs are dealt at once, so the samples wait for their step
			return batch{targets: newBatch(whole).targets, forward: func(s *torch.Scope) output {
				random, samples := rand.New(rand.NewPCG(seed, 0)), make([]readThread, len(whole))
				for i, t := range whole {
					samples[i] = t.sample(settings.SampledReplies, random)
				}
				return newBatch(samples).forward(s)
			}}
		})
	}
}

// sample keeps the source and some random replies, each below its nearest ancestor that is kept.
func (t readThread) sample(replies int, random *rand.Rand) readThread {
	if len(t.Posts) <= replies+1 || t.err != nil {
		return t
	}
	kept := readThread{Thread: t.Thread}
	kept.Posts = nil
	heirs := make([]string, len(t.Posts)) // whom each post's replies answer
	for i, parent := range t.Parents() {
		post := t.Posts[i]
		if parent >= 0 {
			post.Parent = heirs[parent]
			if heirs[i] = post.Parent; random.IntN(len(t.Posts)-i) >= replies {
				continue
			}
			replies--
		}
		heirs[i], kept.Posts = post.ID, append(kept.Posts, post)
		if t.tokens != nil {
			kept.tokens = append(kept.tokens, t.tokens[i])
		} else {
			kept.vectors = append(kept.vectors, t.vectors[i])
		}
	}
	return kept
}
