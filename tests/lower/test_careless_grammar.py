"""A careless line is added to the grammar, to see that it is caught."""

import pytest

from warlex.lower import language
from warlex.parser.grammar import GrammarError, Production
from warlex.parser.tables import Tables, tables_for
from warlex.rules import parse_rule
from warlex.text.memory import forget


@pytest.fixture
def add(monkeypatch):
    """Adds a production to the prose grammar. All but its quoted words are its children."""

    def add(rule, symbols, alias=None):
        symbols = tuple(symbols.split())
        children = tuple(at for at, symbol in enumerate(symbols) if not symbol.startswith('"'))
        tables = Tables(
            [*tables_for("prose").productions, Production(rule, symbols, alias or rule, children, 0)]
        )
        monkeypatch.setattr(
            language, "tables_for", lambda name: tables if name == "prose" else tables_for(name)
        )
        reload()

    def reload():
        language.lowering_for.cache_clear()
        forget()

    yield add
    reload()


@pytest.mark.parametrize(
    ("rule", "symbols", "alias", "fault"),
    [
        ("verb_phrase", '"dawdle"', "dawdles", "has no function ‘dawdles’"),
        ("verb_phrase", '"dawdle"', "verb__frobnicate", "gives ‘frobnicate’, which is not among the words"),
        ("plain_weapon_ability", '"soggy"', "weapon_rule__soggy", "gives ‘soggy’"),
        ("phase", '"supper"', "word__frobnicate", "is not in the closed set of that rule"),
        ("phase", '"supper"', "word__toughness", "is not in the closed set of that rule"),
        ("verb_phrase", '"dawdle" thing thing', "verb__move", "gives 3 arguments and children"),
        ("dice", '"dawdle" DICE', "dice_plus", "gives 1 arguments and children"),
        ("verb_phrase", '"dawdle" _or{referent}', "verb__move", "which the function ‘verb’ cannot take"),
    ],
)
def test_a_wrong_alias_is_named_when_the_grammar_loads(add, rule, symbols, alias, fault):
    add(rule, symbols, alias)
    with pytest.raises(GrammarError, match=f"the alias {alias} in the rule {rule} .*{fault}"):
        parse_rule("This unit has Stealth.")


def test_a_rule_with_two_children_needs_a_function(add):
    add("verb_phrase", "thing thing")
    with pytest.raises(GrammarError, match="the rule verb_phrase needs a function"):
        parse_rule("This unit has Stealth.")


@pytest.mark.parametrize(
    ("rule", "symbols", "alias", "text"),
    [
        ("verb_phrase", '"fight*" "twice"', "verb__fight", "This unit can fight twice."),
        ("boon", '"twice" "suffer*" mortal_wounds', None, "This unit twice suffers 2 mortal wounds."),
        ("outcome", '"twice" outcome', None, "This unit twice suffers 2 mortal wounds."),
        ("_then", '"twice"', None, "This unit can twice make a Normal move."),
    ],
)
def test_a_word_that_makes_no_difference_is_refused(add, rule, symbols, alias, text):
    add(rule, symbols, alias)
    text = f"This unit has Stealth.\n{text}"
    (unparsed,) = parse_rule(text).ir.unparsed
    assert (unparsed.code, unparsed.reason) == ("word_lost", "the IR would leave out ‘twice’")
    assert text[slice(*unparsed.at)] == "twice"


def test_filler_is_lost_outside_the_rules_that_it_is_listed_for(add):
    add("_then", '"otherwise"')
    (unparsed,) = parse_rule("This unit can otherwise make a Normal move.").ir.unparsed
    assert unparsed.code == "word_lost"
