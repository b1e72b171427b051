"""Stances and verdicts for threads about rumours, as DataFrames.

The work is done by Hearsay's binary, ``pipeline``, or by a server that runs it::

    posts, threads = hearsay.predict("export.jsonl")
"""

from hearsay._api import predict, read
from hearsay._errors import HearsayError, HearsayWarning
from hearsay._frames import Result

__all__ = ["HearsayError", "HearsayWarning", "Result", "predict", "read"]
