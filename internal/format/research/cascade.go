package research

import (
	"bytes"
	"errors"
	"fmt"
	"path"
	"strconv"
	"strings"

	"hearsay/internal/format"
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

func isTree(head []byte) bool {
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

func (all *releases) readTree(in *format.Input, p format.Piece) error {
	var (
		nodes   []cascadeNode
		index   = map[string]int{}
		parents = map[string]string{}
		root    string
	)
	err := in.EachLine(p, func(line string) error {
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
		case len(nodes) > format.MaxCascade:
			return fmt.Errorf("%w: a cascade has more than %d nodes", format.ErrLimit, format.MaxCascade)
		case to.tweet == "ROOT":
			return errNoEdge
		case from.tweet == "ROOT":
			root = to.key
		case from.key == to.key:
			in.Repairs["cascade: self-loop"]++
		case !known:
			parents[to.key] = from.key
		case parent == from.key:
			in.Repairs["cascade: duplicate line"]++
		default:
			in.Repairs["cascade: further parent"]++
		}
		return nil
	})
	if err != nil {
		return err
	}
	if root == "" {
		return errors.New("the tree has no ROOT line")
	}

	id, _, _ := strings.Cut(p.Base(), ".")
	if rootTweet := nodes[index[root]].tweet; !format.Digits.MatchString(id) {
		id = rootTweet
	} else if id != rootTweet {
		in.Repairs["cascade: root that is not the source"]++
	}
	tree := mendCascade(id, root, nodes, index, parents, in.Repairs)
	if len(tree.replies) >= format.MaxPosts {
		return format.ErrTooManyPosts
	}
	all.at(path.Dir(path.Dir(p.Path))).trees[id] = tree
	return nil
}

// mendCascade lets the repair of posts do the work, with a post for each node.
func mendCascade(
	id, root string, nodes []cascadeNode, index map[string]int, parents map[string]string, total map[string]int,
) cascade {
	posts := make([]thread.Post, len(nodes))
	for i, node := range nodes {
		when := CascadeEpoch.Add(thread.Edge{Minutes: node.minutes}.Delay())
		posts[i] = thread.Post{ID: node.key, Parent: parents[node.key], Time: when}
	}
	repairs := map[string]int{}
	mended := thread.Thread{Posts: thread.Repair(root, posts, repairs)}
	for reason, n := range repairs {
		total["cascade: "+reason] += n
	}
	tree := cascade{edges: make([]thread.Edge, 0, len(nodes)-1), replies: map[int]string{}}
	for to, from := range mended.Parents() {
		if from < 0 {
			continue
		}
		node := nodes[index[mended.Posts[to].ID]]
		if node.minutes < 0 {
			total["cascade: negative delay"]++
		}
		edge := thread.Edge{From: from, To: to, Minutes: max(node.minutes, 0), Reply: node.tweet != id}
		tree.edges = append(tree.edges, edge)
		if node.tweet != id {
			tree.replies[to] = strings.Clone(node.tweet)
		}
	}
	return tree
}
