"""Lowers option_sets.lark."""

from warlex.lower.forest import MisfitError, amend, require
from warlex.lower.prose._shared import GAP, RULES, YOU, Bounds, Effects, Passages, Results, conjuncts
from warlex.lower.prose._words import require_form
from warlex.lower.prose.clauses import ordered
from warlex.lower.prose.conditions import all_of, negated
from warlex.lower.prose.lists import Options, one_of
from warlex.lower.syntax import (
    Action,
    Called,
    Clause,
    Condition,
    Cumulative,
    DefineOptions,
    Doing,
    Event,
    Grant,
    Group,
    Heading,
    Keyword,
    Limit,
    LimitAct,
    LimitAtOnce,
    May,
    ModifyCharacteristic,
    Named,
    Offer,
    Option,
    Passage,
    Phrase,
    Relation,
    Role,
    Roll,
    RollDice,
    Select,
    Sentence,
    SetState,
    State,
    Thing,
    Trigger,
    noun_in,
)
from warlex.model.ir import AtRandom, DicePattern, NoEffect
from warlex.model.ir.vocabulary import LOWER_IS_BETTER, CharacteristicName, RollName
from warlex.model.values import Dice
from warlex.parser.words import Word

Tags = tuple[str, ...] | None
_HIGHEST_RESULT = 6


def with_a_value(name: str, tags: Tags, value_name: str, value: int) -> Heading:
    return Heading(name=name, tags=tags or (), value=value, value_name=value_name)


def with_a_value_first(name: str, tags: Tags, value: int, value_name: str) -> Heading:
    return with_a_value(name, tags, value_name, value)


def with_patterns(name: str, tags: Tags, needs: tuple[DicePattern, ...]) -> Heading:
    require(not name[-1].isdecimal(), "that number is one of the dice")
    return Heading(name=name, tags=tags or (), needs=needs)


def dice_pattern(*parts: int | bool | None) -> DicePattern:
    """Each dice is shown, as in "3 3+"."""
    *shown, or_higher = parts
    lowest = shown[0] or 0
    require(len(set(shown)) == 1 and lowest <= _HIGHEST_RESULT, "the dice do not all show one result")
    require(or_higher or lowest == _HIGHEST_RESULT, "nothing says whether higher dice will do")
    return DicePattern(alike=len(shown), lowest=lowest)


def this_option(_set: str) -> Role:
    return Role(role="the_option")


def result_for(types: tuple[RollName, ...], option: Thing) -> Roll:
    require(option == Role(role="the_option"), "a result can be ‘for’ only the option that it was rolled for")
    return Roll(types=types, subject=option)


def by_rolling(rolled: RollDice, numbered: Results | None) -> AtRandom:
    if not isinstance(rolled.number, int):
        raise MisfitError("the number of dice must be given")
    lowest, highest = numbered or (None, None)
    dice = Dice(count=rolled.number * rolled.dice.count, sides=rolled.dice.sides)
    return AtRandom(dice=dice, lowest=lowest, highest=highest)


def select_at_random(thing: Thing, how: AtRandom | None) -> Effects:
    one_dice_each = how and how.dice and isinstance(thing, Phrase) and thing.count == how.dice.count
    require(how is None or (one_dice_each and noun_in(thing) in RULES), "each dice must give one option")
    return (Select(selected=thing, random=how or AtRandom()),)


def either_order(first: Effects, second: Effects) -> Clause:
    """Whichever selection is made, what follows can speak of all that was selected."""
    require(
        all(isinstance(effect, Select) for effect in (*first, *second)), "only selections can be so joined"
    )
    choice = one_of(tuple(Passage(clauses=(ordered(effects),)) for effects in (first, second)))
    return choice.but(inner=(May(), *choice.inner))


def only_they_gain(holders: Phrase, granted: Thing) -> Clause:
    """No other model or unit can have it."""
    plain = holders.bare and holders.filters and all(isinstance(part, Keyword) for part in holders.filters)
    require(plain, "‘only’ must be followed by keywords and a plural")
    others = holders.but(filters=conjuncts(negated(all_of(*holders.filters))))
    return Clause(subject=others, effects=(Grant(subject=GAP, granted=granted, operation="deny"),))


def relevant(nominal: Phrase) -> Phrase:
    require(nominal.noun in ("unit", "model"), "only a unit or model can be the relevant one")
    return amend(nominal, filters=(State(state="relevant"), *nominal.filters))


def any_trigger(name: str) -> tuple[Event, ...]:
    option = Phrase(noun="instance", quantifier="a", filters=(Called(name=name),))
    return (Event(subject=option, action=Action(verb="become_available")),)


