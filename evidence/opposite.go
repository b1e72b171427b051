package evidence

import (
	"cmp"

	"hearsay/thread"
)

var otherSides = map[string]string{
	thread.Support: thread.Deny, thread.Deny: thread.Support, thread.True: thread.False, thread.False: thread.True,
}

// OtherSide swaps support with deny, and true with false. Any other class stays.
func OtherSide(class string) string { return cmp.Or(otherSides[class], class) }
