class HearsayError(Exception):
    """A failure, in Hearsay's own words."""


class HearsayWarning(UserWarning):
    """Something in the input was doubtful, repaired or skipped."""
