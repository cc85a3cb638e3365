import pytest

from warlex.model.names import Names
from warlex.rules import parse_rule
from warlex.rules.precedents import Precedents

TEXT = 'While a friendly Fen Warden unit is within 6" of this model, that unit has the Stealth ability.'
ARMY = Names(keywords=frozenset({"FEN WARDEN"}))


def compiled(precedents, names, text=TEXT, name=None, **options):
    return precedents.compile(text, "ability", name, names, **options).compiled


def test_a_text_is_compiled_once_where_its_names_are_the_same():
    precedents = Precedents()
    first = compiled(precedents, Names(weapons=frozenset({"Reed gun"}), parent=ARMY))
    assert first.status == "compiled"
    assert compiled(precedents, Names(weapons=frozenset({"Bog spear"}), parent=ARMY)) is first


@pytest.mark.parametrize(
    "keywords", [(), ("FEN",), ("FEN WARDENS",), ("FEN", "WARDEN"), ("FEN WARDEN UNIT",)]
)
@pytest.mark.parametrize("order", [1, -1])
def test_a_text_is_compiled_again_where_a_name_in_it_differs(keywords, order):
    precedents = Precedents()
    scopes = [ARMY, Names(keywords=frozenset(keywords))][::order]
    found = [compiled(precedents, names) for names in scopes]
    assert found == [parse_rule(TEXT, context=names).compiled for names in scopes]
    assert found[0] != found[1]


def test_a_limit_in_the_name_and_lost_text_make_another_rule():
    precedents = Precedents()
    plain = compiled(precedents, ARMY, name="Mist")
    assert compiled(precedents, ARMY, name="Mist (Once per battle)").meaning != plain.meaning
    assert compiled(precedents, ARMY, name="Mist", incomplete=True).status == "partial"


def test_a_rule_is_kept_only_while_each_snapshot_has_it():
    precedents = Precedents()
    first = compiled(precedents, ARMY)
    for _ in range(3):
        precedents.end_snapshot()
        assert compiled(precedents, ARMY) is first
    precedents.end_snapshot()
    precedents.end_snapshot()
    assert compiled(precedents, ARMY) is not first
