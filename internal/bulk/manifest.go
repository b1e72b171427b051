package bulk

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"hearsay/internal/model"
	"hearsay/internal/rundir"
)

// layout numbers the folder's format and the rule of cut.
const layout = 1

// A part is about a hundredth of a shard, which is what a kill can cost, within these bounds.
const (
	partsWanted = 100
	leastPosts  = 200
	mostPosts   = 10_000
)

// manifest says whose parts a folder holds. It is written once, before any of them.
type manifest struct {
	Layout int    `json:"layout"`
	Format string `json:"format"`
	Model  string `json:"model"`
	Shards int    `json:"shards"`

	// The rest is known when the input has been read. Input is the checksum of its threads.
	Input     string `json:"input"`
	Threads   int    `json:"thread_count"`
	Posts     int    `json:"post_count"`
	PartPosts int    `json:"part_posts"`
	Parts     []int  `json:"parts"` // how many, for each shard that has a thread
}

func (m *manifest) plan(threads *spool) {
	m.Input = threads.checksum
	for _, sizes := range threads.sizes {
		m.Threads += len(sizes)
		for _, posts := range sizes {
			m.Posts += posts
		}
	}
	m.PartPosts = min(max(m.Posts/m.Shards/partsWanted, leastPosts), mostPosts)
	for shard := range len(threads.sizes) {
		m.Parts = append(m.Parts, len(m.cut(threads.sizes[shard])))
	}
}

const markLayout = "_job %d %s %s %d %s %d %d"

// mark is the name of the empty file that stands for the manifest beside Parquet parts, since Polars
// refuses a folder in which any other kind of file has content.
func (m manifest) mark() string {
	m = m.short()
	return strings.ReplaceAll(fmt.Sprintf(markLayout, m.Layout, m.Format, m.Model, m.Shards, m.Input, m.Posts,
		m.PartPosts), " ", "-")
}

func parseMark(name string) (m manifest, isMark bool) {
	_, err := fmt.Sscanf(strings.ReplaceAll(name, "-", " "), markLayout,
		&m.Layout, &m.Format, &m.Model, &m.Shards, &m.Input, &m.Posts, &m.PartPosts)
	return m, err == nil
}

// short is what a mark keeps. The parts follow from the rest.
func (m manifest) short() manifest {
	m.Model, m.Input, m.Parts = fmt.Sprintf("%.16s", m.Model), fmt.Sprintf("%.16s", m.Input), nil
	return m
}

// part is a run of a shard's threads.
type part struct {
	threads, posts int
	path           string
	done           bool
}

// cut ends a part with the thread that fills it.
func (m manifest) cut(sizes []int) (parts []part) {
	for _, posts := range sizes {
		if len(parts) == 0 || parts[len(parts)-1].posts >= m.PartPosts {
			parts = append(parts, part{})
		}
		last := &parts[len(parts)-1]
		last.threads, last.posts = last.threads+1, last.posts+posts
	}
	return parts
}

// difference names what makes a stored job another one, as far as the wanted one is known.
func (m manifest) difference(wanted manifest) string {
	switch {
	case m.Layout != wanted.Layout:
		return "another version of Hearsay"
	case m.Format != wanted.Format:
		return fmt.Sprintf("another format (%s, not %s)", m.Format, wanted.Format)
	case m.Model != wanted.Model:
		return "another model"
	case m.Shards != wanted.Shards:
		return fmt.Sprintf("another number of shards (%d, not %d)", m.Shards, wanted.Shards)
	case wanted.Input == "":
		return ""
	case m.Input != wanted.Input:
		return fmt.Sprintf("another input, or one read with other flags (%d posts then, %d now)", m.Posts, wanted.Posts)
	case m.PartPosts != wanted.PartPosts || !slices.Equal(m.Parts, wanted.Parts):
		return "another division into parts"
	}
	return ""
}

// Fingerprint sums up a model: the runs that the binary embeds, and the values of --model.
// A run counts by its content, so it may be moved; any other value counts by name.
func Fingerprint(embedded model.Catalog, chosen []string) (string, error) {
	sum := sha256.New()
	var runs []rundir.Dir
	for _, name := range []string{model.Shipped, model.Multilingual, model.Fast} {
		if run, found := embedded[name]; found {
			runs = append(runs, run)
		}
	}
	for _, name := range chosen {
		if run, builtIn := embedded.Lookup(name); !builtIn && run.Has(".") {
			runs = append(runs, run)
		} else {
			fmt.Fprintln(sum, name)
		}
	}
	for _, run := range runs {
		content, err := run.Fingerprint()
		if err != nil {
			return "", err
		}
		fmt.Fprintln(sum, content)
	}
	return fmt.Sprintf("%x", sum.Sum(nil)), nil
}
