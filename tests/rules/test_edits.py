"""An edit that changes what a rule says must change its meaning, or stop it compiling."""

import random
import re

import pytest

from tests.rules.game import ELEVENTH, TENTH, compiled_rules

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
