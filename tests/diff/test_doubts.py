"""Differences that a side's own data casts doubt on, each beside one that it does not."""

import pytest

from tests.diff.invented import datasheet, detachment, keywords, price, rule, snapshot, weapon
from warlex import diff_snapshots
from warlex.model.base import Holding
from warlex.model.records import Link
from warlex.model.values import CoreAbility, WeaponAbility

SHEET, GUARD, HEAVY_GUARD = datasheet(), datasheet("Gate Guard"), datasheet("Heavy Gate Guard")


def compare(old, new, form="json", **options):
    """The summaries of the changes, and all the notes in one, from an export to a snapshot in `form`."""
    diff = diff_snapshots(snapshot(*old, **options), snapshot(*new, edition="11e", form=form, **options))
    return [change.summary for change in diff.changes], " ".join(note.summary for note in diff.notes)


def leader(*units, **changes):
    links = tuple(Link(id=unit.id, name=unit.name) for unit in units)
    return datasheet("Warden", leads=links, supports=(), **changes)


@pytest.mark.parametrize(
    ("text", "gained"),
    [
        ("This unit can join one GATE GUARD or HEAVY GATE GUARD unit from your army.", []),
        ("This unit can join one of the following units. It then hums.\n- Gate Guard, HEAVY GATE GUARD", []),
        ("This unit can join one HEAVY GATE GUARD unit (but no GATE GUARD unit).", ["Gate Guard"]),
        ("This unit cannot join GATE GUARD or HEAVY GATE GUARD units.", ["Gate Guard", "Heavy Gate Guard"]),
    ],
)
def test_a_unit_that_a_rule_already_let_it_join_is_no_gain(text, gained):
    old, new = (
        [sheet, GUARD, HEAVY_GUARD, rule("Escort", text, sheet)]
        for sheet in (leader(), leader(GUARD, HEAVY_GUARD))
    )
    phrases = "; ".join(f"gains {name} as a unit to join" for name in gained)
    assert compare(old, new)[0] == [f"Warden: {phrases}."] * bool(gained)


@pytest.mark.parametrize(
    ("keyword", "form", "is_gap"),
    [
        ("GATE GUARD COHORT", "json", True),
        ("GATE GUARD", "json", False),
        ("GATE GUARD COHORT", "export", False),
    ],
)
def test_a_link_to_a_renamed_unit_may_have_been_lost(keyword, form, is_gap):
    old, new = (datasheet("Gate Guard", keywords=keywords(name)) for name in ("GATE GUARD", keyword))
    changes, notes = compare([leader(), old], [leader(new), new], form)
    assert ("Warden: gains Gate Guard as a unit to join." not in changes) == is_gap
    assert ("whether it can join Gate Guard" in notes) == is_gap


@pytest.mark.parametrize("led", [(GUARD,), ()])
def test_a_model_that_lists_units_to_lead_was_a_leader(led):
    new = leader(*led, core_abilities=(CoreAbility(name="leader"),))
    changes, notes = compare([leader(*led), GUARD], [new, GUARD])
    assert (changes, "Leader" in notes) == (([], True) if led else (["Warden: gains Leader."], False))


def beamers(reaches, ability="blast"):
    gun = weapon(abilities=(WeaponAbility(name=ability),))
    for name, reach in zip(("Ram", "Tower", "Mole"), reaches, strict=True):
        sheet = datasheet(name, weapons=(gun,))
        yield from (sheet, rule("Blast", f'This weapon hums at a target within {reach}".', sheet))


def test_one_text_for_a_weapon_ability_that_had_several_is_quoted_in_a_note():
    changes, notes = compare(beamers((5, 7, 9)), beamers((7, 7, 7)))
    assert not changes
    assert all(f'within {reach}"’ -> ‘This weapon hums at a target within 7"’' in notes for reach in (5, 9))


@pytest.mark.parametrize(
    ("old", "new", "ability", "form"),
    [
        ((5, 5, 5), (7, 7, 7), "blast", "json"),
        ((5, 7, 9), (7, 7, 9), "blast", "json"),
        ((5, 7, 9), (7, 7, 7), "heavy", "json"),
        ((5, 7, 9), (7, 7, 7), "blast", "export"),
    ],
)
def test_other_changes_to_a_shared_ability_are_real(old, new, ability, form):
    changes, notes = compare(beamers(old, ability), beamers(new, ability), form)
    assert changes
    assert not notes


