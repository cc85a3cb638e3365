"""Mistakes that tools have made with this data, each on a small input compiled from end to end.

Those about what a rule means are with the grammar's tests, and the one about stale sources with the diff's.
"""

import pytest

from tests.build.invented import write_export
from tests.files import column, query, write
from warlex import compile_corpus, load_corpus
from warlex.model.ir import Item, walk
from warlex.model.values import Dice
from warlex.text.diagnostics import UsageError

BLOCKS = "<b>WHEN:</b> Fight phase.<br><b>TARGET:</b> One unit from your army.<br><b>EFFECT:</b> It holds."
CARD = """<html><head><title>{name}</title></head><body><a href="/wh40k11ed/factions/iron-host">Iron Host</a>
<h1><span class="page_header_span2">Iron Host – {name}</span></h1>
<div class="dsOuterFrame datasheet">
<div class="dsBannerWrap"><div class="{header}"><div>{name}</div></div></div>
<div class="dsHeader">UNIT COMPOSITION</div>
<div class="dsAbility"><ul class="dsUl"><li>1 {name}</li></ul></div>
<div class="dsAbility"><table><tr><td>1 model</td>
<td><div class="PriceTag">{cost}</div></td></tr></table></div>
<div class="ds2colKW"><div class="dsLeftСolKW">KEYWORDS: VEHICLE</div>
<div class="dsRightСolKW">FACTION KEYWORDS: IRON HOST</div></div>
{more}</div></body></html>"""


@pytest.fixture
def build(raw, out):
    """Compiles an export with these rows, or else what is in raw/ already, and gives the snapshot."""

    def build(edition="10e", **rows):
        if rows:
            write_export(raw, edition, **rows)
        assert not compile_corpus([raw], out).refused
        with load_corpus(out) as corpus:
            return corpus.snapshot(edition).record

    return build


def gun(name, line="1", attacks="1", abilities=""):
    return f"7|{line}|1||{name}|{abilities}|24|Ranged|{attacks}|3|4|0|1"


def stratagem(number, name, kind, description=BLOCKS, faction="", detachment="", cp="1"):
    return f"{faction}|{name}|{number}|{kind}|{cp}||Your turn|Fight phase|{detachment}|{description}"


def datasheet(number, name, source=1, loadout=""):
    return f"{number}|{name}|IH|{source}||Other|{loadout}||false|||||"


def card(name="Siege Tank", header="dsH2Header", cost="90", more=""):
    return CARD.format(name=name, header=header, cost=cost, more=more)


def test_rows_with_an_empty_key_are_all_kept(build):
    snapshot = build(Datasheets_wargear=[gun("Rifle", line=""), gun("Knife", line="")])
    weapons = snapshot.datasheets[0].weapons
    [tally] = [source.tally for source in snapshot.sources if source.path == "Datasheets_wargear.csv"]
    assert {weapon.id.split("/")[-1] for weapon in weapons} == {"rifle", "knife"}
    assert (tally.read, tally.kept, tally.reported) == (2, 2, 0)


def test_a_line_break_in_a_field_is_one_record_of_two_lines(build):
    broken = BLOCKS.replace("It holds", "It\r\nholds")
    [rule] = build(Stratagems=[stratagem(1, "HOLD", "Core – Wargear Stratagem", broken)]).rules
    [place] = rule.wordings[0].provenance
    assert (place.first_line, place.last_line) == (2, 3)
    assert rule.wordings[0].text.endswith("holds.")


def test_a_row_that_is_no_stratagem_and_a_type_that_is_no_category(build):
    rows = [
        stratagem(1, "LEAP", "Movement Ability", "It leaps.", "IH", cp=""),
        stratagem(2, "HOLD", "Bulwark Stratagem", faction="IH"),
    ]
    [rule] = [rule for rule in build("11e", Stratagems=rows).rules if rule.kind == "stratagem"]
    assert (rule.name, rule.owner, rule.category) == ("HOLD", "Bulwark", None)


def test_a_heading_among_the_costs_is_no_price_but_qualifies_those_below(build, out):
    rows = ["7|1|YOUR UNIT COSTS|", "7|2|5 models|90", "7|3|YOUR 3RD+ UNIT COSTS|", "7|4|5 models|100"]
    build("11e", Datasheets_models_cost=rows)
    prices = query(out, "SELECT models, points, condition FROM v_points ORDER BY points")
    assert prices == [(5, 90, None), (5, 100, "3rd+ unit")]


