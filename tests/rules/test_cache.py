from unittest import mock

import pytest

from warlex.model.names import Names
from warlex.rules import parse_rule
from warlex.rules.cache import RuleCache, RuleText
from warlex.rules.taking_turns import in_turns

TEXT = 'While a friendly Fen Warden unit is within 6" of this model, that unit has the Stealth ability.'
ARMY = Names(keywords=frozenset({"FEN WARDEN"}))


def compiled(rule_cache, names, text=TEXT, name=None, **options):
    return rule_cache.compile(text, "ability", name, names, **options).compiled


def test_a_text_is_compiled_once_where_its_names_are_the_same():
    rule_cache = RuleCache()
    first = compiled(rule_cache, Names(weapons=frozenset({"Reed gun"}), parent=ARMY))
    assert first.status == "compiled"
    assert compiled(rule_cache, Names(weapons=frozenset({"Bog spear"}), parent=ARMY)) is first


@pytest.mark.parametrize(
    "keywords", [(), ("FEN",), ("FEN WARDENS",), ("FEN", "WARDEN"), ("FEN WARDEN UNIT",)]
)
@pytest.mark.parametrize("order", [1, -1])
def test_a_text_is_compiled_again_where_a_name_in_it_differs(keywords, order):
    rule_cache = RuleCache()
    scopes = [ARMY, Names(keywords=frozenset(keywords))][::order]
    found = [compiled(rule_cache, names) for names in scopes]
    assert found == [parse_rule(TEXT, context=names).compiled for names in scopes]
    assert found[0] != found[1]


def test_a_limit_in_the_name_and_lost_text_make_another_rule():
    rule_cache = RuleCache()
    plain = compiled(rule_cache, ARMY, name="Mist")
    assert compiled(rule_cache, ARMY, name="Mist (Once per battle)").meaning != plain.meaning
    assert compiled(rule_cache, ARMY, name="Mist", incomplete=True).status == "partial"


def test_a_rule_is_kept_only_while_each_snapshot_has_it():
    rule_cache = RuleCache()
    first = compiled(rule_cache, ARMY)
    for _ in range(3):
        rule_cache.end_snapshot()
        assert compiled(rule_cache, ARMY) is first
    rule_cache.end_snapshot()
    rule_cache.end_snapshot()
    assert compiled(rule_cache, ARMY) is not first


def test_rules_that_take_turns_compile_as_they_do_alone():
    texts = [TEXT, f"{TEXT} It then hums.", "This model hums.", "That unit cannot shoot. It cannot fight."]
    rule_cache = RuleCache()
    rule_cache.prepare([(RuleText(text, "ability", None, False), ARMY) for text in texts * 3], lambda _: None)
    alone = [parse_rule(text, context=ARMY).compiled for text in texts]
    with mock.patch("warlex.rules.cache.in_stages", side_effect=AssertionError):
        assert [compiled(rule_cache, ARMY, text) for text in texts] == alone


def test_work_that_fails_does_not_stop_the_others():
    def halved(number):
        yield
        return 2 // number

    assert in_turns(map(halved, [1, 0, 2])) == {0: 2, 2: 1}
