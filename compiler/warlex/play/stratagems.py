"""The stratagems that a unit may use, from their parsed WHEN and TARGET."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import Any, Literal, get_args

from warlex.model import ir
from warlex.model.base import Block, Mode
from warlex.model.ir.descriptions import members_of
from warlex.model.ir.vocabulary import Phase
from warlex.play.applying.judge import Judge
from warlex.play.result import Offer
from warlex.play.table.build import build_unit
from warlex.play.table.edition import Edition
from warlex.play.table.finding import find_detachment, find_leaders
from warlex.play.table.legality import detachment_warnings, unit_warnings
from warlex.play.table.states import state_warnings, states_of
from warlex.play.table.units import Unit, name_key
from warlex.play.truth import Truth, Unknown, every, negated, some, unknown
from warlex.play.wording import english
from warlex.store import Datasheet, Detachment, Rule
from warlex.text.diagnostics import UsageError

Turn = Literal["yours", "opponent"]

_YOU = ir.Role(role="you")
_WITH_THIS = ir.Involving(preposition="with", thing=ir.Role(role="this_ability"))
_TURNS = {"yours": "your", "opponent": "opponent"}


def usable_stratagems(
    unit: Datasheet,
    detachment: Detachment | str | Sequence[Detachment | str] | None = None,
    *,
    phase: Phase | None = None,
    turn: Turn | None = None,
    mode: Mode | None = None,
    leaders: Sequence[Datasheet | str] = (),
    states: Sequence[str] = (),
) -> tuple[Offer, ...]:
    """The stratagems of each detachment, then the core ones, less those that the unit or the time rules out.

    With no detachment, every one of the unit's faction is searched. The mode is the detachment's or the
    unit's own, unless it is given.
    """
    for name, value, allowed in (("phase", phase, Phase), ("turn", turn, Turn), ("mode", mode, Mode)):
        if value is not None and value not in get_args(allowed):
            raise UsageError(f"no {name} {value!r}; give one of: {', '.join(get_args(allowed))}")
    named = [detachment] if isinstance(detachment, Detachment | str) else detachment or ()
    detachments = [find_detachment(unit, each) if isinstance(each, str) else each for each in named]
    mode = mode or (detachments[0] if detachments else unit).mode
    sheets = [unit, *find_leaders(unit, leaders)]
    built = build_unit("attacker", sheets, states=states)
    rules = _stratagems(unit, detachments, mode)
    if built.state("battle-shocked") and Edition.of(unit.snapshot).get("battle_shock.blocks_stratagems"):
        rules = list(filter(_in_spite_of_shock, rules))

    @cache
    def serving_in(army: Datasheet | Detachment | None) -> Unit:
        rules = [rule for each in dict.fromkeys((army, *detachments)) if each for rule in each.rules]
        keywords = _granted_keywords([*rules, *unit.abilities], built)
        return replace(built, possible_keywords=keywords)

    offers = (_offer(rule, serving_in(rule.owner), phase, turn) for rule in rules)
    return tuple(filter(None, offers))


def stratagem_warnings(
    unit: Datasheet,
    detachments: Sequence[Detachment],
    leaders: Sequence[Datasheet | str],
    states: Sequence[str],
) -> list[str]:
    """What `usable_stratagems` was given that the rules do not allow, or do not know."""
    sheets = [unit, *find_leaders(unit, leaders)]

    def asked() -> set[str]:
        return set().union(*map(states_of, _stratagems(unit, detachments, unit.mode)))

    return [
        *detachment_warnings(unit, detachments),
        *unit_warnings(build_unit("attacker", sheets), sheets),
        *state_warnings(states, asked, sheets),
    ]


def _stratagems(unit: Datasheet, detachments: Sequence[Detachment], mode: Mode) -> list[Rule]:
    own = [
        rule
        for faction in dict.fromkeys(each.faction for each in detachments or (unit,))
        for rule in faction.rules_of("stratagem")
        if not detachments or rule.owner in (None, *detachments)
    ]
    core = [rule for rule in unit.snapshot.rules_of("stratagem") if rule.faction is None]
    # Boarding Actions has core stratagems of its own; the other modes add to the standard ones.
    modes = {mode} if mode == "boarding_actions" else {mode, "standard"}
    added = modes if mode == "mission" else {mode}
    return [
        *(rule for rule in own if rule.mode in added or rule.owner in detachments),
        *(rule for rule in core if rule.mode in modes),
    ]


def _granted_keywords(rules: Sequence[Rule], unit: Unit) -> frozenset[str]:
    """The keywords that these rules may give the unit, though its datasheet lacks them."""
    keywords = set()
    for parsed in (rule.ir for rule in rules if rule.ir and rule.kind != "stratagem"):
        judge = Judge(parsed, unit)
        for grant in (node for node in ir.walk(parsed) if isinstance(node, ir.Grant)):
            if grant.operation == "gain" and _fits(judge, grant.subject) is not False:
                gifts = (each for each in _described(judge, grant.granted) if isinstance(each, ir.Named))
                keywords |= {name_key(each.name) for each in gifts if each.noun == "keyword"}
    return frozenset(keywords)


def _in_spite_of_shock(rule: Rule) -> bool:
    """Whether the stratagem speaks of Battle-shock in saying whom it can be used on."""
    said = (rule.ir.when, rule.ir.targets, rule.ir.targeting) if rule.ir else ()
    return ir.State(state="battle_shocked") in ir.walk(said)


def _compiled(rule: Rule, *blocks: Block) -> bool:
    return all(sentence.status == "compiled" for sentence in rule.sentences if sentence.block in blocks)


def _offer(rule: Rule, unit: Unit, phase: Phase | None, turn: Turn | None) -> Offer | None:
    parsed = rule.ir or ir.RuleIR()
    timed = bool(parsed.when) and _compiled(rule, "when", "trigger")
    aimed = rule.ir is not None and _compiled(rule, "target") and (timed or _stands_alone(parsed))
    triggers = [trigger for trigger in parsed.when if _at(trigger, phase, turn)]
    judge = Judge(parsed, unit)
    limits = filter(_is_a_bar, (*parsed.targeting, *parsed.restrictions))
    bars = {each: _barred(judge, each) for each in limits}
    target = _as_target(judge, parsed) if aimed else ["its TARGET did not compile"]
    if (timed and not triggers) or target is None or some(bars.values()):
        return None
    when = _when(rule, parsed) if timed else None
    conditions = [] if when and any(map(_is_plain, triggers)) else [when or "its WHEN did not compile"]
    conditions += target
    conditions += (english(bar) for bar, truth in bars.items() if truth is not False)
    if not _compiled(rule, "restrictions"):
        conditions.append("its RESTRICTIONS did not compile")
    return Offer(
        id=rule.id,
        name=rule.name or rule.id,
        cp=rule.cp,
        mode=rule.mode,
        detachment=rule.owner.name if rule.owner else None,
        when=when,
        effect=_effect(rule, parsed),
        uncertain=not (timed and aimed),
        conditions=tuple(dict.fromkeys(conditions)),
    )


def _stands_alone(rule: ir.RuleIR) -> bool:
    """Whether the TARGET can be read without the WHEN."""
    return not any(isinstance(target, ir.Ref) for target in rule.targets)


def _at(trigger: ir.Trigger, phase: Phase | None, turn: Turn | None) -> bool:
    return not trigger.timings or any(_covers(timing, phase, turn) for timing in trigger.timings)


def _covers(timing: ir.Timing, phase: Phase | None, turn: Turn | None) -> bool:
    if turn and timing.turn not in ("either", _TURNS[turn]):
        return False
    if timing.period in ("turn", "battle_round", "battle") and timing.moment:
        # What happens between turns is offered with the phase next to it.
        return phase in (None, "fight" if timing.moment == "end" else "command")
    return phase is None or timing.phase in (None, phase)


def _is_plain(trigger: ir.Trigger) -> bool:
    """Whether the phase and the turn settle it."""
    timed = all(each.period == "phase" and not (each.moment or each.ordinal) for each in trigger.timings)
    return timed and trigger.but(timings=()) == ir.Trigger()


def _when(rule: Rule, parsed: ir.RuleIR) -> str:
    """In the rule's own words, or in canonical English where the corpus has no text."""
    return _words(rule, "when", "trigger") or ", or ".join(map(english, parsed.when))


