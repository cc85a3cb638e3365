"""Prints a seeded sample of compiled prose rules, each with its IR, to be judged.

Usage: python tools/fidelity_sample.py CORPUS SEED
       python tools/fidelity_sample.py CORPUS army    (every compiled army rule)
"""

import random
import sys

from warlex import load_corpus
from warlex.model.base import DEFINING_KINDS, EQUIPMENT_KINDS
from warlex.model.ir import dump
from warlex.report.parse import tree_lines

SIZE = 200
# Army and detachment rules are the least safe, and too few to show in a plain draw.
LONG_ONES = 40

Key = tuple[str, str]


def compiled_texts(folder: str) -> dict[Key, str]:
    """Each distinct compiled text of each edition's newest snapshot, as an entry to judge."""
    with load_corpus(folder) as corpus:
        return {
            (rule.kind, wording.text): "\n".join(
                [
                    f"({rule.kind}: {rule.name}{''.join(f' [{tag}]' for tag in rule.tags.flags)})",
                    f"TEXT: {wording.text}",
                    *tree_lines(dump(wording.ir, spans=False), 0),
                ]
            )
            for edition in ("10e", "11e")
            for rule in corpus.snapshot(edition).record.rules
            for wording in rule.wordings
            if wording.status == "compiled" and wording.ir and rule.kind not in EQUIPMENT_KINDS
        }


def draw(keys: list[Key], seed: int) -> list[Key]:
    dice = random.Random(seed)
    drawn = dice.sample([key for key in keys if key[0] in DEFINING_KINDS], LONG_ONES)
    drawn += dice.sample([key for key in keys if key[0] not in DEFINING_KINDS], SIZE - LONG_ONES)
    dice.shuffle(drawn)
    return drawn


if __name__ == "__main__":
    folder, seed = sys.argv[1:]
    entries = compiled_texts(folder)
    keys = sorted(entries)
    chosen = [key for key in keys if key[0] == "army_rule"] if seed == "army" else draw(keys, int(seed))
    print(f"{len(chosen)} of {len(entries)} texts\n")
    for number, key in enumerate(chosen, 1):
        print(f"### {number} {entries[key]}\n")
