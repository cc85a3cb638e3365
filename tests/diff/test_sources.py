import pytest

from tests.diff.invented import FACTION, WHOLE, datasheet, detachment, keywords, price, rule, snapshot, weapon
from warlex import diff_snapshots
from warlex.model.base import Holding
from warlex.model.records import Link
from warlex.model.values import WeaponAbility

MARCH = "Engines from your army may march through any wall that stands before them."
HYMN = "Priests from your army may sing one hymn at the start of each round."
COHORT = detachment()


def summaries(old, new, form="json", **more):
    """The changes from an export to a snapshot in `form`."""
    before, after = snapshot(*old, **more), snapshot(*new, edition="11e", form=form, **more)
    return [change.summary for change in diff_snapshots(before, after).changes]


def cohort(*rules):
    return COHORT, *(rule(name, text, COHORT, "detachment_rule") for name, text in rules)


def test_text_that_is_cut_into_rules_at_another_place_is_no_change():
    assert (
        summaries(cohort(("March", f"{MARCH}\nHYMNS\n{HYMN}")), cohort(("March", MARCH), ("Hymns", HYMN)))
        == []
    )


def test_a_section_that_one_format_does_not_print_is_a_change_only_within_a_format():
    old, new = cohort(("March", f"{MARCH}\nRESTRICTIONS\n{HYMN}")), cohort(("March", MARCH))
    assert summaries(old, new) == []
    assert len(summaries(old, new, "export")) == 1


def test_a_lost_sentence_is_a_change():
    assert len(summaries(cohort(("March", f"{MARCH}\n{HYMN}")), cohort(("March", MARCH)))) == 1


def test_page_text_may_lack_lines_and_keywords_but_not_other_words():
    whole = cohort(("March", f"{MARCH.replace('Engines', 'SMOKE Engines')}\n{HYMN}"))
    assert summaries(whole, cohort(("March", MARCH)), "text") == []
    assert len(summaries(whole, cohort(("March", MARCH.replace(" any", ""))), "text")) == 1


@pytest.mark.parametrize(
    ("slip", "across", "within"),
    [
        (("may march", "may narch"), 0, 1),
        (("any wall", "any a walls"), 0, 1),
        (("any wall", "any wall shown below"), 1, 1),
        (("may", "must"), 1, 1),
        (("may", "may not"), 1, 1),
    ],
)
def test_a_slip_of_transcription_is_a_change_only_within_a_format(slip, across, within):
    old, new = cohort(("March", MARCH)), cohort(("March", MARCH.replace(*slip)))
    assert (len(summaries(old, new)), len(summaries(old, new, "export"))) == (across, within)


@pytest.mark.parametrize(("name", "across"), [("Arc gnu", 0), ("The arc gun", 0), ("Arc gun 2", 1)])
def test_a_misspelt_name_is_a_new_name_only_within_a_format(name, across):
    old, new = (datasheet(),), (datasheet(weapons=(weapon(name),)),)
    assert (len(summaries(old, new)), len(summaries(old, new, "export"))) == (across, 1)


def test_a_number_is_never_a_slip():
    assert len(summaries(cohort(("March", f"{MARCH} 8 do.")), cohort(("March", f"{MARCH} 9 do.")))) == 1


def test_what_a_composition_calls_its_models_is_no_change():
    sheet = datasheet()
    old, new = ((sheet, rule(None, f"- 5 {name}", sheet, "composition")) for name in ("Sentries", "Wardens"))
    assert summaries(old, new) == []


def test_a_weapon_ability_that_one_format_explains_is_not_removed():
    sheet = datasheet(weapons=(weapon(abilities=(WeaponAbility(name="one shot"),)),))
    rules = rule("One Shot", "It fires once.", sheet), rule("Grim", "It scowls.", sheet)
    assert summaries((sheet, *rules), (sheet,)) == ["Grim: a removed ability: ‘It scowls’."]


def test_a_keyword_that_a_detachment_grants_is_not_lost():
    rules = cohort(("Sworn", "INFANTRY units from your army gain the OATHBOUND keyword."))
    old = datasheet(keywords=keywords("INFANTRY", "OATHBOUND", "SMOKE"))
    assert summaries((old, *rules), (datasheet(), *rules)) == ["Sentries: loses the keyword SMOKE."]