def armed(loadout, *names):
    sheet = datasheet(weapons=tuple(map(weapon, names)))
    return [sheet, rule(None, f"This model is equipped with: {loadout}.", sheet, "loadout")]


@pytest.mark.parametrize(
    ("old", "new", "is_gap"),
    [
        (armed("arc gun", "Arc gun", "Soot lance"), armed("arc gun", "Arc gun"), True),
        (armed("arc gun; soot lence", "Arc gun", "Soot lance"), armed("arc gun", "Arc gun"), False),
        (
            armed("arc gun; soot lence", "Arc gun", "Soot lance"),
            armed("arc gun; soot lence", "Arc gun"),
            True,
        ),
        (armed("arc gun", "Arc gun", "Maul"), armed("arc gun; maul", "Arc gun", "Maul"), True),
        (armed("arc gun", "Arc gun"), armed("arc gun; maul", "Arc gun", "Maul"), False),
        (armed("hook and chain", "Hook and chain"), armed("hook and chain", "Hook"), True),
        (armed("hook and chain", "Hook and chain"), armed("hook", "Hook"), False),
        (armed("hook and chain", "Hook and chain"), armed("hook and chain", "Flail"), True),
        (armed("hook and chain", "Hook and chain"), armed("flail", "Flail"), False),
    ],
)
def test_a_weapon_on_which_a_datasheet_disagrees_with_itself(old, new, is_gap):
    for sides in ((old, new), (new, old)):
        changes, notes = compare(*sides)
        assert not changes and notes if is_gap else changes


@pytest.mark.parametrize(("least", "is_gap"), [(3, True), (4, False)])
def test_a_composition_that_its_own_prices_contradict(least, is_gap):
    sheet = datasheet(prices=(price(90, least), price(150, 7)))
    old, new = ([sheet, rule(None, f"- 1 Chief\n- {n}-6 Sentries", sheet, "composition")] for n in (2, 3))
    changes, notes = compare(old, new)
    assert (not changes, "‘2-6 Sentries’ -> ‘3-6 Sentries’" in notes) == (is_gap, is_gap)


@pytest.mark.parametrize(("words", "is_gap"), [("a attack", True), ("an attack", False)])
def test_an_article_left_before_a_vowel_shows_a_lost_word(words, is_gap):
    old, new = ([SHEET, rule("Din", f"Bells ring at {each}.", SHEET)] for each in ("a melee attack", words))
    changes, notes = compare(old, new)
    assert (not changes, "lost a word" in notes) == (is_gap, is_gap)


def cohorts(*counts):
    for name, count in zip(("Anvil", "Bellows", "Crucible"), counts, strict=True):
        yield (owner := detachment(name))
        for ploy in ("Smelt", "Quench", "Temper")[:count]:
            yield rule(ploy, f"EFFECT: Engines {ploy.lower()} for {name}.", owner, "stratagem")


@pytest.mark.parametrize(
    ("old", "new", "is_gap"), [((2, 3, 3), (3, 3, 3), True), ((2, 2, 2), (3, 2, 2), False)]
)
def test_the_one_detachment_that_is_a_stratagem_short(old, new, is_gap):
    changes, notes = compare(cohorts(*old), cohorts(*new))
    assert (not changes, "Temper" in notes) == (is_gap, is_gap)


@pytest.mark.parametrize(("who", "is_gap"), [("GATE GUARD", True), ("nearest", False)])
def test_an_ability_about_two_datasheets_may_be_printed_on_either(who, is_gap):
    text = f"When your SENTRIES fall, the {who} models hum."
    old = [SHEET, GUARD, rule("Relief", text, GUARD)]
    changes, notes = compare(old, [*old, rule("Relief", text, SHEET)])
    assert (not changes, "datasheet of Gate Guard" in notes) == (is_gap, is_gap)


def test_a_section_on_keywords_is_compared_if_the_other_text_grants_them():
    cohort = detachment()
    old = "Engines hum.\nKEYWORDS\nSENTRY units gain the BATTLELINE keyword."
    sides = (
        [cohort, rule("Drill", text, cohort, "detachment_rule")]
        for text in (old, "SENTRY units have BATTLELINE.")
    )
    (summary,), notes = compare(*sides)
    assert "gain the BATTLELINE keyword" in summary
    assert not notes


