//go:build libtorch

package models

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"hearsay/chain"
	"hearsay/internal/model"
	"hearsay/internal/train/learner"
	"hearsay/internal/train/torch"
	"hearsay/models/nn"
	"hearsay/thread"
)

// Step tells an observer how far training is.
type Step struct {
	Done, Total int
	Epochs      []model.Epoch // those that have ended
	Loss        float64       // the mean so far in this epoch
}

// Training joins a run of the loop to its surroundings. Every field may be left empty.
type Training struct {
	// Checkpoint is the file from which training goes on, and to which it is
	// saved now and then, and when ctx ends.
	Checkpoint string
	// Evaluate scores the model after each epoch; higher is better. With
	// the setting Patience it decides when to stop, and with that or BestEpoch which weights to keep.
	Evaluate func(context.Context) (float64, error)
	Observe  func(Step)
	// Extra are more corpora to learn from. A transformer needs their names in its reader's Fitted.Corpora.
	Extra []learner.Corpus
	// Lessons, if set, has one for each labelled post, by its id.
	Lessons map[string]learner.Lesson
}

// ErrDiverged is wrapped when the loss or its gradient stops being a number.
var ErrDiverged = errors.New("training diverged")

// trainer is the state of the one training loop.
type trainer struct {
	*Model
	Training
	position
	epochs       [][]nn.Batch
	total        int
	classWeights []float32
	stepWeight   float64 // the mean, over steps, of their targets' summed weight
	stepTargets  float64 // and of their number
	keeper       torch.Keeper
	moments      []torch.Moments
	best         []torch.Tensor // the weights after the best epoch, with Patience or BestEpoch
}

// Train fits the model to the labels of threads, and returns its learning curve.
// However often it is interrupted, it ends with the same weights.
func (m *Model) Train(ctx context.Context, threads []thread.Thread, training Training) ([]model.Epoch, error) {
	if m.settings.Epochs == 0 {
		return nil, nil
	}
	t := &trainer{Model: m, Training: training}
	defer t.keeper.Close()
	if err := t.plan(threads); err != nil {
		return nil, err
	}
	if err := t.resume(); err != nil {
		return nil, err
	}
	if err := t.run(ctx); err != nil {
		if ctx.Err() != nil {
			return nil, errors.Join(err, t.save())
		}
		return nil, err
	}
	return t.Epochs, t.copyWeights(false)
}

func (t *trainer) plan(threads []thread.Thread) error {
	deal, random := t.dealer(threads), rand.New(rand.NewPCG(uint64(t.settings.Seed), nn.OrderStream))
	for range t.settings.Epochs {
		t.epochs = append(t.epochs, deal(random))
	}
	if t.total = len(t.epochs) * len(t.epochs[0]); t.total == 0 {
		return errors.New("nothing to train on: no labelled example")
	}
	counts := make([]float64, len(t.classes))
	for _, b := range t.epochs[0] {
		for _, target := range b.Targets {
			class := slices.Index(t.classes, target.Label)
			if class < 0 {
				return fmt.Errorf("%s has the label %q, which is none of %v", target.ID, target.Label, t.classes)
			}
			counts[class]++
		}
	}
	for _, count := range counts {
		weight := math.Pow(max(count, 1), -t.settings.ClassPower)
		t.classWeights = append(t.classWeights, float32(weight))
		t.stepWeight += weight * count / float64(len(t.epochs[0]))
		t.stepTargets += count / float64(len(t.epochs[0]))
	}
	return t.backend.Run(func(s *torch.Scope) {
		zeros := func(shape []int) torch.Tensor { return t.keeper.Keep(s.Zeros(shape...)) }
		for _, w := range t.weights.Own {
			shape := w.Tensor.Shape()
			if w.Touched != nil {
				shape[1] = 1 // Adagrad keeps one number a row
			}
			t.moments = append(t.moments, torch.Moments{Mean: zeros(shape), Variance: zeros(shape)})
			if t.keepsBest() {
				t.best = append(t.best, zeros(w.Tensor.Shape()))
			}
		}
	})
}

func (t *trainer) stopsEarly() bool { return t.settings.Patience > 0 && t.Evaluate != nil }

func (t *trainer) keepsBest() bool {
	return t.stopsEarly() || t.settings.BestEpoch && t.Evaluate != nil
}

func (t *trainer) run(ctx context.Context) error {
	lastSave, lastSaved := time.Now(), t.Steps
	for len(t.Epochs) < len(t.epochs) && (!t.stopsEarly() || len(t.Epochs)-t.BestEpoch < t.settings.Patience) {
		if err := ctx.Err(); err != nil {
			return err
		}
		var err error
		if batches := t.epochs[len(t.Epochs)]; t.StepsInEpoch < len(batches) {
			err = t.step(batches[t.StepsInEpoch])
		} else {
			err = t.endEpoch(ctx)
		}
		if err != nil {
			return err
		}
		if t.Observe != nil {
			t.Observe(Step{t.Steps, t.total, t.Epochs, t.LossSum / float64(max(t.StepsInEpoch, 1))})
		}
		if t.saveIsDue(time.Since(lastSave), t.Steps-lastSaved) {
			if err := t.save(); err != nil {
				return err
			}
			lastSave, lastSaved = time.Now(), t.Steps
		}
	}
	return nil
}

