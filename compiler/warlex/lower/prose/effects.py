"""Lowers effects.lark. Each function gives a tuple of effects."""

from typing import Any

from warlex.lower.prose.descriptions import relation
from warlex.lower.forest import amend, require
from warlex.lower.prose._words import first_verb, forms_of
from warlex.lower.prose.actions import alternatives, sharing_details
from warlex.lower.prose.descriptions import is_thing
from warlex.lower.prose.rolls import that_test
from warlex.lower.prose.things import joined
from warlex.lower.syntax import Anaphor, Gap, Phrase, pointer_to
from warlex.model.ir import (
    Ability,
    Able,
    Act,
    Action,
    Benefit,
    Called,
    Characteristic,
    Did,
    Does,
    Grant,
    Group,
    Heal,
    Holds,
    IgnoreModifiers,
    Involving,
    Is,
    Keyword,
    Limit,
    LimitAct,
    Manner,
    May,
    ModifyCharacteristic,
    ModifyRoll,
    MortalWounds,
    Named,
    NoBar,
    Not,
    NotCumulative,
    Ref,
    Relation,
    Require,
    Reroll,
    Role,
    Roll,
    RollCounts,
    RollDice,
    Select,
    SetRoll,
    SetState,
    ShiftRound,
    State,
    Timing,
    Within,
)
from warlex.model.ir.descriptions import members_of
from warlex.model.ir.vocabulary import LOWER_IS_BETTER
from warlex.model.values import Dice
from warlex.parser.known import CORE_KEYWORDS
from warlex.parser.lexicon import grammar_words
from warlex.parser.words import Word, word_texts

Effects = tuple[Any, ...]
Bounds = dict[str, int]

GAP: Any = Gap()
_YOU = Role(role="you")
_NEED_VALUES = {
    "deadly demise",
    "feel no pain",
    "firing deck",
    "melta",
    "rapid fire",
    "scouts",
    "sustained hits",
}


def change(operation: Any, amount: Any, changed: tuple[Any, ...], bounds: Bounds | None) -> Effects:
    return tuple(_changed(part, operation, amount, bounds or {}) for part in changed)


def _changed(part: Any, operation: Any, amount: Any, bounds: Bounds) -> Any:
    higher: Any = {"improve": "add", "worsen": "subtract"}.get(operation, operation)
    if not isinstance(part, Characteristic):
        require(isinstance(part, Roll) and "minimum" not in bounds, "no such change")
        require(higher in ("add", "subtract", "halve"), "no such change")
        return ModifyRoll(roll=part, operation=higher, amount=amount, maximum=bounds.get("maximum"))
    require(part.characteristic != "any", "that names no characteristic")
    return ModifyCharacteristic(
        subject=part.subject or pointer_to("attack"),
        characteristic=part.characteristic,
        operation=operation if part.characteristic in LOWER_IS_BETTER else higher,
        amount=amount,
        minimum=bounds.get("minimum"),
        maximum=bounds.get("maximum"),
    )


def change_result(amount: int, *, words: list[Word]) -> Effects:
    return change("add" if words[0].text == "adding" else "subtract", amount, (Roll(types=()),), None)


def change_by(operation: Any, changed: tuple[Any, ...], amount: Any, bounds: Bounds | None) -> Effects:
    return change(operation, amount, changed, bounds)


def scale(operation: Any, changed: tuple[Any, ...], bounds: Bounds | None) -> Effects:
    return change(operation, None, changed, bounds)


def set_characteristics(changed: tuple[Any, ...], amount: Any) -> Effects:
    return change("set", amount, changed, None)


def _plain_rolls(rolls: tuple[Any, ...]) -> tuple[Roll, ...]:
    require(all(isinstance(roll, Roll) for roll in rolls), "those rolls have too little in common")
    return rolls


def set_rolls(rolls: tuple[Roll, ...], unmodified: bool | None, value: Any) -> Effects:
    return tuple(SetRoll(roll=roll, value=value, unmodified=bool(unmodified)) for roll in _plain_rolls(rolls))