def test_an_ability_names_the_one_that_took_its_place():
    old, new = rule("Din", "Bells ring.", SHEET), rule("Smog", "Soot falls on all foes.", SHEET)
    assert compare([SHEET, old], [SHEET, new])[0] == [
        "Din: a removed ability: ‘Bells ring’; has the Smog ability instead.",
        "Smog: a new ability: ‘Soot falls on all foes’; had the Din ability instead.",
    ]
    changes, _ = compare([SHEET, old], [SHEET, new, rule("Glare", "Lamps burn low.", SHEET)])
    assert not any("instead" in each for each in changes)


@pytest.mark.parametrize(
    ("text", "changes", "successor"),
    [
        (
            "It can move through terrain features.",
            {"keywords": keywords("INFANTRY", "MOBILE")},
            "MOBILE keyword",
        ),
        (
            "This unit can join one GATE GUARD unit.",
            {"supports": (Link(id=GUARD.id, name="Gate Guard"),)},
            "Support role",
        ),
        ("Bells ring.", {"keywords": keywords("INFANTRY", "MOBILE")}, None),
    ],
)
def test_a_removed_ability_names_what_does_its_job(text, changes, successor):
    *_, removed = compare([SHEET, GUARD, rule("Knack", text, SHEET)], [datasheet(**changes), GUARD])[0]
    assert removed.endswith(f"; has the {successor} instead." if successor else "’.")


@pytest.mark.parametrize(
    ("new", "is_gap"),
    [
        ("Bells that ring before a move give 2 wounds to the hearer (04.01).", True),
        ("Bells that ring after a move give 2 wounds to the hearer.", False),
        ("Bells that ring before a move give 3 wounds to the hearer.", False),
        ("Bells that ring before a charge give 2 wounds to the hearer.", False),
        ("Bells that ring before a move can give 2 wounds to the hearer.", False),
        ("Bells that do not ring before a move give 2 wounds to the hearer.", False),
    ],
)
def test_a_core_rule_with_the_same_figures_and_terms_may_be_only_restated(new, is_gap):
    old = "Whoever hears a bell before a move takes 2 wounds."
    sides = ([rule("Bells", text, kind="core_rule")] for text in (old, new))
    changes, notes = compare(*sides, holdings=(Holding(what="core_rule"),))
    assert (not changes, old[:-1] in notes) == (is_gap, is_gap)


def test_a_keyword_cut_in_two_is_no_gain():
    old, new = (
        datasheet("Warden Orl", keywords=keywords(*names)) for names in (["WARDEN ORL"], ["ORL", "WARDEN"])
    )
    changes, notes = compare([old], [new])
    assert not changes
    assert "the keywords WARDEN ORL -> WARDEN and ORL" in notes
    assert compare([old], [new], form="export")[0] == [
        "Warden Orl: has WARDEN and ORL as keywords in place of WARDEN ORL."
    ]


def test_a_keyword_that_names_another_datasheet_may_be_a_slip():
    old, new = (
        datasheet("Heavy Gate Guard", keywords=keywords(name)) for name in ("HEAVY GATE GUARD", "GATE GUARD")
    )
    changes, notes = compare([old, GUARD], [new, GUARD])
    assert not changes
    assert "HEAVY GATE GUARD -> GATE GUARD, as 11e-undated may have a slip" in notes
    assert compare([old], [new])[0]


def test_a_core_ability_that_was_among_the_datasheets_own_is_no_gain():
    new = datasheet(core_abilities=(CoreAbility(name="stealth"),))
    changes, notes = compare([SHEET, rule("Stealth", "This unit cannot shoot.", SHEET)], [new])
    assert not changes
    assert "Stealth, as 10e-undated has it among" in notes


@pytest.mark.parametrize(
    ("text", "is_renamed"),
    [("Arc gun – surge: Change S to ‘4’.", False), ("Change ‘Arc gun – surge’ to ‘Arc gun – blaze’.", True)],
)
def test_a_profile_that_an_erratum_still_calls_by_its_old_name(text, is_renamed):
    old, new = (datasheet(weapons=(weapon(profile=name),)) for name in ("surge", "blaze"))
    changes, _ = compare([old], [new, rule("Sentries", text, kind="erratum", faction=SHEET.faction)])
    assert any("is now called" in change for change in changes) == is_renamed
