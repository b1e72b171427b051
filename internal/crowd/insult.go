package crowd

import (
	"regexp"

	"hearsay/thread"
)

// insultShare is what is left of a bare assertion that comes as an insult.
const insultShare = 0.1

// insult knows only English. In other languages an insult is a reply with no basis, and ranks as one.
var insult = regexp.MustCompile(`(?i)\b(idiot|moron|imbecile|scum(bag)?|clown|loser|bitch|bastard|(ass|arse)hole|` +
	`dumbass|jackass|dipshit|dickhead|prick|cunt|twat|wanker|retard|shill|liar|sheeple|muppet)s?\b|` +
	`\b(stfu|gtfo|shut up|(fuck|screw|piss) (you|off)|go to hell|piece of (shit|crap|garbage)|` +
	`you(['’]?re| are)? (so |such |an? )*(stupid|dumb|pathetic|fool|troll|disgrace|brain-?dead))\b`)

// Insult reports whether a reply abuses someone.
func Insult(post thread.PostReading) bool { return insult.MatchString(post.Text) }

// Quotable leaves out insults, but for those of a witness or with a source, which say more than the insult.
func Quotable(post thread.PostReading) bool {
	return post.Basis == thread.BasisWitness || post.Basis == thread.BasisSource || !Insult(post)
}
