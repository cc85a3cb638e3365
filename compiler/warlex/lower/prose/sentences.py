"""Lowers sentences.lark."""

from collections.abc import Sequence
from typing import Any

from warlex.lower.prose.effects import roll_for_these
from warlex.lower.prose.effects import limit_act
from warlex.model.ir import RollCounts
from warlex.model.ir import Was
from warlex.model.ir import Did
from warlex.lower.forest import amend, require
from warlex.lower.prose._attacks import attack_trigger
from warlex.lower.prose._words import first_verb, forms_of
from warlex.lower.prose.conditions import during, negated, noun_wanted
from warlex.lower.prose.effects import (
    GAP,
    act,
    become,
    change,
    in_the_act,
    may_ignore,
    may_reroll,
    required,
    roll_dice,
)
from warlex.lower.prose.rolls import roll_choice, that_test
from warlex.lower.prose.things import group, modified
from warlex.lower.prose.timing import at_moment, next_time, on_events, this_period, trigger_except
from warlex.lower.syntax import (
    Anaphor,
    Clause,
    Eligibility,
    IfDone,
    Modifier,
    Passage,
    Phrase,
    Usually,
    pointer_to,
)
from warlex.model.ir import (
    Act,
    Action,
    AsAResult,
    Called,
    Choose,
    Compare,
    Despite,
    Distance,
    Does,
    DoingSo,
    Done,
    Event,
    ForEach,
    ForPurposes,
    Grant,
    GrantRule,
    Group,
    Heal,
    Holds,
    If,
    IgnoreModifiers,
    InPlaceOf,
    Involving,
    Limit,
    Limited,
    May,
    ModifyCharacteristic,
    ModifyRoll,
    MortalWounds,
    Not,
    OnAttack,
    OnResult,
    Option,
    Otherwise,
    Proviso,
    Relation,
    Reroll,
    Role,
    Roll,
    Scope,
    Select,
    SetState,
    State,
    Timing,
    Trigger,
    Until,
    When,
    While,
    walk,
)
from warlex.model.ir.base import map_children
from warlex.model.ir.descriptions import members_of
from warlex.parser.words import Word

Sentence = tuple[Clause, ...]
Effects = tuple[Any, ...]
Passages = tuple[Passage, ...]

_UNIT_VERBS = ("shoot", "fight", "embark", "disembark", "remain_stationary")
_YOU = Role(role="you")


def targets(thing: Any) -> tuple[Any, ...]:
    apart = isinstance(thing, Group) and thing.conjunction == "and" and thing.label is None
    return thing.members if apart else (thing,)


def listed_targets(*things: Any) -> tuple[Any, ...]:
    return (Group(conjunction="or", members=things),)


def linked(sentence: Sentence, link: Any, clause: Clause, *, words: Sequence[Word] = ()) -> Sentence:
    sentence = _sharing_a_subject(sentence, clause)
    if link != "stop" and sentence[-1].subject not in (None, _YOU) and clause.subject == _YOU:
        require(not any(map(_is_a_units_deed, clause.effects)), "that is said of the subject before it")
    if link == "and" and any(
        word.text == "then" for word in words if clause.span and word.start >= clause.span[0]
    ):
        link = "then" if not clause.openers else link
    require(not sentence[-1].items, "a list ends its sentence")
    return (*sentence, clause.but(link=link))


def with_aside(sentence: Sentence, aside: Sentence) -> Sentence:
    return (*sentence, aside[0].but(link="aside"), *aside[1:])


def alternative(sentence: Sentence, clause: Clause) -> Sentence:
    rerolls = (*sentence[-1].effects, *clause.effects)
    if (
        len(rerolls) == 2
        and all(isinstance(r, Reroll) and r.roll.count == 1 for r in rerolls)
        and not clause.openers
    ):
        first, second = rerolls
        (roll,) = roll_choice(first.roll, second.roll)  # type: ignore[attr-defined]
        require(isinstance(roll, Roll) and first.optional == second.optional, "those re-rolls differ")  # type: ignore[attr-defined]
        return (
            *sentence[:-1],
            sentence[-1].but(effects=(amend(first, roll=roll),), closers=clause.closers, span=None),
        )
    if "instead" not in clause.marks:
        return (*sentence[:-1], _one_of(sentence[-1], clause))
    return linked(sentence, "or", clause)