def set_result(value: Any) -> Effects:
    return set_rolls((Roll(types=()),), None, value)


def reroll(rolls: tuple[Roll, ...], *, words: list[Word]) -> Effects:
    """ "The Hit roll or the Wound roll" is one of them; "Hit or Wound rolls" is all."""
    singular = not any(word.text in ("rolls", "tests", "throws") for word in words)
    choice = singular and any(word.text == "or" for word in words)
    return tuple(
        Reroll(roll=roll.but(count=roll.count or 1) if choice and len(roll.types) > 1 else roll)
        for roll in _plain_rolls(rolls)
    )


def reroll_one(roll: Roll) -> Effects:
    require(roll.count, "that selects no roll")
    return (Reroll(roll=roll),)


def select(thing: Any) -> Effects:
    return (Select(selected=thing),)


def selects(thing: Any, *, words: list[Word]) -> Effects:
    require(words[0].text == "selects", "that is an order")
    return (Select(selected=thing, by=GAP),)


def roll_dice(rolled: RollDice, per: tuple[Any, int] | None, maximum: int | None) -> Effects:
    things, every = per or (None, 1)
    return (amend(rolled, per=things, every=every, maximum=maximum),)


def psychic_roll(rolled: RollDice) -> Effects:
    return (amend(rolled, psychic=True),)


def dice_times(dice: Dice, number: Any = 1) -> RollDice:
    return RollDice(dice=dice, number=number)


def times_dice(number: Any, dice: Dice) -> RollDice:
    return RollDice(dice=dice, number=number)


def for_every(things: Any) -> tuple[Any, int]:
    return things, 1


def for_every_so_many(every: int, things: Any) -> tuple[Any, int]:
    return things, every


def counted_nominal(nominal: Phrase, label: int | None) -> Phrase:
    return amend(nominal, quantifier="all", label=label)


def do_not(action: Any, *, words: list[Word]) -> Effects:
    return act("cannot", (action,), words=words, subject=_YOU)


def do(action: Any, *, words: list[Word]) -> Effects:
    require("base" in forms_of(first_verb(words)) and words[0].text != "be", "an order needs a plain verb")
    return act("must", (action,), words=words, subject=_YOU)


def both_changed(first: tuple[Any, ...], second: tuple[Any, ...]) -> tuple[Any, ...]:
    """In "the Strength characteristic and the Damage characteristic of it", both are its."""
    if isinstance(first[0], Characteristic) and isinstance(second[0], Characteristic):
        first = tuple(part if part.subject else part.but(subject=second[0].subject) for part in first)
    return first + second


def at_lowest(minimum: int) -> Bounds:
    return {"minimum": minimum}


def at_highest(maximum: int) -> Bounds:
    return {"maximum": maximum}


def ignore_modifiers(changed: tuple[Any, ...], *, words: list[Word]) -> Effects:
    return ignore_more((IgnoreModifiers(selective=any(word.text == "or" for word in words[:6])),), changed)


def ignore_more(ignored: Effects, changed: tuple[Any, ...]) -> Effects:
    (before,) = ignored
    parts = [part for found in changed for part in (members_of(found))]
    rolls = tuple(part for part in parts if isinstance(part, Roll))
    others = tuple(part for part in parts if isinstance(part, Characteristic))
    return (amend(before, rolls=before.rolls + rolls, characteristics=before.characteristics + others),)


def ignore_listed(*lists: tuple[Any, ...], words: list[Word]) -> Effects:
    return ignore_modifiers(tuple(part for changed in lists for part in changed), words=words)


def lose(granted: Any) -> Effects:
    return tuple(effect.but(operation="lose") for effect in grant(granted, None, None))


def deny(granted: Any, against: Any) -> Effects:
    return tuple(effect.but(operation="deny") for effect in grant(granted, against, None))