def test_a_layout_label_is_kept_and_a_core_ability_keeps_its_value(build):
    snapshot = build(
        Abilities=["5|Deadly Demise|||It blows up."],
        Datasheets_abilities=[
            "7|1|||Dig In|It digs.|Special (правая колонка)|",
            "7|2|5||||Core|D3",
            "7|3|||Burrow|It burrows.|Novelty|",
        ],
    )
    labels = {rule.name: rule.label for rule in snapshot.rules if rule.kind == "ability"}
    [demise] = snapshot.datasheets[0].core_abilities
    assert labels == {"Dig In": "Special (правая колонка)", "Burrow": "Novelty"}
    assert (demise.name, demise.value) == ("deadly demise", Dice(sides=3))
    assert any("Novelty" in found.message for found in snapshot.diagnostics)


def test_stratagems_of_one_name_in_two_modes_are_two_records(build):
    kinds = ["Core – Wargear Stratagem", "Boarding Actions – Wargear Stratagem"]
    rules = build(Stratagems=[stratagem(n, "HOLD", kind) for n, kind in enumerate(kinds)]).rules
    assert {rule.mode: rule.id for rule in rules} == {
        "standard": "core/stratagem/hold",
        "boarding_actions": "boarding-actions/core/stratagem/hold",
    }


def test_a_name_used_twice_is_two_records_and_an_ambiguous_look_up(build, out):
    sheets = build(Datasheets=[datasheet(8, "Siege Tank", source=2)]).datasheets
    assert [(sheet.legends, "Legends" in sheet.book) for sheet in sheets] == [(False, False), (True, True)]
    with load_corpus(out) as corpus, pytest.raises(UsageError, match="siege-tank-legends"):
        corpus.snapshot("10e").datasheet("Siege Tank")


def test_stripped_tags_leave_no_space_before_punctuation(build):
    texts = ['If it is a <span class="kwb">CHARACTER</span>, add 1.', "If it is a CHARACTER, add 1."]
    rows = [f"7|{n}|||Rule {n}|{text}|Datasheet|" for n, text in enumerate(texts)]
    assert [rule.wordings[0].text for rule in build(Datasheets_abilities=rows).rules] == [texts[1]] * 2


def test_dice_are_the_same_value_in_a_column_and_in_an_ability(build):
    snapshot = build(Datasheets_wargear=[gun("Rifle", attacks="D6+3", abilities="rapid fire d6+3")])
    [rifle] = snapshot.datasheets[0].weapons
    assert rifle.attacks == rifle.abilities[0].value == Dice(count=1, sides=6, bonus=3)


def test_a_conditional_save_is_not_stored_as_unconditional(build, out):
    snapshot = build(Datasheets_models=['7|1|Siege Tank|8"|9|3+|5+*|* Against ranged attacks only|10|6+|3||'])
    [save] = snapshot.datasheets[0].models[0].invulnerable_saves
    assert (save.value, save.against) == (5, "ranged")
    assert column(out, "SELECT invulnerable FROM v_models") == [None]


def test_a_plural_item_keeps_its_count_and_links_to_its_weapon(build):
    snapshot = build(
        Datasheets=[datasheet(8, "Flak Tank", loadout="<b>This model is equipped with:</b> 2 flak cannons.")],
        Datasheets_wargear=["8" + gun("Flak cannon")[1:]],
    )
    [loadout] = snapshot.rules[0].wordings
    assert [node.count for node in walk(loadout.ir) if isinstance(node, Item)] == [2]
    assert [link.id for link in loadout.items] == ["iron-host/flak-tank/ranged/flak-cannon"]


def test_firing_modes_are_profiles_of_one_weapon_to_which_an_option_links(build):
    snapshot = build(
        Datasheets_wargear=[gun("Arc gun – low"), gun("Arc gun – high")],
        Datasheets_options=["7|1|•|This model can be equipped with 1 arc gun."],
    )
    weapons = snapshot.datasheets[0].weapons
    assert [(weapon.name, weapon.profile) for weapon in weapons] == [("Arc gun", "low"), ("Arc gun", "high")]
    assert [link.id for link in snapshot.rules[0].wordings[0].items] == [weapon.id for weapon in weapons]


def test_either_apostrophe_gives_one_id_and_keeps_its_spelling(raw, out):
    names = {"10e": "KA’RA WALKER", "11e": "KA'RA WALKER"}
    for edition, name in names.items():
        write_export(raw / edition, edition, Datasheets=[datasheet(8, name)])
    compile_corpus([raw], out)
    found = query(out, "SELECT id, name FROM v_datasheets WHERE name LIKE 'KA%' ORDER BY snapshot")
    assert found == [("iron-host/kara-walker", name) for name in names.values()]


def test_a_restyled_card_is_found_and_text_that_nothing_claims_is_reported(build, raw, out):
    more = '<div class="dsNovelty">Now with more rivets</div>'
    write(raw / "a.html", card(header="dsH2Restyled", cost="▲ (+10) 95 pts", more=more))
    snapshot = build("11e")
    assert query(out, "SELECT datasheet, models, points FROM v_points") == [("Siege Tank", 1, 95)]
    assert any("more rivets" in found.message for found in snapshot.diagnostics)
