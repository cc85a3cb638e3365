"""Invented rules, and the rows that they must give."""

import pytest

from warlex import parse_rule
from warlex.modifiers import Every, Fact, Gap, Negation, Some, modifiers_of

ATTACKING = "Each time this model makes an attack"
PLOY = "WHEN: Fight phase.\nTARGET: One BEAST unit from your army.\nEFFECT: "


def flat(text, kind="ability", **fields):
    parsed = parse_rule(text, kind)
    assert parsed.status == "compiled", parsed.sentences
    return modifiers_of(parsed.compiled, kind, **fields)


def brief(condition):
    match condition:
        case Every(parts):
            return " & ".join(sorted(map(brief, parts)))
        case Some(parts):
            return f"({' | '.join(sorted(map(brief, parts)))})"
        case Negation(inner, or_unknown):
            return f"{'unless' if or_unknown else 'not'} {brief(inner)}"
        case Gap():
            return "gap"
    name = ".".join(filter(None, (condition.of, condition.fact, condition.stat)))
    value = "" if condition.value is None else f"={condition.value}"
    return name + value + (f"[{brief(condition.which)}]" if condition.which else "")


def line(row):
    words = (
        row.need,
        row.option and f"<{row.option}>",
        row.side,
        row.stat,
        row.operation,
        row.value,
        row.results,
    )
    return f"{' '.join(str(word) for word in words if word is not None)}: {brief(row.when)}"


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        (f"{ATTACKING}, subtract 1 from the Hit roll.", ["attack hit subtract 1: attacker.bearer"]),
        (
            f"{ATTACKING} with a weapon that has the [MELTA 2] ability, add 1 to the Hit roll.",
            ["attack hit add 1: attacker.bearer & weapon_ability=melta"],
        ),
        (
            f'{ATTACKING} that targets a unit with the Scouts 7" ability, add 1 to the Hit roll.',
            ["attack hit add 1: attacker.bearer & target.ability=scouts"],
        ),
        (
            "BEAST units from your army that are not embarked within a TRANSPORT have the Stealth ability.",
            ["defence stealth gain: target.keyword=BEAST"],
        ),
        (
            "Each time a melee attack targets this unit, subtract 2 from the Damage "
            "characteristic of that attack.",
            ["defence damage subtract 2: melee & target.bearers_unit"],
        ),
        (
            f"{ATTACKING} that targets a unit (excluding BEASTS), re-roll a Wound roll of 1-2.",
            ["attack wound reroll (1, 2): attacker.bearer & not target.keyword=BEAST"],
        ),
        (
            'While a friendly BEAST unit is within 7" of this model, models in that unit '
            "have a 6+ invulnerable save.",
            ["defence invulnerable_save gain 6: target.keyword=BEAST & target.near_bearer=7"],
        ),
        (
            'While an enemy unit is within 5" of this model, subtract 3" from the Move '
            "characteristic of models "
            "in that unit.",
            ["enemy move subtract 3: subject.near_bearer=5"],
        ),
        (
            "While this model is leading a BEAST unit, models in that unit have the Feel No Pain 3+ ability.",
            ["defence feel_no_pain gain 3: bearer.leading & target.bearers_unit & target.keyword=BEAST"],
        ),
        (
            f'{ATTACKING}, if this unit is within 4" of one or more friendly TOTEM models, '
            "add 2 to the Hit roll.",
            [
                "attack hit add 2: attacker.bearer & attacker.near=4[other.friendly & "
                "other.model_keyword=TOTEM]"
            ],
        ),
        (
            f"{ATTACKING}, add 1 to the Hit roll. If the target is Battle-shocked, add 3 to "
            "the Hit roll instead.",
            [
                "attack hit add 1: attacker.bearer & unless target.battle_shocked",
                "attack hit add 3: attacker.bearer & target.battle_shocked",
            ],
        ),
        (
            f"While this model has 1-9 wounds remaining, {ATTACKING.lower()}, subtract 2 "
            "from the Wound roll.",
            [
                "attack wound subtract 2: attacker.at_least.wounds_remaining=1 & attacker.bearer & "
                "not attacker.at_least.wounds_remaining=10"
            ],
        ),
        (
            f"In your Shooting phase, {ATTACKING.lower()}, add 2 to the Wound roll.",
            ["attack wound add 2: attacker.bearer & attackers_turn & shooting_phase"],
        ),
        (
            "In your Command phase, select one enemy BEAST unit. Until the end of the turn, each time this "
            "model makes an attack that targets that unit, add 2 to the Wound roll.",
            ["choice attack wound add 2: attacker.bearer & target.keyword=BEAST & target.picked"],
        ),
        (
            "Twice per battle, at the start of the Fight phase, this model can use this "
            "ability. If it does, until "
            "the end of the phase, this model has a 3+ invulnerable save.",
            ["limit defence invulnerable_save gain 3: melee & target.bearer"],
        ),
        (
            'Each time an enemy unit within 7" of this unit targets this unit, subtract 2 from the Hit roll.',
            ["defence hit subtract 2: target.bearers_unit & within=7"],
        ),
        (
            f"{ATTACKING} in a turn in which it Advanced, add 2 to the Wound roll.",
            ["attack wound add 2: attacker.advanced & attacker.bearer"],
        ),
        (
            "TOTEM models from your army have the following ability:\nWarding Hum (Aura): "
            'While a friendly unit is within 2" of this model, models in that unit have '
            "the Feel No Pain 6+ ability.",
            ["defence feel_no_pain gain 6: target.near=2[other.friendly & other.model_keyword=TOTEM]"],
        ),
        (
            f"{ATTACKING}, if it disembarked from a SLEDGE this turn, add 2 to the Hit roll.",
            ["attack hit add 2: attacker.bearer & attacker.disembarked=SLEDGE"],
        ),
        (
            f"{ATTACKING}, if it was set up from Reserves this turn, add 2 to the Hit roll.",
            ["attack hit add 2: attacker.bearer & attacker.set_up=reserves"],
        ),
        (
            "At the start of the battle, until the end of the battle, this model has a 2+ invulnerable save.",
            ["defence invulnerable_save gain 2: target.bearer"],
        ),
        (
            "Each time an attack with an unmodified Damage characteristic of 3 or more "
            "targets this unit, subtract 1 from the Hit roll.",
            ["defence hit subtract 1: at_least.unmodified_damage=3 & target.bearers_unit"],
        ),
        ('Add 5" to the range of this model’s Aura abilities.', []),
        (
            "Models in this unit have the Feel No Pain 2+ ability while they are within "
            "range of an objective marker.",
            ["defence feel_no_pain gain 2: target.bearers_unit & target.on_objective=any"],
        ),
        ("This model can re-roll Charge rolls.", []),
    ],
)
def test_a_rule_gives_its_rows(text, rows):
    found = flat(text)
    assert ([line(row) for row in found.modifiers], found.omissions) == (rows, ())