def may_do(effects: Effects) -> Effects:
    return (May(), *effects)


def act(modality: Any, deeds: tuple[Any, ...], *, words: list[Word], subject: Any = GAP) -> Effects:
    for deed in deeds:
        require("base" in forms_of(first_verb(words, deed)), "that needs a plain verb")
        verbs = {action.verb for action in alternatives(deed)}
        require(modality != "can" or "reroll" not in verbs, "re-rolling has its own node")
        require(modality not in ("must", "can") or not verbs & _HAVE_NODES, "that effect has its own node")
        plain_select = isinstance(deed, Action) and deed.verb == "select" and not deed.details
        plain_select = plain_select and getattr(deed.purpose, "verb", "be") == "be"
        require(not (plain_select and modality == "must"), "selecting has its own node")
    return tuple(Act(subject=subject, modality=modality, action=deed) for deed in deeds)


_HAVE_NODES = {"suffer", "regain"}


def all_deeds(*actions: Any) -> tuple[Any, ...]:
    return sharing_details(actions) if all(isinstance(a, Action) for a in actions) else actions


def may_reroll(rolls: tuple[Roll, ...], *, words: list[Word]) -> Effects:
    found = reroll(rolls, words=words)
    return tuple(effect.but(optional=True, roll=_for_the_subject(effect.roll)) for effect in found)


def _for_the_subject(roll: Roll) -> Roll:
    return roll if roll.subject or roll.types in ((), that_test().types) else roll.but(subject=GAP)


def may_ignore(ignored: Effects) -> Effects:
    (effect,) = ignored
    return (amend(effect, optional=True, rolls=tuple(map(_for_the_subject, effect.rolls))),)


def may_use() -> Effects:
    return (May(by=GAP),)


def limit_act(action: Any, limit: Any) -> Effects:
    return (LimitAct(subject=GAP, action=action, limit=limit),)


def goes_next(action: Action) -> Effects:
    return (Act(subject=GAP, modality="must", action=action.but(details=(Manner(manner="next"),))),)


def become(state: Any) -> Effects:
    bare = state.condition if isinstance(state, Not) else state
    settable = isinstance(bare, Called | State | Is) or (isinstance(bare, Relation) and bare.relation in _SET)
    settable = settable or (isinstance(bare, Within) and bare.named_range is not None)
    require(settable, "that is not a state that a rule can set")
    return (SetState(subject=GAP, state=state),)


_SET = {
    "secured_by",
    "controlled_by",
    "active_for",
    "equipped_with",
    "affected_by",
    "inflicted_by",
    "attached_to",
}


def stop_being(state: Any) -> Effects:
    return become(Not(condition=state))


def treat_as(state: Any) -> Effects:
    return (SetState(subject=GAP, state=state, treated=True),)


def treat(subject: Any, state: Any) -> Effects:
    return (SetState(subject=subject, state=state, treated=True),)


def counts_as(thing: Any) -> Is:
    require(isinstance(thing, Phrase), "that is no sort of thing")
    return Is(thing=thing)


def having_done(action: Any, during: Timing | None, *, words: list[Word]) -> Did:
    require("past" in forms_of(first_verb(words, action)), "‘having’ needs a participle")
    return Did(action=action, during=during)


def stays_controlled() -> Effects:
    """Staying controlled means with or without models in range, so those words add nothing."""
    return (SetState(subject=GAP, state=Relation(relation="controlled_by", object=Role(role="your_army"))),)


def auto(kind: Any) -> Effects:
    return auto_pass(Roll(types=(kind,)))


def auto_pass(roll: Roll) -> Effects:
    return (RollCounts(roll=_for_the_subject(roll), outcome="success"),)


def no_bar(subject: Any, condition: Any) -> Effects:
    return (NoBar(cause=GAP, subject=subject, condition=condition),)


def being_no_bar(cause: Any, subject: Any, condition: Any) -> Effects:
    return (NoBar(cause=cause, subject=subject, condition=condition),)


