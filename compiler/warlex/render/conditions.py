"""English for conditions."""

from typing import Any

from warlex.model.ir import (
    Able,
    Across,
    AllOf,
    AnyOf,
    BattleSize,
    Called,
    Characteristic,
    Compare,
    DetachmentFrom,
    Did,
    Does,
    Done,
    During,
    Exists,
    Group,
    Holds,
    Including,
    Is,
    Keyword,
    Named,
    Not,
    Obscured,
    Relation,
    Role,
    State,
    SuchThat,
    Was,
    Within,
)
from warlex.model.ir.army_conditions import UsesDetachment
from warlex.model.ir.descriptions import members_of
from warlex.render.actions import action_text, occasion
from warlex.render.english import english, listed, predicate
from warlex.render.things import (
    amount_text,
    enclosed,
    is_plural,
    keyword_runs,
    long_keyword_list,
    relation_text,
    spelt,
    titled,
)
from warlex.text.inflect import with_s

_VERBS = {"belonging_to": "belong to", "targeting": "target", "containing": "contain"}
_COMPLEMENTS = (Keyword, State, Called, Relation, Within, Is, Able, Including, SuchThat, Obscured, Across)


def _be(complement: str, plural: bool, negative: bool) -> str:
    return f"{'are' if plural else 'is'}{' not' * negative} {complement}"


def _have(possession: str, plural: bool, negative: bool) -> str:
    if negative:
        return f"{'do' if plural else 'does'} not have {possession}"
    return f"{'have' if plural else 'has'} {possession}"


def complement(condition: Any) -> str:
    """What follows "is"."""
    if isinstance(condition, Not):
        return f"not {complement(condition.condition)}"
    if isinstance(condition, Keyword):
        return condition.keyword
    if isinstance(condition, State):
        return spelt(condition.state)
    if isinstance(condition, Called):
        return f"named {condition.name}" if condition.weapon else titled(condition.name)
    if isinstance(condition, Relation):
        return relation_text(condition)
    if isinstance(condition, Within):
        return _within(condition)
    if isinstance(condition, Obscured):
        return f"not fully visible to {enclosed(condition.viewer)} because of {enclosed(condition.obstacle)}"
    if isinstance(condition, Across):
        other = (
            f"the side it started the {spelt(condition.at.period)} on"
            if condition.at
            else enclosed(condition.other)
        )
        side = f"on the opposite side of {enclosed(condition.hatchway)} from {other}"
        return "wholly " * condition.wholly + side
    if isinstance(condition, Is):
        return enclosed(condition.thing)
    if isinstance(condition, Able) and condition.during is None and not condition.normally:
        return f"eligible to {action_text(condition.action, closed=True)}"
    if isinstance(condition, Including):
        return f"counted even if it {{{predicate(condition.condition, False)}}}"
    if isinstance(condition, SuchThat):
        return f"such that {{{english(condition.condition)}}}"
    return f"one that {{{predicate(condition, False)}}}"


def _within(node: Within) -> str:
    words = ["wholly within" if node.wholly else "within"]
    if node.distance is not None:
        words += [f'{node.distance}"', *["horizontally"] * node.horizontally]
        words += [f'and {node.vertical}" vertically'] if node.vertical is not None else []
    elif node.range or node.named_range:
        words.append(spelt(node.range) if node.range else titled(node.named_range or ""))
    if node.of is not None:
        # An army cannot be listed together with models.
        both = node.named_range and isinstance(node.of, Group) and node.of.conjunction == "and"
        origin = " and of ".join(map(enclosed, members_of(node.of))) if both else enclosed(node.of)
        words += ["of"] * (len(words) > 1) + ["and visible to"] * node.visible + [origin]
    return " ".join(words) + (f' (instead of {node.instead_of}")' if node.instead_of else "")


def _plain(condition: Any, plural: bool, negative: bool = False) -> str:
    if isinstance(condition, Keyword):
        return _have(f"the {condition.keyword} keyword", plural, negative)
    if isinstance(condition, Relation) and condition.relation == "having":
        return _have(enclosed(condition.object), plural, negative)
    if isinstance(condition, Relation) and condition.relation in _VERBS:
        verb, _, rest = _VERBS[condition.relation].partition(" ")
        agreed = f"{'do' if plural else 'does'} not {verb}" if negative else verb if plural else with_s(verb)
        return " ".join(word for word in (agreed, rest, enclosed(condition.object)) if word)
    if isinstance(condition, Able) and condition.normally:
        return f"{'cannot' if negative else 'can'} normally {action_text(condition.action, closed=True)}"
    if isinstance(condition, Able) and condition.during:
        text = f"was eligible to {action_text(condition.action, closed=True)} {occasion(condition.during)}"
        return _be(f"one that {{{text}}}", plural, True) if negative else text
    return _be(complement(condition), plural, negative)


