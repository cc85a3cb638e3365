"""Prints a seeded sample of compiled prose rules, each with its IR in English, to be judged.

Usage: python tools/fidelity_sample.py CORPUS SEED
"""

import random
import sys

from warlex import load_corpus
from warlex.model.base import EQUIPMENT_KINDS
from warlex.render import render

SIZE = 150


def compiled_texts(folder: str) -> dict[tuple[str, str], str]:
    """Each distinct compiled text of each edition's newest snapshot, as an entry to judge."""
    with load_corpus(folder) as corpus:
        return {
            (
                rule.kind,
                wording.text,
            ): f"({rule.kind}: {rule.name})\nTEXT: {wording.text}\nIR: {render(wording.ir)}"
            for edition in ("10e", "11e")
            for rule in corpus.snapshot(edition).record.rules
            for wording in rule.wordings
            if wording.status == "compiled" and wording.ir and rule.kind not in EQUIPMENT_KINDS
        }


if __name__ == "__main__":
    entries = compiled_texts(sys.argv[1])
    print(f"{SIZE} of {len(entries)} texts\n")
    for number, key in enumerate(random.Random(int(sys.argv[2])).sample(sorted(entries), SIZE), 1):
        print(f"### {number} {entries[key]}\n")