def roll_at_modifier(roll: Roll, operation: Any, amount: Any) -> Effects:
    made = Act(subject=GAP, modality="must", action=Action(verb="make", object=roll))
    return made, ModifyRoll(roll=Roll(types=roll.types), operation=operation, amount=amount)


def does(action: Any, *, words: list[Word]) -> Effects:
    verb = first_verb(words)
    require(forms_of(verb) & {"base", "third"} and verb != "be", "an effect is in the present tense")
    return is_done(action)


def is_done(action: Any) -> Effects:
    verbs = {part.verb for part in alternatives(action)}
    require(not verbs & {*_HAVE_NODES, "select", "reroll", "control", "target"}, "that is no effect")
    if action == Action(verb="be_destroyed"):
        return become(State(state="destroyed"))
    return (Act(subject=GAP, modality="must", action=action),)


def suffer(amount: Any, in_addition: bool | None, maximum: int | None, *, words: list[Word]) -> Effects:
    require(
        (not any(word.text in ("-", '"') for word in words[:2]) and words[1].text != "+")
        or not isinstance(amount, int),
        "that is no count",
    )
    return (MortalWounds(subject=GAP, amount=amount, maximum=maximum, in_addition=bool(in_addition)),)


def heal(up_to: bool | None, amount: Any) -> Effects:
    return (Heal(subject=GAP, amount=amount, up_to=bool(up_to)),)


def heal_fully() -> Effects:
    return (Heal(subject=GAP, amount=None),)


def all_traits(*traits: Effects, words: list[Word]) -> Effects:
    *earlier, last = (effect for trait in traits for effect in trait)
    against = getattr(last, "against", None)
    open_ended = (
        against and getattr(against, "pointer", None) is None and not any(word.text == "," for word in words)
    )
    require(
        not open_ended or any(getattr(e, "against", None) for e in earlier),
        "ambiguous: ‘against’ may cover both",
    )
    return *earlier, last


def gain(granted: Any, against: Any, instead_of: Any) -> Effects:
    for part in members_of(granted):
        if isinstance(part, Ability) and part.ability.name in _NEED_VALUES:
            require(part.ability.value is not None, "that ability needs its value")
    return grant(granted, against, instead_of)


def grant(granted: Any, against: Any, instead_of: Any) -> Effects:
    several = isinstance(granted, Group) and granted.conjunction == "and"
    require(several or not isinstance(granted, Group), "ambiguous: nothing says who chooses")
    require(not (several and against), "ambiguous: ‘against’ may cover one ability or all")
    parts = granted.members if several else (granted,)
    return tuple(Grant(subject=GAP, granted=part, against=against, instead_of=instead_of) for part in parts)


def grant_choice(granted: Any) -> Effects:
    require(isinstance(granted, Group) and granted.conjunction == "or", "there is nothing to choose from")
    return Select(selected=granted), Grant(subject=GAP, granted=pointer_to("ability"))


def roll_bonus(operation: Any, amount: Any, rolls: tuple[Roll, ...]) -> Effects:
    return change(operation, amount, tuple(map(_for_the_subject, _plain_rolls(rolls))), None)


def characteristic_bonus(sign: str, amount: Any, names: tuple[Any, ...], bounds: Bounds | None) -> Effects:
    """A plus always makes it better: +1 AP turns -1 into -2. Detection range and cost are plain numbers."""
    operation = "improve" if sign == "add" else "worsen"
    return change(operation, amount, of_the_subject(names), bounds)


def of_the_subject(names: tuple[Any, ...]) -> tuple[Characteristic, ...]:
    return tuple(Characteristic(characteristic=name, subject=GAP) for name in names)


def cost_bonus(operation: Any, amount: Any) -> Effects:
    return change(operation, amount, of_the_subject(("cp_cost",)), None)


def use_costs(operation: Any, amount: Any) -> Effects:
    return (cost_bonus(operation, amount)[0].but(subject=Role(role="that_use")),)


