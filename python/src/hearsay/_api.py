import json
import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from hearsay import _binary, _server
from hearsay._frames import Result, to_frames
from hearsay._inputs import ROW, Data, StrPath, call, to_names, to_options
from hearsay._rows import with_own_rows
from hearsay._saved import read_saved


def predict(
    data: Data,
    *,
    model: StrPath | Sequence[StrPath] = (),
    claim: str | None = None,
    columns: Mapping[str, str] | None = None,
    skip_bad: bool = False,
    stories: bool = False,
    fact_checks: StrPath | None = None,
    out: StrPath | None = None,
    binary: StrPath | None = None,
    server: str | None = None,
    secret: str | None = None,
) -> Result:
    """Give each post a stance and each thread a verdict.

    Args:
        data: A DataFrame with a row a post, a path or a link; or several, which are read as one input.
            A Series of strings is replies, and so is a list of strings that comes with ``claim``.
        model: "fast", "multilingual" or finished runs, to use in place of the usual model.
        claim: The claim that the replies speak of, where the input lacks it.
        columns: The column that holds a field, such as ``{"text": "Kommentar"}``, where its name is unusual.
        skip_bad: Leave out a bad record with a warning, and go on.
        stories: Group the threads by their rumour, which adds ``story`` and ``story_verdict``.
        fact_checks: A folder that ``pipeline fact-checks add`` has filled, which adds each thread's best match.
        out: A folder that keeps finished parts, so that the same call goes on after a stop.
        binary: The path of ``pipeline``. By default ``$HEARSAY_BINARY``, or else the one in this package.
        server: The address of a ``pipeline serve`` to ask in place of the binary.
        secret: That server's secret, where it asks users to sign in. By default ``$HEARSAY_SECRET``.

    Returns:
        The posts and the threads; ``help(hearsay.Result)`` describes their columns. A frame's own columns and
        index come back with its posts, so that ``frame.join(posts.stance)`` works.

    Raises:
        HearsayError: With the message of the binary or the server. A frame's row N is its "line N", from 1.
    """
    if server is not None and (to_names(model) or out is not None or binary is not None):
        raise ValueError("a server has its own model and keeps no parts: give it no model, out or binary")
    if server is not None and (stories or fact_checks is not None):
        raise ValueError("a server has its own stories and fact-checks: give it no stories or fact_checks")
    with call() as inputs:
        paths = inputs.paths(data, claim, numbered=True)
        options = to_options(claim, columns, skip_bad)._replace(keep=ROW if inputs.frames else "")
        if server is not None:
            readings, remarks = _server.predict(server, secret, paths, options)
            inputs.remarks += remarks
            result = to_frames(readings)
        else:
            folder = None if out is None else os.path.expanduser(out)
            flags: dict[str, _binary.Flag] = {
                "json": True,
                "model": to_names(model),
                "out": folder,
                "stories": stories,
                "fact_checks": None if fact_checks is None else to_names(fact_checks),
                **options.given(),
            }
            with _binary.run(binary, "predict", flags, paths, inputs.remarks) as lines:
                result = to_frames(map(json.loads, lines) if folder is None else read_saved(Path(folder)))
        return Result(with_own_rows(result.posts, inputs.frames, inputs.texts), result.threads)


def read(path: StrPath) -> Result:
    """Load what ``pipeline predict`` wrote as JSON Lines: a file from ``--json``, or a finished folder of ``--out``."""
    posts, threads = to_frames(read_saved(Path(path)))
    return Result(posts.drop(columns=ROW, errors="ignore"), threads)
