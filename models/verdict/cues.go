package verdict

import (
	"net/url"
	"slices"
	"strings"

	"hearsay/models/bag"
)

// list is a set of words, word pairs or site names; an underscore joins a pair.
type list map[string]bool

func newList(entries string) list {
	set := list{}
	for entry := range strings.FieldsSeq(entries) {
		set[entry] = true
	}
	return set
}

// in reports whether a text has a word or a pair of the list.
func (l list) in(words []string) bool {
	for i, word := range words {
		if l[word] || i > 0 && l[words[i-1]+"_"+word] {
			return true
		}
	}
	return false
}

// linked reports whether a link leads to a site of the list, or to one below it.
func (l list) linked(links []string) bool {
	return slices.ContainsFunc(links, func(link string) bool {
		address, err := url.Parse(link)
		if err != nil {
			return false
		}
		for host := strings.ToLower(address.Hostname()); host != ""; _, host, _ = strings.Cut(host, ".") {
			if l[host] {
				return true
			}
		}
		return false
	})
}

// The lists name ways of speaking, never a topic.
var (
	hedges = newList(`reportedly allegedly alleged apparently appears appear possibly possible may might could
		unconfirmed rumor rumors rumour rumours rumored rumoured believed supposedly seems likely suspected
		claim claims claimed`)
	attributions  = newList(`says say said according reports report reported tells told sources source via`)
	confirmations = newList(
		`confirmed confirms confirm official officially officials statement announces announced identified named`,
	)
	urgency    = newList(`breaking update urgent developing just_in live latest alert`)
	personal   = newList(`i me my we our you your`)
	negations  = newList(`no not never n't didn't don't doesn't isn't wasn't won't`)
	sensations = newList(`wow omg shocking amazing unbelievable incredible insane crazy wtf secret exposed truth`)
	debunking  = newList(
		`fake hoax false debunked debunk untrue not_true snopes bullshit bs photoshop photoshopped satire
		myth nonsense misleading incorrect inaccurate fabricated made_up retract correction`,
	)
	accusations = newList(`lie lies lying liar liars propaganda corrupt cover_up coverup smear shame`)
	doubts      = newList(`source sources proof evidence confirm confirmed confirmation verify verified unconfirmed
		is_this really true rumor rumour`)
	sympathy = newList(
		`rip pray prayers praying thoughts sad tragic terrible horrible awful condolences heartbreaking safe`,
	)
	laughter  = newList(`lol lmao haha hahaha joke funny`)
	agreement = newList(`agree agreed exactly yes yep yeah right thanks thank indeed correct`)
	linkWords = newList(bag.Link)

	newsSites = newList(`reuters.com reut.rs apnews.com ap.org apne.ws afp.com bbc.com bbc.co.uk bbc.in cnn.com cnn.it
		nytimes.com nyti.ms washingtonpost.com wapo.st wsj.com theguardian.com gu.com npr.org n.pr cbc.ca abc.net.au
		abcnews.go.com abcn.ws nbcnews.com nbcnews.to cbsnews.com cbsn.ws foxnews.com fxn.ws sky.com aljazeera.com aje.io
		bloomberg.com ft.com telegraph.co.uk independent.co.uk ind.pn usatoday.com usat.ly latimes.com time.com ti.me
		ctvnews.ca theglobeandmail.com smh.com.au france24.com f24.my dw.com`)
	openSites = newList(`youtube.com youtu.be facebook.com fb.me instagram.com imgur.com reddit.com redd.it tumblr.com
		vine.co tiktok.com t.me blogspot.com wordpress.com medium.com substack.com`)
	referenceSites = newList(`snopes.com politifact.com factcheck.org fullfact.org leadstories.com truthorfiction.com
		wikipedia.org gov edu`)
)