func (t *trainer) step(b nn.Batch) error {
	started := time.Now()
	classOf := func(target chain.Target) int { return slices.Index(t.classes, target.Label) }
	return t.backend.Train(uint64(t.settings.Seed)*1_000_003+uint64(t.Steps), func(s *torch.Scope) {
		out := b.Forward(s)
		// Over the mean weight of a step, not this one's own, so that a post
		// counts the same in whichever step it falls.
		wanted := t.answersFor(b.Targets, classOf, classesLesson).smoothed(t.settings.LabelSmoothing, len(t.classes))
		loss := s.Scale(wanted.loss(s, out.Logits, t.classWeights), 1/t.stepWeight)
		value := float64(s.Values(loss)[0])
		if out.ExtraLoss.Defined() {
			loss = s.Add(loss, out.ExtraLoss)
		}
		loss = t.addSideLoss(s, loss, out.Basis, t.answersFor(b.Targets, basisOf, basisLesson), t.settings.BasisWeight)
		loss = t.addSideLoss(s, loss, out.Claim, t.answersFor(b.Targets, claimOf, claimLesson), t.settings.ClaimWeight)
		s.Backward(loss)
		t.update(s, value)
		t.Steps++
		t.StepsInEpoch++
		t.LossSum += value
		t.Seconds += time.Since(started).Seconds()
	})
}

// addSideLoss adds the loss of a further head.
func (t *trainer) addSideLoss(s *torch.Scope, loss, logits torch.Tensor, known answers, weight float64) torch.Tensor {
	if !logits.Defined() || len(known.rows) == 0 {
		return loss
	}
	return s.Add(loss, known.loss(s, logits, slices.Repeat([]float32{float32(weight / t.stepTargets)}, logits.Size(1))))
}

func (t *trainer) update(s *torch.Scope, loss float64) {
	tensors := make([]torch.Tensor, len(t.weights.Own))
	for i, w := range t.weights.Own {
		tensors[i] = w.Tensor
	}
	norm, divisor := s.GradientNorm(tensors), 1.0
	if !finite(loss) || !finite(norm) {
		s.Check(fmt.Errorf("%w at step %d (loss %g, gradient norm %g); try a lower rate or precision=fp32",
			ErrDiverged, t.Steps+1, loss, norm))
	}
	if t.settings.Clip > 0 {
		divisor = max(1, norm/t.settings.Clip)
	}
	for i, w := range t.weights.Own {
		if w.Touched != nil {
			s.Adagrad(w.Tensor, t.moments[i].Variance, w.Touched, t.settings.WordRate*t.rateShare())
			continue
		}
		rate, decay := t.settings.Rate, t.settings.WeightDecay
		if w.Head {
			rate = t.settings.HeadRate
		}
		if len(w.Tensor.Shape()) < 2 {
			decay = 0
		}
		s.AdamW(w.Tensor, t.moments[i], t.Steps+1, rate*t.rateShare(), decay, divisor)
	}
}

// rateShare is the schedule: the share of the peak rate for the coming step.
func (t *trainer) rateShare() float64 {
	step, total := float64(t.Steps), float64(t.total)
	warmup := math.Floor(t.settings.Warmup * total)
	switch {
	case step < warmup:
		return (step + 1) / warmup
	case t.settings.LinearDecay:
		return (total - step) / (total - warmup)
	default:
		return 1
	}
}

func (t *trainer) endEpoch(ctx context.Context) error {
	epoch := model.Epoch{Loss: t.LossSum / float64(t.StepsInEpoch), Seconds: t.Seconds}
	if t.Evaluate != nil {
		score, err := t.Evaluate(ctx)
		if err != nil {
			return err
		}
		epoch.Score = &score
	}
	t.Epochs = append(t.Epochs, epoch)
	t.StepsInEpoch, t.LossSum, t.Seconds = 0, 0, 0
	if t.keepsBest() && (t.BestEpoch == 0 || *epoch.Score > *t.Epochs[t.BestEpoch-1].Score) {
		t.BestEpoch = len(t.Epochs)
		return t.copyWeights(true)
	}
	return nil
}

// copyWeights remembers the weights as the best, or brings the best back.
func (t *trainer) copyWeights(remember bool) error {
	return t.backend.Run(func(s *torch.Scope) {
		for i, best := range t.best {
			if remember {
				s.Assign(best, t.weights.Own[i].Tensor)
			} else {
				s.Assign(t.weights.Own[i].Tensor, best)
			}
		}
	})
}

func finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }

type corpusMixer interface {
	MixedBatches(own []thread.Thread, extra []learner.Corpus, biased bool) func(*rand.Rand) []nn.Batch
}

// dealer returns what deals out an epoch. Only a transformer tells corpora apart.
func (t *trainer) dealer(threads []thread.Thread) func(*rand.Rand) []nn.Batch {
	if n, mixes := t.network.(corpusMixer); mixes && len(t.Extra) > 0 {
		return n.MixedBatches(threads, t.Extra, t.Lessons == nil)
	}
	for _, corpus := range t.Extra {
		threads = slices.Concat(threads, corpus.Threads)
	}
	return t.network.TrainingBatches(threads)
}
