package factcheck

import (
	"slices"
	"strings"

	"hearsay/thread"
)

// plainRatings say true or false and nothing else. "Misleading" and "half true" are neither.
var plainRatings = map[string][]string{
	thread.False: strings.Split("false,fake,fake news,hoax,incorrect,not true,untrue,wrong,fabricated,pants on fire,"+
		"four pinocchios,scam,debunked,falso,falsa,es falso,é falso,bulo,notizia falsa,faux,c'est faux,infox,falsch,"+
		"frei erfunden,salah,hoaks,keliru,ложь,фейк,неправда,خطأ,زائف,كاذب,गलत,ग़लत,झूठ,फर्जी,फ़र्ज़ी,"+
		"假,错误,錯誤,谣言,謠言,不实,不實", ","),
	thread.True: strings.Split("true,correct,accurate,verified,correct attribution,verdadero,cierto,verdadeiro,vero,vrai,"+
		"c'est vrai,wahr,richtig,benar,правда,صحيح,सही,सच,真,正确,正確,属实,屬實", ","),
}

// RatedAs returns thread.True or thread.False for a rating that plainly says one of the two.
func RatedAs(rating string) string {
	rating = strings.ToLower(strings.Trim(strings.ReplaceAll(rating, "’", "'"), " .!¡。"))
	for veracity, ratings := range plainRatings {
		if slices.Contains(ratings, rating) {
			return veracity
		}
	}
	return ""
}
