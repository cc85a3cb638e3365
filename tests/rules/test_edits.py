"""An edit that changes what a rule says must change its meaning, or stop it compiling."""

import random
import re

import pytest

from tests.grammar.cases import cases
from tests.rules.deletions import is_drawn, unlisted_words
from tests.rules.game import ELEVENTH, TENTH, compiled_rules
from warlex.rules import meaning

SEED = 40
RULES_FOR_EACH_EDIT = 120
LEAST_NOTICED = 0.99

_OPPOSITES = {"friendly": "enemy", "enemy": "friendly", "hit": "wound", "wound": "hit"}
EDITS = {
    "number": (r"\d+", lambda found: str(int(found) + 1)),
    "side": (r"\b(friendly|enemy)\b", lambda found: _OPPOSITES[found.lower()]),
    "roll": (r"\b(hit|wound)\b", lambda found: _OPPOSITES[found.lower()]),
    "you can": (r"\byou can\b", lambda found: ""),
    "not": (r"\bnot\b", lambda found: ""),
    "wholly": (r"\bwholly\b", lambda found: ""),
    "unmodified": (r"\bunmodified\b", lambda found: ""),
    "instead": (r"\binstead\b", lambda found: ""),
    "excluding": (r"\(excluding [^()]*\)", lambda found: ""),
}


def tries(rules):
    """Each edit, made at one place in each of a sample of the rules that it can be made in."""
    draw = random.Random(SEED)
    for name, (pattern, change) in EDITS.items():
        editable = [rule for rule in rules if re.search(pattern, rule.wording.text, re.IGNORECASE)]
        assert editable, name
        for rule in draw.sample(editable, min(RULES_FOR_EACH_EDIT, len(editable))):
            text = rule.wording.text
            found = draw.choice(list(re.finditer(pattern, text, re.IGNORECASE)))
            yield name, rule, text[: found.start()] + change(found[0]) + text[found.end() :]


def is_noticed(rule, edited):
    # The stored meaning can hold a limit from the rule's name, which would make any edit seem noticed.
    meaning = rule.meaning_of(edited)
    return meaning is None or meaning != rule.meaning_of(rule.wording.text)


@pytest.mark.parametrize("snapshot", [TENTH, ELEVENTH])
def test_edits_are_noticed(game_corpus, snapshot):
    made = list(tries(compiled_rules(game_corpus, snapshot)))
    missed = [(name, rule.record.id) for name, rule, edited in made if not is_noticed(rule, edited)]
    assert 1 - len(missed) / len(made) >= LEAST_NOTICED, missed


def test_each_word_of_the_examples_matters_or_is_listed():
    texts = {(text, case.kind) for case in cases() if case.expect != "refuse" for text in case.texts}
    drawn = [(text, kind, None) for text, kind in sorted(texts) if is_drawn(text, one_in=10)]
    assert len(drawn) > 200
    assert unlisted_words(drawn) == []


def test_each_word_of_the_real_rules_matters_or_is_listed(game_corpus):
    rules = [rule for snapshot in (TENTH, ELEVENTH) for rule in compiled_rules(game_corpus, snapshot)]
    by_text = {rule.wording.text: (rule.wording.text, rule.record.kind, rule.names) for rule in rules}
    drawn = [rule for text, rule in by_text.items() if is_drawn(text, one_in=40)]
    assert len(drawn) > 200
    assert unlisted_words(drawn) == []


def test_a_word_that_a_later_stage_drops_is_found(monkeypatch):
    rule = ('Friendly engaged units within 3" of this model have Stealth.', "ability", None)
    assert unlisted_words([rule]) == []
    spell = meaning._spelling
    monkeypatch.setattr(
        meaning, "_spelling", lambda value: spell(value).replace('<state state=("engaged")>,', "")
    )
    assert unlisted_words([rule]) == ['Friendly «engaged» units within 3" of this model have Stealth.']
