//go:build libtorch

package models

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"time"

	json "github.com/go-json-experiment/json/v1"

	"hearsay/internal/atomicfile"
	"hearsay/internal/infer/tensors"
	"hearsay/internal/model"
	"hearsay/internal/train/torch"
)

// position is what a checkpoint holds beside tensors. The order of batches and
// the dropout masks follow from the seed and the step.
type position struct {
	Steps, StepsInEpoch int
	LossSum, Seconds    float64 // of the epoch under way
	Epochs              []model.Epoch
	BestEpoch           int // counted from 1
}

const savesPerTraining = 11

// saveIsDue keeps the loss from a crash below two minutes and a tenth of the
// training, without saving more than once a second.
func (t *trainer) saveIsDue(elapsed time.Duration, steps int) bool {
	evaluatesNext := t.Evaluate != nil && t.StepsInEpoch == len(t.epochs[0])
	return elapsed > 100*time.Second || (evaluatesNext && elapsed > 30*time.Second) ||
		(steps*savesPerTraining >= t.total && elapsed > time.Second)
}

func (t *trainer) state() map[string]torch.Tensor {
	state := t.weights.Named()
	for i, w := range t.weights.Own {
		state["mean."+w.Name], state["variance."+w.Name] = t.moments[i].Mean, t.moments[i].Variance
		if t.best != nil {
			state["best."+w.Name] = t.best[i]
		}
	}
	return state
}

// save writes safetensors followed by their CRC-32, and leaves the last
// checkpoint in place if it fails.
func (t *trainer) save() error {
	if t.Checkpoint == "" || t.Steps == 0 {
		return nil
	}
	err := atomicfile.Write(t.Checkpoint, func(w io.Writer) error {
		return t.backend.Run(func(s *torch.Scope) {
			note, err := json.Marshal(t.position)
			s.Check(err)
			sum := crc32.NewIEEE()
			s.Save(io.MultiWriter(w, sum), t.state(), map[string]string{"progress": string(note)}, false)
			s.Check(binary.Write(w, binary.LittleEndian, sum.Sum32()))
		})
	})
	if err != nil {
		return fmt.Errorf("saving the checkpoint %s: %w", t.Checkpoint, err)
	}
	return nil
}

// checkSum streams the file, which can be as large as all that training holds in memory.
func checkSum(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	sum, stored := crc32.NewIEEE(), uint32(0)
	if _, err := io.CopyN(sum, file, max(info.Size()-crc32.Size, 0)); err != nil {
		return err
	}
	if binary.Read(file, binary.LittleEndian, &stored) != nil || stored != sum.Sum32() {
		return fmt.Errorf(
			"the checkpoint %s is damaged; delete it to train this model afresh, and keep the rest of the run", path,
		)
	}
	return nil
}

func (t *trainer) resume() error {
	if err := checkSum(t.Checkpoint); errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	file, err := tensors.OpenWithTrailer(t.Checkpoint, crc32.Size)
	if err != nil {
		return err
	}
	defer file.Close()
	return t.backend.Run(func(s *torch.Scope) {
		s.Check(json.Unmarshal([]byte(file.Note("progress")), &t.position))
		for name, tensor := range t.state() {
			s.Nested(func(s *torch.Scope) { s.Assign(tensor, s.Load(file, name, tensor.Shape()...)) })
		}
	})
}
