"""What one rule defines, and how sure that is."""

import re
from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

from warlex.link.terms.mentions import places_of, term_key, words_of
from warlex.model import ir
from warlex.model.base import DEFINING_KINDS, RuleKind
from warlex.model.compiled import CompiledText
from warlex.model.ir.base import Span
from warlex.model.records import TermSort
from warlex.parser.terms import declare


class Evidence(IntEnum):
    """From the weakest up. Below STATED, a rule that only uses the name could show the same."""

    # The name has capitals.
    CAPITALS = 1
    # The words around it show its sort.
    CONTEXT = 2
    # The rule puts something in that state, says how to make that move, or has the name as a heading.
    GIVEN = 3
    # The IR says what it does.
    STATED = 4
    # It is the rule's own name.
    TITLE = 5


class NamedText(NamedTuple):
    """A wording, with the kind and the name of its rule."""

    wording: CompiledText
    kind: RuleKind
    name: str | None


class Defined(NamedTuple):
    name: str
    sort: TermSort | None
    span: Span | None
    evidence: int


# By the declaring rule that fired. The others go by the words around the name.
_DECLARED = {
    "capitals": Evidence.CAPITALS,
    "possession": Evidence.CAPITALS,
    "given_state": Evidence.GIVEN,
    "designation": Evidence.GIVEN,
    "offered_set": Evidence.GIVEN,
    "heading": Evidence.GIVEN,
}
_ABBREVIATED = re.compile(r"\b((?:[A-Za-z]+ ){2,4})\(([A-Z]{2,4})s?\)")


def defined_by(rule: NamedText, nodes: Sequence[ir.Node], *, mentions_any: bool) -> dict[str, Defined]:
    """By each name's key, the best evidence and the first sort. `nodes` are those of its IR."""
    found: dict[str, Defined] = {}
    for each in (*_in_ir(rule, nodes), *_in_text(rule, mentions_any), *_title(rule)):
        first = found.setdefault(key := term_key(each.name), each)
        # A part that has a term for its heading is the definition of that term.
        sort = (
            each.sort if first.sort == "part" and each.sort not in (None, "rule") else first.sort or each.sort
        )
        found[key] = first._replace(sort=sort, evidence=max(first.evidence, each.evidence))
    if rule.kind in DEFINING_KINDS:
        for short, long in _abbreviations(rule):
            key = term_key(long.name)
            found[key] = found[term_key(short)] = found.get(key, long)._replace(evidence=long.evidence)
    return found


def _title(rule: NamedText) -> Iterator[Defined]:
    if rule.name and rule.kind != "damaged":
        yield Defined(rule.name.lower(), "rule", None, Evidence.TITLE)


def _abbreviations(rule: NamedText) -> Iterator[tuple[str, Defined]]:
    """Each abbreviation with what it stands for, as in "Ember points (EP)"."""
    text = rule.wording.text
    for found in _ABBREVIATED.finditer(text):
        words = found[1].split()[-len(found[2]) :]
        if "".join(word[0] for word in words).upper() == found[2]:
            name = " ".join(words).lower()
            yield found[2], Defined(name, None, words_of(name, text, found.span()), Evidence.STATED)


def _in_text(rule: NamedText, mentions_any: bool) -> Iterator[Defined]:
    wording, defining = rule.wording, rule.kind in DEFINING_KINDS
    if wording.status == "reference" or not (defining or wording.status != "compiled" or mentions_any):
        return
    for term in declare(wording.text, defining=defining):
        evidence = _DECLARED.get(term.declared_by, Evidence.CONTEXT)
        if evidence > Evidence.CAPITALS or (defining and len(places_of(term.name, wording.text)) > 1):
            span = term.span and words_of(term.name, wording.text, term.span)
            yield Defined(term.name, term.sort, span, evidence)


def _in_ir(rule: NamedText, nodes: Sequence[ir.Node]) -> Iterator[Defined]:
    text = rule.wording.text
    for node in nodes:
        for name, sort, evidence in _introduced(node, rule, nodes):
            yield Defined(name, sort, words_of(name, text, node.span) or words_of(name, text), evidence)


def _introduced(
    node: ir.Node, rule: NamedText, nodes: Sequence[ir.Node]
) -> Iterator[tuple[str, TermSort, Evidence]]:
    match node:
        case ir.DefineOptions(extends=False) if title := node.name or rule.name:
            yield title.lower(), "option_set", Evidence.STATED
        case ir.Option(name=str(name)):
            yield name, "option", Evidence.STATED
        case ir.Part(name=name):
            yield name, "part", Evidence.STATED
        case ir.GrantRule(name=str(name)):
            yield name, "ability", Evidence.STATED
        case ir.SetState(state=ir.Called(name=name) | ir.Is(thing=ir.Named(name=name))):
            is_described = any(_describes(each, name) for each in nodes)
            yield name, "state", Evidence.STATED if is_described else Evidence.GIVEN
        case ir.Act(action=ir.Action(verb="make", object=ir.Selector(noun="move", filters=filters))):
            says_how = any(isinstance(each, ir.DoingSo) for each in nodes)
            for name in (each.name for each in filters if isinstance(each, ir.Called)):
                yield name, "verb", Evidence.GIVEN if says_how else Evidence.CONTEXT


def _describes(node: ir.Node, state: str) -> bool:
    """Whether the node says what the state does to any unit: "while a unit is scorched, …"."""
    match node:
        case ir.While(condition=ir.Holds(subject=ir.Selector(filters=()), predicate=ir.Called(name=name))):
            return name == state
    return False
