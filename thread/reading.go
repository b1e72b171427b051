package thread

import (
	"maps"
	"slices"
	"time"
)

// Reading is what a model makes of one thread.
type Reading struct {
	ID       string `json:"id"`
	Platform string `json:"platform,omitempty"`
	Event    string `json:"event,omitempty"`
	// Veracity is Unverified whenever Confidence is below 0.5. From a model of
	// rumour detection it is instead the likeliest of that model's classes.
	Veracity string `json:"veracity"`
	// Leaning is the likelier of True and False, which Confidence speaks of.
	Leaning       string             `json:"leaning"`
	Confidence    float64            `json:"confidence"`
	Probabilities map[string]float64 `json:"probabilities,omitempty"`
	// Declined says why the thread got no verdict; Veracity is then Unverified.
	Declined string `json:"declined,omitempty"`
	// Claim says whether the source makes a claim that could be checked, from a model that tells.
	Claim *bool `json:"claim,omitempty"`
	// Summary counts the two sides in plain words. Only the crowd's verdict has one, and
	// views then show it in place of Leaning and Confidence.
	Summary  string    `json:"summary,omitempty"`
	Reasons  []Reason  `json:"reasons,omitempty"`
	Evidence *Evidence `json:"evidence,omitempty"`
	// Coverage is set where the platform counts more replies than the input has, or where reading left some out.
	Coverage *Coverage `json:"coverage,omitempty"`
	// Language and Model are names for people, such as "Spanish" and "multilingual".
	Language string `json:"language,omitempty"`
	Model    string `json:"model,omitempty"`
	// ModelVersion changes whenever the model's files do.
	ModelVersion string `json:"model_version,omitempty"`
	// Label is the thread's label in the input. A spreadsheet keeps it, and Veracity stays the model's.
	Label string `json:"-"`
	// Warnings are sentences that every view shows with the verdict.
	Warnings []string `json:"warnings,omitempty"`
	// Restated is the claim in the user's words. Stances and verdict are then about it.
	Restated string `json:"restated,omitempty"`
	// Note is the user's own, for the brief, and NoteBy the name of who last changed it.
	Note   string `json:"note,omitempty"`
	NoteBy string `json:"note_by,omitempty"`
	// Status is that of the thread's case on a desk.
	Status string `json:"status,omitempty"`
	// Story is the id that the threads on one rumour share, where stories were asked for.
	Story        string        `json:"story,omitempty"`
	StoryVerdict *StoryVerdict `json:"story_verdict,omitempty"`
	Matches
	Posts []PostReading `json:"posts"`
	// Caveat says that a verdict is no fact check, with the model's measured figure.
	Caveat string `json:"caveat"`
	// Classes are the stances of a model with classes of its own, in its order; see StanceClasses.
	Classes []string `json:"classes,omitempty"`
}

// StanceClasses returns the stances that the reading's model tells apart: Stances, or a user's own.
func (r Reading) StanceClasses() []string {
	if r.Classes != nil {
		return r.Classes
	}
	classes := map[string]bool{}
	for _, post := range r.Posts {
		classes[post.Stance] = true
		for class := range post.Probabilities {
			classes[class] = true
		}
	}
	delete(classes, "")
	for class := range classes {
		if !slices.Contains(Stances, class) {
			return slices.Sorted(maps.Keys(classes))
		}
	}
	return Stances
}

// What a user made of a predicted stance.
const (
	Confirmed = "confirmed"
	Corrected = "corrected"
)

// PostReading is a post with its predicted stance. Posts keep the thread's
// order; a stand-in source is left out, so a Parent may name no listed post.
type PostReading struct {
	ID            string             `json:"id"`
	Parent        string             `json:"parent"`
	Depth         int                `json:"depth"`
	Author        string             `json:"author,omitempty"`
	Time          time.Time          `json:"time,omitzero"`
	Text          string             `json:"text"`
	Stance        string             `json:"stance"`
	Probabilities map[string]float64 `json:"probabilities"`
	// Basis is what a support or a denial rests on, from a model that tells. Every
	// reply has the probabilities, which hold if it is one of the two.
	Basis              string             `json:"basis,omitempty"`
	BasisProbabilities map[string]float64 `json:"basis_probabilities,omitempty"`
	// Quote is the sentence of a long support or denial that carries the model's stance.
	Quote string `json:"quote,omitempty"`
	// Review is Confirmed or Corrected where Stance is the user's. Probabilities stay the model's.
	Review     string `json:"review,omitempty"`
	ReviewedBy string `json:"reviewed_by,omitempty"`
	// Given and GivenBasis are the post's labels in the input. A spreadsheet keeps them, and Stance stays the model's.
	Given      string `json:"-"`
	GivenBasis string `json:"-"`
	// Columns are the cells of the input that the reader was asked to keep.
	Columns map[string]string `json:"columns,omitempty"`
	// History is set by a desk.
	History History `json:"history,omitzero"`
	// The rest is as the platform gave it, and unchecked.
	URL            string    `json:"url,omitempty"` // of the post itself
	Links          []string  `json:"links,omitempty"`
	Likes          *int      `json:"likes,omitempty"`
	AccountCreated time.Time `json:"account_created,omitzero"`
}

// History is what a desk has seen of a post, over all copies of its thread. A time is zero where it is not known.
type History struct {
	FirstSeen time.Time `json:"first_seen,omitzero"`
	LastSeen  time.Time `json:"last_seen,omitzero"`
	// Absent marks a post that the latest copy lacks, or shows as deleted.
	Absent bool `json:"absent,omitempty"`
	// Earlier are the texts that the post had before it was edited, the oldest first.
	Earlier []string `json:"earlier,omitempty"`
	// MissingParent is as in Post.
	MissingParent string `json:"missing_parent,omitempty"`
}

// EditBreak stands between the texts of History.Earlier in a spreadsheet's cell.
const EditBreak = "\n[edited to]\n"

// Sure is the probability of the post's stance: 1 where it is the user's.
func (p PostReading) Sure() float64 {
	if p.Review != "" {
		return 1
	}
	return p.Probabilities[p.Stance]
}

// Predicted is the model's stance, whatever the user made of it.
func (p PostReading) Predicted() string { return likeliest(p.Probabilities, Stances) }

// SetStance records the user's stance as Confirmed or Corrected. The empty stance takes that back.
func (p *PostReading) SetStance(stance string) {
	switch predicted := p.Predicted(); stance {
	case "":
		p.Stance, p.Review = predicted, ""
	case predicted:
		p.Stance, p.Review = stance, Confirmed
	default:
		p.Stance, p.Review = stance, Corrected
	}
	if p.Stance != Support && p.Stance != Deny {
		p.Basis = ""
	} else if p.Basis == "" {
		p.Basis = likeliest(p.BasisProbabilities, Bases)
	}
}

// likeliest gives a tie to the earlier of the usual classes.
func likeliest(p map[string]float64, usual []string) (best string) {
	for _, class := range slices.Concat(usual, slices.Sorted(maps.Keys(p))) {
		if p[class] > p[best] {
			best = class
		}
	}
	return best
}

// Reason is a signal or a reply that moved a verdict. Exactly one of Signal
// and Post is set.
type Reason struct {
	Signal  string  `json:"signal,omitempty"` // in words for people
	Post    string  `json:"post,omitempty"`   // a reply's id
	Towards string  `json:"towards"`          // one of Veracities
	Weight  float64 `json:"weight"`           // positive: in log-odds, or from the crowd up to 1 for a sure witness
}
