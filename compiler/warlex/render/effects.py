"""English for the effects that change the game."""

from typing import Any

from warlex.model.ir import (
    Act,
    AddDice,
    Characteristic,
    Grant,
    Heal,
    IgnoreModifiers,
    Is,
    LimitAct,
    ModifyCharacteristic,
    ModifyRoll,
    MortalWounds,
    NoBar,
    Not,
    NotCumulative,
    Require,
    Reroll,
    Role,
    Roll,
    RollCounts,
    Select,
    Selector,
    SetDice,
    SetRoll,
    SetState,
    ShiftRound,
    Timing,
)
from warlex.model.ir.verbs import conjugate
from warlex.render.actions import action_text
from warlex.render.conditions import complement
from warlex.render.english import english, predicate
from warlex.render.things import amount_text, enclosed, is_plural, spelt

_INCHES = {"move", "range", "detection_range", "maximum_distance"}
_MODALS = {"only": "can only", "need_not": "need not"}


def _says(subject: Any, verb: str) -> str:
    """The subject with a verb that agrees with it."""
    agreed = ("are" if verb == "be" else verb) if is_plural(subject) else conjugate(verb).third
    return f"{enclosed(subject)} {agreed}"


def _adding(operation: str, amount: str, changed: str) -> str:
    return f"{operation} {amount} {'to' if operation == 'add' else 'from'} {changed}"


@english.register
def _modify_roll(node: ModifyRoll) -> str:
    if node.operation == "halve":
        return f"halve {english(node.roll)}"
    most = f" (to a maximum of {node.maximum})" if node.maximum else ""
    return _adding(node.operation, amount_text(node.amount), english(node.roll)) + most


@english.register
def _reroll(node: Reroll) -> str:
    return f"{'you can ' * node.optional}re-roll {english(node.roll)}"


@english.register
def _add_dice(node: AddDice) -> str:
    return f"roll {node.number} additional {node.dice}"


@english.register
def _set_roll(node: SetRoll) -> str:
    return f"change {english(node.roll)} to {'an unmodified ' * node.unmodified}{amount_text(node.value)}"


@english.register
def _set_dice(node: SetDice) -> str:
    usual = f" instead of {node.instead_of}" if node.instead_of else ""
    return f"make that roll on {node.dice}{usual}"


@english.register
def _roll_counts(node: RollCounts) -> str:
    if node.outcome == "critical":
        outcome = f"scores a critical {node.roll.types[0]}"
    elif node.only:
        outcome = "is required to score a hit"
    else:
        outcome = f"always {'succeeds' if node.outcome == 'success' else 'fails'}"
    return f"{english(node.roll)} {outcome}" + (
        f", instead of a {node.instead_of}" if node.instead_of else ""
    )


@english.register
def _modify_characteristic(node: ModifyCharacteristic) -> str:
    changed = english(Characteristic(characteristic=node.characteristic, subject=node.subject))
    inches = node.characteristic in _INCHES and not hasattr(node.amount, "span")
    amount = amount_text(node.amount) + '"' * inches
    if node.operation == "recount":
        text = f"{changed} is increased accordingly"
    elif node.operation in ("add", "subtract"):
        text = _adding(node.operation, amount, changed)
    elif node.operation in ("set", "raise"):
        text = f"change {changed} to {amount}" + " (unless it would otherwise be higher)" * (
            node.operation == "raise"
        )
    else:
        text = f"{node.operation} {changed}" + (f" by {amount}" if node.amount is not None else "")
    bounds = (
        ("minimum", node.minimum),
        ("maximum", node.maximum),
        ("maximum", node.most_added and f"+{node.most_added}"),
    )
    text += "".join(f" (to a {name} of {bound})" for name, bound in bounds if bound is not None)
    return text + (f" instead of changing it to {node.instead_of}" if node.instead_of is not None else "")


@english.register
def _ignore_modifiers(node: IgnoreModifiers) -> str:
    ignore = f"{'you can ' * node.optional}ignore"
    if node.cause is not None:
        cause = predicate(node.cause, False)
        return f"{ignore} the penalty to {english(node.rolls[0])} that comes when it {{{cause}}}"
    named = "; ".join(map(english, (*node.rolls, *node.characteristics)))
    return f"{ignore} {'any or ' * node.selective}all modifiers to the following: {named}"


