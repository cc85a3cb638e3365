"""Passes over what an army can include, and who can lead it."""

from warlex.model.ir import (
    Act,
    Action,
    Grant,
    Holds,
    If,
    May,
    Node,
    Ref,
    Relation,
    Role,
    RuleIR,
    Selector,
    walk,
)
from warlex.model.ir.armies import UnitLimit
from warlex.model.ir.army_conditions import FromChapter
from warlex.model.ir.scopes import Effect
from warlex.model.ir.vocabulary import Modality
from warlex.rules.normalise.engine import node_pass
from warlex.rules.normalise.nodes import FRIENDLY, Effects, replace_effects, span_over

_BE_THE_WARLORD = Action(verb="be", object=Role(role="your_warlord"))


@node_pass
def warlord_ban(node: Act) -> Act:
    """A ban on being the Warlord is said of each model that it reaches.

    Before: no BEAST model can be selected to be your WARLORD
    After:  BEAST models cannot be your WARLORD
    """
    if node.action == Action(verb="be_selected", purpose=_BE_THE_WARLORD):
        node = node.but(action=_BE_THE_WARLORD.but(span=node.action.span))
    match node:
        case Act(subject=Selector(quantifier="no") as nobody, modality="can") if (
            node.action == _BE_THE_WARLORD
        ):
            match nobody.filters:
                case [Relation(relation="among", object=all_of_them)] if nobody.label is None:
                    return node.but(subject=all_of_them, modality="cannot")
            return node.but(subject=nobody.but(quantifier="all"), modality="cannot")
    return node


@node_pass
def chapter_describes_the_units(node: If) -> Node:
    """A unit's Chapter never changes, so asking for it only narrows which units are meant.

    Before: BEAST units gain the SCORCHED keyword if they are drawn from the EMBER KIN Chapter
    After:  BEAST units drawn from the EMBER KIN Chapter gain the SCORCHED keyword
    """
    match node:
        case If(
            condition=Holds(subject=Ref(label=label), predicate=FromChapter() as chapter),
            effects=[Grant(subject=Selector(quantifier="all") as units) as grant],
        ) if units.label == label:
            return grant.but(subject=units.but(filters=(*units.filters, chapter), label=None), span=node.span)
    return node


@node_pass
def only_so_many_is_a_limit(node: Act) -> Node:
    """To include only so many of some units bars no other unit, and demands none.

    Before: your army can only include one BEAST unit
    After:  the maximum number of BEAST units your army can include is 1
    """
    return _as_a_limit(node, "only") or node


@node_pass
def up_to_so_many_is_a_limit(node: RuleIR) -> Node:
    """Leave to include up to so many of some units says how many the army can have in all.

    Before: you can include up to three BEAST units in your army
    After:  the maximum number of BEAST units your army can include is 3
    """

    def limits(effect: Effect) -> Effects:
        if not isinstance(effect, May):
            return (effect,)
        found = [limit for step in effect.effects if (limit := _as_a_limit(step, "must"))]
        if len(found) < len(effect.effects) or any(_is_exact(part) for part in walk(effect)):
            return (effect,)
        return tuple(limit.but(span=span_over(effect, limit)) for limit in found)

    return replace_effects(node, limits)


def _is_exact(part: object) -> bool:
    return isinstance(part, Selector) and part.quantifier == "exactly"


def _as_a_limit(node: Effect, modality: Modality) -> UnitLimit | None:
    match node:
        case Act(
            subject=Role(role="you" | "your_army"),
            action=Action(
                verb="include",
                object=Selector(
                    noun="unit" | "model", quantifier="exactly" | "up_to", count=int(most)
                ) as units,
                details=[],
            ),
        ) if node.modality == modality:
            filters = tuple(part for part in units.filters if part != FRIENDLY)
            counted = units.but(quantifier="all", count=None, filters=filters)
            return UnitLimit(units=counted, most=most, span=node.span)
    return None
