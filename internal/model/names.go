package model

import (
	"hearsay/internal/rundir"
	"hearsay/shipped"
)

// The names of the models that the binary embeds.
const (
	Shipped      = "shipped"
	Fast         = "fast"
	Multilingual = "multilingual"
)

// Catalog holds runs by their names.
type Catalog map[string]rundir.Dir

// BuiltIn holds the runs that the binary embeds.
var BuiltIn = Catalog{
	Shipped:      {Files: shipped.Run(), Name: "the shipped model"},
	Fast:         {Files: shipped.Fast(), Name: "the fast model"},
	Multilingual: {Files: shipped.Multilingual(), Name: "the multilingual model"},
}

// Lookup is the one rule for a model's name: a finished run at that path comes first, and then the catalog's.
func (c Catalog) Lookup(name string) (run rundir.Dir, builtIn bool) {
	if run, builtIn = c[name]; !builtIn || rundir.At(name).HasModel() {
		return rundir.At(name), false
	}
	return run, true
}

// StanceRun returns the run of A that a name stands for: the run itself, or the one inside a run of B.
func StanceRun(name string) rundir.Dir {
	run, _ := BuiltIn.Lookup(name)
	if inner, found := run.StanceRun(); found {
		return inner
	}
	return run
}
