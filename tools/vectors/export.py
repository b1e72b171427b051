"""Writes a spaCy model's word vectors to standard output in GloVe's text form, for the setting `vectors`.

python tools/vectors/export.py en_core_web_lg > vectors.txt
"""

import sys
from collections.abc import Iterator

import spacy

# The standard deviation of GloVe's entries, which the recurrent networks expect. Other tables are scaled to it.
SPREAD = 0.4


def lines(model: str) -> Iterator[str]:
    """Yields each word once, in lower case and in the table's order, which puts frequent words first."""
    vocabulary = spacy.load(model, enable=[]).vocab
    table = vocabulary.vectors.data * (SPREAD / vocabulary.vectors.data.std())
    layout = "%s" + " %.2f" * table.shape[1] + "\n"
    seen: set[str] = set()
    for key, row in vocabulary.vectors.key2row.items():
        word = vocabulary.strings[key].lower()
        if word not in seen and word.split() == [word]:
            seen.add(word)
            yield layout % (word, *table[row].tolist())


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    sys.stdout.buffer.writelines(line.encode() for line in lines(sys.argv[1]))
