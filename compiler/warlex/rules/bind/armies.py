"""Binds the limits on an army, and joins the sentences about one that lean on each other."""

from collections.abc import Sequence
from itertools import pairwise, takewhile
from typing import assert_never

from warlex.lower import syntax
from warlex.lower.syntax import Clause, walk
from warlex.model.ir import armies
from warlex.model.ir.base import Tree, map_children
from warlex.model.refusal import RefusalError
from warlex.rules.bind.conditions import Conditions
from warlex.rules.bind.discourse import NESTED
from warlex.rules.bind.entries import Entry


def army_effect(binder: Conditions, node: syntax.ArmyEffect) -> armies.ArmyLeaf:
    match node:
        case syntax.UnitLimit():
            units = binder.thing(node.units, NESTED)
            most = node.most if isinstance(node.most, armies.ByBattleSize) else binder.amount(node.most)
            return node.as_a(armies.UnitLimit, units=units, most=most)
        case syntax.RaiseLimit():
            return node.as_a(armies.RaiseLimit, units=binder.thing(node.units, NESTED))
        case syntax.Exempt():
            subject = binder.thing(node.subject)
            return node.as_a(armies.Exempt, subject=subject, limit_on=binder.thing(node.limit_on, NESTED))
        case syntax.LostIfEmpty():
            return node.as_a(armies.LostIfEmpty, transports=binder.thing(node.transports))
        case syntax.UseMajority():
            return node.as_a(armies.UseMajority, unit=binder.thing(node.unit))
        case syntax.BreakTies():
            raise RefusalError("unknown_reference", "nothing before it takes a majority", node.span)
    assert_never(node)


def join_army_sentences(entries: Sequence[Entry]) -> None:
    for at, (entry, following) in enumerate(pairwise(entries)):
        match following.clauses:
            case [Clause(effects=[syntax.BreakTies() as ties])] if not (entry.refused or following.refused):
                _join_ties(entry, following, ties)
            case [Clause(effects=[armies.OneChapter() as one])] if entry.heading:
                if entry.heading == syntax.Heading(name=one.chapter.lower()):
                    body = list(takewhile(lambda later: not later.source.is_heading, entries[at + 1 :]))
                    _join_chapter(entry, body, one)


def _join_ties(entry: Entry, breaking: Entry, ties: syntax.BreakTies) -> None:
    def settled(node: Tree) -> Tree:
        if isinstance(node, syntax.UseMajority) and node.characteristic == ties.characteristic:
            return node.but(
                ties=ties.ties, span=(node.span[0], breaking.source.span[1]) if node.span else None
            )
        return map_children(node, settled)

    nodes = tuple(map(settled, entry.nodes))
    if nodes != entry.nodes:
        entry.nodes, breaking.nodes = nodes, ()


def _join_chapter(title: Entry, body: list[Entry], one: armies.OneChapter) -> None:
    """Limits under the name of the Chapter that they admit are for the armies that include its units."""
    if any(entry.refused or not _only_limits(entry) for entry in body):
        return
    span = title.source.span
    # An ally can have the Chapter's keyword without being of it.
    keywords = tuple(
        syntax.Keyword(keyword=keyword, span=span) for keyword in (one.among, one.chapter) if keyword
    )
    units = syntax.Phrase(noun="unit", quantifier="some", filters=keywords, span=span)
    included = syntax.Holds(
        subject=syntax.Role(role="your_army"), predicate=syntax.Relation(relation="containing", object=units)
    )
    items = tuple(syntax.Passage(clauses=entry.clauses) for entry in body)
    title.nodes = (Clause(openers=(syntax.While(condition=included, span=span),), items=items, span=span),)
    for entry in body:
        entry.nodes = ()


def _only_limits(entry: Entry) -> bool:
    return any(
        isinstance(node, armies.OneChapter) or (isinstance(node, syntax.Action) and node.verb == "include")
        for node in walk(entry.nodes)
    )
