"""English for actions, times and events."""

from typing import Any, Literal

from warlex.model.ir import (
    Action,
    Distance,
    Either,
    Event,
    Group,
    InTurnOf,
    Involving,
    Limit,
    Manner,
    Named,
    Proviso,
    Roll,
    Timing,
    Trigger,
    Where,
    WoundsLeft,
)
from warlex.model.ir.verbs import VERBS, conjugate
from warlex.render.english import english, listed, predicate
from warlex.render.things import amount_text, enclosed, is_plural, roll_text, spelt, titled

Form = Literal["base", "third", "participle", "ing"]

_ORDINALS = ("first", "second", "third", "fourth", "fifth")


def action_text(action: Any, form: Form = "base", *, closed: bool = False, finite: bool = False) -> str:
    """With `closed`, an action that could take the words after it is put in braces."""
    if isinstance(action, Either):
        return " or ".join(action_text(part, form, closed=True, finite=finite) for part in action.actions)
    row = VERBS[action.verb]
    phrase = row.wordings[0] if row.wordings else spelt(action.verb)
    first, *rest = ("be " * row.passive + phrase).split()
    inflected = conjugate(first)._asdict()[form]
    words = ["are" if finite and inflected == "be" else inflected, *rest]
    if row.before_object and action.object is not None:
        words.append(row.before_object)
    if action.verb == "include" and action.object is None:
        words.append("in your army")
    elif action.verb == "determine":
        words.append(f"{{{english(action.object)}}}")
    elif action.object is not None:
        words.append(_object(action.object, new=row.makes_roll))
    if action.verb == "prevent":
        words.append(f"from {{{action_text(action.purpose, 'ing')}}}")
    elif action.purpose is not None:
        purpose = action_text(action.purpose)
        words.append(f"to {{{purpose}}}" if " " in purpose else f"to {purpose}")
    match action.verb, action.object, action.details:
        case "make", Roll(name=None), [Involving(preposition="for", thing=Named())]:
            # A bare "for" would say whose roll it is.
            words.append("required")
    text = " ".join([*words, *map(english, action.details)])
    loose = any(isinstance(detail, InTurnOf) for detail in action.details)
    return f"{{{text}}}" if closed and loose else text


def _object(thing: Any, *, new: bool) -> str:
    if isinstance(thing, Group) and isinstance(thing.members[0], Roll):
        return listed((_object(member, new=new) for member in thing.members), thing.conjunction)
    return roll_text(thing, new=new) if isinstance(thing, Roll) else enclosed(thing)


english.register(Action, action_text)
english.register(Either, action_text)


@english.register
def _involving(node: Involving) -> str:
    if node.preposition == "before":
        return f"before the effects of {enclosed(node.thing)} are resolved"
    lead = {"as": "as the target of", "instead_of": "in place of"}.get(
        node.preposition, spelt(node.preposition)
    )
    return f"{lead} {enclosed(node.thing)}"


@english.register
def _where(node: Where) -> str:
    return f"where it {{{predicate(node.position, False)}}}"


def _length(amount: Any) -> str:
    return amount_text(amount) if hasattr(amount, "span") else f'{amount}"'


@english.register
def _distance(node: Distance) -> str:
    if node.exceeded:
        return f"further than {_length(node.up_to)}"
    instead = f" instead of {_length(node.instead_of)}" if node.instead_of is not None else ""
    return f"up to {'an additional ' * node.additional}{_length(node.up_to)}{instead}"


@english.register
def _wounds_left(node: WoundsLeft) -> str:
    return f"with {'its full' if node.wounds is None else amount_text(node.wounds)} wounds remaining"


@english.register
def _proviso(node: Proviso) -> str:
    lead = {"unless": "but not if", "while": "at a time when"}.get(node.proviso, spelt(node.proviso))
    return f"{lead} {{{english(node.condition)}}}"


@english.register
def _in_turn_of(node: InTurnOf) -> str:
    return f"in a turn in which it has {{{action_text(node.action, 'participle')}}}"


@english.register
def _manner(node: Manner) -> str:
    return spelt(node.manner)


@english.register
def _timing(node: Timing) -> str:
    name = (
        f"{titled(node.phase)} phase"
        if node.phase
        else "phase"
        if node.period == "step"
        else spelt(node.period)
    )
    whose = {"your": "your", "opponent": "your opponent’s"}.get(node.turn)
    definite = node.phase or node.ordinal or node.which or node.period == "battle"
    whose = whose or ("this" if node.which == "current" else "the" if definite else "any")
    which = _ORDINALS[node.ordinal - 1] if node.ordinal else node.which if node.which != "current" else None
    text = " ".join(word for word in (whose, which, name, "onwards" * node.onwards) if word)
    if node.step:
        step = f"{titled(spelt(node.step))} step"
        alone = whose if node.turn != "either" or node.which else "the"
        text = f"the {step} of {text}" if node.phase else f"{alone} {step}"
    if node.moment == "before":
        return f"before {text}"
    return f"the {node.moment} of {text}" if node.moment else text


def occasion(timing: Timing) -> str:
    if timing == Timing(period=timing.period, which=None if timing.period == "battle" else "current"):
        return f"this {spelt(timing.period)}"
    this_turn = timing.phase and timing.which == "current" and timing.turn != "either"
    return f"{'at' if timing.moment else 'in'} {english(timing)}{' this turn' if this_turn else ''}"


@english.register
def _event(event: Event) -> str:
    if event.before:
        return f"{english(event.but(before=None))}, but {english(event.before)}"
    if event.subject is None:
        lead = "while" if event.moment == "during" else "upon" if event.moment == "when" else event.moment
        return f"{lead} {action_text(event.action, 'ing', closed=True)}"
    form: Form = "base" if is_plural(event.subject) else "third"
    if event.moment == "after" and (event.first_in or event.next_only):
        happening = f"has {action_text(event.action, 'participle', closed=True)}"
    elif event.moment == "before" and (event.first_in or event.next_only):
        happening = f"would {action_text(event.action, closed=True)}"
    else:
        happening = action_text(event.action, form, closed=True, finite=True)
    text = f"{enclosed(event.subject)} {happening}"
    if event.next_only:
        return f"the next time {text}"
    if event.first_in:
        return f"the first time each {spelt(event.first_in)} that {text}"
    return f"while {{{text}}}" if event.moment == "during" else f"{event.moment} {text}"


@english.register
def _trigger(trigger: Trigger) -> str:
    parts = [" or ".join(map(english, trigger.timings)), ", or ".join(map(english, trigger.events))]
    condition = f"if {{{english(trigger.condition)}}}" if trigger.condition else ""
    return ", ".join(part for part in (*parts, condition) if part)


def triggers_text(triggers: tuple[Trigger, ...]) -> str:
    return english(triggers[0]) if len(triggers) == 1 else " or ".join(f"{{{english(t)}}}" for t in triggers)


@english.register
def _limit(limit: Limit) -> str:
    times = {1: "once", 2: "twice"}.get(limit.times, f"{limit.times} times")
    times += f" (instead of {limit.instead_of})" if limit.instead_of else ""
    return f"{times} per {spelt(limit.period)}" + (f" per {limit.per}" if limit.per else "")
