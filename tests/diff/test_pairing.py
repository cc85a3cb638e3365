from tests.diff.invented import FACTION, WHOLE, datasheet, detachment, keywords, price, rule, snapshot, weapon
from warlex import diff_snapshots
from warlex.model.base import Holding

SMOKE = "WHEN: Your Shooting phase.\nEFFECT: The vents blow soot over the field."
RAM = "WHEN: Your Charge phase.\nEFFECT: Your engine grinds through whatever stands before it."


def outline(old, new):
    changes = diff_snapshots(old, new).changes
    return [(change.change, change.old_name, change.name, change.paired_by) for change in changes]


def stratagem(name, text=SMOKE, owner=None, **changes):
    return rule(name, text, owner, "stratagem", **{"cp": 1} | changes)


def test_a_name_pairs_however_it_is_spelt():
    old, new = snapshot(stratagem("COUNTER-BLOW")), snapshot(stratagem("COUNTERBLOW", cp=2))
    assert outline(old, new) == [("changed", "COUNTER-BLOW", "COUNTERBLOW", "spelling")]


def test_an_erratum_pairs_two_names():
    erratum = rule("Soot", "The Soot Stratagem is the same as the Iron Ram stratagem.", kind="erratum")
    old, new = snapshot(stratagem("SOOT")), snapshot(stratagem("IRON RAM", RAM, cp=2), erratum)
    assert outline(old, new) == [("changed", "SOOT", "IRON RAM", "erratum")]


def test_a_rule_with_a_new_name_and_the_same_words_is_reworded():
    assert outline(snapshot(stratagem("SOOT")), snapshot(stratagem("ASH"))) == [
        ("reworded", "SOOT", "ASH", "words")
    ]


def test_a_renamed_rule_pairs_though_its_text_grew():
    grown = stratagem("ASH", f"{SMOKE} They blow until the turn ends.")
    assert outline(snapshot(stratagem("SOOT")), snapshot(grown)) == [
        ("text_changed", "SOOT", "ASH", "contents")
    ]


def test_a_datasheet_pairs_by_a_near_name_with_near_contents():
    old = snapshot(datasheet("Iron Host Walker"), datasheet("Siege Tank"))
    other = datasheet("Siege Tanker", weapons=(weapon("Hose"),), keywords=keywords("VEHICLE"))
    assert outline(old, snapshot(datasheet("Walker"), other)) == [
        ("removed", None, "Siege Tank", None),
        ("added", None, "Siege Tanker", None),
        ("reworded", "Iron Host Walker", "Walker", "near_name"),
    ]


def test_a_renamed_detachment_pairs_by_its_contents_and_its_rules_follow():
    def army(name, cp):
        cohort = detachment(name)
        return snapshot(cohort, stratagem("SOOT", owner=cohort), stratagem("RAM", RAM, cohort, cp=cp))

    assert outline(army("Anvil Cohort", 1), army("Forge Sworn", 2)) == [
        ("reworded", "Anvil Cohort", "Forge Sworn", "contents"),
        ("changed", None, "RAM", "spelling"),
    ]


def test_a_sources_numeric_ids_play_no_part():
    def army(soot, ram):
        return snapshot(stratagem("SOOT", external_ids=(soot,)), stratagem("RAM", RAM, external_ids=(ram,)))

    assert outline(army("1", "2"), army("2", "1")) == []


def test_namesakes_pair_by_contents_when_their_numbers_swap():
    def army(first, second):
        return snapshot(
            datasheet("Tank", id="tank", weapons=(weapon(first),)),
            datasheet("Tank", id="tank-2", weapons=(weapon(second),)),
        )

    assert outline(army("Ram", "Hose"), army("Hose", "Ram")) == []


def test_nothing_pairs_across_modes():
    old, new = snapshot(stratagem("SOOT", mode="boarding_actions")), snapshot(stratagem("SOOT"))
    assert outline(old, new) == [("added", None, "SOOT", None)]


def test_a_new_detachment_is_one_change_that_lists_its_rules():
    cohort = detachment()
    (change,) = diff_snapshots(snapshot(), snapshot(cohort, stratagem("SOOT", owner=cohort))).changes
    assert (change.kind, change.change) == ("detachment", "added")
    assert [(field.path, field.new) for field in change.fields] == [("rules.stratagem", "SOOT")]


