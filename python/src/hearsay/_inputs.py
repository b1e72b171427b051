"""What callers give, made into what the binary and the server read."""

import datetime
import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from hearsay._errors import HearsayError

StrPath: TypeAlias = str | os.PathLike[str]
Input: TypeAlias = pd.DataFrame | StrPath

_LARGEST_EXACT_FLOAT = 2**53


class Options(NamedTuple):
    """How an input is read. The names are the server's fields and, with dashes, the binary's flags."""

    claim: str | None
    columns: str
    skip_bad: bool

    def given(self) -> dict[str, str]:
        return {name: "true" if value is True else value for name, value in self._asdict().items() if value}


def to_paths(data: Input | Sequence[Input], folder: Path) -> list[str]:
    """Return a path or a link for each input. Frames become files in folder."""
    inputs = list(data) if isinstance(data, Sequence) and not isinstance(data, str) else [data]
    if not inputs:
        raise HearsayError("there is no input")
    paths = []
    for number, item in enumerate(inputs, 1):
        if isinstance(item, pd.DataFrame):
            path = folder / ("frame.jsonl" if len(inputs) == 1 else f"frame-{number}.jsonl")
            _write_frame(item, path)
            paths.append(str(path))
        elif isinstance(item, str | os.PathLike):
            paths.append(os.path.expanduser(item))
        else:
            raise TypeError(f"an input must be a DataFrame, a path or a link, not {type(item).__name__}")
    return paths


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
