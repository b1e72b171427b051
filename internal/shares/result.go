package shares

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"hearsay/internal/view/plain"
)

// Group is a line of `shares --json`.
type Group struct {
	By      string           `json:"by,omitempty"`
	Name    string           `json:"group"`            // "all" without By, and empty for the replies that lack a value
	Source  string           `json:"source,omitempty"` // of a story's first thread
	Replies int              `json:"replies"`
	Threads int              `json:"threads"`
	Labels  int              `json:"labels"`
	Method  Method           `json:"method"`
	Unit    string           `json:"unit"`
	Classes []string         `json:"classes"`
	Shares  map[string]Share `json:"shares"`
	// Model and ModelVersion list several where threads were read by several.
	Model        string `json:"model"`
	ModelVersion string `json:"model_version"`
	// Caveat says what the figures are, and what the intervals leave out.
	Caveat string `json:"caveat"`
}

// Result is the shares of each group.
type Result struct {
	Groups []Group
	// Warnings are about the input and the labels.
	Warnings []string

	corrected bool
}

// Result estimates the shares. The labels may be nil.
func (c *Census) Result(labels *Labels) (r Result, err error) {
	method := ByModel
	if r.Warnings, r.corrected = c.inputWarnings(), labels != nil; r.corrected && len(c.replies) > 0 {
		strays, err := c.label(labels)
		if err != nil {
			return r, err
		}
		if method = ByBoth; c.learntLabels() {
			method = ByLabels
		}
		r.Warnings = append(r.Warnings, c.labelWarnings(labels, strays)...)
	}
	names, replies, err := c.groups()
	if err != nil {
		return r, err
	}
	var models, versions []string
	for _, m := range c.models {
		models, versions = append(models, m.name), append(versions, m.version)
	}
	openings := c.openings()
	for _, name := range names {
		e := Estimate(replies[name], method)
		g := Group{
			By: c.By, Name: name, Source: openings[name],
			Replies: len(replies[name]), Threads: len(threadSizes(replies[name])), Labels: e.Labels,
			Method: e.Method, Unit: e.Unit, Classes: c.classes, Shares: map[string]Share{},
			Model: strings.Join(models, ", "), ModelVersion: strings.Join(versions, ", "),
			Caveat: methodCaveat(e.Method, r.corrected) + " " + unitCaveats[e.Unit],
		}
		if c.By == "" {
			g.Name = "all"
		}
		for class, share := range e.Shares {
			g.Shares[c.classes[class]] = share
		}
		r.Groups = append(r.Groups, g)
	}
	return r, nil
}

func (c *Census) inputWarnings() (warnings []string) {
	const most = 5
	if c.blank > 0 {
		warnings = append(warnings, "left out: "+plain.Counted(c.blank, "empty or deleted reply", "empty or deleted replies"))
	}
	commonest := slices.SortedFunc(maps.Keys(c.warnings), func(a, b string) int {
		return cmp.Or(c.warnings[b]-c.warnings[a], cmp.Compare(a, b))
	})
	for _, warning := range commonest[:min(most, len(commonest))] {
		warnings = append(warnings, plain.Counted(c.warnings[warning], "thread", "threads")+": "+warning)
	}
	return warnings
}

func (c *Census) labelWarnings(labels *Labels, strays int) (warnings []string) {
	if strays > 0 {
		warnings = append(warnings, fmt.Sprintf("%s: left out: %s of no reply in the input",
			labels.name, plain.Counted(strays, "label", "labels")))
	}
	if c.learntLabels() {
		warnings = append(warnings, fmt.Sprintf("the model was trained on replies in %s, which therefore cannot show "+
			"its errors, so the shares rest on the labels alone; train on other labels than these", labels.name))
	} else if c.looksChosen() {
		warnings = append(warnings, fmt.Sprintf("the replies in %s differ from the others by more than chance, "+
			"and the intervals hold only for a random sample; draw one with --sample", labels.name))
	}
	return warnings
}

func methodCaveat(method Method, corrected bool) string {
	switch {
	case method == ByBoth:
		return "The shares are corrected with your labels by prediction-powered inference, which needs a random sample."
	case method == ByLabels:
		return "The shares are those among your labels alone, which must be a random sample."
	case corrected:
		return "No label falls here, so the shares are the model's own, and nothing bounds their error."
	}
	return "These are the model's own figures, the means of its probabilities. The intervals leave out the model's " +
		"errors, which can be far larger: before you publish a share, label a --sample and give it as --labels."
}

var unitCaveats = map[string]string{
	Threads: "The 95% intervals allow for replies coming in threads.",
	Replies: "There are too few threads to show how threads differ, so the 95% intervals speak of these threads alone.",
}