def test_a_new_datasheet_or_detachment_shows_its_profiles_and_costs():
    cohort = detachment(detachment_points=2)
    new = snapshot(datasheet(), cohort, rule("Crown", "It shines.", cohort, "enhancement", points=15))
    costs, sheet = diff_snapshots(snapshot(), new).changes
    assert [field.summary for field in costs.fields] == [
        "2 detachment points",
        "Crown (enhancement, 15 points)",
    ]
    assert [field.summary for field in sheet.fields][:3] == [
        "90 points (5 models)",
        'Sentry: M 6", T 4, Sv 3+, W 2, Ld 6+, OC 2',
        'Arc gun: range 24", A 2, BS 3+, S 4, AP 0, D 1',
    ]


def test_an_allied_copy_is_newly_available_and_no_new_datasheet():
    mob, ally = datasheet("Mob", "Orks"), datasheet("Mob", keywords=keywords("INFANTRY", faction="Orks"))
    holdings = (Holding(what="datasheet", faction=FACTION, allies=True),)
    (change,) = diff_snapshots(snapshot(mob, holdings=holdings), snapshot(mob, ally)).changes
    assert change.summary == "Mob: newly available to Iron Host, from Orks; 90 points (5 models)."


def test_an_enhancement_that_moves_to_a_new_detachment_is_one_change_with_both_prices():
    anvil, forge = detachment(), detachment("Forge Sworn")
    old = snapshot(anvil, rule("Crown", "It shines.", anvil, "enhancement", points=10))
    new = snapshot(anvil, forge, rule("Crown", "It shines.", forge, "enhancement", points=20))
    assert [change.summary for change in diff_snapshots(old, new).changes] == [
        "Forge Sworn: a new detachment.",
        "Crown: moves from Anvil Cohort to Forge Sworn; points 10 -> 20.",
    ]


def test_what_the_other_side_would_not_hold_is_counted_apart():
    legends = datasheet("Old Guard", legends=True)
    ally = datasheet("Mob", keywords=keywords("INFANTRY", faction="Orks"))
    stranger = datasheet("Mob", faction="Orks")
    diff = diff_snapshots(snapshot(legends, ally, stranger), snapshot())
    assert diff.changes == ()
    assert [(count.why, count.faction, count.count) for count in diff.counts] == [
        ("only_old", FACTION, 2),
        ("only_old", "Orks", 1),
    ]
    everything = (Holding(what="datasheet", faction=FACTION, legends=True, allies=True),)
    assert len(diff_snapshots(snapshot(legends, ally, stranger), snapshot(holdings=everything)).changes) == 2


def test_single_pages_add_and_remove_nothing():
    old, new = snapshot(datasheet("Sentries with Axes"), holdings=()), datasheet("Sentries with Arcs")
    assert outline(old, snapshot(new, holdings=())) == []


def test_a_missing_table_removes_nothing():
    sheet, cohort = datasheet(), detachment()
    rules = rule("Watchful", "It watches.", sheet), rule("Crown", "It shines.", cohort, "enhancement")
    blind = datasheet(unknown_rules=("ability",))
    assert outline(snapshot(sheet, cohort, *rules), snapshot(blind, cohort, holdings=WHOLE)) == []


def test_a_shared_ability_is_reported_once():
    def army(text):
        sheets = [datasheet(name) for name in ("Hounds", "Keeper", "Sentries")]
        return snapshot(*sheets, *(rule("Watchful", text, sheet) for sheet in sheets))

    (change,) = diff_snapshots(army("It hums for 3 hours."), army("It hums for 4 hours.")).changes
    assert change.shared_by == ("Hounds", "Keeper", "Sentries")


def test_an_army_rule_of_two_factions_is_reported_once_and_found_under_either():
    def army(text):
        return snapshot(*(rule("Oath", text, kind="army_rule", faction=name) for name in (FACTION, "Orks")))

    diff = diff_snapshots(army("It hums for 3 hours."), army("It hums for 4 hours."))
    assert len(diff.changes) == 1
    assert diff.for_faction("orks").changes == diff.for_faction(FACTION).changes == diff.changes


def test_a_chapter_sees_its_own_changes_and_its_factions():
    def army(points):
        return snapshot(
            *(
                datasheet(name, "Space Marines", subfaction=chapter, prices=(price(points),))
                for name, chapter in (("Abbot", "Black Templars"), ("Jarl", "Space Wolves"), ("Squad", None))
            )
        )

    changes = diff_snapshots(army(90), army(95)).for_faction("black templars").changes
    assert [change.name for change in changes] == ["Abbot", "Squad"]