def varied(sentence: Sentence, variation: Any, scope: Scope) -> Sentence:
    """ ", or up to 6" instead if…" says the last effect again with one part changed."""
    require(isinstance(scope, If | While) and len(sentence[-1].effects) == 1, "that varies nothing")
    last: Any = sentence[-1].effects[0]
    if isinstance(variation, Roll):
        require(isinstance(last, RollCounts) and last.roll.types == variation.types, "that varies nothing")
        variation = (amend(last, roll=variation),)
    elif isinstance(variation, dict):
        require(
            isinstance(last, ModifyRoll) and last.operation == variation["operation"], "that varies nothing"
        )
        variation = (amend(last, **variation),)
    elif isinstance(variation, Distance):
        details = getattr(getattr(last, "action", None), "details", ())
        require(any(isinstance(detail, Distance) for detail in details), "there is no distance to vary")
        details = tuple(variation if isinstance(detail, Distance) else detail for detail in details)
        variation = (amend(last, action=last.action.but(details=details)),)
    require(type(variation[0]) is type(last), "that is another sort of effect")
    return linked(sentence, "or", Clause(effects=variation, closers=(scope,), marks=("instead",)))


def other_distance(move: Any, length: Any) -> Distance:
    require(move is None or move.filters == (State(state="normal"),), "that is another move")
    return Distance(up_to=length)


def glossed(sentence: Sentence, passages: Passages) -> Sentence:
    """A list after "that unit is spotted" says what the word means."""
    named = any(isinstance(e, SetState) and isinstance(e.state, Called) for e in sentence[-1].effects)
    require(named, "the list explains no named state")
    return linked(sentence, "stop", Clause(items=passages, marks=("gloss",)))


def _sharing_a_subject(sentence: Sentence, clause: Clause) -> Sentence:
    """In "add 1 to the Move characteristic and add 1 to the Toughness of it", both are its."""
    last, later = sentence[-1], clause.effects[:1]
    unowned = [
        e for e in last.effects if isinstance(e, ModifyCharacteristic) and e.subject == pointer_to("attack")
    ]
    if not unowned or not later or not isinstance(later[0], ModifyCharacteristic) or clause.openers:
        return sentence
    subject = clause.subject or later[0].subject
    return (
        *sentence[:-1],
        last.but(effects=tuple(e.but(subject=subject) if e in unowned else e for e in last.effects)),
    )


def continued(sentence: Sentence, clause: Clause) -> Sentence:
    run = clause.openers or not sentence[-1].closers or all(isinstance(e, ModifyRoll) for e in clause.effects)
    require(run, "the words before the comma open what follows")
    return linked(sentence, "comma", clause)


def continuation(clause: Clause, *, words: list[Word]) -> Clause:
    """A bare comma joins "adding 1 to the result", a further result, or the next of a run of orders."""
    opener = clause.openers[0] if clause.openers else None
    plain = (opener is None and clause.subject in (None, _YOU)) or isinstance(
        clause.effects[:1] and clause.effects[0], ModifyCharacteristic
    )
    require(plain or isinstance(opener, OnResult), "a comma alone does not join these")
    require(words[0].text not in ("then", "instead"), "that word joins them")
    return clause


def opened(opener: Scope, clause: Clause, *, words: Sequence[Word] = ()) -> Clause:
    """ "If it is also engaged" adds to the condition before it."""
    own = [word.text for word in words if opener.span and word.start < opener.span[1]]
    if isinstance(opener, If | While) and "also" in own:
        clause = marked("also", clause)
    return amend(clause, openers=(opener, *clause.openers))


def marked(mark: str, clause: Clause) -> Clause:
    return amend(clause, marks=(*clause.marks, mark))


def opened_list(opener: Scope, passages: Passages) -> Clause:
    return Clause(openers=(opener,), items=passages)


