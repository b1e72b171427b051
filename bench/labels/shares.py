"""Has the shipped model read the threads that it did not learn from, and checks `pipeline shares` against ppi-python.

    python bench/labels/shares.py CORPORA_FOLDER OUT_FOLDER

It leaves a CSV of each corpus in OUT_FOLDER, for bench/labels/intervals.
"""

import json
import subprocess
import sys
from pathlib import Path

import pandas as pd
from corpora import PIPELINE, unseen, write
from ppi_py import ppi_mean_pointestimate

LABELS = 200


def largest_difference(saved: Path, seed: int) -> float:
    posts = pd.read_csv(
        saved, dtype={"thread_id": str, "id": str, "text": str}, keep_default_na=False, low_memory=False
    )
    replies = posts[(posts.parent_id != "") & ~posts.text.str.strip().isin(["", "[deleted]", "[removed]"])]
    sample, labels = replies[replies.review != ""].sample(LABELS, random_state=seed), saved.with_suffix(".labels.csv")
    sample[["thread_id", "id", "stance"]].to_csv(labels, index=False)
    command = [PIPELINE, "shares", saved, "--labels", labels, "--json"]
    ours = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)["shares"]
    differences = []
    for name, share in ours.items():
        gold, p = (sample.stance == name).to_numpy(float), replies[f"p_{name}"]
        theirs = ppi_mean_pointestimate(gold, p[sample.index].to_numpy(), p.drop(sample.index).to_numpy())
        differences.append(abs(theirs.item() - share["estimate"]))
    return max(differences)


corpora, out = map(Path, sys.argv[1:])
out.mkdir(parents=True, exist_ok=True)
for corpus in ("covid-rumour", "reddit-agreement", "disbelief"):
    threads, saved = out / f"{corpus}.jsonl", out / f"{corpus}.csv"
    if not saved.exists():
        write(threads, sum(unseen(corpora, corpus), []))
        saved.write_bytes(subprocess.check_output([PIPELINE, "predict", threads, "--csv"]))
    print(f"{corpus}: at most {max(largest_difference(saved, seed) for seed in range(3)):.0e} from ppi-python")
