"""Lowers standings.lark."""

from warlex.lower.forest import MisfitError, amend, require
from warlex.lower.prose._fit import is_counted
from warlex.lower.prose._shared import (
    GAP,
    THIS_ABILITY,
    YOU,
    Bounds,
    Determiner,
    Effects,
    Rolls,
    conjuncts,
)
from warlex.lower.prose.actions import becomes, verb
from warlex.lower.prose.clauses import grant_rule, ordered, said
from warlex.lower.prose.conditions import all_of, player_has
from warlex.lower.prose.lists import TitledItem
from warlex.lower.prose.mustering import exempt_from_number
from warlex.lower.prose.names import ability, named
from warlex.lower.prose.nouns import modified
from warlex.lower.prose.outcomes import act, become, limit_act, lose, may_reroll, may_use, no_bar_to
from warlex.lower.prose.predicates import can_keyword, having_near
from warlex.lower.prose.rolls import some_resource
from warlex.lower.prose.sentences import closed
from warlex.lower.prose.traits import gain, grant
from warlex.lower.syntax import (
    Act,
    Action,
    Anaphor,
    Characteristic,
    Clause,
    Condition,
    Did,
    Doing,
    DoingSo,
    During,
    Either,
    Event,
    Grant,
    Group,
    If,
    Involving,
    Is,
    Limit,
    Limited,
    Modifier,
    ModifyCharacteristic,
    ModifyRoll,
    Named,
    NoBar,
    Not,
    Phrase,
    Proviso,
    Relation,
    Reroll,
    Resource,
    Role,
    Roll,
    RollDice,
    Scope,
    Sentence,
    SetRoll,
    State,
    Thing,
    Timing,
    Trigger,
    Until,
    When,
    is_pronoun,
    noun_in,
    pointer_to,
    walk,
)
from warlex.model.ir.vocabulary import CharacteristicName, Period, Phase
from warlex.model.values import CoreAbility
from warlex.parser.words import Word


def gains_flight(keyword: str) -> Effects:
    return grant(named("keyword", can_keyword(keyword).keyword), None, None)


def swaps(old: Thing, new: Thing) -> Effects:
    return *lose(old), *gain(new, None, None)


def unlimited_move() -> Effects:
    return become(State(state="unlimited_in_distance"))


def cannot_have_near(things: Phrase) -> Effects:
    """ "It cannot have more than one X model joined to it" bars it from becoming such a unit."""
    require(things.quantifier == "more_than", "‘cannot have’ must be followed by an ability or a limit")
    return (Act(subject=GAP, modality="cannot", action=becomes(having_near(things))),)


def takes_no_part() -> Effects:
    return (Act(subject=GAP, modality="cannot", action=Action(verb="take_part_in_the_battle")),)


def named_until_replaced(role: Role | Named) -> Effects:
    require(isinstance(role, Named), "only a named target is selected anew")
    replaced = Event(subject=YOU, action=Action(verb="select", object=role))
    return Until(ends=(Trigger(events=(replaced,)),)), *become(Is(thing=role))


def limit_in_phase(action: Doing, times: int, phase: Phase) -> Effects:
    if not isinstance(action, Action):
        raise MisfitError("a limit in one phase is on one action, not on a choice of them")
    then = Proviso(proviso="while", condition=During(timing=Timing(period="phase", phase=phase)))
    return limit_act(action.but(details=(*action.details, then)), Limit(times=times, period="phase"))


def may_reroll_both(first: Rolls, second: Rolls, *, words: list[Word]) -> Effects:
    return may_reroll(first + second, words=words)


def makes_either(first: Doing, move: Phrase) -> Effects:
    """ "Make a Normal move of up to 6" or a Fall Back move" leaves out the second verb."""
    if not (isinstance(first, Action) and first.details and noun_in(first.object) == move.noun == "move"):
        raise MisfitError("‘either make’ offers two moves")
    return (Act(subject=GAP, modality="can", action=Either(actions=(first, verb("make", move)))),)


def distance_rolled(result: int, mover: Thing) -> Effects:
    require(noun_in(mover) in ("unit", "model") or is_pronoun(mover), "only a unit or a model is moved")
    return (SetRoll(roll=Roll(types=("distance",), subject=GAP), value=result),)


def only_those(things: Phrase, action: Doing, *, words: list[Word]) -> Clause:
    """ "Only models with this ability can shoot" bars the other models of the unit."""
    own = things.bare and things.noun == "model" and THIS_ABILITY in walk(things)
    require(own, "ambiguous: nothing says which others ‘only’ leaves out")
    unit = Relation(relation="in", object=Role(role="this_unit"))
    others = things.but(filters=(unit, Not(condition=all_of(*things.filters))), modifiers=2)
    return said(others, act("cannot", (action,), words=words))


def one_user(determiner: Determiner, user: Phrase, period: Period) -> Clause:
    one = determiner == Determiner("exactly", 1) and user.noun in ("unit", "model") and not user.filters
    require(one, "‘only’ must be followed by one unit or one model here")
    use = Action(verb="use", object=THIS_ABILITY)
    return said(YOU, limit_act(use, Limit(times=1, period=period, per="army")))


def starts_with(things: Thing) -> Clause:
    start = When(triggers=(Trigger(timings=(Timing(period="battle", moment="start"),)),))
    gains = Act(subject=YOU, modality="must", action=verb("gain", things))
    return ordered((gains,)).but(openers=(start,))


def can_in_scope(subject: Thing, scope: Scope, actions: tuple[Doing, ...], *, words: list[Word]) -> Clause:
    """The words between the commas could as well close the clause."""
    return said(subject, act("can", actions, words=words)).but(closers=(scope,))