def closed(clause: Clause, closer: Scope, *, words: list[Word]) -> Clause:
    require(not clause.items, "a list ends its sentence")
    if clause.span and first_verb(words, closer) in ("this", "at", "in", "during"):
        undated = (n for n in walk(clause) if isinstance(n, Did | Was) and not getattr(n, "during", None))
        require(
            all(n.span is None or n.span[1] != clause.span[1] for n in undated),
            "that time dates the deed before it",
        )
    if isinstance(closer, If) and not clause.closers and (barred := _barred_unless(clause, closer)):
        return barred
    return amend(clause, closers=(*clause.closers, closer))


def _barred_unless(clause: Clause, closer: If) -> Clause | None:
    """ "Can only be targeted if X" and "cannot be targeted unless X" are one rule."""
    effect = clause.effects[0] if len(clause.effects) == 1 else None
    if not isinstance(effect, Act) or not isinstance(effect.action, Action):
        return None
    if effect.modality == "only":
        condition = closer.condition
    elif effect.modality == "cannot" and isinstance(closer.condition, Not):
        condition = closer.condition.condition
    else:
        return None
    details = (*effect.action.details, Proviso(proviso="unless", condition=condition, span=closer.span))
    return amend(
        clause, effects=(amend(effect, modality="cannot", action=effect.action.but(details=details)),)
    )


def trailed(clause: Clause, trailer: Any) -> Clause:
    require(len(clause.effects) == 1, "ambiguous: the last words may cover one effect or all")
    (effect,) = clause.effects
    if trailer == ():
        return clause
    if isinstance(trailer, dict) and {"minimum", "maximum"} & trailer.keys():
        require(clause.closers and set(trailer) <= effect.DEFAULTS.keys(), "that effect has no bounds")
        return amend(clause, effects=(amend(effect, **trailer),))
    if isinstance(trailer, dict) and isinstance(effect, SetState):
        return amend(clause, effects=(amend(effect, **trailer),))
    if isinstance(trailer, dict):
        require("instead_of" in trailer, "that effect stands beside nothing")
        trailer = Involving(preposition="instead_of", thing=trailer["instead_of"])
    action: Any = getattr(effect, "action", None)
    require(isinstance(action, Action) and action.purpose is None, "those words fit no one action")
    return amend(
        clause, effects=(amend(effect, action=action.but(details=(*action.details, trailer), span=None)),)
    )


def in_place_of(thing: Any) -> dict[str, Any]:
    return {"instead_of": thing}


def beside(thing: Any) -> dict[str, Any]:
    return {"besides": thing}


def ordered(effects: Effects) -> Clause:
    scopes = tuple(effect for effect in effects if isinstance(effect, Scope))
    leaves = tuple(effect for effect in effects if not isinstance(effect, Scope))
    subject: Any = getattr(leaves[0], "subject", None) if leaves else None
    shared = len(leaves) > 1 and all(getattr(leaf, "subject", None) is subject for leaf in leaves)
    if subject not in (None, GAP) and (shared or (subject == _YOU and isinstance(leaves[0], Act))):
        # It was written once, so it is bound once.
        return Clause(inner=scopes, effects=tuple(leaf.but(subject=GAP) for leaf in leaves), subject=subject)
    return Clause(inner=scopes, effects=leaves)


def carried_on(effects: Effects, *, words: list[Word]) -> Clause:
    """A verb with no subject shares the one before, unless it could be an order."""
    verb = first_verb(words)
    order = forms_of(verb) == {"base"} and isinstance(effects[0], Act) and effects[0].modality == "must"
    require(not order or verb in ("must", "are"), "that is an order")
    return ordered(effects)


def you_can(effects: Effects, *, words: list[Word]) -> Clause:
    require("base" in forms_of(first_verb(words[2:])), "‘can’ needs a plain verb")
    if all(isinstance(effect, Reroll | IgnoreModifiers) for effect in effects):
        return ordered(tuple(amend(effect, optional=True) for effect in effects))
    if effects == (Act(subject=_YOU, modality="must", action=Action(verb="use", object=_THIS_ABILITY)),):
        return ordered((May(),))
    return ordered((May(), *effects))


_THIS_ABILITY = Role(role="this_ability")


def you_can_instead(effects: Effects, *, words: list[Word]) -> Clause:
    return marked("instead", you_can(effects, words=words[1:]))


def you_must(effects: Effects) -> Clause:
    return ordered(effects)


