"""Stances and verdicts for threads about rumours, as DataFrames.

The work is done by Hearsay's binary, ``pipeline``, or by a server that runs it::

    posts, threads = hearsay.predict("export.jsonl")
    by_day = hearsay.shares("export.jsonl", by="day", labels="sample.csv")
"""

from hearsay._api import predict, read
from hearsay._errors import HearsayError, HearsayWarning
from hearsay._frames import Result
from hearsay._runs import Run, compare, evaluate, train
from hearsay._shares import sample, shares

__version__ = "0.2.0"

__all__ = [
    "HearsayError",
    "HearsayWarning",
    "Result",
    "Run",
    "compare",
    "evaluate",
    "predict",
    "read",
    "sample",
    "shares",
    "train",
]