def test_a_stratagem_has_a_cost_a_bearer_and_options():
    text = (
        f"{PLOY}Select [LANCE] or [CLEAVE 2]. Until the end of the phase, your unit’s weapons "
        "have the selected ability."
    )
    found = flat(text, "stratagem")
    assert [line(row) for row in found.modifiers] == [
        "cost <lance> attack weapon_ability gain lance: attacker.bearers_unit & melee",
        "cost <cleave 2> attack weapon_ability gain cleave 2: attacker.bearers_unit & melee",
    ]
    assert found.bearer == Fact("keyword", "subject", "BEAST")
    assert [(each.options, each.most) for each in found.choices] == [(("lance", "cleave 2"), 1)]


def test_the_heading_over_an_ability_can_make_it_a_choice_or_wargear():
    text = f"{ATTACKING}, add 1 to the Hit roll."
    said = [flat(text, label=label) for label in ("Abilities", "Wargear", "Moods of the Marsh")]
    assert [(each.modifiers[0].activation, each.wargear) for each in said] == [
        ("always", False),
        ("always", True),
        ("use", False),
    ]


def test_a_condition_that_no_fact_covers_is_an_omission_and_no_row():
    text = (
        f"{ATTACKING}, re-roll a Hit roll of 1 and, if this unit has destroyed a BEAST unit, "
        "add 1 to the Wound roll."
    )
    found = flat(text)
    assert [row.stat for row in found.modifiers] == ["hit"]
    (omission,) = found.omissions
    assert "destroy" in omission.reason
    assert "destroyed a BEAST" in text[slice(*omission.span)]
    assert line(omission.row) == "attack wound add 1: attacker.bearer & gap"


