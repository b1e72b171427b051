"""Writes the files beside it, in both of torch.save's formats."""

from collections import OrderedDict
from pathlib import Path

import torch

HERE: Path = Path(__file__).parent


class Greeting:
    def __reduce__(self) -> tuple[object, tuple[str]]:
        return print, ("hello",)


numbers = torch.arange(12.0).reshape(3, 4)
state = OrderedDict(
    plain=numbers,
    turned=numbers.T,
    row=numbers[1],
    half=numbers.half(),
    brain=numbers.bfloat16(),
    parameter=torch.nn.Parameter(numbers + 1),
    ids=torch.arange(3).expand(1, -1),
    scalar=torch.tensor(7.0),
    empty=torch.zeros(0),
)
state._metadata = {"": {"version": 1}}
torch.save(state, HERE / "zip.bin")
torch.save(dict(state), HERE / "older.bin", _use_new_zipfile_serialization=False)
torch.save({"plain": numbers, "other": Greeting()}, HERE / "code.bin")