def said(subject: Any, effects: Effects) -> Clause:
    first = effects[0]
    if subject == _YOU:
        require(isinstance(first, Act | SetState) or first.kind == "limit_act", "that is not said of you")
        require(getattr(first, "modality", "") not in ("can", "must"), "that is an order")
    if isinstance(first, Grant | MortalWounds | Heal | ModifyCharacteristic) and isinstance(subject, Role):
        require(
            subject.role.endswith(
                ("model", "unit", "target", "warlord", "attack", "attacks", "weapon", "use")
            ),
            "that has no such thing",
        )
    if isinstance(subject, Anaphor) and subject.pointer == "it" and isinstance(first, SetState):
        subject = subject.but(noun=noun_wanted(first.state))
    if isinstance(first, Act) and first.modality == "can" and isinstance(first.action, Action):
        require(first.action.verb != "reroll", "re-rolling has its own node")
        itself = first.action.object == _THIS_ABILITY or getattr(first.action.object, "pointer", "") == "it"
        using = first.action.verb == "use" and itself and not first.action.details
        require(not using, "using an ability has its own node")
    return ordered(effects).but(subject=subject)


def said_instead(subject: Any, effects: Effects) -> Clause:
    return marked("instead", said(subject, effects))


def can_instead(subject: Any, deeds: Effects, *, words: list[Word]) -> Clause:
    return said_instead(subject, act("can", deeds, words=words))


def said_of_each(subject: Any, *clauses: Clause) -> Clause:
    return said_in_list(subject, tuple(Passage(clauses=(clause,)) for clause in clauses))


def said_in_list(subject: Any, passages: Passages) -> Clause:
    require(any(node == GAP for node in walk(passages[0])), "the list says nothing of its subject")
    return Clause(subject=subject, items=passages)


def grant_rule(subject: Any, name: str, tags: tuple[str, ...] | None, passage: Passage) -> Clause:
    return Clause(inner=(GrantRule(subject=subject, name=name, tags=tags or ()),), items=(passage,))


def grant_unnamed_rule(subject: Any, passages: Passages) -> Clause:
    return Clause(inner=(GrantRule(subject=subject),), items=passages)


def sequence(passages: Passages) -> Clause:
    return Clause(items=passages)


def choose(size: Any, beneficiary: Any, scope: Scope | None, options: Passages) -> Clause:
    quantifier, count, _ = ("at_least", 1, ()) if size[0] == "some" else size
    require(quantifier in ("exactly", "up_to", "at_least") and isinstance(count, int), "that is no number")
    require(count <= len(options), "there are too few options")
    closers = (scope,) if scope else ()
    if all(isinstance(option, Select) for option in options):
        require((quantifier, count) == ("exactly", 1), "abilities are chosen one at a time")
        members = tuple(option.selected for option in options)  # type: ignore[attr-defined]
        select = Clause(effects=(Select(selected=Group(conjunction="or", members=members)),))
        require(beneficiary or not scope, "nothing has the ability for that time")
        if not beneficiary:
            return select
        have = Clause(
            link="and", closers=closers, effects=(Grant(subject=beneficiary, granted=pointer_to("ability")),)
        )
        return Clause(items=(Passage(clauses=(select, have)),))
    require(all(isinstance(option, Passage) for option in options), "the options are of two sorts")
    return Clause(
        inner=(*closers, Choose(count=count).but(quantifier=quantifier)),
        items=options,
        subject=beneficiary or None,
    )


def may_choose(choice: Clause) -> Clause:
    return amend(choice, inner=(May(), *choice.inner))


def can_either(subject: Any, options: Passages) -> Clause:
    """Each option is an order to the subject."""
    require(subject != _YOU and all(isinstance(o, Passage) for o in options), "those are not things to do")
    return Clause(inner=(May(), Choose()), items=tuple(map(_done_by_the_subject, options)), subject=subject)


def _done_by_the_subject(node: Any) -> Any:
    if isinstance(node, Clause) and node.subject == _YOU:
        return node.but(subject=None)
    return map_children(node, _done_by_the_subject)


def inline_ability(ability: Any) -> Select:
    return Select(selected=ability)


def roll_and_list(rolled: Any, per: Any, maximum: int | None, passages: Passages) -> Clause:
    return Clause(inner=roll_dice(rolled, per, maximum), items=passages)


