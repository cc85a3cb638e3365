"""The export says some things twice: in a stratagem's text, and in its columns and links."""

import pytest

from tests.rules.game import OLD_TENTH, TENTH, snapshot_record
from warlex.model.ir import AllOf, AnyOf, Group, Keyword, Not, Selector
from warlex.text.normalise import fold

LEAST_AGREEMENT = 0.98
PHASES = frozenset({"command", "movement", "shooting", "charge", "fight"})
TURNS = {
    "Your turn": {"your"},
    "Opponent’s turn": {"opponent"},
    "Either player’s turn": {"your", "opponent"},
}


def stratagems(snapshot, block):
    """Those in which this block compiled."""
    return [r for r in snapshot.rules if r.kind == "stratagem" and block in r.wordings[0].block_meanings]


def parsed_times(rule):
    """The turns and the phases that WHEN allows. What it does not state is no bar."""
    turns, phases = set(), set()
    for trigger in rule.wordings[0].ir.when:
        for turn, phase in [(t.turn, t.phase) for t in trigger.timings] or [("either", None)]:
            turns |= {"your", "opponent"} if turn == "either" else {turn}
            phases |= {phase} if phase else PHASES
    return turns, phases


def listed_times(rule):
    return TURNS[rule.turn], PHASES.intersection(rule.phase.lower().split()) or PHASES


def passes(node, keywords):
    """Whether a unit with these keywords fits. None where that turns on more than its keywords."""
    match node:
        case Keyword():
            return fold(node.keyword) in keywords
        case Not():
            return {True: False, False: True, None: None}[passes(node.condition, keywords)]
        case Selector(filters=parts) | AllOf(conditions=parts):
            return min(
                (passes(part, keywords) for part in parts), key=(False, None, True).index, default=None
            )
        case Group(members=parts) | AnyOf(conditions=parts):
            return max((passes(part, keywords) for part in parts), key=(False, None, True).index)
    return None


def keywords_of(sheet):
    """A rule can also name a unit by its datasheet or by one of its models."""
    names = [sheet.name, *(model.name for model in sheet.models or ())]
    return {fold(name) for name in (*names, *(keyword.keyword for keyword in sheet.keywords))}


def links(snapshot):
    """Each datasheet and stratagem that the export links, with whether the datasheet can be a target."""
    targets = {rule.id: rule.wordings[0].ir.targets for rule in stratagems(snapshot, "target")}
    for sheet in snapshot.datasheets:
        keywords = keywords_of(sheet)
        for link in sheet.stratagems or ():
            if targets.get(link.id):
                yield sheet.id, link.id, any(passes(t, keywords) is not False for t in targets[link.id])


def test_when_agrees_with_the_turn_and_phase_columns(game_corpus):
    """The 2024 export is no key for this: its columns contradict its own text in one row in thirty."""
    rules = [r for r in stratagems(snapshot_record(game_corpus, TENTH), "when") if r.turn and r.phase]
    differing = [rule.id for rule in rules if parsed_times(rule) != listed_times(rule)]
    assert 1 - len(differing) / len(rules) >= LEAST_AGREEMENT, differing


@pytest.mark.parametrize("snapshot", [OLD_TENTH, TENTH])
def test_linked_datasheets_pass_the_keyword_filter_of_target(game_corpus, snapshot):
    found = list(links(snapshot_record(game_corpus, snapshot)))
    barred = [stratagem for _, stratagem, fits in found if not fits]
    assert 1 - len(barred) / len(found) >= LEAST_AGREEMENT, sorted(set(barred))


def test_the_keyword_filter_can_bar_a_unit():
    beast, tame = Keyword(keyword="BEAST"), Not(condition=Keyword(keyword="SWARM"))
    target = Selector(noun="unit", quantifier="a", filters=(beast, tame))
    assert [passes(target, keywords) for keywords in ({"beast"}, {"beast", "swarm"}, set())] == [
        True,
        False,
        False,
    ]
