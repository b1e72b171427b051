"""Shares of the replies, and the sample that corrects them."""

import json
import re
from collections.abc import Mapping, Sequence

import pandas as pd

from hearsay import _binary
from hearsay._inputs import Data, Input, StrPath, call, to_names, to_options

_GROUP = ["replies", "threads", "labels", "method", "unit", "model", "model_version", "caveat"]
# The apostrophe with which the binary guards a cell against a spreadsheet.
_GUARD = re.compile(r"^'(?='*[=+\-@\t\r]|\d{12,}$)")


def shares(
    data: Data,
    *,
    by: str | None = None,
    labels: Input | None = None,
    plot: StrPath | None = None,
    model: StrPath | Sequence[StrPath] = (),
    claim: str | None = None,
    columns: Mapping[str, str] | None = None,
    skip_bad: bool = False,
    binary: StrPath | None = None,
) -> pd.DataFrame:
    """Estimate the share of the replies in each class, with a 95% interval.

    Args:
        data: What ``predict`` takes, or the posts that it gave, or what it saved. Those two are not read again.
        by: "thread", "story", "day" or the name of a column, for the shares of each group.
        labels: A labelled random sample, such as ``sample`` gives, with its column ``stance`` filled in.
            It corrects the model's bias. Without it, the figures are the model's own.
        plot: An SVG file to draw the shares in.
        model, claim, columns, skip_bad, binary: As in ``predict``.

    Returns:
        A row for each class in each group:

        - ``group``: "all" without ``by``, and missing for the replies that lack a value.
        - ``stance``: the class.
        - ``estimate``, ``low``, ``high``: the share to report, from 0 to 1, and its 95% interval.
        - ``counted``: the share of the replies whose likeliest class it is, which understates a rare class.
        - ``replies``, ``threads``, ``labels``: how many the group has.
        - ``method``: "ppi" for the model corrected by labels, "labels" for those alone, or "model".
        - ``unit``: "thread" where the interval allows for threads, and "reply" where there are too few.
        - ``model``, ``model_version``: what read the replies.
        - ``caveat``: what the figures are, and what the interval leaves out.
        - ``source``: with ``by="story"``, the first post of the story's first thread.
    """
    with call() as inputs:
        paths = inputs.paths(data, claim)
        flags: dict[str, _binary.Flag] = {
            "json": True,
            "by": by,
            "labels": None if labels is None else inputs.paths(labels, name="labels"),
            "plot": None if plot is None else to_names(plot),
            "model": to_names(model),
            **to_options(claim, columns, skip_bad).given(),
        }
        with _binary.run(binary, "shares", flags, paths, inputs.remarks) as lines:
            return pd.DataFrame(
                {"group": group["group"] or None, "stance": stance, **group["shares"][stance]}
                | {name: group[name] for name in _GROUP}
                | ({"source": group.get("source")} if group.get("by") == "story" else {})
                for group in map(json.loads, lines)
                for stance in group["classes"]
            )


def sample(
    data: Data,
    n: int,
    *,
    seed: int = 1,
    claim: str | None = None,
    columns: Mapping[str, str] | None = None,
    skip_bad: bool = False,
    binary: StrPath | None = None,
) -> pd.DataFrame:
    """Draw ``n`` replies at random, for a person to label and for ``shares`` to take as ``labels``.

    The other arguments are those of ``predict``, and the seed decides the sample.

    Returns:
        A row a reply, in random order and with no guess:

        - ``thread_id``, ``id``: by which ``shares`` finds the reply again.
        - ``source_text``, ``in_answer_to``, ``text``: the thread's first post, the reply above, and the reply.
        - ``stance``: to fill in, from the top and skipping no row.
    """
    with call() as inputs:
        flags: dict[str, _binary.Flag] = {"sample": n, "seed": seed, **to_options(claim, columns, skip_bad).given()}
        with _binary.run(binary, "shares", flags, inputs.paths(data, claim), inputs.remarks) as table:
            rows = pd.read_csv(table, dtype="string", keep_default_na=False, na_values=[""])
    return rows.replace(_GUARD, "", regex=True)
