package crowd

import (
	"regexp"
	"slices"
	"strings"

	"hearsay/thread"
)

// insultShare is what is left of a bare assertion that comes as an insult.
const insultShare = 0.1

const abuse = "idiot moron imbecile scum scumbag clown loser bitch bastard asshole arsehole dumbass jackass dipshit " +
	"dickhead prick cunt twat wanker retard shill liar sheeple muppet"

// insult knows only English. In other languages an insult is a reply with no basis, and ranks as one.
var insult = regexp.MustCompile(`(?i)\b(` + strings.ReplaceAll(abuse, " ", "|") + `)s?\b|` +
	`\b(stfu|gtfo|shut up|(fuck|screw|piss) (you|off)|go to hell|piece of (shit|crap|garbage)|` +
	`you(['’]?re| are)? (so |such |an? )*(stupid|dumb|pathetic|fool|troll|disgrace|brain-?dead))\b`)

// signs has a part of every insult. They spare most replies the pattern, which is a hundred times slower.
var signs = strings.Fields(abuse + " stfu gtfo shut fuck screw piss hell piece stupid dumb pathetic fool troll " +
	"disgrace brain")

// Insult reports whether a reply abuses someone.
func Insult(post thread.PostReading) bool {
	text := strings.ToLower(post.Text)
	return slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(text, sign) }) &&
		insult.MatchString(text)
}

// Quotable leaves out insults, but for those of a witness or with a source, which say more than the insult.
func Quotable(post thread.PostReading) bool {
	return post.Basis == thread.BasisWitness || post.Basis == thread.BasisSource || !Insult(post)
}
