"""Wordings that play the same on one datasheet, each with a datasheet on which they do not."""

import pytest

from tests.diff.invented import datasheet, keywords, price, rule, snapshot, weapon
from warlex import diff_snapshots
from warlex.model.names import Names

ALONE = (price(90, 1),)
SQUAD, LONE = datasheet(), datasheet(prices=ALONE)
HERO = datasheet(prices=ALONE, keywords=keywords("EPIC HERO"))
CLAW, TAIL = (weapon(name, kind="melee", range=None) for name in ("Slag weapons", "Tail"))
NAMES = Names(weapons=frozenset([CLAW.name]))
DISCOUNT = "Once per battle round, {}. If it does, reduce the CP cost of that use of that Stratagem by {}CP."
WHEN_TARGETED = "one unit from your army with this ability can use it when it is targeted with a Stratagem"


def change_of(old, new, sheet, kind="ability", others=()):
    before = snapshot(sheet, *others, rule("Steady", old, sheet, kind, names=NAMES))
    after = snapshot(sheet, *others, rule("Steady", new, sheet, kind, names=NAMES), edition="11e")
    (change,) = diff_snapshots(before, after).changes
    return change.change


@pytest.mark.parametrize(
    ("text", "old", "new", "same_on", "other_on"),
    [
        (
            DISCOUNT.format("{}", 1),
            "you can target this model’s unit with a Stratagem",
            WHEN_TARGETED,
            HERO,
            LONE,
        ),
        (
            "Each time an attack {} this model, subtract 1 from the Damage characteristic of that attack.",
            "is allocated to",
            "targets",
            LONE,
            SQUAD,
        ),
        (
            "Each time this model Advances, until the end of the turn, its {} have the [LANCE] ability.",
            "melee weapons",
            "slag weapons",
            datasheet(prices=ALONE, weapons=(CLAW,)),
            datasheet(prices=ALONE, weapons=(CLAW, TAIL)),
        ),
        (
            "In your Command phase, if one or more {} are on the battlefield, you gain 1CP.",
            "models from your army with this ability",
            "SENTRIES from your army",
            datasheet(keywords=keywords("SENTRY", "SENTRIES")),
            SQUAD,
        ),
    ],
)
def test_facts_of_the_rules_own_datasheet(text, old, new, same_on, other_on):
    found = [change_of(text.format(old), text.format(new), sheet) for sheet in (same_on, other_on)]
    assert found == ["reworded", "changed"]


@pytest.mark.parametrize(("sizes", "expected"), [([5], "reworded"), ([5, 10], "changed"), ([10], "changed")])
def test_an_option_for_every_few_models_in_a_unit_of_that_size(sizes, expected):
    new = "1 Sentry’s arc gun can be replaced with 1 slag gun."
    sheet = datasheet(prices=tuple(price(90, size) for size in sizes))
    assert change_of(f"For every 5 models in this unit, {new}", new, sheet, "wargear_option") == expected


@pytest.mark.parametrize(("size", "expected"), [(1, "reworded"), (3, "changed")])
def test_a_keyword_that_only_lone_models_have(size, expected):
    old = 'While a friendly STRIDER model is within 5" of this unit, that model has the Benefit of Cover.'
    new = (
        'While a friendly STRIDER unit is within 5" of this unit, each time an attack targets that unit, '
        "models in it have the Benefit of Cover against that attack."
    )
    striders = datasheet("Striders", keywords=keywords("STRIDER"), prices=(price(90, size),))
    assert change_of(old, new, SQUAD, others=[striders]) == expected


@pytest.mark.parametrize(("saving", "expected"), [(1, "reworded"), (2, "changed")])
def test_a_discount_is_the_same_whether_offered_before_or_on_targeting(saving, expected):
    bearer = "one model from your army with this ability"
    old = f"you can select {bearer} and target that model’s unit with a Stratagem"
    assert change_of(DISCOUNT.format(old, 1), DISCOUNT.format(WHEN_TARGETED, saving), SQUAD) == expected