def passage(*sentences: Sentence) -> Passage:
    return Passage(clauses=tuple(clause for sentence in sentences for clause in sentence))


def listed(effects: Effects) -> Clause:
    return ordered(effects)


def listed_can(action: Any, *, words: list[Word]) -> Clause:
    require(getattr(action, "verb", "") != "reroll", "re-rolling has its own node")
    return ordered(act("can", (action,), words=words))


def listed_reroll(rolls: Any, *, words: list[Word]) -> Clause:
    return ordered(may_reroll(rolls, words=words))


def listed_ignore(ignored: Effects) -> Clause:
    return ordered(may_ignore(ignored))


def option_of(extra_cp: int | None, name: str | None, body: Passage) -> Passage:
    return listed_option(extra_cp, name, (body,))


def listed_option(extra_cp: int | None, name: str | None, passages: Passages) -> Passage:
    return Passage(clauses=(Clause(inner=(Option(name=name, extra_cp=extra_cp or 0),), items=passages),))


def granted_option(extra_cp: int | None, granted: Any) -> Select:
    require(extra_cp is None, "an ability has no surcharge")
    return Select(selected=granted)


def once_for_each(period: Any, *, words: list[Word]) -> Limited:
    return limited(Limit(times=1, period=period, per="unit" if words[-1].text == "unit" else "model"))


def limited(limit: Limit) -> Limited:
    return Limited(limit=limit)


def if_done(who: Any) -> IfDone:
    return IfDone(who=who)


def if_not_done() -> If:
    return If(condition=negated(Done()))


def if_roll(outcome: Any) -> If:
    return If(condition=Holds(subject=that_test(), predicate=State(state=outcome)))


def otherwise() -> Otherwise:
    return Otherwise()


def doing_so() -> DoingSo:
    return DoingSo()


def optionally(by: Any = None) -> May:
    return May(by=by)


def usually() -> Usually:
    return Usually()


def on_result(unmodified: bool | None, results: tuple[int, int | None]) -> OnResult:
    return OnResult(lowest=results[0], highest=results[1], unmodified=bool(unmodified))


def on_each_result(unmodified: bool | None, results: tuple[int, int | None]) -> OnResult:
    return on_result(unmodified, results).but(each=True)


def for_this_period(period: str) -> Until:
    return for_the_rest((this_period(period),))


def if_so(condition: Any) -> If:
    return If(condition=condition)


def unless(condition: Any) -> If:
    return If(condition=negated(condition))


def while_so(condition: Any) -> While:
    return While(condition=condition)


def until(ends: tuple[Trigger, ...]) -> Until:
    return Until(ends=ends)


def for_the_rest(periods: tuple[Timing, ...]) -> Until:
    return Until(ends=(Trigger(timings=at_moment(("end",), periods)),))


def in_timings(timings: tuple[Timing, ...]) -> When:
    return When(triggers=(Trigger(timings=timings),))


def at_timings(timings: tuple[Timing, ...]) -> When:
    require(all(timing.moment for timing in timings), "‘at’ needs a start or an end")
    return in_timings(timings)


def before_the_battle() -> When:
    return in_timings((Timing(period="battle", moment="before"),))


def from_timings(timings: tuple[Timing, ...]) -> When:
    require(all(timing.onwards for timing in timings), "‘from’ needs ‘onwards’")
    return in_timings(timings)


def on_event(events: tuple[Event, ...], period: str | None = None) -> When | OnAttack:
    if len(events) == 1 and not period and (scope := attack_trigger(events[0])):
        return scope
    return When(triggers=(Trigger(timings=(this_period(period),) if period else (), events=events),))


def on_triggers(triggers: tuple[Trigger, ...]) -> When:
    return When(triggers=triggers)


def for_each(things: Any) -> ForEach:
    return ForEach(things=things)


def for_each_so_many(every: int, things: Any) -> ForEach:
    return ForEach(things=things, every=every)


def timed_end(timings: tuple[Timing, ...]) -> Trigger:
    return Trigger(timings=timings)


def event_end(events: tuple[Event, ...]) -> Trigger:
    return Trigger(events=events)


