package rundir

import (
	"maps"
	"slices"

	"hearsay/internal/config"
)

// Record says what a run is, so that it can be repeated.
type Record struct {
	Format int           `json:"format"`
	Recipe config.Recipe `json:"recipe"`
	Data   string        `json:"data"`
	// MoreData are the paths that were read with Data, as one input.
	MoreData []string          `json:"more_data,omitempty"`
	Extra    []string          `json:"extra,omitempty"`
	Folds    string            `json:"folds,omitempty"`
	From     string            `json:"from,omitempty"`
	Columns  map[string]string `json:"columns,omitempty"`
	SkipBad  bool              `json:"skip_bad,omitempty"`
	// Checksum covers the threads as they were read, their folds, and the size of each extra file.
	Checksum string `json:"checksum"`
	// Inputs holds the Fingerprint of each input that is not threads, by its flag or setting.
	Inputs map[string]string `json:"inputs,omitempty"`
	// Sealed is set where the run has Inputs and a file of checksums. Runs of format 1 may lack both.
	Sealed   bool     `json:"sealed,omitempty"`
	Versions Versions `json:"versions"`
	// Members are the runs that an ensemble averages; it has no recipe or data of its own.
	Members []string `json:"members,omitempty"`
}

// Versions names what a figure was computed with.
type Versions struct {
	Hearsay   string `json:"hearsay"`
	Go        string `json:"go"`
	Libtorch  string `json:"libtorch"`
	Device    string `json:"device"`
	Precision string `json:"precision"`
	Threads   int    `json:"threads"`
}

// ReadRecord returns the record of a finished run.
func ReadRecord(run Dir) (record Record, err error) {
	if err := ReadJSON(run, RecordFile, &record); err != nil {
		return record, err
	}
	if record.Members == nil { // again, for the settings that its release lacked
		record.Recipe = config.Base(record.Recipe.TaskName)
		err = ReadJSON(run, RecordFile, &record)
	}
	return record, err
}

// Paths returns what the run was given as data.
func (r Record) Paths() []string { return append([]string{r.Data}, r.MoreData...) }

// differences names the first ways in which a stored run is not the one that is wanted.
func (r Record) differences(wanted Record) []string {
	const most = 3
	var differences []string
	if r.Members == nil || wanted.Members == nil {
		differences = r.Recipe.Differences(wanted.Recipe)
	}
	if len(differences) > 0 {
		return differences[:min(most, len(differences))]
	}
	for _, input := range slices.Sorted(maps.Keys(wanted.Inputs)) {
		if r.Sealed && r.Inputs[input] != wanted.Inputs[input] {
			differences = append(differences, "other content in "+input)
		}
	}
	if r.Checksum != wanted.Checksum && differences == nil {
		return []string{"other data or folds"}
	}
	return differences
}
