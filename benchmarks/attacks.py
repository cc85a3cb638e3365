"""Times the same real attacks in warlex and in wh40kdc's cruncher, and prints the seconds as JSON."""

import json
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from importlib import import_module
from random import Random
from statistics import median

from warlex import attack_odds, load_corpus
from warlex.play.table.equipment import equipment_of
from warlex.store import Snapshot, Weapon

Attack = Callable[[], object]

_ATTACKS = 200
_TURNS = 15


def main() -> None:
    with load_corpus(sys.argv[1]) as drawn_from, load_corpus(sys.argv[1]) as corpus:
        pairs = _pairs(drawn_from.snapshot("11e"), corpus.snapshot("11e"))
        ours, theirs = zip(*(next(pairs) for _ in range(_ATTACKS)), strict=True)
        first = _seconds(ours)
        _seconds(theirs)
        turns = [(_seconds(ours), _seconds(theirs)) for _ in range(_TURNS)]
    warlex, wh40kdc = map(median, zip(*turns, strict=True))
    print(json.dumps({"first": first, "warlex": warlex, "wh40kdc": wh40kdc}))


def _pairs(snapshot: Snapshot, unread: Snapshot) -> Iterator[tuple[Attack, Attack]]:
    """Random attacks whose unit, weapon and target both have. `unread` is the same snapshot, to be timed."""
    # It is installed only for the benchmarks.
    crunch, data = (
        import_module("wh40kdc.cruncher.engine").crunch,
        import_module("wh40kdc").Dataset.embedded(),
    )
    units = {each.raw["name"].casefold(): each for each in data.units.all}
    sheets = [
        each for each in snapshot.datasheets if each.mode == "standard" and each.name.casefold() in units
    ]
    by_id, random = {each.id: each for each in unread.datasheets}, Random(0)
    while True:
        sheet, target = random.choice(sheets), random.choice(sheets)
        known = {each.raw["name"].casefold(): each.raw for each in units[sheet.name.casefold()].weapons}
        shared = [each for each in sheet.weapons or () if each.name.casefold() in known and not each.profile]
        if not shared:
            continue
        weapon = random.choice(shared)
        count = _carried(weapon)
        question = {
            "attacker": {"weapon": known[weapon.name.casefold()], "profileIndex": 0},
            "target": {"unit": units[target.name.casefold()].raw, "profileIndex": 0},
            "modelsFiring": count,
            "buffs": [],
            "context": {"phase": "fight" if weapon.kind == "melee" else "shooting"},
        }
        own = unread.get(weapon.id)
        assert isinstance(own, Weapon)
        yield (
            partial(attack_odds, by_id[sheet.id], own, by_id[target.id], count),
            partial(crunch, question, data),
        )


def _carried(weapon: Weapon) -> int:
    """As many as the smallest unit starts with, or one."""
    assert weapon.datasheet
    equipment = equipment_of(weapon.datasheet)
    counts = (
        models.count * count
        for models in equipment.default_models(None)
        for item, count in models.wargear.items()
        if weapon.record in equipment.profiles(item)
    )
    return sum(counts) or 1


def _seconds(attacks: Sequence[Attack]) -> float:
    start = time.process_time()
    for attack in attacks:
        attack()
    return time.process_time() - start


if __name__ == "__main__":
    main()
