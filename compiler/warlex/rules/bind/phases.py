"""Joins "gains the abilities listed below, depending on the phase" to the lists for each phase."""

from itertools import takewhile

from warlex.lower.syntax import (
    AnyOf,
    ByPhase,
    Called,
    Clause,
    Condition,
    During,
    If,
    Passage,
    PhaseList,
    SetState,
    Timing,
    Until,
    walk,
)
from warlex.model.ir.base import Span, span_over
from warlex.model.refusal import RefusalError
from warlex.rules.bind.entries import Entry, refuse
from warlex.rules.bind.options import speaks_of_its_owner


def join_phase_lists(entries: list[Entry]) -> None:
    for at, entry in enumerate(entries):
        last = entry.nodes[-1] if entry.nodes and not entry.refused else None
        if not (isinstance(last, Clause) and last.effects[-1:] == (ByPhase(),)):
            continue
        members = list(takewhile(_listed_in, entries[at + 1 :]))
        if not members:
            continue
        try:
            if any(later.refused for later in entries[at + 1 : at + 2 + len(members)]):
                raise RefusalError("follows_failure", "what is listed for a phase did not compile")
            items = _items(entry.clauses, [listed for member in members if (listed := _listed_in(member))])
        except RefusalError as error:
            refuse([entry, *members], error.refusal)
            continue
        entry.nodes = (*entry.nodes[:-1], last.but(effects=last.effects[:-1], items=items))
        for member in members:
            member.nodes = ()


def _listed_in(entry: Entry) -> PhaseList | None:
    return entry.nodes[0] if entry.nodes and isinstance(entry.nodes[0], PhaseList) else None


def _items(sentence: tuple[Clause, ...], lists: list[PhaseList]) -> tuple[Passage, ...]:
    """A title only says again which phases the list under it is for."""
    given = [node.state for node in walk(sentence) if isinstance(node, SetState)]
    ends = [
        t for node in walk(sentence) if isinstance(node, Until) for t in walk(node) if isinstance(t, Timing)
    ]
    # Over a longer time, the phase could be the one in which the state was given, or the current one.
    if [(end.period, end.phase) for end in ends] != [("phase", None)]:
        raise RefusalError("unclear_layout", "ambiguous: the abilities may outlast their phase")
    items = []
    for before, listed, after in zip([None, *lists], lists, [*lists[1:], None], strict=False):
        if listed.state is None:
            if after is None or after.state is None or after.phases != listed.phases:
                raise RefusalError("unclear_layout", "the heading names other phases than the list under it")
            continue
        if Called(name=listed.state) not in given or speaks_of_its_owner(*listed.passages):
            raise RefusalError("unclear_layout", "the list is not about what was given that state")
        span = span_over(before, listed) if before and before.state is None else listed.span
        test = If(condition=_in_any(listed, span), span=span)
        items.append(Passage(clauses=(Clause(openers=(test,), items=listed.passages, span=span),)))
    return tuple(items)


def _in_any(listed: PhaseList, span: Span | None) -> Condition:
    tests = tuple(During(timing=Timing(period="phase", phase=phase), span=span) for phase in listed.phases)
    return tests[0] if len(tests) == 1 else AnyOf(conditions=tests, span=span)
