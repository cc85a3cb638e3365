"""Lowers outcomes.lark."""

from typing import Any

from warlex.lower.forest import amend, require
from warlex.lower.prose._shared import GAP, YOU, Effects, for_the_subject, plain_rolls
from warlex.lower.prose._words import first_verb, forms_of
from warlex.lower.prose.actions import alternatives, becomes, sharing_details
from warlex.lower.prose.descriptions import relation
from warlex.lower.prose.orders import ignore_listed, reroll, set_rolls
from warlex.lower.prose.rulings import required, roll_required
from warlex.lower.prose.traits import characteristic_bonus, grant, invulnerable_save
from warlex.lower.syntax import (
    Able,
    Act,
    Action,
    Anaphor,
    Called,
    Did,
    Does,
    Heal,
    Holds,
    IgnoreModifiers,
    Involving,
    Is,
    Limit,
    LimitAct,
    Manner,
    May,
    ModifyRoll,
    MortalWounds,
    NoBar,
    Not,
    OnAttack,
    Phrase,
    Relation,
    Role,
    Roll,
    RollCounts,
    Select,
    SetState,
    State,
    Timing,
    Within,
    walk,
)
from warlex.parser.words import Word

_HAVE_NODES = {"suffer", "regain"}
_SET = {
    "secured_by",
    "controlled_by",
    "active_for",
    "equipped_with",
    "affected_by",
    "inflicted_by",
    "attached_to",
}


def selects(thing: Any, *, words: list[Word]) -> Effects:
    require(words[0].text == "selects", "that is an order")
    return (Select(selected=thing, by=GAP),)


def do_not(action: Any, *, words: list[Word]) -> Effects:
    return act("cannot", (action,), words=words, subject=YOU)


def do(action: Any, *, words: list[Word]) -> Effects:
    require("base" in forms_of(first_verb(words)) and words[0].text != "be", "an order needs a plain verb")
    return act("must", (action,), words=words, subject=YOU)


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


def all_deeds(*actions: Any) -> tuple[Any, ...]:
    return sharing_details(actions) if all(isinstance(a, Action) for a in actions) else actions


def may_reroll(rolls: tuple[Roll, ...], *, words: list[Word]) -> Effects:
    found = reroll(rolls, words=words)
    return tuple(effect.but(optional=True, roll=for_the_subject(effect.roll)) for effect in found)


def may_ignore(ignored: Effects) -> Effects:
    (effect,) = ignored
    rolls = tuple(for_the_subject(_its_own(roll)) for roll in effect.rolls)
    named = tuple(map(_its_own, effect.characteristics))
    if GAP not in walk((*rolls, *named)):
        named = tuple(part if part.subject else part.but(subject=GAP) for part in named)
    return (amend(effect, optional=True, rolls=rolls, characteristics=named),)


def _its_own(part: Any) -> Any:
    """In "they can ignore modifiers to their Move", it is the subject's."""
    owner = part.subject
    pronoun = isinstance(owner, Anaphor) and owner.noun is None and not owner.filters
    return part.but(subject=GAP) if pronoun else part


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
    settable = settable or (
        bare is not state and getattr(bare, "relation", "") == "in" and _is_attached(bare)
    )
    require(settable, "that is not a state that a rule can set")
    return (SetState(subject=GAP, state=state),)


def _is_attached(place: Any) -> bool:
    return getattr(place.object, "filters", None) == (State(state="attached"),)


def stop_being(state: Any) -> Effects:
    return become(Not(condition=state))


def treat_as(state: Any) -> Effects:
    return (SetState(subject=GAP, state=state, treated=True),)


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
    return (RollCounts(roll=for_the_subject(roll), outcome="success"),)


def no_bar(subject: Any, condition: Any) -> Effects:
    return (NoBar(cause=GAP, subject=subject, condition=condition),)


def no_bar_to_both(subject: Any, first: Any, second: Any) -> Effects:
    return *no_bar(subject, Able(action=first)), *no_bar(subject.but(), Able(action=second))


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


def targets_only(thing: Any) -> Effects:
    return (Act(subject=GAP, modality="only", action=Action(verb="target", object=thing)),)


def limit_per(action: Any, period: Any, *, words: list[Word]) -> Effects:
    """ "Can only make one move per phase" limits how often, and so does "cannot make more than one"."""
    thing: Any = getattr(action, "object", None)
    wanted = "more_than" if words[0].text == "cannot" else "exactly"
    require(getattr(thing, "quantifier", None) == wanted and isinstance(thing.count, int), "that is no limit")
    one = thing.but(quantifier="a", count=None, plural=False)
    return limit_act(action.but(object=one), Limit(times=thing.count, period=period))


def no_bar_to_use(stratagem: Any, others: Any) -> Effects:
    use = Action(verb="use", object=stratagem, details=(Involving(preposition="on", thing=others),))
    return no_bar(YOU, Able(action=use))


def no_penalty(types: Any, cause: Any) -> Effects:
    return (IgnoreModifiers(rolls=(Roll(types=types, subject=GAP),), cause=cause),)


def in_the_act(action: Any, *, words: list[Word]) -> Does:
    require(forms_of(first_verb(words)) == {"ing"} and words[0].text != "being", "that needs a verb in -ing")
    return Does(action=action)


def hit_on(roll: Roll) -> Effects:
    return roll_required(for_the_subject(roll))


def inflicts_on(roll: Roll, usual: int) -> Effects:
    require(roll.lowest and not roll.types, "that is no result")
    return (
        RollCounts(roll=roll.but(types=("deadly_demise",), subject=GAP), outcome="success", instead_of=usual),
    )


def may_reroll_each(*lists: tuple[Roll, ...], words: list[Word]) -> Effects:
    return may_reroll(tuple(roll for rolls in lists for roll in rolls), words=words)


def may_ignore_each(*lists: tuple[Any, ...], words: list[Word]) -> Effects:
    return may_ignore(ignore_listed(*lists, words=words))


def must_be(position: Any) -> Effects:
    return required(Holds(subject=GAP, predicate=position))


def heal_more(amount: Any) -> Effects:
    return (Heal(subject=GAP, amount=amount, additional=True),)


def no_invulnerable_save() -> Effects:
    return lose(invulnerable_save(None))


def applies_to(thing: Any) -> Effects:
    return become(relation("active_for", thing))


def stop_hiding() -> Effects:
    return stop_being(State(state="hidden"))


def bonus_against(sign: str, amount: Any, names: tuple[Any, ...], attacks: Any) -> Effects:
    """ "+1 Sv against ranged attacks" holds for each such attack on the subject."""
    require(set(names) <= {"save", "toughness"}, "that is no defence")
    require(isinstance(attacks, Phrase) and attacks.noun == "attack" and attacks.bare, "those are no attacks")
    scope = OnAttack.over(attacks.filters)
    require(scope.against is None, "those attacks have another target")
    return (scope.but(against=GAP), *characteristic_bonus(sign, amount, names, None))


def fail_on(roll: Roll) -> Effects:
    require(roll.types in (("hit",), ("wound",)) and roll.lowest, "that is no result of an attack")
    return (RollCounts(roll=for_the_subject(roll), outcome="failure"),)


def may_set_rolls(rolls: tuple[Roll, ...], unmodified: bool | None, value: Any) -> Effects:
    return may_do(set_rolls(tuple(map(for_the_subject, plain_rolls(rolls))), unmodified, value))


def cannot_become(state: Called) -> Effects:
    return (Act(subject=GAP, modality="cannot", action=becomes(state)),)
