// Package thread holds the types that every stage speaks: posts, threads and
// what a model reads out of them.
package thread

import "time"

// The stances of a post towards its thread's rumour.
const (
	Support = "support"
	Deny    = "deny"
	Query   = "query"
	Comment = "comment"
)

// What a support or a denial rests on.
const (
	BasisWitness = "witness" // its author's own sight, place or job
	BasisSource  = "source"  // a statement, record or article that it names
	BasisReason  = "reason"  // a fact or a contradiction
	BasisNone    = "none"    // it only asserts, or insults
)

// The labels of a thread. Subtask B uses the first three, Twitter15/16 add
// NonRumour, and PHEME tells Rumour from NonRumour.
const (
	True       = "true"
	False      = "false"
	Unverified = "unverified"
	NonRumour  = "non-rumour"
	Rumour     = "rumour"
)

// The official splits. A thread outside any has the empty split.
const (
	Train = "train"
	Dev   = "dev"
	Test  = "test"
)

// Stances gives the order of every vector of stance probabilities.
var Stances = []string{Support, Deny, Query, Comment}

// Bases gives the order of every vector of basis probabilities.
var Bases = []string{BasisWitness, BasisSource, BasisReason, BasisNone}

// Veracities gives the order of every vector of veracity probabilities.
var Veracities = []string{True, False, Unverified}

// Post is one message.
type Post struct {
	ID     string
	Parent string    // empty for the source
	Text   string    // as its author wrote it; see Blank
	Time   time.Time // zero where unknown
	Stance string    // the gold label; empty where there is none
	Author string
	Meta   Meta
	// StandIn marks a source that the input lacks, made up so that its replies
	// have a root. It is never counted, trained on or answered.
	StandIn bool
	// Basis is the gold basis of a support or a denial; empty where there is none.
	Basis string `json:",omitempty"`
	// Tags name the kinds of case that the post tests, so that each can be scored apart.
	Tags []string `json:",omitempty"`
	// Columns holds the row's cells in the columns that the reader was asked to keep, by the names that it was given.
	Columns map[string]string `json:",omitempty"`
	// MissingParent is the id of the post that this one answers, where the input lacks it and Parent is the source.
	MissingParent string `json:"-"`
	// Review is Confirmed or Corrected where a saved reading marks Stance as a person's.
	Review string `json:",omitempty"`
	// Probabilities are the model's, where the input is a saved reading. Its guess is never the Stance.
	Probabilities map[string]float64 `json:",omitempty"`
	// ReviewedBy and History are as in PostReading, where the input is a case that a desk saved.
	ReviewedBy string   `json:",omitempty"`
	History    *History `json:",omitempty"`
}

// Meta is what a platform tells about a post and its author. Nil means that
// the input does not say, which is not the same as zero or false.
type Meta struct {
	Likes, Reposts                       *int
	Followers, Friends, Listed, Statuses *int
	Verified, DefaultProfile             *bool
	HasDescription, HasProfileURL        *bool
	HasPicture                           *bool // of the author, not in the post
	HasSelfText, Archived, Edited        *bool
	Submitter                            *bool
	Kind                                 string    // Reddit's t1, t3 or more
	AccountCreated                       time.Time // zero where unknown
	Links                                []string  // expanded addresses
	URL                                  string    `json:",omitempty"` // of the post on its platform
}

// Thread is a source and the replies below it.
type Thread struct {
	ID       string
	Label    string // the finest gold label known; empty where there is none
	Event    string // the story or topic; empty where unknown
	Platform string // twitter, reddit, bluesky, mastodon, or empty
	Corpus   string // rumoureval, pheme, twitter15, twitter16, a name from the input, or empty
	Split    string
	// Posts are in depth-first order: the source first, a parent before its
	// replies, siblings by time and then by id.
	Posts []Post
	// Cascade is how the thread spread, retweets included, where the input has it.
	Cascade []Edge
	// Claim says whether the source states or asks about a fact that could be checked; nil where unknown.
	Claim *bool `json:",omitempty"`
	// Missing counts the replies that the platform says exist, and the input lacks.
	Missing int `json:",omitempty"`
	// LeftOut is what the input held of the thread, and reading it could not use.
	LeftOut LeftOut `json:",omitzero"`
	// Restated and Note are the user's claim and note, where the input is a saved reading.
	Restated string `json:",omitempty"`
	Note     string `json:",omitempty"`
	// NoteBy and Status are as in Reading, where the input is a case that a desk saved.
	NoteBy string `json:",omitempty"`
	Status string `json:",omitempty"`
	// Model, ModelVersion and Story are those of a saved reading.
	Model        string `json:",omitempty"`
	ModelVersion string `json:",omitempty"`
	Story        string `json:",omitempty"`
}

// Edge is one step of a cascade. From and To number its nodes, the source being 0.
type Edge struct {
	From, To int
	Minutes  float64 // since the source
	Reply    bool    // false for a retweet
}

// Source returns the post that opens the thread.
func (t Thread) Source() Post { return t.Posts[0] }

// Parents returns the index of each post's parent, -1 for the source.
func (t Thread) Parents() []int {
	index := make(map[string]int, len(t.Posts))
	parents := make([]int, len(t.Posts))
	for i, post := range t.Posts {
		parents[i] = -1
		if i > 0 {
			parents[i] = index[post.Parent]
		}
		index[post.ID] = i
	}
	return parents
}

// Depths returns each post's distance from the source.
func (t Thread) Depths() []int {
	depths := make([]int, len(t.Posts))
	for i, parent := range t.Parents() {
		if parent >= 0 {
			depths[i] = depths[parent] + 1
		}
	}
	return depths
}