def characteristic_set(names: tuple[Any, ...], amount: Any) -> Effects:
    return set_characteristics(of_the_subject(names), amount)


def keywords_granted(keywords: tuple[str, ...] | list[str], *, words: list[Word]) -> Any:
    plain = [
        k for k in keywords if k not in CORE_KEYWORDS and any(w in grammar_words() for w in word_texts(k))
    ]
    require(not plain or words[-1].text.startswith("keyword"), "those words may be no keyword")
    conjunction = "or" if isinstance(keywords, list) else "and"
    return joined(conjunction, *(Named(name=keyword, noun="keyword") for keyword in keywords))


def any_keywords(*keywords: str) -> list[str]:
    return list(keywords)


def invulnerable_save(value: int | None) -> Benefit:
    return Benefit(benefit="invulnerable_save", value=value)


def benefit(name: Any) -> Benefit:
    return Benefit(benefit=name)


def granted_thing(thing: Any) -> Any:
    ability = isinstance(thing, Anaphor | Ref | Phrase) and thing.noun in ("ability", "keyword", "instance")
    require(
        ability or thing in (Role(role="this_ability"), Role(role="the_same")) or isinstance(thing, Ability),
        "that is no ability",
    )
    return thing


def roll_scores(roll: Roll, kind: str) -> Effects:
    require(roll.types == (kind,) and (roll.lowest or roll.successful), "that roll does not score that")
    return (RollCounts(roll=roll, outcome="critical"),)


def scored_on(kind: str, roll: Roll) -> Effects:
    return roll_scores(roll, kind)


def roll_required(roll: Roll) -> Effects:
    require(roll.types == ("hit",) and roll.lowest, "that roll scores no hit")
    return (RollCounts(roll=roll, outcome="success", only=True),)


def roll_counts(outcome: Any, roll: Roll) -> Effects:
    return (RollCounts(roll=roll, outcome=outcome),)


def not_cumulative(negative: bool | None = None, roll: Roll | None = None) -> Effects:
    return (NotCumulative(negative_only=bool(negative)),)


def targets_only(thing: Any) -> Effects:
    return (Act(subject=GAP, modality="only", action=Action(verb="target", object=thing)),)


def grant_besides(granted: Any, other: Any) -> Effects:
    return tuple(effect.but(besides=other) for effect in grant(granted, None, None))


def reroll_one_or_all(roll: Roll, whole: tuple[Any, ...]) -> Effects:
    in_full = Action(verb="reroll", object=Roll(types=whole), details=(Manner(manner="in_full"),))
    return *reroll_one(amend(roll, excluding=whole)), Act(subject=_YOU, modality="only", action=in_full)


def limit_per(action: Any, period: Any, *, words: list[Word]) -> Effects:
    """ "Can only make one move per phase" limits how often, and so does "cannot make more than one"."""
    thing: Any = getattr(action, "object", None)
    wanted = "more_than" if words[0].text == "cannot" else "exactly"
    require(getattr(thing, "quantifier", None) == wanted and isinstance(thing.count, int), "that is no limit")
    one = thing.but(quantifier="a", count=None, plural=False)
    return limit_act(action.but(object=one), Limit(times=thing.count, period=period))


def no_bar_to_use(stratagem: Any, others: Any) -> Effects:
    use = Action(verb="use", object=stratagem, details=(Involving(preposition="on", thing=others),))
    return no_bar(_YOU, Able(action=use))


def no_penalty(types: Any, cause: Any) -> Effects:
    return (IgnoreModifiers(rolls=(Roll(types=types, subject=GAP),), cause=cause),)


def in_the_act(action: Any, *, words: list[Word]) -> Does:
    require(forms_of(first_verb(words)) == {"ing"} and words[0].text != "being", "that needs a verb in -ing")
    return Does(action=action)


def hit_on(roll: Roll) -> Effects:
    return roll_required(_for_the_subject(roll))


