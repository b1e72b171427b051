package hearsay

import (
	"path/filepath"
	"slices"
	"strings"

	"hearsay/internal/model"
	"hearsay/internal/rundir"
)

// origin says whose a model of stances is, and so which languages it knows.
type origin int

const (
	shippedModel origin = iota
	fastModel
	multilingualModel
	ownModel
)

var origins = map[string]origin{model.Shipped: shippedModel, Fast: fastModel, Multilingual: multilingualModel}

// sources are the runs that make up a model. With no run for it, the verdict is the crowd's rule.
type sources struct {
	stanceRuns, verdictRuns []rundir.Dir
	name                    string
	stancesFrom             origin
	ownVerdict              bool
}

// findSources tells the runs of stances from the others, and fills in what is absent.
func findSources(builtIn model.Catalog, runs []string) (s sources, err error) {
	var names []string
	s.stancesFrom = ownModel
	for _, run := range runs {
		dir, isBuiltIn := builtIn.Lookup(run)
		if isBuiltIn {
			s.stancesFrom = origins[run]
			if inner, found := dir.StanceRun(); found {
				dir = inner
			}
		}
		stored, err := model.Find(dir)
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
		s.name = model.Shipped
	}
	for i, dir := range slices.Concat(s.verdictRuns, []rundir.Dir{builtIn[model.Shipped]}) {
		if inner, found := dir.StanceRun(); found && len(s.stanceRuns) == 0 {
			if s.stanceRuns = []rundir.Dir{inner}; i == len(s.verdictRuns) {
				s.stancesFrom = shippedModel
			}
		}
	}
	if !s.ownVerdict && s.stancesFrom != multilingualModel && s.stancesFrom != fastModel {
		s.verdictRuns = []rundir.Dir{builtIn[model.Shipped]}
	}
	return s, nil
}
