"""What the names of a faction settle: runs and lists of keywords, and a name cut short."""

import pytest

from warlex.model.ir import Keyword, walk
from warlex.model.names import Names
from warlex.rules import parse_rule

LIST = "Friendly MIRE WARDENS or REED GUARD INFANTRY units have the Stealth ability."


def keywords_in(rule):
    assert rule.status == "compiled"
    return {node.keyword for node in walk(rule.ir) if isinstance(node, Keyword)}


def faction(own, game=None):
    """The names of a faction with these datasheets, each given as its keywords."""
    keywords = frozenset(keyword for sheet in own for keyword in sheet)
    sets = frozenset("\t".join(sheet) for sheet in own)
    snapshot = Names(keywords=keywords, units=frozenset(game or ()), keyword_sets=sets)
    return Names(keywords=keywords, keyword_sets=sets, parent=snapshot)


def test_another_factions_model_does_not_hide_a_run_of_keywords():
    names = faction([("REED GUARD", "WALKER")], game=["Reed Guard Walkers"])
    rule = parse_rule("Friendly REED GUARD WALKER units have the Stealth ability.", context=names)
    assert keywords_in(rule) == {"REED GUARD", "WALKER"}


def test_a_factions_own_unit_keeps_its_name():
    names = faction([("REED GUARD", "WALKER")], game=["Reed Guard Walkers"])
    names = Names(keywords=names.keywords, units=frozenset(["Reed Guard Walkers"]), parent=names.parent)
    rule = parse_rule("Friendly REED GUARD WALKER units have the Stealth ability.", context=names)
    assert keywords_in(rule) == {"REED GUARD WALKERS"}


def test_a_keyword_that_a_rule_points_to_is_one_keyword():
    names = Names(definitions=frozenset(["It can move if it is a LIGHT WALKER (see Keywords)."]))
    rule = parse_rule("Friendly LIGHT WALKER units have the Stealth ability.", context=names)
    assert keywords_in(rule) == {"LIGHT WALKER"}


@pytest.mark.parametrize(
    ("wardens", "settled"),
    [
        ([("MIRE WARDENS", "INFANTRY")], True),
        ([("MIRE WARDENS", "WALKER")], True),
        ([("MIRE WARDENS", "REED GUARD", "INFANTRY"), ("MIRE WARDENS", "REED GUARD", "WALKER")], True),
        ([("MIRE WARDENS", "INFANTRY"), ("MIRE WARDENS", "WALKER")], False),
    ],
)
def test_the_last_keyword_of_a_list_is_settled_by_the_datasheets_or_refused(wardens, settled):
    rule = parse_rule(LIST, context=faction([*wardens, ("REED GUARD", "INFANTRY")]))
    assert (rule.status == "compiled") == settled
    assert settled or "may go with the last choice" in rule.ir.unparsed[0].reason


@pytest.mark.parametrize(("queen", "meant"), [("ORKS MARSH QUEEN",) * 2, ("REED QUEEN", "MARSH QUEEN")])
def test_the_faction_that_opens_a_name_goes_with_the_next_if_a_datasheet_is_called_so(queen, meant):
    names = faction([("ORKS", "ORKS MARSH KING"), ("ORKS", "MARSH QUEEN", queen)])
    rule = parse_rule("Friendly ORKS MARSH KING/MARSH QUEEN units have the Stealth ability.", context=names)
    assert keywords_in(rule) == {"ORKS MARSH KING", meant}


def test_the_last_word_of_a_name_can_point_back_to_it():
    names = Names(abilities=frozenset({"Ember Rite"}))
    text = "In your Command phase, select one Ember Rite, even if you have selected that {} this battle."
    text += " That Ember Rite is active for this unit."
    short, full, other = (
        parse_rule(text.format(word), context=names) for word in ("rite", "Ember Rite", "hymn")
    )
    assert short.status == "compiled"
    assert short.meaning == full.meaning == parse_rule(short.render(), context=names).meaning
    assert other.status == "unparsed"


def test_keywords_with_words_between_them_are_no_run():
    text = (
        "The following REED GUARD units gain the MIRE keyword:\n- MOUNTED units\n- VEHICLE units that can FLY"
    )
    assert {"MOUNTED", "VEHICLE", "FLY"} <= keywords_in(parse_rule(text, "army_rule"))


