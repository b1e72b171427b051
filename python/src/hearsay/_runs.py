"""Training, scoring and comparing models."""

import itertools
import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from hearsay import _binary
from hearsay._inputs import Data, StrPath, call, to_names, to_options


@dataclass(frozen=True)
class Run:
    """A finished run. Give it as ``model``, or to ``compare``, as you would its folder.

    - ``path``: the folder, which has report.html.
    - ``metrics``: its metrics.json. Under "dev" are the figures on held-out data, as ``evaluate`` names them, and
      under "floors" those of a bag of words.
    """

    path: Path
    metrics: dict[str, Any] = field(repr=False)

    def __fspath__(self) -> str:
        return str(self.path)


def train(
    data: Data,
    *,
    out: StrPath | None = None,
    task: str = "A",
    recipe: str | None = None,
    labels: Sequence[str] = (),
    start: StrPath | None = None,
    settings: Mapping[str, str | float | bool] | None = None,
    seed: int | None = None,
    folds: StrPath | None = None,
    columns: Mapping[str, str] | None = None,
    skip_bad: bool = False,
    binary: StrPath | None = None,
) -> Run:
    """Train a model on labelled posts or threads, and score it on some that it has not seen.

    Args:
        data: Frames or paths with a column ``stance``, or a plain table of ``text`` and ``label``.
        out: The run's folder. By default it is a new one under runs/.
        task: "A" for the classes of posts, and "B" or "rumour" for those of threads.
        recipe: A name that ``pipeline recipes`` lists. In A the default is "head", which needs no libtorch.
        labels: Your own classes. They are taken from the data where none is a usual stance.
        start: "shipped" or a run to fine-tune, as with ``--from``.
        settings: Changes to the recipe, such as ``{"encoder": "multilingual"}``.
        seed, folds: As the flags of ``pipeline run``.
        columns, skip_bad, binary: As in ``predict``.
    """
    if recipe is None and start is None and task.upper() == "A":
        recipe = "head"
    new = (path for number in itertools.count(1) if not (path := Path("runs", f"model-{number}")).exists())
    folder = next(new) if out is None else Path(out).expanduser()
    changes = {
        **({"labels": labels if isinstance(labels, str) else ",".join(labels)} if labels else {}),
        **(settings or {}),
    }
    with call() as inputs:
        flags: dict[str, _binary.Flag] = {
            "data": inputs.paths(data),
            "out": folder,
            "task": task,
            "recipe": recipe,
            "from": None if start is None else to_names(start),
            "set": [f"{name}={value}" for name, value in changes.items()],
            "seed": seed,
            "folds": None if folds is None else to_names(folds),
            **to_options(None, columns, skip_bad).given(),
        }
        with _binary.run(binary, "run", flags, (), inputs.remarks):
            return Run(folder.absolute(), json.loads((folder / "metrics.json").read_bytes()))


def evaluate(
    data: Data,
    *,
    model: StrPath | Sequence[StrPath] = (),
    task: str | None = None,
    split: str | None = None,
    rename: Mapping[str, str] | None = None,
    columns: Mapping[str, str] | None = None,
    skip_bad: bool = False,
    binary: StrPath | None = None,
) -> dict[str, Any]:
    """Score a model on labelled data. The threads that it was trained on are scored apart.

    Args:
        data: As in ``train``.
        task: What gives the main figures, where the data has labels of both posts and threads.
        split: "train", "dev" or "test", to score only those threads.
        rename: New names for labels, in the data and the answers alike, such as ``{"agree": "support"}``.
        model, columns, skip_bad, binary: As in ``predict``.

    Returns:
        What ``pipeline evaluate --json`` prints:

        - ``accuracy``, ``macro_f1``, and their 95% ``intervals``.
        - ``count``, ``threads``: how many labels and threads these are of; ``missing``: how many got no answer.
        - ``classes``: each class's precision, recall and F1; ``confusion``: a row for each true class.
        - ``trained_on``: how many ``threads`` the model was trained on, ``of`` how many, and their ``figures``.
        - ``floor``: the figures of always answering ``floor_label``.
        - ``task``, ``data``, ``model``, ``model_version``: what was scored.
        - ``tags``, ``verdicts``, ``claim``, ``basis``: more accuracies, where the data has such labels.
    """
    with call() as inputs:
        flags: dict[str, _binary.Flag] = {
            "json": True,
            "data": inputs.paths(data),
            "model": to_names(model),
            "task": task,
            "split": split,
            "map": [f"{old}={new}" for old, new in (rename or {}).items()],
            **to_options(None, columns, skip_bad).given(),
        }
        with _binary.run(binary, "evaluate", flags, (), inputs.remarks) as printed:
            figures: dict[str, Any] = json.load(printed)
        return figures | {"data": figures["data"].replace(f"{inputs.folder}{os.sep}", "")}


def compare(
    first: StrPath, second: StrPath, *, split: str | None = None, binary: StrPath | None = None
) -> dict[str, Any]:
    """Compare two runs on the same held-out data: "folds", "dev" or "test", by default the first that both have.

    Returns:
        What ``pipeline compare --json`` prints: the ``split``, and under the task, which is ``a``, ``b`` or ``rumour``:

        - ``macro_f1``, ``accuracy``: each with the ``first`` run's figure, the ``second``'s, their ``difference``
          (second minus first) and its 95% ``interval``. A difference is clear where that leaves out zero.
        - ``count``, ``unit``: how many labels were compared, and what was resampled.
    """
    with (
        call() as inputs,
        _binary.run(
            binary, "compare", {"json": True, "split": split}, to_names([first, second]), inputs.remarks
        ) as out,
    ):
        compared: dict[str, Any] = json.load(out)
        return compared
