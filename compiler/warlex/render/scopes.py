"""English for scopes. One that holds several effects lists them, which leaves no doubt how far it reaches."""

from collections.abc import Iterable
from functools import singledispatch
from typing import Any

from warlex.model.ir import (
    Act,
    Action,
    ByDefault,
    Choose,
    Despite,
    DoingSo,
    Either,
    ForEach,
    ForPurposes,
    GrantRule,
    If,
    InPlaceOf,
    Instead,
    Limited,
    May,
    OnAttack,
    OnResult,
    Option,
    Part,
    Relation,
    Resource,
    Role,
    RollDice,
    Scope,
    Select,
    Selector,
    Until,
    When,
    While,
)
from warlex.render.actions import action_text, triggers_text
from warlex.render.english import english
from warlex.render.things import amount_text, enclosed, nominal, results, spelt, titled


def sentence(text: str) -> str:
    first, newline, rest = text.partition("\n")
    return first[:1].upper() + first[1:] + (newline + rest if newline else ".")


def items_of(effects: Iterable[Any]) -> list[str]:
    """One item an effect, but an `instead` takes two: what is usual, and what replaces it."""
    found = []
    for effect in effects:
        if isinstance(effect, Instead) and effect.usual:
            found.append(_lead_in("normally", effect.usual))
            condition = f"if {english(effect.condition)}, " if effect.condition else ""
            found.append(_lead_in(f"{condition}instead", effect.effects))
        else:
            found.append(english(effect))
    return found


def bullets(items: Iterable[str]) -> str:
    return "\n".join("- " + sentence(item).replace("\n", "\n  ") for item in items)


def _lead_in(words: str, effects: Iterable[Any]) -> str:
    return f"{words}:\n{bullets(items_of(effects))}"


@english.register
def _scope(scope: Scope) -> str:
    if isinstance(scope, Instead) and scope.usual:
        return bullets(items_of((scope,)))
    words, items = opener(scope), items_of(scope.effects)
    if not items:
        return words
    if isinstance(scope, May) and scope.by is None and len(items) == 1 and _is_order(scope.effects[0]):
        return f"you can {items[0]}"
    if isinstance(scope, GrantRule | Part) and scope.name:
        return f"{words}:\n  " + bullets(items).replace("\n", "\n  ")
    if len(items) > 1 or isinstance(scope, RollDice | Choose | GrantRule | Instead | Option):
        return _lead_in(words, scope.effects)
    return f"{words}, {items[0]}"


def _is_order(effect: Any) -> bool:
    if isinstance(effect, Act):
        return effect.subject == Role(role="you") and effect.modality == "must"
    return isinstance(effect, Select) and effect.by is None


@singledispatch
def opener(scope: Scope) -> str:
    """The words that open a scope."""
    return "when doing so" if isinstance(scope, DoingSo) else spelt(scope.kind)


@opener.register
def _by_default(_: ByDefault) -> str:
    return "unless otherwise stated"


@opener.register
def _despite(scope: Despite) -> str:
    return f"even if {english(scope.condition)}"


@opener.register
def _when(scope: When) -> str:
    text, (first, *others) = triggers_text(scope.triggers), scope.triggers
    if scope.first_only:
        return f"{triggers_text((first,))}, or at {triggers_text(tuple(others))} (whichever comes first)"
    if others or first.condition or (first.timings and first.events and first.timings[0].moment):
        return f"when {{{text}}}"
    moment = first.timings[0].moment if first.timings else "before"
    return text if moment == "before" else f"at {text}" if moment else f"in {text}"


@opener.register
def _on_attack(scope: OnAttack) -> str:
    aimed = (
        (Relation(relation="targeting", object=scope.against),)
        if scope.against and not scope.allocated
        else ()
    )
    by = (Relation(relation="belonging_to", object=scope.by),) if scope.by and scope.allocated else ()
    attack = Selector(noun="attack", quantifier="a", filters=(*by, *scope.filters))
    if scope.allocated:
        return f"each time {enclosed(attack)} is allocated to {enclosed(scope.against)}"
    if scope.by is None:
        return f"each time {enclosed(attack)} " + (
            f"targets {enclosed(scope.against)}" if aimed else "is made"
        )
    against = f" against {enclosed(scope.against)}" if aimed else ""
    return f"each time {enclosed(scope.by)} makes {enclosed(attack)}{against}"


