"""What callers give, made into what the binary and the server read."""

import datetime
import json
import os
import re
import tempfile
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from hearsay._errors import HearsayError, HearsayWarning

StrPath: TypeAlias = str | os.PathLike[str]
Input: TypeAlias = pd.DataFrame | StrPath
Data: TypeAlias = "Input | Sequence[Input] | pd.Series[str]"

# The column by which a post finds its row again.
ROW = "hearsay_row"

_FILE_OR_LINK = re.compile(r"(https?|at)://\S+|\S+\.(csv|tsv|jsonl?|ndjson|xlsx|parquet|txt|gz|zst|zip|xz|bz2)")
_LARGEST_EXACT_FLOAT = 2**53


class Options(NamedTuple):
    """How an input is read. The names are the server's fields and, with dashes, the binary's flags."""

    claim: str | None
    columns: str
    skip_bad: bool
    keep: str = ""

    def given(self) -> dict[str, str]:
        return {name: "true" if value is True else value for name, value in self._asdict().items() if value}


def to_options(claim: str | None, columns: Mapping[str, str] | None, skip_bad: bool) -> Options:
    return Options(claim, ",".join(f"{field}={name}" for field, name in (columns or {}).items()), skip_bad)


def to_names(names: StrPath | Sequence[StrPath]) -> list[str]:
    return [os.path.expanduser(name) for name in ([names] if isinstance(names, str | os.PathLike) else names)]


class Inputs:
    """The paths and links of one call. Its frames become files, which last as long as the call."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.frames: list[pd.DataFrame] = []
        self.texts = False  # the input was texts alone
        self.remarks: list[str] = []

    def paths(self, data: Data, claim: str | None = None, name: str = "frame", numbered: bool = False) -> list[str]:
        """Return a path or a link for each input. If numbered, the rows of the frames get the column ROW."""
        if isinstance(data, pd.Series) or (claim is not None and _are_texts(data)):
            data, self.texts = pd.DataFrame({"text": data}, dtype=object), True
        inputs = list(data) if isinstance(data, Sequence) and not isinstance(data, str) else [data]
        if not inputs:
            raise HearsayError("there is no input")
        paths = []
        for number, item in enumerate(inputs, 1):
            if isinstance(item, pd.DataFrame):
                path = self.folder / (f"{name}.jsonl" if len(inputs) == 1 else f"{name}-{number}.jsonl")
                first = sum(map(len, self.frames))
                _write_frame(
                    item.assign(**{ROW: [f"#{first + i}" for i in range(len(item))]}) if numbered else item, path
                )
                self.frames.append(item)
                paths.append(str(path))
            elif isinstance(item, str | os.PathLike):
                paths.append(os.path.expanduser(item))
            else:
                raise TypeError(f"an input must be a DataFrame, texts, a path or a link, not {type(item).__name__}")
        return paths


@contextmanager
def call() -> Iterator[Inputs]:
    """Yield a call's inputs. Its remarks become warnings, and no message names the temporary folder."""
    with tempfile.TemporaryDirectory(prefix="hearsay-") as folder:
        inputs = Inputs(Path(folder))
        try:
            yield inputs
        except HearsayError as error:
            raise HearsayError(str(error).replace(folder + os.sep, "")) from None
        for remark in inputs.remarks:
            warnings.warn(remark.replace(folder + os.sep, ""), HearsayWarning, stacklevel=4)


def _are_texts(data: Data) -> bool:
    """Tell a list of replies from a list of files and links."""
    if isinstance(data, str) or not isinstance(data, Sequence) or not data:
        return False
    return all(isinstance(item, str) for item in data) and not all(
        _FILE_OR_LINK.fullmatch(str(item)) or os.path.exists(os.path.expanduser(str(item))) for item in data
    )


def _write_frame(frame: pd.DataFrame, path: Path) -> None:
    """Write JSON Lines, in which text needs no guard. DataFrame.to_json would round ids that are floats."""
    if frame.empty:
        raise HearsayError("the frame is empty")
    if levels := [name for name in frame.index.names if name is not None and name not in frame.columns]:
        frame = frame.reset_index(levels)
    names = [str(name) for name in frame.columns]
    if repeated := [name for name in names if names.count(name) > 1]:
        raise HearsayError(f'the frame has two columns named "{repeated[0]}"')
    with path.open("w", encoding="ascii") as file:
        for row in frame.itertuples(index=False, name=None):
            print(json.dumps(dict(zip(names, map(_plain, row), strict=True))), file=file)


def _plain(cell: object) -> object:
    """Return a cell in JSON's types."""
    if isinstance(cell, np.datetime64):
        cell = pd.Timestamp(cell)
    elif isinstance(cell, np.ndarray | np.generic):
        cell = cell.tolist()
    match cell:
        case None | str() | int():
            return cell
        case _ if cell is pd.NA or cell is pd.NaT:
            return None
        case float() if not np.isfinite(cell):
            return None
        case float():  # one empty cell makes floats of a column of ids
            return int(cell) if cell.is_integer() and abs(cell) < _LARGEST_EXACT_FLOAT else cell
        case datetime.date():
            return cell.isoformat()
        case dict():
            return {str(name): _plain(value) for name, value in cell.items()}
        case list() | tuple():
            return [_plain(value) for value in cell]
    return str(cell)
