"""Joins the readings of a lead-in with each of its items into one, in which the lead-in is said once."""

from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from warlex.lower import syntax
from warlex.lower.forest import require
from warlex.lower.prose.conditions import all_of, any_of
from warlex.lower.prose.lists import one_of
from warlex.lower.prose.rolls import roll_choice
from warlex.lower.syntax import Clause, ListPointer, Passage, Scope, Sentence, walk
from warlex.model.ir.base import Tree, set_fields, span_over
from warlex.model.ir.vocabulary import Conjunction

# These only count the words of a phrase's description.
_BOOKKEEPING = frozenset({"modifiers", "relative"})
_OWNERS = (syntax.Role(role="this_unit"), syntax.Role(role="this_model"))


class Completion(NamedTuple):
    """The reading of the lead-in with one item, which ends at the offset `end`."""

    nodes: tuple[Tree, ...]
    end: int
    # The item's own opening condition, which was left out of the reading.
    openers: tuple[Scope, ...] = ()
    # The item is a sentence by itself, and `nodes` is that sentence.
    stands_alone: bool = False

    @property
    def clauses(self) -> Sentence:
        return tuple(node for node in self.nodes if isinstance(node, Clause))


def join(
    completions: list[Completion], lead_end: int, pointer: ListPointer | None, *, alternatives: bool
) -> tuple[Tree, ...]:
    """Items that only describe something, or are conditions, are joined in that place. Others are effects."""
    stated = pointer.conjunction if pointer else None
    require(not (alternatives and stated == "and"), "the lead-in says ‘all’, but the items say ‘or’")
    conjunction = stated or ("or" if alternatives else None)
    if not any(completion.openers or completion.stands_alone for completion in completions):
        place = _Place(lead_end, [completion.end for completion in completions], conjunction, bool(pointer))
        readings = [completion.nodes for completion in completions]
        if joined := place.tuples(readings, field="", can_join=not completions[0].clauses):
            return joined
    require(all(c.clauses == c.nodes for c in completions), "the items do not fit together in one place")
    require(stated in (None, "and"), "ambiguous: nothing says who chooses among the items")
    return _as_effects(completions, lead_end, alternatives)


class _Place(NamedTuple):
    """Finds the one place in which the readings differ, and joins what stands there."""

    lead_end: int
    item_ends: list[int]
    conjunction: Conjunction | None
    has_pointer: bool

    def tuples(
        self, values: Sequence[tuple[Tree, ...]], field: str, can_join: bool
    ) -> tuple[Tree, ...] | None:
        same = sum(1 for _ in takewhile(lambda column: len(set(column)) == 1, zip(*values, strict=False)))
        tails = [value[same:] for value in values]
        if field == "filters" and all(tails):
            tails = [(_all_of(tail),) for tail in tails]
        if not all(tails) or len({tail[1:] for tail in tails}) > 1:
            return None
        joined = self.nodes([tail[0] for tail in tails], field, can_join)
        return (*values[0][:same], joined, *tails[0][1:]) if joined else None

    def nodes(self, values: Sequence[Tree], field: str, can_join: bool) -> Tree | None:
        conditions = [value for value in values if isinstance(value, syntax.Condition)]
        if can_join and len(conditions) == len(values):
            return self._conditions(conditions, field)
        things = [value for value in values if isinstance(value, syntax.Thing)]
        if can_join and len(things) == len(values) and self.has_pointer and self.conjunction:
            rolls = [thing for thing in things if isinstance(thing, syntax.Roll)]
            if len(rolls) == len(things) and self.conjunction == "or":
                return roll_choice(*rolls)[0]
            if all(self._starts_in_its_item(thing) for thing in things):
                return syntax.Group(
                    conjunction=self.conjunction, members=tuple(things), span=span_over(*things)
                )
        return self._inside(values, can_join) if len(set(map(type, values))) == 1 else None

    def _inside(self, values: Sequence[Tree], can_join: bool) -> Tree | None:
        fields = [set_fields(value) for value in values]
        differing = [name for name in values[0].DEFAULTS if len({each.get(name) for each in fields}) > 1]
        match [name for name in differing if name not in _BOOKKEEPING]:
            case [name]:
                parts = [each.get(name) for each in fields]
                can_join = can_join or name in ("openers", "closers", "filters")
                joined: Tree | tuple[Tree, ...] | None = None
                if nodes := _only_nodes(parts):
                    joined = self.nodes(nodes, name, can_join)
                elif all(isinstance(part, tuple) and _only_nodes(part) for part in parts):
                    joined = self.tuples([_only_nodes(part or ()) for part in parts], name, can_join)
                return values[0].but(**{name: joined}, span=span_over(*values)) if joined else None
        return None

    def _conditions(self, conditions: list[syntax.Condition], field: str) -> Tree | None:
        ends = [condition.span[1] if condition.span else 0 for condition in conditions]
        if not self.has_pointer and any(
            end < item_end for end, item_end in zip(ends, self.item_ends, strict=True)
        ):
            # Each item goes on to say something more.
            return None
        describes = field == "filters" and all(map(self._starts_in_its_item, conditions))
        require(self.conjunction or describes, "ambiguous: all of the items may be needed, or any one")
        joined: Tree = any_of(*conditions) if self.conjunction in ("or", "and_or") else all_of(*conditions)
        return joined.but(span=span_over(*conditions))

    def _starts_in_its_item(self, node: Tree) -> bool:
        return node.span is not None and node.span[0] >= self.lead_end


