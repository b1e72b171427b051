"""From an export to a plot of shares with error bars.

    python examples/shares.py export.jsonl sample.csv shares.png

The first run draws a random sample of the replies into sample.csv. Fill in its column stance, and run it again.
"""

import argparse
from pathlib import Path

import matplotlib.pyplot as plt

import hearsay

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("export", type=Path)
parser.add_argument("sample", type=Path)
parser.add_argument("picture", type=Path)
parser.add_argument("--by", help="thread, story, day or a column of the export")
parser.add_argument("--model", default=(), help="a run, in place of the model that ships")
arguments = parser.parse_args()

if not arguments.sample.exists():
    hearsay.sample(arguments.export, 200).to_csv(arguments.sample, index=False)
    parser.exit(message=f"Fill in the column stance of {arguments.sample}, and run this again.\n")

shares = hearsay.shares(arguments.export, by=arguments.by, labels=arguments.sample, model=arguments.model)
print(shares[["group", "stance", "estimate", "low", "high", "labels"]].round(3).to_string(index=False))

figure, plot = plt.subplots(layout="constrained")
groups = shares.group.fillna("(none)").unique()
for number, (stance, rows) in enumerate(shares.groupby("stance", sort=False)):
    places = [place + 0.1 * number for place in range(len(groups))]
    errors = [100 * (rows.estimate - rows.low), 100 * (rows.high - rows.estimate)]
    plot.errorbar(places, 100 * rows.estimate, errors, fmt="o", capsize=3, label=stance)
plot.set_xticks([place + 0.05 * (shares.stance.nunique() - 1) for place in range(len(groups))], groups)
plot.set(ylabel="% of replies, with 95% interval", title=f"Model {shares.model[0]} ({shares.model_version[0]})")
plot.legend()
figure.savefig(arguments.picture)
