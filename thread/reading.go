package thread

import "time"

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
	Summary string        `json:"summary,omitempty"`
	Reasons []Reason      `json:"reasons,omitempty"`
	Posts   []PostReading `json:"posts"`
	// Caveat says that a verdict is no fact check, with the model's measured figure.
	Caveat string `json:"caveat"`
	// Classes are the stances of a model with classes of its own, in its order; see StanceClasses.
	Classes []string `json:"classes,omitempty"`
}

// StanceClasses returns the stances that the reading's posts can have.
func (r Reading) StanceClasses() []string {
	if r.Classes != nil {
		return r.Classes
	}
	return Stances
}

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
}

// Reason is a signal or a reply that moved a verdict. Exactly one of Signal
// and Post is set.
type Reason struct {
	Signal  string  `json:"signal,omitempty"` // in words for people
	Post    string  `json:"post,omitempty"`   // a reply's id
	Towards string  `json:"towards"`          // one of Veracities
	Weight  float64 `json:"weight"`           // positive: in log-odds, or in the crowd's verdict up to 1 for a sure witness
}