def until_outcontrolled(marker: Any, timings: tuple[Timing, ...]) -> Trigger:
    """A player controls an objective by having the greater Level of Control over it."""
    return until_controlled(Role(role="your_opponent"), marker, timings)


def until_controlled(player: Any, marker: Any, timings: tuple[Timing, ...]) -> Trigger:
    require(
        isinstance(marker, Anaphor) or getattr(marker, "points_back", False), "that is no known objective"
    )
    taken = Relation(relation="controlled_by", object=player)
    return Trigger(
        timings=timings, condition=Holds(subject=marker.but(noun="objective_marker"), predicate=taken)
    )


def bearer_only(bearer: Any, exception: Any) -> Eligibility:
    members = members_of(bearer)
    if exception is not None:
        members = tuple(modified(member, Modifier(condition=exception)) for member in members)
    return Eligibility(bearer=bearer.but(members=members) if isinstance(bearer, Group) else members[0])


def any_such(nominal: Phrase) -> Phrase:
    require(nominal.noun in ("model", "unit", None) and nominal.filters, "that is no model or unit")
    return amend(nominal, quantifier="a")


def either_bearer(*bearers: Any) -> Group:
    require(all(bearer.noun for bearer in bearers), "those are keywords of one model")
    return group("or", *bearers)


def instead_list(passages: Passages) -> Clause:
    return Clause(items=passages, marks=("instead",))


def rendered_option(name: str | None, extra_cp: int | None, passages: Passages) -> Passage:
    return listed_option(extra_cp, name, passages)


def grant_listed_rule(subject: Any, name: str, tags: tuple[str, ...] | None, passages: Passages) -> Clause:
    return Clause(inner=(GrantRule(subject=subject, name=name, tags=tags or ()),), items=passages)


def heading(name: str) -> str:
    require(name != "option", "that is no name")
    return name


def no_name() -> None:
    return None


def despite(condition: Any) -> Despite:
    return Despite(condition=condition)


def targets_despite(thing: Any, condition: Any) -> tuple[Any, ...]:
    return (*targets(thing), Clause(inner=(Despite(condition=condition),)))


def as_a_result() -> AsAResult:
    return AsAResult()


def once_done(events: tuple[Event, ...]) -> When:
    return When(triggers=(Trigger(events=on_events("after", events)),))


def despite_alone(condition: Any) -> Sentence:
    return (Clause(inner=(Despite(condition=condition),)),)


def while_this_unit(state: Any) -> While:
    return While(condition=Holds(subject=Role(role="this_unit"), predicate=state))


def on_critical(kind: str) -> If:
    critical = Phrase(noun="critical_hit" if kind == "hit" else "critical_wound", quantifier="a")
    return If(
        condition=Holds(
            subject=pointer_to("attack"), predicate=Does(action=Action(verb="score", object=critical))
        )
    )


def for_each_target() -> ForEach:
    targeted = Relation(relation="targeted_by", object=_THIS_ABILITY)
    return ForEach(things=Phrase(noun="unit", quantifier="all", filters=(targeted,)))


def including_timings(timings: tuple[Timing, ...]) -> Despite:
    return Despite(condition=during(timings))


def for_purposes(purposes: Any) -> ForPurposes:
    return ForPurposes(purposes=purposes)


def in_that_act(action: Any, *, words: list[Word]) -> Any:
    return in_the_act(action, words=words).action


def can_do_each(subject: Any, *clauses: Clause) -> Clause:
    """Each effect stands for the lead-in's "can" too, so it takes the span of the whole list."""
    return said_of_each(subject, *(amend(c, effects=tuple(map(amend, c.effects))) for c in clauses))


def allowed(action: Any, *, words: list[Word]) -> Clause:
    return ordered(act("can", (action,), words=words, subject=_YOU))


def _one_of(first: Clause, second: Clause) -> Clause:
    """ "It can do this or, if C, it can do that" is a choice, under the scopes that open the first."""
    require(
        not first.items and not first.closers and not second.closers, "ambiguous: the choice has no clear end"
    )
    require(second.openers and isinstance(second.openers[0], If), "‘or’ between effects needs a condition")
    options = (first.but(openers=(), link="stop", marks=()), second)
    items = tuple(listed_option(None, None, (Passage(clauses=(option,)),)) for option in options)
    return Clause(
        link=first.link,
        openers=first.openers,
        inner=(Choose(),),
        items=items,
        subject=first.subject,
        marks=first.marks,
    )