def _only_nodes(values: Sequence[object]) -> tuple[Tree, ...]:
    """The values if all are nodes, and otherwise none."""
    nodes = tuple(value for value in values if isinstance(value, Tree))
    return nodes if len(nodes) == len(values) else ()


def _all_of(filters: tuple[Tree, ...]) -> Tree:
    joined: Tree = all_of(*(part for part in filters if isinstance(part, syntax.Condition)))
    return joined.but(span=span_over(*filters))


def _as_effects(completions: list[Completion], lead_end: int, alternatives: bool) -> Sentence:
    """One clause with the lead-in's scopes and subject, and what is left of each reading for its items."""

    def in_lead_in(node: Tree) -> bool:
        return node.span is not None and node.span[0] < node.span[1] <= lead_end

    completing = [completion.clauses for completion in completions if not completion.stands_alone]
    earlier = tuple(takewhile(in_lead_in, completing[0][:-1]))
    at = len(earlier)
    require(all(each[:at] == earlier and each[at:] for each in completing), "the lead-in reads in two ways")
    clauses = [each[at] for each in completing]
    first = clauses[0]
    lead = Clause(
        link=first.link,
        parted=first.parted,
        openers=tuple(filter(in_lead_in, first.openers)),
        closers=tuple(filter(in_lead_in, first.closers)),
        marks=tuple(mark for mark in first.marks if mark in ("also", "addition", "either_case")),
    )
    shared = first.subject is not None and all(clause.subject == first.subject for clause in clauses)
    if first.subject is not None and shared and (first.subject.span is None or in_lead_in(first.subject)):
        lead = lead.but(subject=first.subject)
    items = []
    for completion in completions:
        if completion.stands_alone:
            items.append(_standing_alone(completion.clauses, lead.subject))
            continue
        clause, *later = completion.clauses[at:]
        own = _without_the_lead_in(clause, lead)
        if not alternatives and len(completions) > 1:
            _require_said_once(own, lead_end)
        items.append(Passage(clauses=(own.but(openers=(*completion.openers, *own.openers)), *later)))
    if alternatives:
        choice = one_of(tuple(items))
        return (*earlier, lead.but(inner=choice.inner, items=choice.items))
    return (*earlier, lead.but(items=tuple(items)))


def _without_the_lead_in(clause: Clause, lead: Clause) -> Clause:
    same_scopes = clause.openers[: len(lead.openers)] == lead.openers and set(lead.closers) <= set(
        clause.closers
    )
    require(same_scopes and clause.link == lead.link, "the lead-in reads in two ways")
    return clause.but(
        link="stop",
        parted=False,
        openers=clause.openers[len(lead.openers) :],
        closers=tuple(scope for scope in clause.closers if scope not in lead.closers),
        marks=tuple(mark for mark in clause.marks if mark not in lead.marks),
        subject=None if lead.subject else clause.subject,
    )


def _require_said_once(clause: Clause, lead_end: int) -> None:
    """What the lead-in does, counts or picks out must not be done, counted or picked out for each item."""
    for node in walk(clause):
        if not isinstance(node, Tree) or not node.span or node.span[0] >= lead_end:
            continue
        phrase = node if isinstance(node, syntax.Phrase) else None
        counts = phrase and phrase.count is not None
        picks = phrase and phrase.noun in ("unit", "model") and phrase.quantifier == "a"
        does = isinstance(node, syntax.Effect) and node.span[0] < node.span[1] <= lead_end
        require(not (counts or picks or does), "ambiguous: the items may share what the lead-in speaks of")


def _standing_alone(clauses: Sentence, subject: syntax.Thing | None) -> Passage:
    """An order there could be meant to complete the lead-in, so the item needs a subject of its own."""
    own = clauses[0].subject
    require(own not in (None, syntax.Role(role="you")), "an item does not complete its lead-in")
    says_this = any(node in _OWNERS for node in walk(tuple(clause.subject for clause in clauses)))
    require(
        isinstance(subject, syntax.Role | syntax.Anaphor) or not says_this,
        "ambiguous: ‘this unit’ may be the subject of the list",
    )
    return Passage(clauses=clauses)
