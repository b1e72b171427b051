package table

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"hearsay/internal/format"
)

// field is something that a column may hold, with the keys of its usual names, the better first.
// Among those of the text, a comma parts names that could mean different things.
type field struct{ name, usual string }

var fields = []field{
	{"text", "extendedtweetfulltext fulltext text, textoriginal textdisplay, rawcontent content renderedcontent, " +
		"body, comment, commenttext, commentbody, commentcontent, message, messagetext, tweettext tweet, " +
		"replytext reply, response"},
	{"id", "commentid cid idstr id tweetid statusid messageid replyid uri"},
	{"parent", "parentid parent inreplytostatusidstr inreplytostatusid inreplytotweetid inreplytoid replytoid " +
		"replyto replytomessageid replytomsgid replytostatusid parentcommentid parenttweetid commentparentid " +
		"commentparent repliedtoid referencedtweetsrepliedtoid isreplyto parenturi replyparent inreplyto " +
		"replytoreplytomsgid parentpostid"},
	{"thread", "threadid thread conversationidstr conversationid linkid commentlinkid submissionid rootid videoid " +
		"awemeid postid sourceid sourcetweetid rooturi replyroot articleid claimid"},
	{"source", "sourcetext sourcetweet sourcepost selftext submissiontext posttext postbody post claimtext " +
		"parenttext postselftext submissionselftext submissionbody postcontent"},
	{"title", "title posttitle submissiontitle videotitle linktitle headline"},
	{"time", "commentcreatedutc commentcreatedat commentcreated commenttimestamp commenttime commentdate " +
		"commentpublishedat timeparsed createdutc dateunixtime unixtimestamp createdat publishedat timestamp " +
		"datetime time date createtime createdtime created published postedat"},
	{"author", "author username screenname user name authorname authorid userid speaker sender"},
	{"likes", "commentscore commentlikes commentlikecount commentupvotes commentups likes likecount likescount " +
		"favoritecount favouritescount score upvotes ups votes diggcount"},
	{"reposts", "reposts repostcount retweetcount retweets retweetscount shares"},
	{"reply_count", "replycount repliescount totalreplycount replycommenttotal subcommentcount totalreply replies"},
	{"comment_count", "numcomments commentcount commentscount totalcomments postnumcomments commsnum"},
	{"url", "commentpermalink commenturl permalink tweeturl statusurl webpageurl url link"},
	// A table that joins each comment to its post has these twice.
	{"source_time", "postcreatedutc submissioncreatedutc postcreatedat postcreated posttimestamp postdate posttime"},
	{"source_author", "postauthor submissionauthor linkauthor sourceauthor"},
	{"source_likes", "postscore submissionscore postupvotes postlikes"},
	{"source_url", "postpermalink submissionpermalink linkpermalink posturl submissionurl videourl"},
	{"links", "entitiesurls urls expandedurls links outlinks"},
	{"followers", "authorpublicmetricsfollowerscount userfollowerscount followerscount authorfollowers followers"},
	{"account_created", "authorcreatedat usercreatedat accountcreatedat accountcreated usercreated"},
	{"verified", "authorverified userverified verified"},
	{"retweet", "referencedtweetsretweetedid isretweet retweetedstatusidstr retweetedstatusid retweetedstatus " +
		"retweetedtweetid retweetedtweet"},
	{"kind", "tweettype type kind"},
	{"stance", "stance sdqc stancelabel"},
	{"label", "label veracity"},
	{"event", "event"}, {"split", "split"}, {"platform", "platform"}, {"corpus", "corpus"},
	{"claim", "claim"}, {"basis", "basis"}, {"tags", "tags"},
}

// ownColumns make a table ours, in which no other name can mean their fields.
var ownColumns = map[string]string{"thread": "threadid", "id": "id", "parent": "parentid", "text": "text"}

func usualNames(name string) string {
	if i := slices.IndexFunc(fields, func(f field) bool { return f.name == name }); i >= 0 {
		return strings.ReplaceAll(fields[i].usual, ",", "")
	}
	return ""
}

// vocabulary holds the keys of the usual names, and of those that the user gave.
type vocabulary map[string]bool

func newVocabulary(columns map[string]string) vocabulary {
	v := vocabulary(wordsOf("subreddit target source"))
	for _, f := range fields {
		maps.Copy(v, wordsOf(usualNames(f.name)))
	}
	for _, name := range columns {
		v[format.ColumnKey(name)] = name != ""
	}
	return v
}

// score is how much a row looks like a header. One known word may be a cell of any row, and so counts for nothing.
func (v vocabulary) score(cells []string) int {
	known := map[string]bool{}
	for _, cell := range cells {
		if len(cell) <= 100 && v[format.ColumnKey(cell)] {
			known[format.ColumnKey(cell)] = true
		}
	}
	if len(known) < 2 {
		return 0
	}
	return len(known)
}

// ParseColumns reads values of the flag --columns, such as "text=Kommentar,parent=ReplyTo".
// An empty name, as in "stance=", says that no column holds the field.
func ParseColumns(values ...string) (map[string]string, error) {
	columns := map[string]string{}
	for pair := range strings.FieldsFuncSeq(strings.Join(values, ","), func(c rune) bool { return c == ',' }) {
		name, column, found := strings.Cut(pair, "=")
		if !found {
			return nil, fmt.Errorf("--columns takes FIELD=NAME, not %.40q", pair)
		}
		name, column = strings.ToLower(strings.TrimSpace(name)), strings.TrimSpace(column)
		name = strings.TrimSuffix(strings.TrimSuffix(name, "_id"), "_text") // as our own CSV and a table of pairs have them
		if earlier, given := columns[name]; given && earlier != column {
			return nil, fmt.Errorf("--columns gives %s twice, as %.40q and as %.40q", name, earlier, column)
		}
		columns[name] = column
	}
	return columns, CheckColumns(columns)
}

// CheckColumns refuses a field that there is not.
func CheckColumns(columns map[string]string) error {
	for _, name := range slices.Sorted(maps.Keys(columns)) {
		if usualNames(name) == "" {
			var known []string
			for _, f := range fields {
				known = append(known, f.name)
			}
			return fmt.Errorf("--columns: the field %.40q is none of %s", name, strings.Join(known, ", "))
		}
	}
	return nil
}

// flagOf writes a choice of columns so that it can be pasted into a shell.
func flagOf(columns map[string]string) string {
	var pairs []string
	for _, f := range fields {
		if column, found := columns[f.name]; found {
			// A name is found whatever its punctuation.
			pairs = append(pairs, f.name+"="+strings.Map(func(c rune) rune {
				if c < ' ' || strings.ContainsRune(",=\"'$`\\!%\x7f", c) {
					return ' '
				}
				return c
			}, column))
		}
	}
	value := strings.Join(pairs, ",")
	if strings.ContainsAny(value, " ()[]{}&;<>|*?#~^") {
		value = `"` + value + `"`
	}
	return "--columns " + value
}