def said_of_one(subject: Any, *clauses: Clause) -> Clause:
    items = tuple(listed_option(None, None, (Passage(clauses=(clause,)),)) for clause in clauses)
    return Clause(inner=(Choose(),), items=items, subject=subject)


def listed_eligible(deeds: Effects, *, words: list[Word]) -> Clause:
    return ordered(act("eligible", deeds, words=words))


def listed_become(state: Any) -> Clause:
    return ordered(become(state))


def targets_if(thing: Any, condition: Any) -> tuple[Any, ...]:
    return (*targets(thing), ordered(required(condition)))


def target_that(thing: Anaphor, predicate: Any) -> tuple[Any, ...]:
    return targets_if(thing, Holds(subject=thing, predicate=predicate))  # type: ignore[arg-type]


def in_that_move() -> When:
    return in_timings((this_period("move"),))


def on_roll(roll: Roll) -> If:
    require(roll.lowest and roll.types and roll.highest in (None, roll.lowest), "that is no one result")
    result = roll.but(lowest=None, highest=None)
    return If(
        condition=Compare(
            left=result, comparison="equal_to" if roll.highest else "at_least", right=roll.lowest or 0
        )
    )


def in_timings_except(timings: tuple[Timing, ...], excepted: tuple[Timing, ...]) -> When:
    return When(triggers=(trigger_except(Trigger(timings=timings), excepted),))


def on_the_first(events: tuple[Event, ...], timings: tuple[Timing, ...]) -> When:
    require(all(timing.which == "current" for timing in timings), "that time may come more than once")
    return When(triggers=(Trigger(events=next_time(events)), Trigger(timings=timings)))


def with_modifier(
    sentence: Sentence, operation: Any, amount: Any, rolls: Any, scope: Scope | None
) -> Sentence:
    require(isinstance(sentence[-1].effects[-1:] and sentence[-1].effects[-1], Act), "that modifies no roll")
    effects = change(operation, amount, rolls, None)
    return linked(sentence, "comma", Clause(effects=effects, closers=(scope,) if scope else ()))


def other_amount(amount: int, *, words: list[Word]) -> dict[str, Any]:
    return {"operation": "add" if words[0].text.startswith("add") else "subtract", "amount": amount}


def rather_than_doing(action: Any, *, words: list[Word]) -> InPlaceOf:
    return InPlaceOf(action=in_that_act(action, words=words[2:]))


def of_this_model(position: Any, *, words: list[Word]) -> If | While:
    condition = Holds(subject=Role(role="this_model"), predicate=position)
    return If(condition=condition) if words[0].text == "if" else While(condition=condition)


def you_choose_to(effects: Effects, *, words: list[Word]) -> Clause:
    return you_can(effects, words=words[2:])


def runs_on(opener: Scope, clause: Clause, *, words: list[Word]) -> Clause:
    later = clause.openers[0] if clause.openers else None
    events = later.triggers[0].events if isinstance(later, When) and isinstance(opener, When) else ()
    require(
        all(event.subject != Anaphor(pointer="it") for event in events),
        "ambiguous: ‘it’ could be either of two",
    )
    return opened(opener, clause, words=words)


def limited_use(action: Any, limit: Limit) -> Clause:
    require(action == Action(verb="use", object=_THIS_ABILITY), "that is no limit on this rule")
    return said(_YOU, limit_act(action, limit))


def _is_a_units_deed(effect: Any) -> bool:
    action = effect.action if isinstance(effect, Act) else None
    moves = getattr(getattr(action, "object", None), "noun", None) in ("move", "charge")
    return isinstance(action, Action) and action.verb != "resolve" and (moves or action.verb in _UNIT_VERBS)


def limited_for_each(limit: Limit, things: Any) -> Limited:
    require(things.filters, "that says whose limit it is")
    return limited(amend(limit, for_each=things))


def roll_for_and_list(rolled: Any, things: Any, passages: Passages, *, words: list[Word]) -> Clause:
    return Clause(inner=roll_for_these(rolled, things, words=words), items=passages)