def _effect(rule: Rule, parsed: ir.RuleIR) -> str | None:
    """Likewise. Without text, an effect that compiled only in part would mislead."""
    compiled = parsed.effects if _compiled(rule, "effect") else ()
    return _words(rule, "effect") or "; ".join(map(english, compiled)) or None


def _words(rule: Rule, *blocks: Block) -> str:
    return " ".join(word for each in rule.sentences if each.block in blocks for word in each.text.split())


def _as_target(judge: Judge, rule: ir.RuleIR) -> list[str] | None:
    """What is left to check of the TARGET, or None if the unit cannot be among its targets."""
    ours = [target for target in rule.targets if _is_ours(judge, target)]
    fitting = next((target for target in ours if _fits(judge, target) is not False), None)
    if ours and fitting is None:
        return None
    truth = _fits(judge, fitting) if fitting else True
    doubts = truth.doubts if isinstance(truth, Unknown) else ()
    others = (f"it also targets {english(target)}" for target in rule.targets if target is not fitting)
    return [*(english(doubt.node or fitting or rule) for doubt in doubts), *others]


def _described(judge: Judge, thing: Any) -> Iterator[Any]:
    """The descriptions behind references and choices."""
    thing = judge.definitions.get(thing.label, thing) if isinstance(thing, ir.Ref) else thing
    if isinstance(thing, ir.Group):
        for member in members_of(thing):
            yield from _described(judge, member)
    else:
        yield thing


