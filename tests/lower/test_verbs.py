"""The table of verbs, and what is made from it."""

from typing import get_args

import pytest

from warlex.model.ir import Action, walk
from warlex.model.ir.verbs import VERBS, Row, conjugate
from warlex.model.ir.vocabulary import Verb
from warlex.parser.grammar import grammar_text
from warlex.rules import parse_rule


def test_the_table_has_a_row_for_each_verb_of_the_vocabulary():
    words = set(get_args(Verb))
    assert not VERBS.keys() - words, "add the word to `Verb` in model/ir/vocabulary.py, and run `make docs`"
    assert not words - VERBS.keys(), "add a row for the word to `VERBS` in model/ir/verbs.py"


def test_a_new_row_changes_the_text_that_the_cached_grammar_is_keyed_by(monkeypatch):
    before = grammar_text("prose")
    monkeypatch.setitem(VERBS, "split", Row("split off | peel off", objects={"unit"}, object_optional=True))
    added = set(grammar_text("prose").splitlines()) - set(before.splitlines())
    assert added == {
        '%extend verb_phrase: ("split*" "off") [thing] -> verb__split',
        '%extend verb_phrase: ("peel*" "off") [thing] -> verb__split',
    }


def wordings_without_an_object():
    for verb, row in VERBS.items():
        # "Do so" needs something to refer to.
        if (row.object_optional or not row.objects) and "unit" in row.subjects and verb != "do_so":
            yield from ((verb, "be " * row.passive + wording) for wording in row.wordings)


@pytest.mark.parametrize(("verb", "wording"), list(wordings_without_an_object()))
def test_each_wording_compiles_to_its_verb_and_back(verb, wording):
    first, *rest = wording.split()
    done = " ".join((conjugate(first).participle, *rest))
    rule = parse_rule(f"While this unit has not {done} this turn, it has the Stealth ability.", "ability")
    assert [node.verb for node in walk(rule.ir) if isinstance(node, Action)] == [verb]
    assert parse_rule(rule.render(), "ability").meaning == rule.meaning


@pytest.mark.parametrize(
    "forms",
    [
        "move moves moved moved moving",
        "pass passes passed passed passing",
        "specify specifies specified specified specifying",
        "deploy deploys deployed deployed deploying",
        "tie ties tied tied tying",
        "free frees freed freed freeing",
        "take takes took taken taking",
        "put puts put put putting",
        "have has had had having",
    ],
)
def test_forms(forms):
    assert " ".join(conjugate(forms.split()[0])) == forms
