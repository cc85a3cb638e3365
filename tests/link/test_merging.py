from itertools import permutations

import pytest

from tests.link.invented import (
    keywords,
    link,
    messages,
    model,
    price,
    reading,
    rule,
    sheet,
    stratagem,
    weapon,
)
from warlex.text.diagnostics import Diagnostic


def wordings(**texts):
    """The wordings of one stratagem, given as `b_txt="..."`, with the files of each."""
    snapshot = link(*(reading(path.replace("_", "."), stratagem(text)) for path, text in texts.items()))
    [found] = snapshot.rules
    assert len(messages(snapshot, "conflict")) == len(found.wordings) - 1
    return [(wording.text, [place.path for place in wording.provenance]) for wording in found.wordings]


def test_each_source_fills_in_what_the_other_lacks():
    page = sheet(weapons=[weapon()], prices=[price("1 model", "90")])
    saved = sheet(weapons=[weapon(range="24", skill="3")], models=[model()])
    snapshot = link(reading("a.txt", page), reading("b.html", saved))
    [found] = snapshot.datasheets
    assert (found.models[0].toughness, found.prices[0].points) == (4, 90)
    assert [place.path for place in found.weapons[0].provenance] == ["b.html", "a.txt"]
    assert not messages(snapshot, "conflict")


def test_a_disagreement_keeps_the_preferred_value_and_names_both():
    snapshot = link(
        reading("a.txt", sheet(weapons=[weapon(strength="6")])), reading("b.csv", sheet(weapons=[weapon()]))
    )
    [gun] = snapshot.datasheets[0].weapons
    [conflict] = [found for found in snapshot.diagnostics if found.code == "conflict"]
    assert (gun.strength, conflict.record_id) == (5, gun.id)
    assert conflict.message == "Siege Tank, Flak cannon: strength: 5 in b.csv:1 (preferred) but 6 in a.txt:1"


@pytest.mark.parametrize(
    ("one", "other", "said"),
    [
        ({"models": [model()]}, {"models": [model("Tank", wounds="3")]}, "wounds: 2 in"),
        ({"models": [model(invulnerable="4+")]}, {"models": [model()]}, "invulnerable saves: 4+ in"),
        ({"prices": [price("1 model", "90")]}, {"prices": [price("1 model", "95")]}, "1 model at 95"),
        ({"keywords": keywords("Vehicle")}, {"keywords": keywords("VEHICLE", "SMOKE")}, "SMOKE, VEHICLE"),
        ({"weapons": [weapon()]}, {"weapons": [weapon(), weapon("Ram")]}, "Ram: the weapon is not in a.csv"),
    ],
)
def test_every_kind_of_disagreement_is_reported(one, other, said):
    [message] = messages(link(reading("a.csv", sheet(**one)), reading("b.html", sheet(**other))), "conflict")
    assert said in message


def test_the_better_format_is_preferred_to_the_commoner_wording():
    assert wordings(a_txt="Add 1.", b_txt="Add 1.", c_json="Add 2.") == [
        ("Add 2.", ["c.json"]),
        ("Add 1.", ["a.txt", "b.txt"]),
    ]


def test_within_a_format_the_commoner_wording_is_preferred():
    assert wordings(a_txt="Add 1.", b_txt="Add 2.", c_txt="Add 2.")[0] == ("Add 2.", ["b.txt", "c.txt"])


def test_case_and_punctuation_make_no_rival_wording():
    assert wordings(a_html="One Vehicle unit; reroll it", b_html="One VEHICLE unit: re-roll it.") == [
        ("One VEHICLE unit: re-roll it.", ["b.html", "a.html"])
    ]


@pytest.mark.parametrize(
    ("one", "other"),
    [("+1 to hit.", "-1 to hit."), ("On a 4+.", "On a 4."), ("On a 1-2.", "On a 12."), ("AP -1.", "AP 1.")],
)
def test_punctuation_that_changes_a_number_does(one, other):
    assert len(wordings(a_html=one, b_html=other)) == 2


def test_a_keyword_that_page_text_lost_makes_no_rival_wording():
    assert wordings(a_txt="One unit from your army.", b_txt="One IRON HOST unit from your army.") == [
        ("One IRON HOST unit from your army.", ["b.txt", "a.txt"])
    ]


@pytest.mark.parametrize(
    "texts",
    [
        {"a_html": "One unit.", "b_csv": "One INFANTRY unit."},
        {"a_txt": "One unit that is engaged.", "b_csv": "One unit that is not engaged."},
    ],
)
def test_other_missing_words_do(texts):
    assert len(wordings(**texts)) == 2


def test_a_better_source_settles_a_doubt_about_the_page():
    doubt = Diagnostic(severity="warning", code="keyword_loss_suspected", message="lost")
    page = reading("a.txt", stratagem("One unit.", diagnostics=[doubt]))
    [kept] = link(page).diagnostics
    assert (kept.record_id, kept.path) == ("iron-host/detachment/bulwark/stratagem/hold-fast", "a.txt")
    assert not link(page, reading("b.html", stratagem("One unit."))).diagnostics


def test_an_incomplete_text_joins_the_whole_one():
    cut = reading("a.html", stratagem("Pick one: End.", incomplete=True))
    [found] = link(cut, reading("b.txt", stratagem("Pick one:\n- Run\n- Hide\nEnd."))).rules
    assert [wording.text for wording in found.wordings] == ["Pick one:\n- Run\n- Hide\nEnd."]


def test_options_pair_by_their_words_and_not_by_their_order():
    ram, blade = (
        "This model can be equipped with 1 ram.",
        "This model’s gun can be replaced with 1 saw blade.",
    )

    def tank(*texts):
        return sheet(rules=[rule(text, None, "wargear_option") for text in texts])

    snapshot = link(reading("a.csv", tank(ram, blade)), reading("b.json", tank(blade.replace("1", "2"), ram)))
    assert [len(found.wordings) for found in snapshot.rules] == [1, 2]


def test_the_order_of_readings_changes_nothing():
    readings = [
        reading("a.txt", sheet(weapons=[weapon(ap="0")]), stratagem("Add 1.")),
        reading("b.txt", sheet(weapons=[weapon()]), stratagem("Add 2.", cp="2")),
        reading("c.html", sheet(models=[model()])),
    ]
    assert len({link(*order).model_dump_json() for order in permutations(readings)}) == 1


def test_what_no_source_shows_is_null_and_reported_once():
    snapshot = link(reading("a.txt", sheet(weapons=[])), reading("b.txt", sheet("Sentries", weapons=[])))
    assert [(found.models, found.weapons) for found in snapshot.datasheets] == [(None, ())] * 2
    [message] = messages(snapshot, "unknown_fields")
    assert "stat lines (2)" in message
    assert "weapons" not in message
