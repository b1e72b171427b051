package census

import (
	"cmp"

	"hearsay/internal/format"
	"hearsay/thread"
)

// Summary is the census of a corpus. Stand-ins are not counted as posts.
type Summary struct {
	Counts
	// Splits, Corpora, Platforms and Events leave out the threads that have none.
	Splits        map[string]*Counts `json:"splits"`
	Corpora       map[string]*Counts `json:"corpora"`
	Platforms     map[string]*Counts `json:"platforms"`
	Events        int                `json:"events"`
	BlankPosts    int                `json:"blank_posts"`
	Retweets      int                `json:"retweets"`
	LargestThread int                `json:"largest_thread"`
	// Depths holds the number of posts at each distance from their source.
	Depths   []int          `json:"depths"`
	Repairs  map[string]int `json:"repairs"`
	Skipped  map[string]int `json:"skipped"`
	Warnings []string       `json:"warnings"`
	Notes    []string       `json:"notes,omitempty"`
	// Missing counts the replies that the platforms say exist, and the input lacks.
	Missing int `json:"missing,omitempty"`
}

// Counts is the size of some threads, and how many carry each gold label.
type Counts struct {
	Threads int            `json:"threads"`
	Posts   int            `json:"posts"`
	Stances map[string]int `json:"stances"`
	Labels  map[string]int `json:"labels"`
}

// Summarise counts what a corpus holds.
func Summarise(c *format.Corpus) Summary {
	s := Summary{
		Counts: *newCounts(), Splits: map[string]*Counts{}, Corpora: map[string]*Counts{},
		Platforms: map[string]*Counts{},
		Depths:    []int{}, Repairs: c.Repairs, Skipped: c.Skipped, Warnings: append([]string{}, c.Warnings...),
		Notes: c.Notes,
	}
	events := map[string]bool{}
	for _, t := range c.Threads {
		before := s.Posts
		s.add(t)
		s.LargestThread = max(s.LargestThread, s.Posts-before)
		addUnder(s.Splits, t.Split, t)
		addUnder(s.Corpora, t.Corpus, t)
		addUnder(s.Platforms, t.Platform, t)
		events[t.Event] = true
		s.Missing += t.Missing
		s.addShape(t)
	}
	delete(events, "")
	s.Events = len(events)
	return s
}

func (s *Summary) addShape(t thread.Thread) {
	for i, depth := range t.Depths() {
		if depth == len(s.Depths) {
			s.Depths = append(s.Depths, 0)
		}
		if t.Posts[i].StandIn {
			continue
		}
		s.Depths[depth]++
		if t.Posts[i].Blank() {
			s.BlankPosts++
		}
	}
	for _, edge := range t.Cascade {
		if !edge.Reply {
			s.Retweets++
		}
	}
}

func newCounts() *Counts { return &Counts{Stances: map[string]int{}, Labels: map[string]int{}} }

func addUnder(groups map[string]*Counts, name string, t thread.Thread) {
	if name != "" {
		groups[name] = cmp.Or(groups[name], newCounts())
		groups[name].add(t)
	}
}

func (c *Counts) add(t thread.Thread) {
	c.Threads++
	if t.Label != "" {
		c.Labels[t.Label]++
	}
	for _, post := range t.Posts {
		if !post.StandIn {
			c.Posts++
		}
		if post.Stance != "" {
			c.Stances[post.Stance]++
		}
	}
}
