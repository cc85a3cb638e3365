"""Prints a unit's weapons, and what its abilities are made of.

python examples/unit_summary.py output "Ember Guard"
"""

import sys

import warlex
from warlex.model.ir import Node, walk
from warlex.model.values import Dice


def average(value: int | Dice | None) -> float | None:
    return value.count * (value.sides + 1) / 2 + value.bonus if isinstance(value, Dice) else value


def main(folder: str, unit: str) -> None:
    with warlex.load_corpus(folder) as corpus:
        datasheet = corpus.datasheet(unit)
        print(f"{datasheet.name} ({datasheet.faction}, {datasheet.snapshot})")

        # None is unknown, here and everywhere in the API.
        for weapon in datasheet.weapons or ():
            attacks, damage = average(weapon.attacks), average(weapon.damage)
            total = "unknown" if attacks is None or damage is None else f"{attacks * damage:g}"
            print(f"  {weapon.full_name}: {total} damage on average, if every attack gets through")

        for rule in datasheet.abilities:
            kinds = dict.fromkeys(node.kind for node in walk(rule.ir) if isinstance(node, Node))
            print(f"  {rule.name} [{rule.status}]: {', '.join(kinds)}")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
