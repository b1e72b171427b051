package table

import (
	"regexp"
	"slices"
	"strings"

	"hearsay/internal/format"
)

// words is a set of the words of which names are made.
type words map[string]bool

func wordsOf(list string, others ...words) words {
	set := words{}
	for word := range strings.FieldsSeq(list) {
		set[word] = true
	}
	for _, other := range others {
		for word := range other {
			set[word] = true
		}
	}
	return set
}

// What a word in a name suggests. The values decide what a column can be, and these choose among those that can.
var (
	idWords      = wordsOf("id ids cid no nr number key pk ref uuid guid uri urn code shortcode ts")
	addressWords = wordsOf("url link permalink href", idWords)
	textWords    = wordsOf("text body content comment message reply response review")
	titleWords   = wordsOf("title headline subject")
	commentWords = wordsOf("comment comments cid review reviews")
	listWords    = wordsOf("replies answers responses")
	replyWords   = wordsOf("reply answer response children subcomments", listWords)
	postWords    = wordsOf("post posts tweet tweets status statuses message messages msg submission submissions toot")
	parentWords  = wordsOf("parent reply replies replied replying replyto responding response answer answers " +
		"answering reference resto root top")
	// A thread is named for what its comments are on, or else for itself.
	subjectWords = wordsOf("video aweme note post submission article story claim media photo reel item question " +
		"content episode source tweet status link shortcode product")
	threadWords = wordsOf("thread conversation topic discussion root")
	personWords = wordsOf("author authors user username screenname nickname nick owner sender from by commenter " +
		"actor redditor poster creator speaker profile handle account member person reviewer uploader who uid did login " +
		"name pubkey")
	countWords = wordsOf("count total num likes like score votes upvotes downvotes ups downs views shares " +
		"reactions rating stars followers length size width height duration depth level rank position golds")
	timeWords  = wordsOf("time date datetime timestamp created create published posted utc ctime at")
	laterWords = wordsOf("updated update modified modify edited edit last deleted scraped scrape crawl crawled " +
		"fetched collected retrieved query export exported")
	// Another post that a row names, and does not answer.
	otherWords = wordsOf("quote quoted quotes retweet retweeted repost reposted reblog share shared forward " +
		"forwarded fwd next prev previous last first pinned copy duplicate accepted best mention mentions edit max " +
		"min latest")
	// What many threads have in common, or a post has attached.
	settingWords = wordsOf("chat channel peer guild group subreddit server forum board page category community " +
		"lang language location country place geo music query keyword search type kind label sentiment batch run " +
		"job session file dataset avatar image thumbnail picture cover icon app client device version format " +
		"error errors bio signature flair badge color cursor paging token")
	// An object or a list under such a name is no part of the conversation.
	foreignWords = wordsOf("parent replied reference referenced embeds embed attachments attachment entities "+
		"reactions stickers poll history versions related chapters subtitles captions formats tags labels users "+
		"includes action card webpage preview document suggested blocks fragments runs translation translated", personWords,
		otherWords, settingWords)
)

// name is a column's, taken apart.
type name struct {
	whole string
	key   string   // see format.ColumnKey
	leaf  string   // the key of its last part, as in user.name
	words []string // of all parts
	outer []string // of the parts before the last
}

var (
	wordInName = regexp.MustCompile(`\p{Lu}+s?\b|\p{Lu}+\p{Ll}*|[\p{Ll}\p{Lo}\p{M}]+|\d+`)
	mergedSide = regexp.MustCompile(`[._][xy]$`) // as pandas and R mark the columns that two joined tables share
	gluedWord  = regexp.MustCompile(`^(.{3,})(id|url|count)$`)
	inEnglish  = strings.NewReplacer(
		"评论", " comment ", "内容", " text ", "正文", " text ", "用户", " user ", "作者", " author ", "昵称", " nickname ",
		"时间", " time ", "点赞", " like ", "回复", " reply ", "上级", " parent ", "父", " parent ", "视频", " video ",
		"微博", " post ", "笔记", " note ", "标题", " title ", "数", " count ", "属地", " location ", "名", " name ", "_", " ")
	translations = map[string]string{
		"kommentar": "comment", "comentario": "comment", "comentário": "comment", "commentaire": "comment",
		"komentar": "comment", "комментарий": "comment", "texto": "text", "texte": "text", "текст": "text",
		"autor": "author", "auteur": "author", "verfasser": "author", "автор": "author", "usuario": "user",
		"antwort": "reply", "titel": "title", "titulo": "title", "titre": "title",
	}
)

func nameOf(written string) name {
	n := name{whole: written}
	if object, isType := strings.CutSuffix(written, "._"); isType { // as Telethon names an object's type
		written = object + ".type"
	}
	n.key, written = format.ColumnKey(written), mergedSide.ReplaceAllString(written, "")
	last := strings.LastIndexAny(strings.TrimRight(written, "./"), "./") + 1
	n.outer = splitWords(strings.ReplaceAll(written[:last], "topLevelComment", "comment"))
	leaf := splitWords(written[last:])
	if len(leaf) > 1 && leaf[0] == "id" { // as many languages have it: id_article
		leaf = append(leaf[1:], "id")
	}
	n.leaf, n.words = strings.Join(leaf, ""), slices.Concat(n.outer, leaf)
	if strings.HasPrefix(n.key, "_") {
		n.leaf = "_" + n.leaf
	}
	return n
}

func splitWords(written string) (all []string) {
	written, _, _ = strings.Cut(strings.ReplaceAll(written, "（", " ("), " (") // a remark
	for _, word := range wordInName.FindAllString(inEnglish.Replace(written), 20) {
		word = strings.ToLower(word)
		if english, found := translations[word]; found {
			word = english
		}
		if glued := gluedWord.FindStringSubmatch(word); glued != nil {
			all = append(all, glued[1:]...)
		} else if word != "str" && word != "iso" {
			all = append(all, word)
		}
	}
	return all
}

func anyOf(list []string, sets ...words) bool {
	return slices.ContainsFunc(list, func(word string) bool {
		return slices.ContainsFunc(sets, func(set words) bool { return set[word] })
	})
}

func (n name) has(sets ...words) bool { return anyOf(n.words, sets...) }

func (n name) says(word string) bool { return slices.Contains(n.words, word) }

func (n name) endsIn(sets ...words) bool { return anyOf(n.words[max(len(n.words)-1, 0):], sets...) }

// foreign reports whether the column lies in an object that is not the post, such as its author or what it quotes.
func (n name) foreign() bool { return anyOf(n.outer, foreignWords) }

// is reports whether the column has the key, alone or inside a mere wrapper such as node or snippet.
func (n name) is(key string) bool { return n.key == key || n.leaf == key && !n.foreign() }

func (n name) isAny(keys string) bool { return slices.ContainsFunc(strings.Fields(keys), n.is) }
