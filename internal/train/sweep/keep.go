package sweep

import (
	"path/filepath"
	"slices"

	"hearsay/internal/rundir"
	"hearsay/internal/train/kept"
)

// keptAt returns where the run or ensemble in the folder out is kept; empty if the sweep keeps none.
func (s *Sweep) keptAt(out string) string {
	name, err := filepath.Rel(s.Out, out)
	if s.Keep == "" || err != nil {
		return ""
	}
	return filepath.Join(s.Keep, name)
}

// findKept marks the jobs that need no run, because one made elsewhere is kept.
func (s *Sweep) findKept(jobs []Job) error {
	if s.Keep == "" {
		return nil
	}
	for i := range jobs {
		j := &jobs[i]
		j.keptAt = s.keptAt(j.Out)
		j.averaged = slices.ContainsFunc(s.Ensembles, func(e Ensemble) bool { return slices.Contains(e.Members, j.member()) })
		held, err := kept.Holds(j.keptAt, j.Request.Request)
		if err != nil {
			return err
		}
		j.onlyKept = held && !rundir.At(j.Out).Has(rundir.RecordFile) && (!j.averaged || kept.HasProbabilities(j.keptAt))
	}
	return nil
}

// keep stores a finished job. Answers that were kept before stay kept.
func (j Job) keep() error {
	if j.keptAt == "" {
		return nil
	}
	return kept.Run(j.Out, j.keptAt, j.averaged || kept.HasProbabilities(j.keptAt))
}

// figuresAt returns the folder that has a finished job's figures.
func (j Job) figuresAt() string {
	if j.onlyKept {
		return j.keptAt
	}
	return j.Out
}
