package expand

import (
	"cmp"
	"slices"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// original is a training post, normalised.
type original struct {
	id, text string
	order    int // in the training data: the earlier post wins a tie
	length   int // in characters
}

// bundle is up to eight posts of similar length, the shortest first.
type bundle struct {
	posts  []original
	strips []strip
}

// index holds posts for a search by edit distance.
type index []bundle

func newIndex(posts []original) index {
	posts = slices.Clone(posts)
	for i := range posts {
		posts[i].order, posts[i].length = i, utf8.RuneCountInString(posts[i].text)
	}
	posts = slices.DeleteFunc(posts, func(post original) bool { return post.length == 0 })
	slices.SortStableFunc(posts, func(a, b original) int { return cmp.Compare(a.length, b.length) })
	total := 0
	for similar := range slices.Chunk(posts, lanes) {
		total += stripsFor(similar)
	}
	free := make([]strip, total) // in one piece, so that a sweep can prefetch the next strip
	var bundles index
	for similar := range slices.Chunk(posts, lanes) {
		strips := free[:stripsFor(similar)]
		free = free[len(strips):]
		for lane, post := range similar {
			for row, r := range []rune(post.text) {
				strips[row/stripRows][fold(r)][lane] |= 1 << (row % stripRows)
			}
		}
		bundles = append(bundles, bundle{posts: similar, strips: strips})
	}
	return bundles
}

func stripsFor(similar []original) int {
	return (similar[len(similar)-1].length + stripRows - 1) / stripRows
}

// match is a post with its distance from a text, or a lower bound on it.
type match struct {
	post     *original
	distance float64
}

func (m match) compare(other match) int {
	return cmp.Or(cmp.Compare(m.distance, other.distance), cmp.Compare(m.post.order, other.post.order))
}

func relative(edits, length, otherLength int) float64 {
	return float64(edits) / float64(max(length, otherLength))
}

// searcher holds the buffers of one goroutine's searches.
type searcher struct {
	text     []byte
	firstRow []step // stays zero
	edge     []step
	bounds   []match
}

// nearest finds the post nearest to text, if any is nearer than limit. The
// library has the last word, but sees only posts whose lower bound could win.
func (s *searcher) nearest(posts index, text string, limit float64) (best match, found bool) {
	s.text, s.bounds = s.text[:0], s.bounds[:0]
	for _, r := range text {
		s.text = append(s.text, fold(r))
	}
	for _, similar := range posts {
		s.bound(similar, limit)
	}
	slices.SortFunc(s.bounds, match.compare)
	for _, bound := range s.bounds {
		if found && bound.compare(best) > 0 {
			break
		}
		distance := levenshtein.ComputeDistance(text, bound.post.text)
		exact := match{bound.post, relative(distance, len(s.text), bound.post.length)}
		if exact.distance < limit && (!found || exact.compare(best) < 0) {
			best, found = exact, true
		}
	}
	return best, found
}

// bound notes the posts of a bundle whose distance over folded characters is below limit.
func (s *searcher) bound(similar bundle, limit float64) {
	length := len(s.text)
	closest := min(max(length, similar.posts[0].length), similar.posts[len(similar.posts)-1].length)
	if relative(max(length-closest, closest-length), length, closest) >= limit {
		return
	}
	if len(s.edge) < length {
		s.firstRow, s.edge = make([]step, length), make([]step, length)
	}
	top := s.firstRow
	var rises [lanes]int
	var last column
	for i := range similar.strips {
		sweep(&similar.strips[i], s.text, top, s.edge, &last)
		top = s.edge
		for lane := range similar.posts {
			rises[lane] += last.rise(lane, similar.posts[lane].length-i*stripRows)
		}
	}
	for lane := range similar.posts {
		post := &similar.posts[lane]
		if distance := relative(length+rises[lane], length, post.length); distance < limit {
			s.bounds = append(s.bounds, match{post, distance})
		}
	}
}
