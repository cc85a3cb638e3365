"""The saving throw and the damage of a wound."""

from collections import defaultdict

from warlex.play.dice.odds import successes
from warlex.play.dice.volley import (
    FAILED,
    SAVE_UNTIL_FAILED,
    Face,
    Results,
    Roll,
    SingleUses,
    Wound,
    WoundEffect,
    without,
)

_SIDES = 6


def damage_odds(effect: WoundEffect, single_uses: SingleUses) -> Results:
    """The damage that gets past the save and Feel No Pain."""
    at_stake = effect.save_until_failed if SAVE_UNTIL_FAILED in single_uses else None
    results: Results = defaultdict(float)
    for (result, left), chance in (at_stake or effect.save).results(single_uses).items():
        if result != FAILED:
            results[0, left] += chance
            continue
        kept = without(left, SAVE_UNTIL_FAILED) if at_stake else left
        for (damage, still), damage_chance in effect.damage.results(kept).items():
            for lost, lost_chance in successes(damage, effect.not_ignored).items():
                results[lost, still] += chance * damage_chance * lost_chance
    return dict(results)


def mean_damage(effect: WoundEffect) -> float:
    return effect.save.chance_of(FAILED) * effect.damage.mean() * effect.not_ignored


def by_save_result(wound: Wound) -> list[tuple[Wound, float]]:
    """The wound once its save is rolled, from the lowest result up, with the chance of each.

    Results that come to the same for every group are joined. The wound is left whole where the order of
    the results cannot matter.
    """
    first = wound.effects[0].save
    same = all(each.save == first and not each.save_until_failed for each in wound.effects)
    if same and not first.single_uses:
        return [(wound, 1.0)]
    # Re-rolls are made before the dice are sorted, and so by the group that is first in line.
    in_line = wound.effects[wound.order[0][0]].save
    rerolled = [len(in_line.faces) == _SIDES and in_line.faces[side].rerolled for side in range(_SIDES)]
    parts: list[tuple[Wound, float]] = []
    for side in range(_SIDES):
        chance = (1 - rerolled[side] + sum(rerolled) / _SIDES) / _SIDES
        effects = tuple(
            each._replace(
                save=_showing(each.save, side),
                save_until_failed=each.save_until_failed and _showing(each.save_until_failed, side),
            )
            for each in wound.effects
        )
        if parts and parts[-1][0].effects == effects:
            chance += parts.pop()[1]
        parts.append((wound._replace(effects=effects), chance))
    return parts


def _showing(save: Roll, side: int) -> Roll:
    if len(save.faces) != _SIDES:
        return save
    face, again = save.faces[side], any(each.rerolled for each in save.faces)
    return save._replace(shown=Face(face.value, 1.0, face.poor), can_reroll=save.can_reroll and not again)
