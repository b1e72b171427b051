package evidence

import (
	"slices"
	"strings"

	"golang.org/x/net/publicsuffix"

	"hearsay/thread"
)

// factCheckers are sites, or sections of them. A word in another address earns nothing: anyone can put it there.
var factCheckers = strings.Fields(`
	aap.com.au/factcheck africacheck.org altnews.in aosfatos.org apnews.com/ap-fact-check
	apnews.com/article/fact-check apnews.com/hub/ap-fact-check bbc.co.uk/news/reality_check bbc.com/news/bbcverify
	boomlive.in channel4.com/news/factcheck checamos.afp.com checkyourfact.com chequeado.com colombiacheck.com
	correctiv.org demagog.org.pl dpa-factchecking.com dubawa.org euvsdisinfo.eu facta.news factcheck.afp.com
	factcheck.org factcheckcenter.jp factly.in factual.afp.com factuel.afp.com faktencheck.afp.com faktisk.no
	fatabyyano.net fullfact.org healthfeedback.org hoax-slayer.com leadstories.com lemonde.fr/les-decodeurs
	logicallyfacts.com lupa.uol.com.br maldita.es mimikama.org misbar.com newschecker.in newtral.es pagellapolitica.it
	pesacheck.org politifact.com reuters.com/article/fact-check reuters.com/article/factcheck reuters.com/fact-check
	science.feedback.org snopes.com stopfake.org teyit.org tfc-taiwan.org.tw truthorfiction.com
	usatoday.com/story/news/factcheck verafiles.org`)

// Only public bodies get a name under these suffixes, as in gov.uk and gouv.fr, or under these sites.
var (
	officialSuffixes = strings.Fields(`gov gob gouv govt go gv gc mil int police nhs`)
	officialSites    = strings.Fields(`admin.ch bund.de canada.ca europa.eu un.org`)
)

// gorizia is a province, whose names anyone can buy.
const gorizia = "go.it"

func kindOf(site, path string) string {
	under := func(entry string) bool {
		host, section, _ := strings.Cut(entry, "/")
		return strings.HasSuffix("."+site, "."+host) && strings.HasPrefix(strings.TrimPrefix(path, "/"), section)
	}
	// The list of suffixes also has private ones, some of them below a government's.
	suffix, registry := publicsuffix.PublicSuffix(site)
	for !registry && strings.Contains(suffix, ".") {
		_, above, _ := strings.Cut(suffix, ".")
		suffix, registry = publicsuffix.PublicSuffix(above)
	}
	first, rest, _ := strings.Cut(suffix, ".")
	switch {
	case slices.ContainsFunc(factCheckers, under):
		return thread.FactCheck
	case slices.ContainsFunc(officialSites, under),
		registry && slices.Contains(officialSuffixes, first) && !strings.Contains(rest, ".") && suffix != gorizia:
		return thread.Official
	}
	return ""
}
