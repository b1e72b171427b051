package thread

import (
	"slices"
	"strconv"
	"strings"
	"time"
)

// Source returns the first post. It is empty where the input lacks it.
func (r Reading) Source() PostReading {
	if len(r.Posts) == 0 || r.Posts[0].Parent != "" {
		return PostReading{}
	}
	return r.Posts[0]
}

// Subject is the words that a reading's stances speak of: the user's, or else the first post's, if it has any.
func (r Reading) Subject() string {
	if source := (Post{Text: r.Source().Text}); r.Restated == "" && !source.Blank() {
		return source.Text
	}
	return r.Restated
}

// Check is a published fact-check, or a settled case of a desk, as it was matched to a claim.
type Check struct {
	ID    string `json:"id"` // that it was imported with
	Claim string `json:"claim"`
	Title string `json:"title,omitempty"`
	// Rating is in the publisher's own words. RatedAs is True or False where those plainly say one of the two.
	Rating    string `json:"rating,omitempty"`
	RatedAs   string `json:"rated_as,omitempty"`
	Publisher string `json:"publisher,omitempty"`
	Date      string `json:"date,omitempty"` // as 2006-01-02, or as it was written where that is unclear
	URL       string `json:"url,omitempty"`  // http or https
	// Score is from 0 to 1, and from 0.5 on the two are taken for one claim.
	Score    float64 `json:"score"`
	Accepted bool    `json:"accepted"`
	// CitedBy is the id of a post that links to the check, which is then accepted whatever its Score.
	CitedBy string `json:"cited_by,omitempty"`
	// Disagrees says that the rating and the verdict contradict each other.
	Disagrees bool `json:"disagrees,omitempty"`
	// Case is the number of a desk's case, where the check is one.
	Case int64 `json:"case,omitempty"`
}

// Contradicts reports whether one of the rating and a verdict is True, and the other False.
func (c Check) Contradicts(veracity string) bool {
	return c.RatedAs == True && veracity == False || c.RatedAs == False && veracity == True
}

// SetMatches puts matches beside the verdict, and marks those that disagree with it.
func (r *Reading) SetMatches(m Matches) {
	r.Matches, r.FactChecks = m, slices.Clone(m.FactChecks)
	for i, c := range r.FactChecks {
		r.FactChecks[i].Disagrees = c.Contradicts(r.Veracity)
	}
}

// Search is the address of a search for a claim, on a site that is not asked until someone opens it.
type Search struct {
	Name string `json:"name"`
	URL  string `json:"url"`
}

// Matches are what is known of a claim outside its thread.
type Matches struct {
	// FactChecks are the accepted matches, the best first. They never move a verdict.
	// The list is nil where no fact-checks were searched, and empty where none was accepted.
	FactChecks []Check `json:"fact_checks,omitzero"`
	// LikeClaims are checks of claims that are similar, and may well be about something else.
	LikeClaims []Check `json:"like_claims,omitempty"`
	// Searches are offered where no fact-check was accepted.
	Searches []Search `json:"searches,omitempty"`
}

// StoryVerdict is what all threads on one rumour establish together.
type StoryVerdict struct {
	Claim    string `json:"claim"`
	Veracity string `json:"veracity"`
	Declined string `json:"declined,omitempty"`
	Summary  string `json:"summary,omitempty"`
	Threads  int    `json:"threads"`
	Debunks  int    `json:"debunks"` // the threads whose first post denies the rumour
	Replies  int    `json:"replies"`
	// Earliest is the earliest first post that does not deny the rumour, and Correction the earliest post that does.
	// Both are nil where the posts in question have no times.
	Earliest   *Mention `json:"earliest,omitempty"`
	Correction *Mention `json:"first_correction,omitempty"`
}

// Mention points at a post of a story.
type Mention struct {
	Thread string    `json:"thread"`
	Post   string    `json:"post"`
	Author string    `json:"author,omitempty"`
	Time   time.Time `json:"time"`
	Text   string    `json:"text"`
	URL    string    `json:"url,omitempty"` // http or https
}

// Poster is an account that began a thread with a rumour, or supported it more than once.
type Poster struct {
	Author   string `json:"author"`
	Threads  int    `json:"threads"`  // that it began, debunks aside
	Supports int    `json:"supports"` // among its replies
}

// Story is the threads on one rumour.
type Story struct {
	ID string `json:"id"`
	StoryVerdict
	Posters []Poster `json:"posters,omitempty"`
	// Pooled reads all posts as one thread, and has the story's evidence and fact-checks. It is the thread's own
	// reading where there is only one.
	Pooled Reading `json:"-"`
	// Readings are the threads, the earliest first.
	Readings []Reading `json:"-"`
}

// PooledID is the id in Story.Pooled of a post of the thread at a place, since two threads may number posts alike.
func PooledID(place int, id string) string { return strconv.Itoa(place) + "/" + id }

// Origin undoes PooledID.
func (s Story) Origin(pooledID string) (place int, id string) {
	if len(s.Readings) == 1 {
		return 0, pooledID
	}
	number, id, _ := strings.Cut(pooledID, "/")
	place, _ = strconv.Atoi(number)
	return place, id
}
