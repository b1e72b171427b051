package hearsay

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"hearsay/internal/rundir"
	"hearsay/learner"
)

// origin says whose a model of stances is, and so which languages it knows.
type origin int

const (
	shippedModel origin = iota
	fastModel
	multilingualModel
	ownModel
)

// builtIn are the runs that the binary embeds. The multilingual one may be absent.
type builtIn struct{ english, multilingual, fast rundir.Dir }

// sources are the runs that make up a model. With no run for it, the verdict is the crowd's rule.
type sources struct {
	stanceRuns, verdictRuns []rundir.Dir
	name                    string
	stancesFrom             origin
	ownVerdict              bool
}

func (b builtIn) multilingualAlone() sources {
	return sources{stanceRuns: []rundir.Dir{b.multilingual}, name: Multilingual, stancesFrom: multilingualModel}
}

// sort tells the runs of stances from the others, and fills in what is absent.
func (b builtIn) sort(runs []string) (s sources, err error) {
	var names []string
	s.stancesFrom = ownModel
	for _, run := range runs {
		dir := rundir.At(run)
		if run == Multilingual && !dir.HasModel() { // a user's run of that name wins
			if dir, s.stancesFrom = b.multilingual, multilingualModel; !dir.HasModel() {
				return s, errors.New("this build has no multilingual model")
			}
		}
		if run == Fast && !dir.HasModel() {
			dir, s.stancesFrom = b.fast, fastModel
		}
		stored, err := learner.Find(dir)
		switch {
		case err != nil:
			return s, err
		case stored.Task().Posts:
			s.stanceRuns = append(s.stanceRuns, dir)
		default:
			s.verdictRuns, s.ownVerdict = append(s.verdictRuns, dir), true
		}
		names = append(names, filepath.Base(run))
	}
	if s.name = strings.Join(names, " + "); len(runs) == 0 {
		s.name = "shipped"
	}
	for i, dir := range slices.Concat(s.verdictRuns, []rundir.Dir{b.english}) {
		if inner, found := dir.StanceRun(); found && len(s.stanceRuns) == 0 {
			if s.stanceRuns = []rundir.Dir{inner}; i == len(s.verdictRuns) {
				s.stancesFrom = shippedModel
			}
		}
	}
	if !s.ownVerdict && s.stancesFrom != multilingualModel && s.stancesFrom != fastModel {
		s.verdictRuns = []rundir.Dir{b.english}
	}
	return s, nil
}
