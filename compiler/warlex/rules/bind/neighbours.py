"""Joins two neighbouring sentences where one only completes the other."""

from collections.abc import Callable
from itertools import pairwise

from warlex.lower import syntax
from warlex.lower.prose.lists import one_of
from warlex.lower.prose.orders import change
from warlex.lower.syntax import Clause
from warlex.model import ir
from warlex.model.ir.base import Span, Tree, map_children, span_over
from warlex.rules.bind.entries import Entry
from warlex.rules.bind.mentions import YOU

_Joined = tuple[tuple[Tree, ...], tuple[Tree, ...]]


def join_neighbours(entries: list[Entry]) -> None:
    for first, second in pairwise(entries):
        if (
            len(second.nodes) == 1
            and second.clauses
            and first.nodes
            and not (first.refused or second.refused)
        ):
            for join in _JOINS:
                if joined := join(first.nodes, second.clauses[0]):
                    first.nodes, second.nodes = joined
                    break


def _change_for_each_option(earlier: tuple[Tree, ...], later: Clause) -> _Joined | None:
    """ "Select its Strength or Damage. Add 1 to the selected characteristic" offers two changes."""
    match earlier, later.effects:
        case [Clause(effects=[syntax.CharacteristicChoice() as offer], openers=[], closers=[], inner=[])], [
            syntax.ChosenChange() as made
        ]:
            span = span_over(offer, later)
            changes = change(made.operation, made.amount, offer.options, None)
            options = (later.but(effects=(one.but(span=span),), span=span) for one in changes)
            choice = one_of(tuple(syntax.Passage(clauses=(option,)) for option in options))
            return (), (_spanning(choice, span),)
    return None


def _the_other_case(earlier: tuple[Tree, ...], later: Clause) -> _Joined | None:
    """After "if it is not engaged, …", "if it is" means "if it is engaged"."""
    first = earlier[0]
    test = first.openers[-1] if len(earlier) == 1 and isinstance(first, Clause) and first.openers else None
    match test, later.openers:
        case syntax.If(condition=syntax.Holds(predicate=syntax.Not() as no) as said), [
            syntax.IfDone(who="is") as opener,
            *rest,
        ]:
            so = syntax.If(condition=said.but(predicate=no.condition), span=opener.span)
            return earlier, (later.but(openers=(so, *rest)),)
    return None


def _spanning(node: Tree, span: Span | None) -> Tree:
    inside = map_children(node, lambda child: _spanning(child, span))
    return inside if inside.span else inside.but(span=span)


def _duration_of_the_choice(earlier: tuple[Tree, ...], later: Clause) -> _Joined | None:
    """After a list of effects to choose from, "until…, your unit has that effect" says how long it lasts."""
    match earlier, later.effects, (*later.openers, *later.closers):
        case [Clause(inner=[syntax.Choose()], openers=[]) as choice], [syntax.ChosenEffect()], [
            syntax.Until() as until
        ] if not any(isinstance(node, syntax.Until) for node in ir.walk(choice)):
            return (choice.but(inner=(until, *choice.inner)),), ()
    return None


def _targets_at_a_price(earlier: tuple[Tree, ...], later: Clause) -> _Joined | None:
    """The other targets are a second choice, for which you must have paid."""
    match earlier, later.effects, (*later.openers, *later.closers):
        case [syntax.Phrase() as usual], [syntax.OtherTargets(payment=payment, targets=others)], []:
            paid = syntax.Did(action=payment, during=ir.Timing(period="use", which="current"))
            test = syntax.SuchThat(condition=syntax.Holds(subject=YOU, predicate=paid))
            either = syntax.Group(
                conjunction="or", members=(usual, others.but(filters=(*others.filters, test)))
            )
            pays = syntax.Act(subject=YOU, modality="must", action=payment)
            offer = later.but(inner=(syntax.May(),), effects=(pays,))
            return (_spanning(either, span_over(usual, later)),), (_spanning(offer, later.span),)
    return None


_JOINS: tuple[Callable[[tuple[Tree, ...], Clause], _Joined | None], ...] = (
    _change_for_each_option,
    _duration_of_the_choice,
    _targets_at_a_price,
    _the_other_case,
)
