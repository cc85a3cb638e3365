"""The risk that Hazardous weapons are to their own unit."""

from collections.abc import Sequence

from warlex.model.values import Dice
from warlex.play.combat.in_force import RulesInForce
from warlex.play.combat.shooting import is_large
from warlex.play.dice.odds import collect, from_zero, mean, odds_of, total
from warlex.play.dice.volley import FAILED, SingleUse
from warlex.play.result import Hazard
from warlex.play.truth import every


def hazard_of(weapons: Sequence[tuple[int, RulesInForce]]) -> Hazard | None:
    """One roll for each weapon. A re-roll that could be spent on the attacks is not kept for this."""
    hazardous = [(count, each) for count, each in weapons if "hazardous" in each.start.working]
    if not hazardous:
        return None
    first = hazardous[0][1]
    worst = max(first.edition.get("hazardous.fails_on", ()), default=0)
    single_uses = tuple(
        single_use for single_use in first.first.of(SingleUse) if single_use.rolls == ("hazard",)
    )
    states = {(0, single_uses): 1.0}
    for count, in_force in hazardous:
        modifiers = in_force.first
        roll = modifiers.test("hazard", worst + 1 - modifiers.bonus("hazard"))
        for _ in range(count):
            states = collect(
                ((failed + (result == FAILED), left), chance * own)
                for (failed, held), chance in states.items()
                for (result, left), own in roll.results(held).items()
            )
    failures = collect((failed, chance) for (failed, _), chance in states.items())
    each = odds_of(_mortal_wounds(first))
    wounds = collect((n, p * q) for failed, p in failures.items() for n, q in total([each] * failed).items())
    return Hazard(
        rolls=sum(count for count, _ in hazardous),
        chance_of_any_failure=1 - failures.get(0, 0.0),
        mean_mortal_wounds=mean(wounds),
        mortal_wounds=from_zero(wounds),
    )


def _mortal_wounds(in_force: RulesInForce) -> int | Dice:
    large = every(map(is_large, in_force.attack.attacking_model.unit.models))
    edition = in_force.edition
    amount = (large and edition.get("hazardous.mortal_wounds_monster_vehicle")) or edition.get(
        "hazardous.mortal_wounds", 0
    )
    if isinstance(amount, int):
        return amount
    # A parameter spells dice as `Dice` prints them.
    count, _, rest = amount.partition("D")
    sides = rest.replace("-", "+").partition("+")[0]
    return Dice(count=int(count or 1), sides=int(sides), bonus=int(rest.removeprefix(sides) or 0))
