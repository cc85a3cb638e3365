"""Shortening a condition never changes when it holds."""

import random
from itertools import product

from warlex.modifiers import Every, Fact, Negation, Some
from warlex.modifiers.conditions import atoms, every, negated, simplified, some

MELEE, RANGED, SHOOTING = Fact("melee"), Fact("ranged"), Fact("shooting_phase")
BEARER, IN_UNIT, CHARGED = (Fact(name, "attacker") for name in ("bearer", "bearers_unit", "charged"))
FACTS = (MELEE, RANGED, SHOOTING, BEARER, IN_UNIT, CHARGED)
WORLDS = [
    world
    for values in product((False, True), repeat=len(FACTS))
    if (world := dict(zip(FACTS, values, strict=True)))[MELEE] != world[RANGED]
    if world[SHOOTING] <= world[RANGED] and world[BEARER] <= world[IN_UNIT]
]


def holds(formula, world):
    match formula:
        case Every(parts):
            return all(holds(part, world) for part in parts)
        case Some(parts):
            return any(holds(part, world) for part in parts)
        case Negation(inner):
            return not holds(inner, world)
    return world.get(formula, formula)


def drawn(dice, depth):
    if not depth or dice.random() < 0.2:
        return dice.choice(FACTS)
    if dice.random() < 0.25:
        return negated(drawn(dice, depth - 1), or_unknown=dice.random() < 0.3)
    return dice.choice((every, some))([drawn(dice, depth - 1) for _ in range(dice.randint(2, 3))])


def test_a_simplified_condition_holds_in_the_same_worlds():
    dice = random.Random(3)
    for formula in (drawn(dice, 4) for _ in range(400)):
        short = simplified(formula)
        assert [holds(short, world) for world in WORLDS] == [holds(formula, world) for world in WORLDS], (
            formula
        )
        assert len(list(atoms(short))) <= len(list(atoms(formula)))


def test_what_the_other_parts_settle_is_left_out():
    assert simplified(some((every((BEARER, MELEE)), every((BEARER, IN_UNIT, RANGED))))) == BEARER
    assert simplified(every((MELEE, SHOOTING))) is False