@opener.register(If)
@opener.register(While)
def _conditional(scope: If | While) -> str:
    return f"{scope.kind} {english(scope.condition)}"


@opener.register
def _until(scope: Until) -> str:
    first, *others = scope.ends
    plain = not (others or first.events or first.condition)
    return f"until {english(first)}" if plain else f"until {{{triggers_text(scope.ends)}}}"


@opener.register
def _may(scope: May) -> str:
    return f"if {enclosed(scope.by)} chooses to use this ability" if scope.by else "if you choose to"


@opener.register
def _limited(scope: Limited) -> str:
    each = scope.limit.for_each
    return english(scope.limit) + (f" {_for_each(each, 1)}" if each else "")


def _for_each(things: Any, every: int) -> str:
    if isinstance(things, Resource):
        return f"for every {every}{things.resource.upper()} you just spent"
    counted = nominal(things, plural=every > 1) if isinstance(things, Selector) else f"of {enclosed(things)}"
    return f"for every {every} {counted}" if every > 1 else f"for each {counted}"


@opener.register
def _each(scope: ForEach) -> str:
    return _for_each(scope.things, scope.every)


@opener.register
def _roll_dice(scope: RollDice) -> str:
    many = hasattr(scope.number, "span")
    dice = (
        f"a number of {scope.dice} equal to {amount_text(scope.number)}"
        if many
        else f"{scope.number} {scope.dice}"
    )
    text = f"make a psychic roll for this unit by rolling {dice}" if scope.psychic else f"roll {dice}"
    if scope.per is not None:
        described = isinstance(scope.per, Selector) and scope.per.quantifier == "all"
        text += f" {_for_each(scope.per, scope.every)}" if described else f" for {enclosed(scope.per)}"
    return text + (f" (to a maximum of {scope.maximum} dice)" if scope.maximum else "")


@opener.register
def _on_result(scope: OnResult) -> str:
    if scope.any_dice:
        article = "an unmodified" if scope.unmodified else "a"
        return f"if one or more of the results is {article} {results(scope.lowest, scope.highest)}"
    lead = "for each" if scope.each else "on an" if scope.unmodified else "on a"
    return f"{lead} {'unmodified ' * scope.unmodified}{results(scope.lowest, scope.highest)}"


@opener.register
def _choose(scope: Choose) -> str:
    bound = "" if scope.quantifier == "exactly" else f"{spelt(scope.quantifier)} "
    unless = f" unless {{{english(scope.each_unless)}}}" if scope.each_unless else ""
    each = f" (each {english(scope.each)}{unless})" if scope.each else ""
    again = f", re-rolling if {{{english(scope.reroll_if)}}}" if scope.reroll_if else ""
    rolled = f" (or roll {scope.dice}{again})" if scope.dice else ""
    called = f" (called {titled(scope.name)})" if scope.name else ""
    return f"select {bound}{scope.count} of the following{called}{each}{rolled}"


@opener.register
def _option(scope: Option) -> str:
    return (
        (titled(scope.name) if scope.name else "option")
        + (f" ({', '.join(scope.tags)})" if scope.tags else "")
        + (f" (+{scope.extra_cp}CP)" if scope.extra_cp else "")
        + (f" (rolled on a {results(scope.lowest, scope.highest)})" if scope.lowest else "")
        + (f" ({titled(scope.value_name)} {scope.value})" if scope.value_name else "")
        + (f" (needs {' or '.join(map(english, scope.needs))})" if scope.needs else "")
        + (f" (when {{{triggers_text(scope.when)}}})" if scope.when else "")
    )


@opener.register
def _part(scope: Part) -> str:
    lead = "you can use" if scope.optional else "this rule has"
    return f"{lead} the following part:\n- {titled(scope.name)}"


@opener.register
def _grant_rule(scope: GrantRule) -> str:
    tags = f" ({', '.join(scope.tags)})" if scope.tags else ""
    name = f"the following ability:\n- {titled(scope.name)}{tags}" if scope.name else "this ability"
    return f"{enclosed(scope.subject)} has {name}"


@opener.register
def _for_purposes(scope: ForPurposes) -> str:
    doing = isinstance(scope.purposes, Action | Either)
    return f"for the purposes of {action_text(scope.purposes, 'ing') if doing else enclosed(scope.purposes)}"


@opener.register
def _in_place_of(scope: InPlaceOf) -> str:
    return f"instead of {action_text(scope.action, 'ing', closed=True)}"
