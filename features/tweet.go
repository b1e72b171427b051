package features

import "slices"

const (
	yes     = "yes"
	no      = "no"
	missing = "missing"
	other   = "other"
)

type platform int

const (
	anyPlatform platform = iota
	twitter
	reddit
)

// tweetFeature is a count, a flag or Reddit's kind: exactly one of the three is set.
type tweetFeature struct {
	name     string
	platform platform
	count    func(Example) *int
	flag     func(Example) *bool
	kind     func(Example) string
}

// tweetFeatures is the list in section 2.4 of the paper. Stored runs depend on its order.
var tweetFeatures = []tweetFeature{
	{name: "likes", count: func(e Example) *int { return e.Post.Meta.Likes }},
	{name: "depth", count: func(e Example) *int { return new(e.Depth) }},
	{name: "description", flag: func(e Example) *bool { return e.Post.Meta.HasDescription }},

	{name: "verified", platform: twitter, flag: func(e Example) *bool { return e.Post.Meta.Verified }},
	{name: "profile-url", platform: twitter, flag: func(e Example) *bool { return e.Post.Meta.HasProfileURL }},
	{name: "default-profile", platform: twitter, flag: func(e Example) *bool { return e.Post.Meta.DefaultProfile }},
	{name: "followers", platform: twitter, count: func(e Example) *int { return e.Post.Meta.Followers }},
	{name: "friends", platform: twitter, count: func(e Example) *int { return e.Post.Meta.Friends }},
	{name: "listed", platform: twitter, count: func(e Example) *int { return e.Post.Meta.Listed }},
	{name: "statuses", platform: twitter, count: func(e Example) *int { return e.Post.Meta.Statuses }},
	{name: "reposts", platform: twitter, count: func(e Example) *int { return e.Post.Meta.Reposts }},

	{name: "self-text", platform: reddit, flag: func(e Example) *bool { return e.Post.Meta.HasSelfText }},
	{name: "kind", platform: reddit, kind: func(e Example) string { return e.Post.Meta.Kind }},
	{name: "archived", platform: reddit, flag: func(e Example) *bool { return e.Post.Meta.Archived }},
	{name: "edited", platform: reddit, flag: func(e Example) *bool { return e.Post.Meta.Edited }},
	{name: "submitter", platform: reddit, flag: func(e Example) *bool { return e.Post.Meta.Submitter }},
}

var kinds = []string{"t1", "t3", "more"}

func (f tweetFeature) token(value string) string { return f.name + "=" + value }

// values lists all that value can return.
func (f tweetFeature) values(edges map[string][]int) []string {
	switch {
	case f.flag != nil:
		return []string{yes, no, missing}
	case f.kind != nil:
		return append(slices.Clone(kinds), other, missing)
	}
	var values []string
	for group := range len(edges[f.name]) + 1 {
		values = append(values, groupName(edges[f.name], group))
	}
	if f.count(Example{}) == nil { // a depth is never missing
		values = append(values, missing)
	}
	return values
}

func (f tweetFeature) value(example Example, edges map[string][]int) string {
	switch {
	case f.flag != nil:
		if flag := f.flag(example); flag != nil && *flag {
			return yes
		} else if flag != nil {
			return no
		}
	case f.kind != nil:
		if kind := f.kind(example); slices.Contains(kinds, kind) {
			return kind
		} else if kind != "" {
			return other
		}
	default:
		if count := f.count(example); count != nil {
			group, _ := slices.BinarySearch(edges[f.name], *count)
			return groupName(edges[f.name], group)
		}
	}
	return missing
}
