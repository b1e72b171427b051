package corpus

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"path"
	"strconv"
	"strings"

	"hearsay/thread"
)

// cascade is a tree file of Twitter15 or Twitter16, mended into a tree.
type cascade struct {
	edges   []thread.Edge
	replies map[int]string // the tweet id of each node that is no retweet
}

// cascadeNode is one user's tweet or retweet.
type cascadeNode struct {
	key     string // user and tweet id
	tweet   string
	minutes float64
}

var errNoEdge = errors.New("expected ['user', 'tweet id', 'minutes']->['user', 'tweet id', 'minutes']")

func isTree(_ file, head []byte) bool {
	line, _, _ := bytes.Cut(head, []byte("\n"))
	return bytes.HasPrefix(line, []byte("['")) && bytes.Contains(line, []byte("']->['"))
}

func parseNode(text string) (cascadeNode, error) {
	user, rest, _ := strings.Cut(strings.Trim(text, "[]' "), "', '")
	tweet, delay, _ := strings.Cut(rest, "', '")
	minutes, err := strconv.ParseFloat(delay, 64)
	if plausible := minutes > -1e8 && minutes < 1e8; err != nil || !plausible || tweet == "" {
		return cascadeNode{}, errNoEdge
	}
	return cascadeNode{key: user + " " + tweet, tweet: tweet, minutes: minutes}, nil
}

func (r *reader) readTree(f file, content *bufio.Reader) error {
	var (
		nodes   []cascadeNode
		index   = map[string]int{}
		parents = map[string]string{}
		root    string
	)
	err := eachLine(content, func(line string) error {
		left, right, _ := strings.Cut(line, "->")
		from, err := parseNode(left)
		to, toErr := parseNode(right)
		if err != nil || toErr != nil {
			return errNoEdge
		}
		for _, node := range []cascadeNode{from, to} {
			if _, seen := index[node.key]; !seen && node.tweet != "ROOT" {
				index[node.key] = len(nodes)
				nodes = append(nodes, node)
			}
		}
		switch parent, known := parents[to.key]; {
		case len(nodes) > maxCascade:
			return fmt.Errorf("%w: a cascade has more than %d nodes", ErrLimit, maxCascade)
		case to.tweet == "ROOT":
			return errNoEdge
		case from.tweet == "ROOT":
			root = to.key
		case from.key == to.key:
			r.Repairs["cascade: self-loop"]++
		case !known:
			parents[to.key] = from.key
		case parent == from.key:
			r.Repairs["cascade: duplicate line"]++
		default:
			r.Repairs["cascade: further parent"]++
		}
		return nil
	})
	if err != nil {
		return err
	}
	if root == "" {
		return errors.New("the tree has no ROOT line")
	}

	id, _, _ := strings.Cut(f.base(), ".")
	if rootTweet := nodes[index[root]].tweet; !digits.MatchString(id) {
		id = rootTweet
	} else if id != rootTweet {
		r.Repairs["cascade: root that is not the source"]++
	}
	tree := r.mendCascade(id, root, nodes, index, parents)
	if len(tree.replies) >= maxPosts {
		return errTooManyPosts
	}
	r.releases.at(path.Dir(path.Dir(f.path))).trees[id] = tree
	return nil
}

// mendCascade lets the repair of posts do the work, with a post for each node.
func (r *reader) mendCascade(id, root string, nodes []cascadeNode, index map[string]int, parents map[string]string) cascade {
	posts := make([]thread.Post, len(nodes))
	for i, node := range nodes {
		posts[i] = thread.Post{ID: node.key, Parent: parents[node.key], Time: cascadeEpoch.Add(thread.Edge{Minutes: node.minutes}.Delay())}
	}
	repairs := map[string]int{}
	mended := thread.Thread{Posts: thread.Repair(root, posts, repairs)}
	for reason, n := range repairs {
		r.Repairs["cascade: "+reason] += n
	}
	tree := cascade{edges: make([]thread.Edge, 0, len(nodes)-1), replies: map[int]string{}}
	for to, from := range mended.Parents() {
		if from < 0 {
			continue
		}
		node := nodes[index[mended.Posts[to].ID]]
		if node.minutes < 0 {
			r.Repairs["cascade: negative delay"]++
		}
		tree.edges = append(tree.edges, thread.Edge{From: from, To: to, Minutes: max(node.minutes, 0), Reply: node.tweet != id})
		if node.tweet != id {
			tree.replies[to] = strings.Clone(node.tweet)
		}
	}
	return tree
}
