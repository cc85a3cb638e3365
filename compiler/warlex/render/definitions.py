"""English for sets of options, and for how the things that a rule defines behave."""

from warlex.model.ir import (
    AtRandom,
    Cumulative,
    DefineOptions,
    DicePattern,
    LimitAtOnce,
    NoEffect,
    Precedes,
)
from warlex.render.actions import action_text
from warlex.render.english import english
from warlex.render.scopes import bullets, items_of
from warlex.render.things import enclosed, titled


@english.register
def _define_options(node: DefineOptions) -> str:
    options = bullets(items_of(node.effects)).replace("\n", "\n  ")
    verb = "adds" if node.extends else "defines"
    return f"this rule {verb} these options:\n- {titled(node.name or 'option')}:\n  {options}"


@english.register
def _dice_pattern(node: DicePattern) -> str:
    return " ".join([str(node.lowest)] * node.alike) + "+"


@english.register
def _at_random(node: AtRandom) -> str:
    listed = f", from those numbered {node.lowest}-{node.highest}" if node.lowest else ""
    return f" by rolling {node.dice}{listed}" if node.dice else ""


@english.register
def _limit_at_once(node: LimitAtOnce) -> str:
    text = f"{enclosed(node.subject)} can only have {node.most} of {{{english(node.rules)}}} at a time"
    return text + " (a new one replaces the current one)" * node.newest_replaces


@english.register
def _cumulative(node: Cumulative) -> str:
    return f"this is cumulative with {enclosed(node.other)}"


@english.register
def _precedes(node: Precedes) -> str:
    return f"{{{action_text(node.first, 'ing')}}} comes before {{{action_text(node.then, 'ing')}}}"


@english.register
def _no_effect(_: NoEffect) -> str:
    return "nothing happens"
