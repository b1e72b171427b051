import os
import tempfile
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path

from hearsay import _binary, _server
from hearsay._errors import HearsayError, HearsayWarning
from hearsay._frames import Result, to_frames
from hearsay._inputs import Input, Options, StrPath, to_paths
from hearsay._saved import read_saved


def predict(
    data: Input | Sequence[Input],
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

    Raises:
        HearsayError: With the message of the binary or the server. A frame's row N is its "line N", from 1.
    """
    models = [model] if isinstance(model, str | os.PathLike) else list(model)
    if server is not None and (models or out is not None or binary is not None):
        raise ValueError("a server has its own model and keeps no parts: give it no model, out or binary")
    flags = ["--stories"] if stories else []
    if fact_checks is not None:
        flags.append(f"--fact-checks={os.path.expanduser(fact_checks)}")
    if server is not None and flags:
        raise ValueError("a server has its own stories and fact-checks: give it no stories or fact_checks")
    options = Options(claim, ",".join(f"{field}={name}" for field, name in (columns or {}).items()), skip_bad)
    with tempfile.TemporaryDirectory(prefix="hearsay-") as folder:

        def as_given(message: str) -> str:
            return message.replace(folder + os.sep, "")

        paths = to_paths(data, Path(folder))
        try:
            if server is None:
                result, remarks = _binary.predict(binary, paths, options, models, out, flags)
            else:
                readings, remarks = _server.predict(server, secret, paths, options)
                result = to_frames(readings)
        except HearsayError as error:
            raise HearsayError(as_given(str(error))) from None
        for remark in remarks:
            warnings.warn(as_given(remark), HearsayWarning, stacklevel=2)
    return result


def read(path: StrPath) -> Result:
    """Load what ``pipeline predict`` wrote as JSON Lines: a file from ``--json``, or a finished folder of ``--out``."""
    return to_frames(read_saved(Path(path)))