def inflicts_on(roll: Roll, usual: int) -> Effects:
    require(roll.lowest and not roll.types, "that is no result")
    return (
        RollCounts(roll=roll.but(types=("deadly_demise",), subject=GAP), outcome="success", instead_of=usual),
    )


def may_reroll_each(*lists: tuple[Roll, ...], words: list[Word]) -> Effects:
    return may_reroll(tuple(roll for rolls in lists for roll in rolls), words=words)


def may_ignore_each(*lists: tuple[Any, ...], words: list[Word]) -> Effects:
    return may_ignore(ignore_listed(*lists, words=words))


def rather_than(effects: Effects, usual: int) -> Effects:
    require(isinstance(effects[0], RollCounts), "that needs no result")
    return (amend(effects[0], instead_of=usual),)


def demise_is_certain() -> Effects:
    return roll_counts("success", Roll(types=("deadly_demise",)))


def recounted(changed: tuple[Characteristic, ...]) -> Effects:
    require([part.characteristic for part in changed] == ["starting_strength"], "that is not counted")
    return change("recount", None, changed, None)


def ignore_penalty(roll: Roll, cause: Any) -> Effects:
    return (IgnoreModifiers(rolls=(roll,), cause=cause),)


def shift_round(amount: int) -> Effects:
    return (ShiftRound(amount=amount),)


def select_as(thing: Any, role: Any, *, words: list[Word]) -> Effects:
    chosen: Any = Anaphor(pointer="that", noun=getattr(thing, "noun", None), selected=True)
    return Select(selected=thing), SetState(
        subject=chosen, state=is_thing(role, words=[w for w in words if w.start >= role.span[0]])
    )


def roll_for_these(rolled: RollDice, things: Any, *, words: list[Word]) -> Effects:
    first = members_of(things)[0]
    require(not isinstance(first, Phrase) or first.quantifier == "the", "that is a roll for each")
    return roll_dice(rolled, (things, 1), None)


def also_rolled_for(first: Any, rolled: RollDice, second: Any) -> Group:
    require(rolled == RollDice(dice=Dice(sides=6)), "those rolls differ")
    return Group(conjunction="and", members=(first, second))


def each_among(things: Any) -> Any:
    if isinstance(things, Group):
        return things
    require(getattr(things, "plural", isinstance(things, Ref)), "‘each of’ needs several things")
    return Phrase(noun=things.noun, quantifier="all", filters=(Relation(relation="among", object=things),))


def required(condition: Any) -> Effects:
    return (Require(condition=condition),)


def must_be(position: Any) -> Effects:
    return required(Holds(subject=GAP, predicate=position))


def room_required() -> Effects:
    transport: Any = Anaphor(pointer="that", filters=(Keyword(keyword="TRANSPORT"),))
    unit: Any = Anaphor(pointer="your", noun="unit")
    return required(Holds(subject=transport, predicate=Relation(relation="with_room_for", object=unit)))


def heal_more(amount: Any) -> Effects:
    return (Heal(subject=GAP, amount=amount, additional=True),)


def left_with(amount: Any) -> Effects:
    return characteristic_set(("wounds_remaining",), amount)


def is_changed(changed: tuple[Any, ...], operation: Any, amount: Any, bounds: Bounds | None) -> Effects:
    return change(operation, amount, changed, bounds)


def costs_less(amount: int) -> Effects:
    return use_costs("subtract", amount)


def characteristic_given(amount: Any, names: tuple[Any, ...], *, words: list[Word]) -> Effects:
    needs_a_roll = set(names) <= {"save", "leadership"} and any(word.text == "+" for word in words)
    require(needs_a_roll, "that is a count, not a characteristic")
    return characteristic_set(names, amount)


def no_invulnerable_save() -> Effects:
    return lose(invulnerable_save(None))


def applies_to(thing: Any) -> Effects:
    return become(relation("active_for", thing))