def _is_ours(judge: Judge, target: Any) -> bool:
    """Whether it is one of the player's own units or models, and not an enemy or a marker."""
    return any(
        getattr(each, "noun", None) in ("unit", "model", None)
        and ir.State(state="enemy") not in getattr(each, "filters", ())
        for each in _described(judge, target)
    )


def _fits(judge: Judge, target: Any) -> Truth:
    """Being one of the things that are picked is no doubt, but each of their filters may be."""
    one_each = (
        e.but(quantifier="a", count=None) if isinstance(e, ir.Selector) else e
        for e in _described(judge, target)
    )
    return some(judge.fits(each) for each in one_each)


def _barred(judge: Judge, effect: Any) -> Truth:
    """Whether a restriction rules the unit out. It is unknown for one that is about anything else."""
    if isinstance(effect, ir.Require):
        return negated(judge.test(effect.condition))
    action = getattr(effect, "action", None)
    if not (isinstance(effect, ir.Act) and isinstance(action, ir.Action) and action.object):
        return unknown()
    if (effect.subject, effect.modality) != (_YOU, "cannot") or action.verb not in ("target", "select"):
        return unknown()

    def met(detail: Any) -> Truth:
        if isinstance(detail, ir.Proviso) and detail.proviso == "unless":
            return negated(judge.test(detail.condition))
        return detail == _WITH_THIS or unknown()

    whom = _fits(judge, action.object) if _is_ours(judge, action.object) else unknown()
    return every((whom, *map(met, action.details)))


def _is_a_bar(effect: ir.Node) -> bool:
    """TARGET and RESTRICTIONS also hold permissions and lasting effects, which are nothing to check first."""
    nodes = list(ir.walk(effect))
    forbids = (
        isinstance(n, ir.LimitAct | ir.Require) or getattr(n, "modality", None) in ("cannot", "only")
        for n in nodes
    )
    return any(forbids) and not any(isinstance(node, ir.Until) for node in nodes)