def test_a_leaders_list_may_give_keywords_for_names():
    units = datasheet(), datasheet("Tank", keywords=keywords("VEHICLE"))
    old = datasheet("Keeper", leads=tuple(Link(name=unit.name, id=unit.id) for unit in units))
    new = datasheet("Keeper", leads=(Link(name=f"{FACTION} INFANTRY", id=None),))
    assert summaries((old, *units), (new, *units)) == ["Keeper: loses Tank as a unit to join."]


def test_the_sizes_inside_a_bracket_are_no_new_prices():
    old = datasheet(prices=(price(90), price(170, 10)))
    assert summaries((old,), (datasheet(prices=(price(90), price(170, 6), price(170, 10))),)) == []


def test_two_prices_for_one_size_pair_with_the_nearest():
    old, new = (datasheet(prices=(price(dear), price(90))) for dear in (170, 175))
    assert summaries((old,), (new,)) == ["Sentries: points (5 models) 170 -> 175."]


def test_another_format_of_a_rulebook_adds_abilities_but_not_headings():
    def core(name, text):
        return rule(name, text, kind="core_rule")

    cleaver = datasheet(
        "Reaper", "Orks", weapons=(weapon(abilities=(WeaponAbility(name="cleave", value=1),)),)
    )
    old, new = (core("Marching", MARCH),), (core("Singing", HYMN), core("Cleave", "It cuts."), cleaver)
    holdings = (*WHOLE, Holding(what="core_rule"))
    diff = diff_snapshots(snapshot(*old, holdings=holdings), snapshot(*new, form="html", holdings=holdings))
    assert [change.summary for change in diff.changes] == ["Cleave: a new core rule: ‘It cuts’."]


@pytest.mark.parametrize(("gun", "count"), [("heavy arc gunn", 0), ("arc gun", 1), ("hook", 1)])
def test_a_misspelt_weapon_in_a_loadout_is_no_change_but_another_weapon_is(gun, count):
    sheet = datasheet(weapons=(weapon("Heavy arc gun"), weapon("Arc gun")))
    old, new = (
        (sheet, rule(None, f"Every model is equipped with: {name}.", sheet, "loadout"))
        for name in ("heavy arc gun", gun)
    )
    assert len(summaries(old, new)) == count


def test_a_renamed_weapon_is_not_reported_again_with_the_loadout():
    def army(gun):
        sheet = datasheet(weapons=(weapon(gun),))
        return sheet, rule(None, f"Every model is equipped with: {gun}.", sheet, "loadout")

    assert summaries(army("arc gun"), army("arc rifle")) == ["Sentries: arc gun is now called arc rifle."]


def test_a_number_after_a_weapons_name_is_no_new_name():
    assert summaries([datasheet()], [datasheet(weapons=(weapon("Arc gun 1"),))]) == []


@pytest.mark.parametrize(("count", "expected"), [("1 ", 0), ("2 ", 1)])
def test_a_count_of_one_can_go_unsaid_in_equipment(count, expected):
    sheet = datasheet()
    old, new = (
        [sheet, rule(None, f"{n}Sentry can hum a bell.", sheet, "wargear_option")] for n in ("", count)
    )
    assert len(summaries(old, new)) == expected


def test_a_name_that_is_no_weapon_can_only_mean_the_nearest():
    sheet = datasheet(weapons=(weapon("Arc hammer"), weapon("Slag pistol")))
    old, new = (
        (sheet, rule(None, f"Every model is equipped with: {name}.", sheet, "loadout"))
        for name in ("arc hammer", "forge arc hamma")
    )
    assert summaries(old, new) == []


def test_the_skill_of_a_weapon_that_hits_automatically_is_no_change():
    torrent = (WeaponAbility(name="torrent"),)
    skills = {"skill": 3}, {"skill": None, "printed": {"skill": "N/A"}}
    old, new = ([datasheet(weapons=(weapon(abilities=torrent, **skill),))] for skill in skills)
    assert summaries(old, new) == []
