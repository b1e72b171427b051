package features

// cueFeatures are present where a post has one of their words or phrases.
var cueFeatures = []wordFeature{
	cues("affirmation",
		"yes, yeah, yep, yup, indeed, exactly, absolutely, definitely, certainly, agree, agreed, of course, for sure, "+
			"spot on"),
	cues("sadness",
		"sad, sadly, sadness, saddened, sorry, sorrow, tragic, tragedy, heartbreaking, heartbroken, devastating, "+
			"devastated, awful, terrible, horrible, horrific, grief, mourn, mourning, condolences, tears, rip"),
	cues("negation",
		"no, not, n't, never, none, nobody, nothing, nowhere, neither, nor, cannot, hardly, barely, dont, doesnt, didnt, "+
			"isnt, arent, wasnt, werent, cant, couldnt, wont, wouldnt, shouldnt, hasnt, havent, aint"),
	cues("denial",
		"deny, denies, denied, denying, denial, nope, disagree, disagrees, doubt, doubts, doubtful, refute, refutes, "+
			"refuted, debunk, debunks, debunked, disproved, disproven, retracted, nonsense, rubbish, impossible, unconfirmed, "+
			"no way, no evidence, no proof, not true, n't true"),
	cues("swearing",
		"fuck, fucks, fucked, fucking, fuckin, fucker, fuckers, motherfucker, shit, shits, shitty, bullshit, bs, crap, "+
			"damn, damned, dammit, goddamn, hell, bloody, bollocks, piss, pissed, ass, arse, wtf, ffs, stfu"),
	cues("insult",
		"idiot, idiots, idiotic, moron, morons, moronic, stupid, dumb, dumbass, fool, fools, imbecile, scum, scumbag, "+
			"scumbags, bastard, bastards, bitch, bitches, asshole, assholes, arsehole, dick, dickhead, prick, cunt, cunts, "+
			"twat, wanker, jerk, loser, losers"),
	cues("wh-word", "who, whom, whose, what, whats, when, where, which, why, how"),
	cues("false-synonym",
		"false, falsely, fake, faked, fakes, untrue, wrong, incorrect, inaccurate, bogus, hoax, lie, lies, lied, lying, "+
			"liar, liars, fabricated, fabrication, misleading, misinformation, unfounded, baseless, phony, phoney, "+
			"fictitious, photoshopped, made up"),
	cues("false-antonym",
		"true, truth, truthful, real, correct, accurate, genuine, authentic, factual, fact, facts, valid, legit, "+
			"legitimate, credible, reliable, proven, official"),
}

// verbFeatures are the 37 groups of speech-act verbs, in any inflection.
var verbFeatures = []wordFeature{
	verbs("order", "order, command, demand, instruct, require, dictate, direct"),
	verbs("ask-for", "request, beg, plead, implore, urge, appeal, beseech, petition, ask for, call for"),
	verbs("ask-whether", "ask, inquire, enquire, question, query, wonder, interrogate, quiz"),
	verbs("call", "call, summon, invite, call on, call upon"),
	verbs("forbid", "forbid, prohibit, ban, veto, outlaw, refuse, reject, decline, disallow, cancel"),
	verbs("permit", "permit, allow, let, consent, accept, approve, authorise, authorize, agree"),
	verbs("argue", "argue, disagree, dispute, contradict, contend, quarrel, counter, rebut, refute, object to"),
	verbs("reprimand", "reprimand, rebuke, scold, reproach, admonish, chide, berate, tell off"),
	verbs("mock", "mock, ridicule, joke, tease, taunt, sneer, scoff, jeer, laugh at, make fun"),
	verbs("blame", "blame, criticise, criticize, condemn, denounce, deplore, censure"),
	verbs("accuse", "accuse, charge, allege, indict, incriminate, implicate, challenge"),
	verbs("attack", "attack, defend, insult, abuse, slam, smear, slander, lash out"),
	verbs("warn", "warn, threaten, caution, alert, beware"),
	verbs("advise", "advise, recommend, counsel, suggest, propose, advocate"),
	verbs("offer", "offer, volunteer, grant, give, donate"),
	verbs("praise", "praise, commend, compliment, applaud, admire, salute, hail, boast, honour, honor"),
	verbs("promise", "promise, pledge, vow, swear, guarantee, vouch"),
	verbs("thank", "thank, appreciate, apologise, apologize, congratulate, greet, welcome, bless"),
	verbs("forgive", "forgive, excuse, pardon, absolve, justify, condone"),
	verbs("complain", "complain, protest, moan, grumble, whine, whinge, lament, gripe"),
	verbs("exclaim", "exclaim, shout, yell, scream, cry, curse, chant"),
	verbs("guess", "guess, bet, suppose, suspect, presume, assume, speculate, reckon, predict, estimate"),
	verbs("hint", "hint, imply, insinuate, allude, indicate"),
	verbs("conclude", "conclude, deduce, infer, gather, prove, calculate, figure out"),
	verbs("tell", "tell, report, say, narrate, recount, describe, relate"),
	verbs("inform", "inform, notify, announce, reveal, disclose, explain, update"),
	verbs("sum-up", "summarise, summarize, recap, recapitulate, sum up, wrap up"),
	verbs("admit", "admit, concede, confess, acknowledge, confide, own up"),
	verbs("assert", "assert, claim, state, affirm, maintain, testify"),
	verbs("confirm", "confirm, verify, corroborate, validate, assure, reassure, certify"),
	verbs("stress", "stress, emphasise, emphasize, insist, repeat, highlight, underline, remind, point out"),
	verbs("declare", "declare, proclaim, pronounce, decree, rule, resign"),
	verbs("baptise", "baptise, baptize, christen, name, dub, label, appoint"),
	verbs("remark", "remark, comment, observe, note, mention"),
	verbs("answer", "answer, reply, respond, retort"),
	verbs("discuss", "discuss, debate, negotiate, consult, confer"),
	verbs("talk", "talk, speak, chat, converse, gossip, lecture"),
}
