"""Finds a choice of options for each model that adds up to the wargear that a list gives."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

from warlex.army.equipment.armoury import Armoury, Gear
from warlex.army.equipment.defaults import Models, Wargear, default_models, merged
from warlex.army.equipment.sizes import Counts
from warlex.army.equipment.variants import Allowance, Budget, Outfitter, Variant

# How many of each item the models of one name have together. Under no name, any model can have it.
Listed = Mapping[tuple[str | None, Gear], int]
Numbers = tuple[int, ...]
_STEPS_TO_START = 200


@dataclass(frozen=True)
class _Choice:
    """One variant of one sort of model, in terms of the list."""

    sort: int
    wargear: Wargear
    # For each item: how many, how many of those the list must show, and the places where it can.
    needs: tuple[tuple[int, int, Numbers], ...]
    uses: tuple[tuple[int, int], ...]

    @cached_property
    def supplies(self) -> dict[int, int]:
        """The most that it can account for at each place."""
        return {at: count for count, _, places in self.needs for at in places}


def find_models(
    armoury: Armoury, counts: Counts, listed: Listed, budget: Budget, *, exact: bool
) -> list[Models] | None:
    """Legal models with just the listed wargear or, unless `exact`, with that and what a list leaves out.

    Raises TooManyWaysError when the budget runs out.
    """
    budget.spend(_STEPS_TO_START)
    wanted: Wargear = Counter()
    for (_, gear), count in listed.items():
        wanted[gear] += count
    sorts = default_models(armoury, counts)
    outfitter = Outfitter(armoury, counts, wanted, budget)
    variants = [outfitter.variants(models) for models in sorts]
    places, allowances = list(listed), list(outfitter.allowances)
    for agreed in _agreements(outfitter, sorts, variants):
        choices = [
            choice
            for sort, models in enumerate(sorts)
            for variant in agreed[sort]
            if (choice := _choice(sort, models, variant, places, allowances, outfitter, exact=exact))
        ]
        search = _Search(budget)
        numbers = tuple(models.count for models in sorts)
        found = search.run(choices, numbers, tuple(listed.values()), tuple(outfitter.allowances.values()))
        if found is not None:
            found.sort(key=lambda choice: choice.sort)
            return merged([Models(sorts[choice.sort].name, 1, choice.wargear) for choice in found])
    return None


def _agreements(
    outfitter: Outfitter, sorts: list[Models], variants: list[list[Variant]]
) -> Iterator[list[list[Variant]]]:
    """An option for all models is taken by all that can, or by none. Gives the variants for each way."""
    taken = {at for found in variants for variant in found for at in variant.options}
    joint = sorted(at for at in taken if outfitter.options[at].holder.which == "all")
    for number in range(len(joint) + 1):
        for agreed in combinations(joint, number):
            yield [
                [
                    variant
                    for variant in found
                    if all(at in agreed or at not in variant.options for at in joint)
                    and not any(outfitter.could_still_take(variant, at, models) for at in agreed)
                ]
                for models, found in zip(sorts, variants, strict=True)
            ]


def _choice(
    sort: int,
    models: Models,
    variant: Variant,
    places: list[tuple[str | None, Gear]],
    allowances: list[Allowance],
    outfitter: Outfitter,
    *,
    exact: bool,
) -> _Choice | None:
    needs = []
    for gear, count in variant.wargear.items():
        # The unit's own wargear can be listed under any of its models.
        own = [
            at for at, (name, g) in enumerate(places) if g is gear and name and models.name in (name, None)
        ]
        shown = (*own, *(at for at, place in enumerate(places) if place == (None, gear)))
        # A list can leave out default wargear, and all of an item that comes with another.
        least = count if exact else max(count - models.wargear[gear], 0) if shown else 0
        if least and not shown:
            return None
        if shown:
            needs.append((count, least, shown))
    uses = tuple((allowances.index(key), count) for key, count in outfitter.uses(variant).items())
    return _Choice(sort, variant.wargear, tuple(needs), uses)


class _Search:
    """Depth first: it takes the item that the fewest choices can supply, and tries each of those."""

    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._failed: set[tuple[Numbers, Numbers, Numbers]] = set()

    def run(
        self, choices: list[_Choice], models: Numbers, items: Numbers, allowed: Numbers
    ) -> list[_Choice] | None:
        """Choices for the models that are left, which use up the items that are left."""
        if not any(models):
            return None if any(items) else []
        if (state := (models, items, allowed)) in self._failed:
            return None
        self._budget.spend(len(choices) + 5)
        possible = [
            (choice, rest)
            for choice in choices
            if models[choice.sort]
            and all(count <= allowed[at] for at, count in choice.uses)
            and (rest := _without(items, choice)) is not None
        ]
        choices = [choice for choice, _ in possible]
        for choice, rest in _branches(possible, models, items):
            fewer = _less(models, ((choice.sort, 1),))
            if (found := self.run(choices, fewer, rest, _less(allowed, choice.uses))) is not None:
                return [choice, *found]
        self._failed.add(state)
        return None


def _branches(
    possible: list[tuple[_Choice, Numbers]], models: Numbers, items: Numbers
) -> list[tuple[_Choice, Numbers]]:
    """The fewest choices of which any answer must have one."""
    sets = [[pair for pair in possible if pair[0].sort == sort] for sort, left in enumerate(models) if left]
    if not all(sets):
        return []
    of_sorts = sets.copy()
    for at, left in enumerate(items):
        if not left:
            continue
        if sum(models[of[0][0].sort] * max(c.supplies.get(at, 0) for c, _ in of) for of in of_sorts) < left:
            return []
        sets.append([pair for pair in possible if at in pair[0].supplies])
    return min(sets, key=len)


def _without(items: Numbers, choice: _Choice) -> Numbers | None:
    rest = list(items)
    for count, least, places in choice.needs:
        taken = 0
        for at in places:
            share = min(count - taken, rest[at])
            rest[at] -= share
            taken += share
        if taken < least:
            return None
    return tuple(rest)


def _less(numbers: Numbers, amounts: tuple[tuple[int, int], ...]) -> Numbers:
    rest = list(numbers)
    for at, amount in amounts:
        rest[at] -= amount
    return tuple(rest)
