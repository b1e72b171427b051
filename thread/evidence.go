package thread

import "time"

// Evidence is what a fact-checker takes from a thread. Every list has the best first.
type Evidence struct {
	// Claim is the words that the verdict speaks of; empty where the source is missing or makes no claim.
	Claim     string   `json:"claim,omitempty"`
	Denials   []Quote  `json:"denials,omitempty"`
	Supports  []Quote  `json:"supports,omitempty"`
	Witnesses []Quote  `json:"witnesses,omitempty"`
	Questions []Quote  `json:"open_questions,omitempty"`
	Links     []Link   `json:"links,omitempty"`
	Copies    []Copies `json:"copies,omitempty"`
	Bursts    []Burst  `json:"bursts,omitempty"`
}

// Quote is a reply worth reading, with the response to it.
type Quote struct {
	Post   string    `json:"post"` // its id
	Author string    `json:"author,omitempty"`
	Time   time.Time `json:"time,omitzero"`
	URL    string    `json:"url,omitempty"` // http or https
	Text   string    `json:"text"`
	Stance string    `json:"stance"`
	Basis  string    `json:"basis,omitempty"`
	Likes  int       `json:"likes,omitempty"`
	// Agree and Disagree count the people who answer it from its side, and from the other.
	Agree    int `json:"agree,omitempty"`
	Disagree int `json:"disagree,omitempty"`
	// Copies counts the other replies with nearly its words.
	Copies int `json:"copies,omitempty"`
}

// The kinds of site that come first among links.
const (
	FactCheck = "fact-check"
	Official  = "official"
)

// Link is an address that replies cite.
type Link struct {
	URL  string `json:"url"`            // http or https
	Site string `json:"site"`           // the real host, in ASCII
	Kind string `json:"kind,omitempty"` // FactCheck or Official, by the address alone
	// People counts who cite it, and Stances those of each stance, by their first such reply.
	// Copies count once.
	People  int            `json:"people"`
	Stances map[string]int `json:"stances"`
	Posts   []string       `json:"posts"`
}

// Copies are replies of one stance with nearly the same words, the earliest first.
type Copies struct {
	Stance   string   `json:"stance"`
	Posts    []string `json:"posts"`
	Accounts int      `json:"accounts"`
}

// Why a burst is flagged.
const (
	FewAccounts = "few accounts"
	NewAccounts = "new accounts"
)

// Burst is many supports, or many denials, in a short time from few or new accounts.
type Burst struct {
	Kind     string   `json:"kind"`
	Stance   string   `json:"stance"`
	Posts    []string `json:"posts"`
	Accounts int      `json:"accounts"`
	Minutes  int      `json:"minutes,omitempty"` // rounded up; 0 where the input has no times
}