@pytest.mark.parametrize(
    ("marsh", "shared"), [([("ORKS", "MARSH")], False), ([("ORKS", "MARSH"), ("MARSH",)], True)]
)
def test_a_faction_covers_a_later_keyword_that_only_some_of_its_units_share(marsh, shared):
    names = faction([("ORKS", "WALKER"), *marsh])
    short, full = (
        parse_rule(f"Friendly ORKS WALKER or {last} units have the Stealth ability.", context=names)
        for last in ("MARSH", "ORKS MARSH")
    )
    assert short.status == "compiled"
    assert (short.meaning == full.meaning) == shared


def datasheet(name, *models):
    """The names of a datasheet with these stat lines, whose own name is a keyword of all its models."""
    own = {"keywords": frozenset([name.upper()]), "units": frozenset([name, *models])}
    own["keyword_sets"] = own["keywords"]
    return Names(**own, parent=Names(**own, parent=Names(**own)))


@pytest.mark.parametrize(
    ("words", "keyword"),
    [
        ("Mire Warden model", "MIRE WARDEN"),
        ("MIRE WARDENS model", "MIRE WARDENS"),
        ("MIRE WARDEN unit", "MIRE WARDENS"),
        ("Bog Hound model", "BOG HOUND"),
    ],
)
def test_a_models_name_is_not_its_units_keyword(words, keyword):
    names = datasheet("Mire Wardens", "Mire Warden", "Fen Hound/Bog Hound")
    rule = parse_rule(f"Each time a friendly {words} is destroyed, you gain 1CP.", context=names)
    assert keywords_in(rule) == {keyword}


def test_a_models_bare_name_is_that_model_in_this_unit():
    names = datasheet("Abbess Orsolya", "Orsolya", "Candle Bearer")

    def meaning(subject):
        rule = parse_rule(f"{subject} the Stealth ability.", context=names)
        assert rule.status == "compiled"
        return rule.meaning

    assert meaning("Orsolya has") == meaning("ORSOLYA models in this unit have")
    assert meaning("Abbess Orsolya has") != meaning("ABBESS ORSOLYA models in this unit have")


def test_one_model_keeps_the_name_of_its_sort():
    names = Names(keywords=frozenset({"REED GUARDS"}), units=frozenset({"Reed Guards"}))
    one = parse_rule(
        "In your Command phase, return 1 destroyed REED GUARD model to this unit.", context=names
    )
    several = parse_rule("Friendly REED GUARD models have the Stealth ability.", context=names)
    assert (keywords_in(one), keywords_in(several)) == ({"REED GUARD"}, {"REED GUARDS"})


def test_a_datasheets_own_model_is_the_one_in_this_unit():
    sheet = Names(units=frozenset({"Orsolya"}), parent=Names(parent=Names()))
    for text in (
        "Each time an Orsolya model%s is destroyed, you gain 1CP.",
        'While a friendly unit is within 6" of an Orsolya%s, that unit has the Stealth ability.',
    ):
        said = " in this unit" if " model%s" in text else " model in this unit"
        bare, tied = (parse_rule(text % words, context=sheet) for words in ("", said))
        assert bare.status == "compiled"
        assert bare.meaning == tied.meaning


def test_a_stat_lines_plural_name_is_that_sort_of_model():
    names = datasheet("Fen Patrol", "Bog Hounds")
    plural, one = (
        parse_rule(f"In your Command phase, return up to 2 destroyed {words} to this unit.", context=names)
        for words in ("Bog Hounds", "BOG HOUND models")
    )
    assert keywords_in(plural) == {"BOG HOUND"}
    assert plural.meaning == one.meaning


@pytest.mark.parametrize("name", ["REED GUARD", "REED GUARDS"])
def test_models_singled_out_in_a_unit_keep_their_number(name):
    names = Names(keywords=frozenset({"REED GUARDS"}), units=frozenset({"Reed Guards"}))
    text = f"While this model is leading a unit, {name} models in that unit have the Stealth ability."
    rule = parse_rule(text, context=names)
    assert keywords_in(rule) == {name}
    assert parse_rule(rule.render(), context=names).meaning == rule.meaning
