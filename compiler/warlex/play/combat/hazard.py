"""The risk that Hazardous weapons are to their own unit."""

from warlex.model.values import Dice
from warlex.play.combat.engagement import Engagement
from warlex.play.combat.modifiers import D6
from warlex.play.dice.odds import collect, from_zero, mean, odds_of, total
from warlex.play.dice.volley import FAILED, Spare
from warlex.play.result import Hazard
from warlex.play.truth import every, some


def hazard_of(engagement: Engagement) -> Hazard | None:
    """One roll for each weapon. A re-roll that could be spent on the attacks is not kept for this."""
    if not engagement.ability("hazardous"):
        return None
    attack, edition = engagement.attack, engagement.edition
    modifiers = engagement.at(attack.wounded)
    worst = max(edition.get("hazardous.fails_on", ()), default=0)
    throw = modifiers.test("hazard", (n for n in D6 if n + modifiers.bonus("hazard") > worst), (), ())
    spares = tuple(spare for spare in modifiers.of(Spare) if spare.rolls == ("hazard",))
    states = {(0, spares): 1.0}
    for _ in range(attack.count):
        states = collect(
            ((failed + (result == FAILED), left), chance * own)
            for (failed, held), chance in states.items()
            for result, left, own in throw.results(held)
        )
    failures = collect((failed, chance) for (failed, _), chance in states.items())
    each = odds_of(_mortal_wounds(engagement))
    wounds = collect((n, p * q) for failed, p in failures.items() for n, q in total([each] * failed).items())
    return Hazard(
        rolls=attack.count,
        chance_of_any_failure=1 - failures.get(0, 0.0),
        mean_mortal_wounds=mean(wounds),
        mortal_wounds=from_zero(wounds),
    )


def _mortal_wounds(engagement: Engagement) -> int | Dice:
    models = engagement.attack.maker.unit.models
    large = every(some(model.has_keyword(keyword) for keyword in ("MONSTER", "VEHICLE")) for model in models)
    edition = engagement.edition
    amount = (large and edition.get("hazardous.mortal_wounds_monster_vehicle")) or edition.get(
        "hazardous.mortal_wounds", 0
    )
    if isinstance(amount, int):
        return amount
    # A parameter spells dice as `Dice` prints them.
    count, _, rest = amount.partition("D")
    sides = rest.replace("-", "+").partition("+")[0]
    return Dice(count=int(count or 1), sides=int(sides), bonus=int(rest.removeprefix(sides) or 0))
