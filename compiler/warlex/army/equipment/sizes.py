"""The ways to make up a unit that agree with what a list says of its models."""

from collections.abc import Iterator, Mapping
from itertools import islice, product

from warlex.army.equipment.armoury import Armoury
from warlex.army.names import listed
from warlex.model.ir.equipment.composition import ModelCount, ModelsRequire, UnitMaximum

# The number of models of each name.
Counts = dict[str, int]
_MOST_LINEUPS = 20_000


def fitting_counts(armoury: Armoury, named: Mapping[str, int], total: int | None) -> list[Counts]:
    """Each legal line-up with `total` models and at least the `named` ones, the smallest first."""
    return [
        counts
        for counts in _all_counts(armoury)
        if total in (None, sum(counts.values())) and all(counts.get(m, 0) >= n for m, n in named.items())
    ]


def describe_sizes(armoury: Armoury) -> str:
    """Such as "5 to 10" or "10 or 20"."""
    runs: list[list[int]] = []
    for size in sorted({sum(counts.values()) for counts in _all_counts(armoury)}):
        if runs and runs[-1][-1] == size - 1:
            runs[-1][1:] = [size]
        else:
            runs.append([size])
    return listed((" to ".join(map(str, run)) for run in runs), "or")


def _all_counts(armoury: Armoury) -> list[Counts]:
    most = [maximum.most for maximum, _ in armoury.nodes(UnitMaximum)]
    requirements = [requirement for requirement, _ in armoury.nodes(ModelsRequire)]
    allowed = (
        counts
        for counts in islice(_expanded(armoury), _MOST_LINEUPS)
        if counts
        and all(sum(counts.values()) <= limit for limit in most)
        and all(
            _has(armoury, counts, r.requires) or not _has(armoury, counts, r.models) for r in requirements
        )
    )
    return sorted(allowed, key=lambda counts: sum(counts.values()))


def _expanded(armoury: Armoury) -> Iterator[Counts]:
    for lineup in armoury.lineups:
        for numbers in product(*(range(row.least, row.most + 1) for row in lineup.models)):
            counts: Counts = {}
            for row, number in zip(lineup.models, numbers, strict=True):
                if number:
                    counts[row.name] = counts.get(row.name, 0) + number
            yield counts


def _has(armoury: Armoury, counts: Counts, wanted: ModelCount) -> bool:
    return sum(counts.get(name, 0) for name in armoury.models_like(wanted.name)) >= max(wanted.least, 1)