for _kind in _COMPLEMENTS:
    predicate.register(_kind, _plain)
    english.register(_kind, complement)


@predicate.register
def _does(node: Does, plural: bool, negative: bool = False) -> str:
    if negative:
        return f"{'do' if plural else 'does'} not {action_text(node.action, closed=True)}"
    return action_text(node.action, "base" if plural else "third", closed=True, finite=True)


@predicate.register
def _did(node: Did, plural: bool, negative: bool = False) -> str:
    done = action_text(node.action, "participle", closed=True)
    during = f" {occasion(node.during)}" if node.during else ""
    return f"{'have' if plural else 'has'}{' not' * negative}{' just' * node.just} {done}{during}"


@predicate.register
def _was(node: Was, plural: bool, negative: bool = False) -> str:
    at = f"at {{{english(node.at)}}}" if node.at else "just before"
    has = isinstance(node.condition, Relation) and node.condition.relation == "having"
    state = f"one that {{{predicate(node.condition, False)}}}" if has else complement(node.condition)
    text = f"{'were' if plural else 'was'} {state} {at}"
    return _be(f"one that {{{text}}}", plural, True) if negative else text


@predicate.register
def _compared(node: Compare, plural: bool, negative: bool = False) -> str:
    if isinstance(node.left, Characteristic) and node.left.subject is None:
        name = titled(spelt(node.left.characteristic))
        article = "an unmodified" if node.left.unmodified else "a"
        return _have(
            f"{article} {name} characteristic {spelt(node.comparison)} {amount_text(node.right)}",
            plural,
            negative,
        )
    return _be(f"such that {{{english(node)}}}", plural, negative)


@predicate.register
def _negative(node: Not, plural: bool, negative: bool = False) -> str:
    return f"not {{{predicate(node, plural)}}}" if negative else predicate(node.condition, plural, True)


@predicate.register(AnyOf)
@predicate.register(AllOf)
def _several(node: AnyOf | AllOf, plural: bool, negative: bool = False) -> str:
    match node:
        case AllOf(
            conditions=[
                Called() as state,
                Relation(relation="affected_by", object=Named(owner=Role()) as rule),
            ]
        ):
            return _be(f"{state.name} by {enclosed(rule)}", plural, negative)
    if isinstance(node, AnyOf) and (names := long_keyword_list(node)):
        return _have(f"any of the keywords [{'; '.join(names)}]", plural, negative)
    if isinstance(node, AnyOf) and all(isinstance(part, Keyword) for part in node.conditions):
        return _have(f"the {keyword_runs(node)} keyword", plural, negative)
    parts = (
        f"{{{predicate(part, plural)}}}" if _needs_braces(part) else predicate(part, plural)
        for part in node.conditions
    )
    text = (" or " if isinstance(node, AnyOf) else " and ").join(parts)
    return _be(f"one that {{{text}}}", plural, True) if negative else text


def _needs_braces(part: Any) -> bool:
    return (
        isinstance(part, AnyOf | AllOf | Does)
        or (isinstance(part, Did) and part.during is None)
        or getattr(part, "relation", "") in _VERBS
    )


def _is_statement(condition: Any) -> bool:
    if isinstance(condition, Not):
        return _is_statement(condition.condition)
    if isinstance(condition, AnyOf | AllOf):
        return _is_statement(condition.conditions[0])
    return isinstance(
        condition, UsesDetachment | Holds | Compare | Exists | BattleSize | During | Done | DetachmentFrom
    )


@english.register(Was)
@english.register(Did)
@english.register(Does)
def _deed(node: Was | Did | Does) -> str:
    return predicate(node, False)


@english.register
def _holds(node: Holds) -> str:
    return f"{enclosed(node.subject)} {predicate(node.predicate, is_plural(node.subject))}"


@english.register
def _compare(node: Compare) -> str:
    left = english(node.left) if isinstance(node.left, Characteristic) else amount_text(node.left)
    return f"{left} is {spelt(node.comparison)} {amount_text(node.right)}"


@english.register
def _exists(node: Exists) -> str:
    return f"there {'are' if is_plural(node.things) else 'is'} {enclosed(node.things)}"


@english.register
def _during(node: During) -> str:
    return f"it is {english(node.timing)}"


@english.register
def _done(node: Done) -> str:
    return "that is done"


@english.register
def _not(node: Not) -> str:
    if isinstance(node.condition, Done):
        return "that is not done"
    return f"not {{{english(node.condition)}}}" if _is_statement(node) else predicate(node, False)


@english.register(AnyOf)
@english.register(AllOf)
def _joined(node: AnyOf | AllOf) -> str:
    if not _is_statement(node):
        return predicate(node, False)
    return listed(
        (f"{{{english(part)}}}" for part in node.conditions), "or" if isinstance(node, AnyOf) else "and"
    )


@english.register
def _detachment_from(node: DetachmentFrom) -> str:
    return f"you are using a Codex: {node.codex} Detachment"
