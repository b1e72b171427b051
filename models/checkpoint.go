package models

import (
	"bufio"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/google/renameio/v2"

	"hearsay/internal/torch"
)

// progress is what a checkpoint holds beside tensors. The order of batches and
// the dropout masks follow from the seed and the step.
type progress struct {
	Steps, StepsInEpoch int
	LossSum, Seconds    float64 // of the epoch under way
	Epochs              []Epoch
	BestEpoch           int // counted from 1
}

// saveIsDue keeps the loss from a crash below two minutes and a tenth of the
// training, without saving more than once a second.
func (t *trainer) saveIsDue(elapsed time.Duration, steps int) bool {
	return elapsed > 100*time.Second || (steps*11 >= t.total && elapsed > time.Second)
}

func (t *trainer) state() map[string]torch.Tensor {
	state := t.weights.named()
	for i, w := range t.weights.own {
		state["mean."+w.name], state["variance."+w.name] = t.moments[i].Mean, t.moments[i].Variance
		if t.best != nil {
			state["best."+w.name] = t.best[i]
		}
	}
	return state
}

// save writes safetensors followed by their CRC-32, and leaves the last
// checkpoint in place if it fails.
func (t *trainer) save() (err error) {
	if t.Checkpoint == "" || t.Steps == 0 {
		return nil
	}
	defer func() {
		if err != nil {
			err = fmt.Errorf("saving the checkpoint %s: %w", t.Checkpoint, err)
		}
	}()
	note, err := json.Marshal(t.progress)
	if err != nil {
		return err
	}
	file, err := renameio.NewPendingFile(t.Checkpoint, renameio.WithTempDir(filepath.Dir(t.Checkpoint)))
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Cleanup()) }()
	sum, buffered := crc32.NewIEEE(), bufio.NewWriter(file)
	err = t.backend.Run(func(s *torch.Scope) {
		s.Save(io.MultiWriter(buffered, sum), t.state(), map[string]string{"progress": string(note)}, false)
		s.Check(binary.Write(buffered, binary.LittleEndian, sum.Sum32()))
		s.Check(buffered.Flush())
	})
	if err != nil {
		return err
	}
	return file.CloseAtomicallyReplace()
}

func (t *trainer) resume() error {
	content, err := os.ReadFile(t.Checkpoint)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	end := len(content) - crc32.Size
	if end < 0 || crc32.ChecksumIEEE(content[:end]) != binary.LittleEndian.Uint32(content[end:]) {
		return fmt.Errorf("the checkpoint %s is damaged; delete it to train this model afresh, and keep the rest of the run", t.Checkpoint)
	}
	file, err := torch.ParseFile(t.Checkpoint, content[:end])
	if err != nil {
		return err
	}
	return t.backend.Run(func(s *torch.Scope) {
		s.Check(json.Unmarshal([]byte(file.Note("progress")), &t.progress))
		for name, tensor := range t.state() {
			s.Briefly(func(s *torch.Scope) { s.Assign(tensor, s.Load(file, name, tensor.Shape()...)) })
		}
	})
}