def any_such_rule(nominal: Phrase) -> Phrase:
    require(nominal.noun in RULES or nominal.noun == "order", "only rules apply ‘at a time’")
    # The same rule never applies twice anyway.
    filters = tuple(part for part in nominal.filters if part != State(state="different"))
    return amend(nominal, quantifier="all", plural=True, filters=filters)


def at_once(most: int, rules: Thing, newest_replaces: bool | None) -> Effects:
    return (LimitAtOnce(subject=GAP, rules=rules, most=most, newest_replaces=bool(newest_replaces)),)


def one_of_so_many(count: int, *names: str) -> Effects:
    require(count == len(names), "the number is not that of the abilities")
    abilities = Group(conjunction="or", members=tuple(Named(name=name, noun="ability") for name in names))
    return at_once(1, abilities, True)


def affects(thing: Thing) -> Effects:
    return (SetState(subject=thing, state=Relation(relation="affected_by", object=GAP)),)


def stops_affecting(thing: Thing) -> Effects:
    return (SetState(subject=thing, state=negated(Relation(relation="affected_by", object=GAP))),)


def takes_effect() -> Effects:
    return (SetState(subject=GAP, state=State(state="active")),)


def cumulative_with(other: Thing) -> Effects:
    require(noun_in(other) in RULES, "an effect can be cumulative only with another rule")
    return (Cumulative(other=other),)


def nothing_happens() -> Effects:
    return (NoEffect(),)


def not_beyond(clause: Clause, name: CharacteristicName, limit: int, *, words: list[Word]) -> Clause:
    better = next(word.text for word in reversed(words) if word.text in ("better", "worse")) == "better"
    lowest = better == (name in LOWER_IS_BETTER)
    return only_as_far_as(clause, name, Bounds(minimum=limit) if lowest else Bounds(maximum=limit))


def only_as_far_as(clause: Clause, name: CharacteristicName, bounds: Bounds) -> Clause:
    """Of the characteristics that the clause changes, the limit is on the one that it names."""
    changes = [e for e in clause.effects if isinstance(e, ModifyCharacteristic) and e.characteristic == name]
    require(len(changes) == 1, "the words before the brackets do not change that characteristic")
    limited = amend(changes[0], **bounds._asdict())
    return amend(clause, effects=tuple(limited if e is changes[0] else e for e in clause.effects))


def defined_option(
    name: str,
    tags: Tags,
    results: Results | None,
    value: tuple[str, int] | None,
    needs: tuple[DicePattern, ...] | None,
    when: tuple[Trigger, ...] | None,
    passages: Passages,
) -> Passage:
    (lowest, highest), (value_name, number) = results or (None, None), value or (None, None)
    option = Option(name=name, tags=tags or (), lowest=lowest, highest=highest, when=when or ())
    option = option.but(value=number, value_name=value_name, needs=needs or ())
    return Passage(clauses=(Clause(inner=(option,), items=passages),))


def define_options(name: str | None, *options: Passage) -> Clause:
    return Clause(inner=(DefineOptions(name=name),), items=options)


def limit_lifted(action: Doing, limit: Limit, per_unit: bool | None, *, words: list[Word]) -> Clause:
    """With different units, the limit still holds for each of them."""
    require_form("base", words, action)
    lifted = LimitAct(subject=YOU, action=action, limit=limit, lifted=True)
    for_each_unit = LimitAct(subject=YOU, action=action, limit=limit.but(per="unit"))
    return Clause(effects=(lifted, for_each_unit) if per_unit else (lifted,))


def whichever(rules: Phrase, condition: Condition) -> Phrase:
    require(rules.plural and rules.noun in RULES, "‘depending which’ must follow several rules")
    return amend(rules, quantifier="all", filters=(*rules.filters, *conjuncts(condition)), modifiers=1)


def named_set_in_a_list(sentence: Sentence, options: Options) -> Sentence:
    """A choice is your army's anyway. One for some units needs the layout of a long rule."""
    *earlier, last = sentence
    offer = last.inner[-1] if last.inner else None
    if not isinstance(offer, Offer) or offer.beneficiary not in (None, Role(role="your_army")):
        raise MisfitError("the list does not follow a choice for the whole army")
    passages = tuple(option for option in options if isinstance(option, Passage))
    require(len(passages) == len(options) > offer.choice.count, "the items are not the options of the choice")
    choice = offer.choice.but(span=offer.span)
    return (*earlier, last.but(inner=(*last.inner[:-1], choice), items=passages))


def has_no_effect() -> Effects:
    return (SetState(subject=GAP, state=negated(State(state="active"))),)
