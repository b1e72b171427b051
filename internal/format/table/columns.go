package table

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"hearsay/internal/format"
)

// field is something that a column may hold. Its names are keys, as columnKey makes them.
type field struct {
	name string
	// usual holds the names with blanks between those of one meaning, the better first, and
	// commas between those that could mean different things: a table with two of these is refused.
	usual string
	// rare names count only where the table has no usual one.
	rare string
}

// The columns that stand for the nesting of records.
const (
	nestedID     = "(nested id)"
	nestedParent = "(nested parent)"
)

// fields take their columns in this order, and none is taken twice.
var fields = []field{
	{"text", "extendedtweetfulltext fulltext text, textoriginal textdisplay, snippettextoriginal snippettextdisplay, " +
		"rawcontent content renderedcontent, body, comment, commenttext, commentbody, commentcontent, message, " +
		"messagetext, tweettext tweet, replytext reply, response, recordtext", "posttext post selftext caption comments"},
	{"id", "nestedid idstr id, commentid, tweetid, statusid, messageid", "cid replyid uri"},
	{"parent", "parentid parent, inreplytostatusidstr inreplytostatusid, inreplytotweetid, inreplytoid, " +
		"replytoid replyto, replytomessageid, replytomsgid, replytostatusid, parentcommentid, parenttweetid, " +
		"commentparentid commentparent, repliedtoid, referencedtweetsrepliedtoid, isreplyto, snippetparentid, " +
		"parenturi replyparent",
		"nestedparent inreplyto replytoreplytomsgid parentpostid replyid referencedtweets"},
	{"thread", "threadid thread, conversationidstr conversationid, linkid commentlinkid submissionid, rootid",
		"videoid snippetvideoid awemeid postid sourceid sourcetweetid rooturi replyroot articleid claimid"},
	{"source", "", "sourcetext sourcetweet sourcepost selftext submissiontext posttext postbody post " +
		"claimtext parenttext postselftext submissionselftext submissionbody postcontent"},
	{"title", "", "title posttitle submissiontitle videotitle linktitle headline"},
	{"time", "", "commentcreatedutc commentcreatedat commentcreated commenttimestamp commenttime commentdate " +
		"commentpublishedat timeparsed createdutc dateunixtime unixtimestamp createdat publishedat snippetpublishedat " +
		"timestamp datetime time date createtime createdtime created published postedat updatedat"},
	{"author", "", "commentauthor commentusername authorusername userscreenname userusername screenname username " +
		"authorhandle author authordisplayname snippetauthordisplayname authorname useruniqueid user handle speaker " +
		"sender from commenter name authorid userid senderid"},
	{"likes", "", "commentscore commentlikes commentlikecount commentupvotes commentups likes likecount likescount " +
		"publicmetricslikecount snippetlikecount favoritecount favouritescount score upvotes ups votes diggcount"},
	{"reposts", "", "reposts repostcount retweetcount retweets retweetscount publicmetricsretweetcount shares"},
	{"reply_count", "", "replycount repliescount totalreplycount publicmetricsreplycount replies"},
	{"comment_count", "", "numcomments commentcount commentscount totalcomments postnumcomments commsnum"},
	{"url", "", "commentpermalink commenturl permalink tweeturl statusurl webpageurl url link"},
	// A table that joins each comment to its post has these twice.
	{"source_time", "", "postcreatedutc submissioncreatedutc postcreatedat postcreated posttimestamp postdate posttime"},
	{"source_author", "", "postauthor submissionauthor linkauthor sourceauthor"},
	{"source_likes", "", "postscore submissionscore postupvotes postlikes"},
	{"source_url", "", "postpermalink submissionpermalink linkpermalink posturl submissionurl videourl"},
	{"links", "", "entitiesurls urls expandedurls links outlinks"},
	{"followers", "", "authorpublicmetricsfollowerscount userfollowerscount followerscount authorfollowers followers"},
	{"account_created", "", "authorcreatedat usercreatedat accountcreatedat accountcreated usercreated"},
	{"verified", "", "authorverified userverified verified"},
	{"retweet", "", "referencedtweetsretweetedid isretweet retweetedstatusidstr retweetedstatusid retweetedstatus " +
		"retweetedtweetid retweetedtweet"},
	{"kind", "", "tweettype type kind"},
	{"stance", "", "stance sdqc stancelabel"},
	{"label", "", "label veracity"},
	{"event", "", "event"}, {"split", "", "split"}, {"platform", "", "platform"}, {"corpus", "", "corpus"},
	{"claim", "", "claim"}, {"basis", "", "basis"}, {"tags", "", "tags"},
}

var (
	// ownColumns make a table ours, in which no other name can mean their fields.
	ownColumns = map[string]string{"thread": "threadid", "id": "id", "parent": "parentid", "text": "text"}
	// listColumns may hold a JSON array.
	listColumns = []string{"entitiesurls", "urls", "links", "outlinks", "tags", "referencedtweets"}
	// signColumns hold no field, but tell where a table is from.
	signColumns = []string{"subreddit", "target", "authorchannelid", "twarcurl", "source", "isself"}
)

func (f field) names() []string {
	return strings.Fields(strings.ReplaceAll(f.usual+" "+f.rare, ",", " "))
}

func fieldNamed(name string) (field, bool) {
	i := slices.IndexFunc(fields, func(f field) bool { return f.name == name })
	return fields[max(i, 0)], i >= 0
}

func newVocabulary(columns map[string]string) format.Vocabulary {
	v := format.Vocabulary{}
	for _, f := range fields {
		for _, key := range f.names() {
			v[key] = true
		}
	}
	for _, name := range slices.AppendSeq(slices.Clone(signColumns), maps.Values(columns)) {
		v[format.ColumnKey(name)] = name != ""
	}
	return v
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

func CheckColumns(columns map[string]string) error {
	for _, name := range slices.Sorted(maps.Keys(columns)) {
		if _, found := fieldNamed(name); !found {
			var known []string
			for _, f := range fields {
				known = append(known, f.name)
			}
			return fmt.Errorf("--columns: the field %.40q is none of %s", name, strings.Join(known, ", "))
		}
	}
	return nil
}