def can_use_in_scope(subject: Thing, scope: Scope) -> Clause:
    return said(subject, (scope, *may_use()))


def roll_per_wound(rolled: RollDice, model: Thing, maximum: int | None) -> Clause:
    require(rolled.number == 1, "only one dice is rolled for each wound")
    wounds = Characteristic(characteristic="wounds_remaining", subject=model)
    return ordered((amend(rolled, number=wounds, maximum=maximum),))


def also_has_rule(item: TitledItem, *, words: list[Word]) -> Clause:
    """At the start of a sentence, the order is to whoever has this rule."""
    return grant_rule(
        Role(role="this_model") if (words[0].text, words[0].start) == ("gain", 0) else GAP, item
    )


def doing_so_no_bar(subject: Thing, conditions: tuple[Condition, ...]) -> Clause:
    unbarred = tuple(
        e.but(cause=THIS_ABILITY) for e in no_bar_to(subject, conditions) if isinstance(e, NoBar)
    )
    return Clause(openers=(DoingSo(),), effects=unbarred)


def inflicts_none(harm: Phrase, cause: Thing) -> Clause:
    inflict = verb("inflict", harm.but(quantifier="some"))
    return Clause(effects=(Act(subject=cause, modality="cannot", action=inflict),))


def neither_counts(first: Thing, second: Thing, things: Thing) -> Clause:
    return said(Group(conjunction="and", members=(first, second)), exempt_from_number(things))


def each_bounded(clause: Clause, bounds: Bounds) -> Clause:
    """One change to several characteristics has one set of bounds."""
    changes = [effect for effect in clause.effects if isinstance(effect, ModifyCharacteristic)]
    several = len(changes) == len(clause.effects) > 1 and clause.closers
    require(several, "the minimum or maximum belongs to the words just before it")
    return amend(clause, effects=tuple(amend(effect, **bounds._asdict()) for effect in changes))


def one_bounded(clause: Clause, name: CharacteristicName, most: int) -> Clause:
    named = [e for e in clause.effects if isinstance(e, ModifyCharacteristic) and e.characteristic == name]
    require(len(named) == 1, "the maximum is for a characteristic that is not changed")
    return amend(
        clause, effects=tuple(amend(e, maximum=most) if e is named[0] else e for e in clause.effects)
    )


def chosen_by(clause: Clause, player: Role) -> Clause:
    """The player picks the things that the clause is about."""
    players = player.role in ("you", "your_opponent", "the_controlling_player")
    require(
        players and clause.subject and is_counted(clause.subject), "a player chooses some number of things"
    )
    picked = Did(
        action=Action(verb="be_selected", details=(Involving(preposition="by", thing=player),)), just=True
    )
    assert clause.subject
    return amend(clause, subject=modified(clause.subject, Modifier(condition=picked)).but(span=clause.span))


def if_any_left(clause: Clause) -> Clause:
    match clause.subject, clause.effects:
        case Role() as player, [Act(action=Action(verb="lose" | "spend", object=Resource(resource=name)))]:
            test = If(condition=player_has(player, some_resource(name)))
            return amend(clause, closers=(*clause.closers, test))
    raise MisfitError("‘if they have any’ must follow the loss of a resource")


def for_that_use(clause: Clause) -> Clause:
    match clause.effects:
        case [ModifyCharacteristic(characteristic="cp_cost", subject=Anaphor(noun="stratagem")) as effect]:
            return amend(clause, effects=(amend(effect, subject=Role(role="that_use")),))
    raise MisfitError("‘for that use’ must follow a change to a Stratagem’s cost")


def ability_of_one_model(value: CoreAbility, keywords: Condition) -> Sentence:
    own = Relation(relation="in", object=Role(role="this_unit"))
    model = Phrase(noun="model", quantifier="the", filters=(*conjuncts(keywords), own), owned=True)
    return (said(model, gain(ability(value), None, None)),)


def this_does_not_count(things: Thing, period: Period | None) -> Clause:
    """ "This" is the Order just issued. Its limit is for each battle round anyway."""
    orders = noun_in(things) == "order" and period in (None, "battle_round")
    require(orders, "nothing says what ‘this’ is")
    return said(pointer_to("order"), exempt_from_number(things))


def neither_can(first: Thing, second: Thing, actions: tuple[Doing, ...], *, words: list[Word]) -> Clause:
    require(len(actions) == 1, "ambiguous: each of the actions may be banned, or only all of them together")
    return said(Group(conjunction="and", members=(first, second)), act("cannot", actions, words=words))


def limited_after(sentence: Sentence, limit: Limit, *, words: list[Word]) -> Sentence:
    require(len(sentence) == 1, "ambiguous: the limit may cover the last effect or all")
    (clause,) = sentence
    require(clause.openers and not clause.items, "the limit is on no occasion")
    start = next(word.start for word in reversed(words) if word.text == "(")
    return (clause.but(openers=(Limited(limit=limit, span=(start, words[-1].end)), *clause.openers)),)


def had_provided(clause: Clause, condition: Condition, *, words: list[Word]) -> Clause:
    """After what a subject has, "provided" is "if". After an action, it is a proviso of that."""
    had = all(
        isinstance(effect, Grant | ModifyCharacteristic | ModifyRoll | Reroll) for effect in clause.effects
    )
    require(clause.effects and had, "‘provided’ belongs to the action before it")
    start = next(word.start for word in reversed(words) if word.text == "provided")
    return closed(clause, If(condition=condition, span=(start, words[-1].end)), words=words)