@english.register
def _grant(node: Grant) -> str:
    verb = {"gain": _says(node.subject, "have"), "lose": _says(node.subject, "lose")}.get(node.operation)
    text = f"{verb or enclosed(node.subject) + ' cannot have'} {enclosed(node.granted)}"
    text += f" against {enclosed(node.against)}" if node.against else ""
    text += f" in addition to {enclosed(node.besides)}" if node.besides else ""
    return text + (f" instead of {enclosed(node.instead_of)}" if node.instead_of else "")


@english.register
def _set_state(node: SetState) -> str:
    if node.treated and isinstance(node.state, Is) and isinstance(node.state.thing, Selector):
        state = f"treated as {enclosed(node.state.thing)}"
    elif node.treated:
        state = f"treated as one that {{{predicate(node.state, False)}}}"
    elif isinstance(node.state, Not):
        state = f"no longer {complement(node.state.condition)}"
    else:
        state = complement(node.state)
    others = (("instead of", node.instead_of), ("in addition to", node.besides))
    return f"{_says(node.subject, 'be')} {state}" + "".join(f" {w} {enclosed(t)}" for w, t in others if t)


def _usually(amount: object) -> str:
    return f" (instead of {amount})" if amount else ""


def _wounds(amount: Any, noun: str) -> str:
    return f"{amount_text(amount)} {noun}{'' if amount == 1 else 's'}"


@english.register
def _mortal_wounds(node: MortalWounds) -> str:
    text = f"{_says(node.subject, 'suffer')} {_wounds(node.amount, 'mortal wound')}"
    text += " in addition to any normal damage" * node.in_addition
    cap = f" (to a maximum of {node.maximum} mortal wounds{' per unit' * node.per_unit})"
    return text + (cap if node.maximum else "") + _usually(node.instead_of)


@english.register
def _heal(node: Heal) -> str:
    healed = (
        "all lost wounds"
        if node.amount is None
        else "up to " * node.up_to + _wounds(node.amount, "lost wound")
    )
    cap = f" (to a maximum of {node.maximum} wounds)" if node.maximum else ""
    return f"{_says(node.subject, 'regain')} {'an additional ' * node.additional}{healed}{cap}" + _usually(
        node.instead_of
    )


@english.register
def _select(node: Select) -> str:
    if node.random:
        return f"randomly select {enclosed(node.selected)}{english(node.random)}"
    return f"{_says(node.by, 'select') if node.by else 'select'} {english(node.selected)}"


@english.register
def _act(node: Act) -> str:
    action = action_text(node.action)
    if node.modality in ("eligible", "ineligible"):
        return f"{_says(node.subject, 'be')} {'not ' * (node.modality == 'ineligible')}eligible to {action}"
    if node.subject == Role(role="you") and node.modality in ("must", "can"):
        return action if node.modality == "must" else f"you are allowed to {action}"
    return f"{enclosed(node.subject)} {_MODALS.get(node.modality, spelt(node.modality))} {action}"


@english.register
def _limit_act(node: LimitAct) -> str:
    action = action_text(node.action, closed=True)
    modal = "can" if node.lifted else "cannot"
    return f"{enclosed(node.subject)} {modal} {action} more than {english(node.limit)}"


@english.register
def _no_bar(node: NoBar) -> str:
    is_thing = node.cause.kind in ("role", "ref", "selector", "named", "group")
    cause = _says(node.cause, "do") if is_thing else f"being {complement(node.cause)} does"
    return f"{cause} not prevent {enclosed(node.subject)} from being {complement(node.condition)}"


@english.register
def _not_cumulative(node: NotCumulative) -> str:
    if node.increases_to and node.increases_to != "cp_cost":
        return f"this is not cumulative with any other modifiers that improve {spelt(node.increases_to)}"
    if node.increases_to:
        return "this is not cumulative with any other rules that increase the CP cost of that Stratagem"
    others = f" with any other {'negative ' * node.negative_only}modifiers"
    if node.rolls:
        return f"this is not cumulative{others} to {english(Roll(types=node.rolls))}"
    return "this is not cumulative" + others * node.negative_only


@english.register
def _require(node: Require) -> str:
    return f"it is required that {english(node.condition)}"


@english.register
def _shift_round(node: ShiftRound) -> str:
    if node.counts_as:
        treated = Timing(period="battle_round", ordinal=node.counts_as)
        return f"treat the current battle round as {english(treated)}"
    return f"treat the current battle round number as being {node.amount} higher than it actually is"
