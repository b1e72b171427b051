//go:build libtorch

package rumour

import (
	"math/rand/v2"

	"hearsay/internal/config"
	"hearsay/internal/train/torch"
	"hearsay/models/nn"
)

// threadBatches deals out whole threads, or with the setting SampledReplies a new sample of each in every epoch.
func threadBatches(
	threads []readThread, settings config.Network, newBatch func([]readThread) nn.Batch,
) func(*rand.Rand) []nn.Batch {
	if settings.SampledReplies == 0 {
		return nn.ShuffledBatches(threads, settings.Batch, newBatch)
	}
	return func(random *rand.Rand) []nn.Batch {
		return nn.Chunked(nn.Shuffled(threads, random), settings.Batch, func(whole []readThread) nn.Batch {
			seed := random.Uint64() // all epochs are dealt at once, so the samples wait for their step
			return nn.Batch{Targets: newBatch(whole).Targets, Forward: func(s *torch.Scope) nn.Output {
				random, samples := rand.New(rand.NewPCG(seed, 0)), make([]readThread, len(whole))
				for i, t := range whole {
					samples[i] = t.sample(settings.SampledReplies, random)
				}
				return newBatch(samples).Forward(s)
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