def test_what_adds_up_is_an_omission():
    text = (
        'For every 3 enemy models within 4" of this model, add 1 to the Attacks characteristic '
        "of its weapons."
    )
    found = flat(text)
    assert (found.modifiers, [(each.every, each.row.stat) for each in found.omissions]) == (
        (),
        [(3, "attacks")],
    )


def test_adding_to_an_ap_improves_it():
    found = flat(f"{ATTACKING}, add 2 to the Armour Penetration characteristic of that attack.")
    assert [(each.operation, each.value) for each in found.modifiers] == [("improve", 2)]


def test_subtracting_from_an_ap_is_not_guessed_at():
    found = flat(f"{ATTACKING}, subtract 2 from the Armour Penetration characteristic of that attack.")
    assert (found.modifiers, ["either direction" in each.reason for each in found.omissions]) == ((), [True])


def test_a_rule_that_did_not_compile_has_no_rows():
    found = modifiers_of(parse_rule(f"{ATTACKING}, add 1 to the Hit roll. The marsh lights gather.").compiled)
    assert (found.modifiers, [each.reason[:12] for each in found.omissions]) == ((), ["not compiled"])


def test_a_named_choice_of_a_stratagem_is_a_state_of_its_target():
    rule = flat(
        f"{PLOY}Each time you use this Stratagem, you can choose to risk it. If you chose to risk it, "
        "until the end of the phase, each time your unit makes an attack, add 1 to the Wound roll.",
        "stratagem",
    )
    (row,) = rule.modifiers
    assert "attacker.state=risk it" in brief(row.when)
    assert not rule.omissions


def test_a_unit_that_the_owner_has_marked_is_in_that_state():
    marked = flat(
        "While a unit is a Lit unit, it cannot shoot. "
        "Each time a model in this unit makes an attack that targets their Lit unit, add 1 to the Hit roll."
    )
    (row,) = marked.modifiers
    assert "target.state=lit" in brief(row.when)


def test_a_choice_from_a_named_set_flattens_whole():
    rule = flat(
        "At the start of your turn, select one of the Tide Hymns listed below. Until the end of the turn, "
        "that Tide Hymn is active and its effects apply to all BEAST units from your army.\n"
        "Rising Swell\nThis unit has +1 OC.\nUndertow Chant\nThis unit has Stealth.",
        "detachment_rule",
    )
    assert len(rule.choices) == 1
    assert rule.modifiers
    assert not rule.omissions


def test_an_attack_in_overwatch_is_a_fact():
    found = flat(f"{ATTACKING} while firing Overwatch, add 1 to the Wound roll.")
    assert list(map(line, found.modifiers)) == ["attack wound add 1: attacker.bearer & attacker.overwatch"]


def test_to_ignore_modifiers_to_a_profile_leaves_those_to_its_weapons():
    def stats(which):
        text = f"This unit can ignore any or all modifiers to the {which} of models in this unit."
        return {row.stat for row in flat(text).modifiers}

    assert stats("profile characteristics") >= {"move", "toughness"}
    assert stats("characteristics") - stats("profile characteristics") >= {"strength", "ballistic_skill"}


def test_a_step_after_the_next_attacks_has_the_rows_of_one_after_any():
    step = (
        "after your unit has fought, select one enemy unit. "
        "Until the end of the phase, each time an attack targets that enemy unit, add 1 to the Hit roll."
    )
    once = flat(PLOY + step[0].upper() + step[1:], "stratagem")
    each_time = flat(f"{PLOY}Until the end of the phase, {step}", "stratagem")
    assert once.modifiers
    assert list(map(line, once.modifiers)) == list(map(line, each_time.modifiers))


def test_a_lasting_state_is_not_only_for_the_unit_that_set_it_off():
    text = (
        "While friendly BEAST units are riding the tide, friendly SWARM units are trailing the tide, and "
        "vice versa. At the start of the battle, friendly BEAST units are riding the tide.\n"
        "While a unit is trailing the tide, each time it makes an attack, add 1 to the Hit roll."
    )
    given = [row for row in flat(text, "detachment_rule").modifiers if row.stat == "attacker_state"]
    handed_over = {brief(row.when) for row in given if row.need == "event"}
    assert handed_over == {"attacker.keyword=BEAST", "attacker.keyword=SWARM"}
