package match

import (
	"html"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"hearsay/internal/copies"
)

// mostCharacters is how much of a text is read. A claim stands at the start of a long post.
const mostCharacters = 1000

var (
	// furniture is what a platform adds to a post: addresses, the handle in an embedded tweet's byline, a retweet's
	// lead, and Weibo's names of emoji and labels of attachments.
	furniture = regexp.MustCompile(`https?://[!-~]+|pic\.twitter\.com/\w+|\(@\w+\)|^RT @\w+:|\bURL\b|` +
		`\[\p{Han}{1,4}\]|\[(doge|笑cry|good)\]|\S{1,30}的(微博|秒拍|优酷)视频|网页链接|分享图片|分享视频|转发微博`)
	tag = regexp.MustCompile(`[#@][\p{Latin}\p{Cyrillic}\d_]+`)
	// Quotation marks come in one form, so that two copies of a claim get one vector.
	marks = strings.NewReplacer(`"`, "'", "“", "'", "”", "'", "‘", "'", "’", "'", "#", " ")
)

// framing words show, report or deny a claim, and are no part of it. They are far commoner in rumours than elsewhere.
var framing = func() map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(`photo photos photograph photographs picture image video shows show foto vídeo
		breaking update urgent alert confirm confirms confirmed unconfirmed report
		reports reported reportedly say says said claim claims official officials viral rumor rumors rumour rumours fake false
		hoax debunked untrue urgente confirma confirmado falso falsa bulo boato faux fausse infox rumeur confirme falsch
		eilmeldung bestätigt gerücht bufala hoaks срочно фейк عاجل 辟谣 谣言 网传 听说 不实 紧急 通知 转发 扩散`) {
		set[word] = true
	}
	return set
}()

// Clean returns the words of a post that could state a claim, with hashtags and handles spelt out as words.
func Clean(text string) string {
	text = furniture.ReplaceAllString(html.UnescapeString(start(text, 2*mostCharacters)), " ")
	text = marks.Replace(tag.ReplaceAllStringFunc(text, spellOut))
	text = strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Cf, unicode.Variation_Selector) { // they are put inside words to slip past filters
			return -1
		}
		return r
	}, text)
	return start(strings.Join(strings.Fields(text), " "), mostCharacters)
}

// spellOut turns #NorthBridge2 into " North Bridge 2".
func spellOut(tag string) string {
	letters := []rune(strings.ReplaceAll(tag[1:], "_", " "))
	spelt := []rune{' '}
	for i, r := range letters {
		if i > 0 {
			before, lowerNext := letters[i-1], i+1 < len(letters) && unicode.IsLower(letters[i+1])
			if unicode.IsUpper(r) && (unicode.IsLower(before) || lowerNext) || unicode.IsDigit(r) != unicode.IsDigit(before) {
				spelt = append(spelt, ' ')
			}
		}
		spelt = append(spelt, r)
	}
	return string(spelt)
}

func start(text string, characters int) string {
	for at := range text {
		if characters--; characters < 0 {
			return text[:at]
		}
	}
	return text
}

// words returns a text's words in lower case. In a script with no blanks, each letter and each pair of letters is one.
func words(text string) (found []string) {
	text = strings.ReplaceAll(strings.ToLower(norm.NFKC.String(text))+" ", "'s ", " ")
	begun, before := -1, rune(0)
	for at, r := range text {
		inWord := unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark)
		unspaced := inWord && copies.Unspaced(r)
		if begun >= 0 && (!inWord || unspaced) {
			found, begun = append(found, text[begun:at]), -1
		} else if begun < 0 && inWord && !unspaced {
			begun = at
		}
		if !unspaced {
			before = 0
			continue
		}
		if found = append(found, string(r)); before != 0 {
			found = append(found, string([]rune{before, r}))
		}
		before = r
	}
	return found
}

// stem cuts a word to its first letters, without accents, which serves all the languages that inflect at the end.
func stem(word string) string {
	const letters = 6
	word = strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Inherited, r) { // the vowel signs of a script are not of this kind
			return -1
		}
		return r
	}, norm.NFD.String(word))
	if utf8.RuneCountInString(word) > 3 {
		word = strings.TrimSuffix(word, "s")
	}
	return start(norm.NFC.String(word), letters)
}
