"""Macro-F1 and training time at 50, 200 and 1,000 labels: the recipes head and bag, and SetFit.

    python bench/labels/curve.py run CORPORA_FOLDER METHOD SEED...
    python bench/labels/curve.py report

`run` adds to results/few-labels.jsonl what it lacks. `report` draws docs/few-labels.svg and prints the table.
"""

import itertools
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pandas as pd
from corpora import PIPELINE, ROOT, Thread, labelled_replies, unseen, with_replies, write

RESULTS = ROOT / "results" / "few-labels.jsonl"
SIZES = (50, 200, 1000)
SCORED_REPLIES = 15  # of each thread, which bounds the cost
SETFIT_BACKBONE = "sentence-transformers/all-MiniLM-L6-v2"
SETFIT_ITERATIONS = 20  # as in its paper: 40 pairs a label
SETFIT_STEPS = 125  # of 16 pairs: the whole epoch at 50 labels


def by_hearsay(recipe: str, train: list[Thread], test: list[Thread], seed: int, folder: Path) -> dict[str, float]:
    # Other names for the classes, so that they are the user's own and the head starts from nothing.
    for name, threads in (("train", train), ("test", test)):
        write(folder / f"{name}.jsonl", threads, prefix="my-")
    classes = sorted({"my-" + reply["stance"] for _, reply in labelled_replies(train + test)})
    settings = ["labels=" + ",".join(classes), "train_on=train+dev", "floor=false", f"seed={seed}"]
    command = [PIPELINE, "run", "--task=A", f"--recipe={recipe}", "--data=train.jsonl", "--out=run"]
    before = os.times()
    subprocess.run(command + [f"--set={setting}" for setting in settings], cwd=folder, check=True)
    after = os.times()
    command = [PIPELINE, "evaluate", "--model=run", "--data=test.jsonl", "--json"]
    scores = json.loads(subprocess.check_output(command, cwd=folder))
    assert scores["count"] == len(labelled_replies(test)), "the model was trained on some of the test threads"
    seconds = after.children_user + after.children_system - before.children_user - before.children_system
    return {"macro_f1": scores["macro_f1"], "seconds": seconds}


def by_setfit(train: list[Thread], test: list[Thread], seed: int, folder: Path) -> dict[str, float]:
    import torch
    from datasets import Dataset
    from setfit import SetFitModel, Trainer, TrainingArguments
    from sklearn.metrics import f1_score

    def columns(threads: list[Thread]) -> dict[str, list[str]]:
        replies = [reply for _, reply in labelled_replies(threads)]
        return {"text": [reply["text"] for reply in replies], "label": [reply["stance"] for reply in replies]}

    torch.set_num_threads(1)
    # Our two recipes weigh the classes equally, which macro-F1 rewards.
    model = SetFitModel.from_pretrained(SETFIT_BACKBONE, head_params={"class_weight": "balanced"})
    model.model_body.max_seq_length = 96
    arguments = TrainingArguments(
        output_dir=str(folder),
        num_iterations=SETFIT_ITERATIONS,
        max_steps=SETFIT_STEPS,
        seed=seed,
        save_strategy="no",
        report_to="none",
    )
    with torch.autocast("cpu", torch.bfloat16, cache_enabled=False):
        started = time.process_time()
        Trainer(model=model, args=arguments, train_dataset=Dataset.from_dict(columns(train))).train()
        seconds = time.process_time() - started
        predicted = model.predict(columns(test)["text"])
    return {"macro_f1": f1_score(columns(test)["label"], predicted, average="macro"), "seconds": seconds}


def run(corpora: Path, method: str, seeds: list[int]) -> None:
    # The ends of the curve come first, so that a run that is stopped has the most telling cells.
    for seed, size, corpus in itertools.product(seeds, (50, 1000, 200), ("reddit-agreement", "covid-rumour")):
        cell = {"corpus": corpus, "method": method, "labels": size, "seed": seed}
        if any(cell.items() <= row.items() for row in results()):
            continue
        pool, test = unseen(corpora, corpus)
        test = with_replies([pair for thread in test for pair in labelled_replies([thread])[:SCORED_REPLIES]])
        replies = labelled_replies(pool)
        random.Random(seed).shuffle(replies)
        with tempfile.TemporaryDirectory() as folder:
            job = with_replies(replies[:size]), test, seed, Path(folder)
            cell |= by_setfit(*job) if method == "setfit" else by_hearsay(method, *job)
        with RESULTS.open("a") as file:
            print(json.dumps(cell | {"scored": len(labelled_replies(test))}), file=file)


def results() -> list[dict[str, object]]:
    return [json.loads(line) for line in RESULTS.read_text().splitlines()] if RESULTS.exists() else []


def report() -> None:
    import matplotlib.pyplot as plt

    cells = pd.DataFrame(results()).groupby(["corpus", "method", "labels"])
    table = cells.agg(f1=("macro_f1", "mean"), sd=("macro_f1", "std"), seeds=("seed", "size"), s=("seconds", "mean"))
    print(table.round(3).to_string())
    plt.rcParams |= {"svg.fonttype": "none", "svg.hashsalt": "hearsay"}
    figure, plots = plt.subplots(1, 2, figsize=(8, 3.2), sharey=True, layout="constrained")
    for plot, corpus in zip(plots, table.index.unique("corpus"), strict=True):
        for method, marker in (("head", "o"), ("setfit", "s"), ("bag", "^")):
            line = table.loc[corpus, method]
            plot.errorbar(line.index, line.f1, line.sd, marker=marker, capsize=3, label=method)
        plot.set(title=corpus, xscale="log", xlabel="labels")
        plot.set_xticks(SIZES, map(str, SIZES))
        plot.minorticks_off()
    plots[0].set_ylabel("macro-F1")
    plots[0].legend()
    figure.savefig(ROOT / "docs" / "few-labels.svg", metadata={"Date": None})


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["run", corpora, method, *seeds]:
            run(Path(corpora), method, [int(seed) for seed in seeds])
        case ["report"]:
            report()
        case _:
            sys.exit(__doc__)
