"""Lowers outcomes.lark."""

from typing import TypeVar

from warlex.lower.forest import MisfitError, amend, require
from warlex.lower.prose._shared import (
    GAP,
    THIS_ABILITY,
    YOU,
    Effects,
    Rolls,
    Sign,
    alternatives,
    filters_of,
    for_the_subject,
    is_relation,
    plain_rolls,
    without_not,
)
from warlex.lower.prose._words import require_form, require_present
from warlex.lower.prose.actions import becomes, sharing_details
from warlex.lower.prose.descriptions import relation
from warlex.lower.prose.orders import reroll
from warlex.lower.prose.rulings import required, roll_required, roll_scores
from warlex.lower.prose.traits import characteristic_bonus, grant, invulnerable_save
from warlex.lower.syntax import (
    Ability,
    Able,
    Act,
    Action,
    Amount,
    Anaphor,
    Called,
    Characteristic,
    Condition,
    Does,
    Doing,
    Effect,
    Grant,
    Group,
    Heal,
    Holds,
    IgnoreModifiers,
    Involving,
    Is,
    Limit,
    LimitAct,
    Link,
    Manner,
    May,
    ModifyCharacteristic,
    ModifyRoll,
    MortalWounds,
    Named,
    NoBar,
    Not,
    OnAttack,
    Phrase,
    Roll,
    RollCounts,
    Scope,
    Select,
    SetRoll,
    SetState,
    State,
    Thing,
    Within,
    is_pronoun,
    walk,
)
from warlex.model.ir.verbs import VERBS
from warlex.model.ir.vocabulary import (
    CharacteristicName,
    Modality,
    Period,
    Quantifier,
    RelationName,
    RollName,
    StateName,
    Verb,
)
from warlex.parser.words import Word

_Owned = TypeVar("_Owned", Roll, Characteristic)

# As effects, these are `mortal_wounds` and `heal`, which other lines of the grammar give.
_HARM_AND_HEALING: set[Verb] = {"suffer", "regain"}
# The relations that a rule can make true.
_SETTABLE: tuple[RelationName, ...] = (
    "secured_by", "controlled_by", "active_for", "equipped_with", "affected_by", "inflicted_by",
    "attached_to", "marked_by",
)  # fmt: skip


def act(
    modality: Modality, actions: tuple[Doing, ...], *, words: list[Word], subject: Thing = GAP
) -> tuple[Act, ...]:
    for action in actions:
        shares_be = action is not actions[0] and all(
            VERBS[part.verb].passive for part in alternatives(action)
        )
        require_form("base", words, actions[0] if shares_be and _is_removal(actions[0]) else action)
        verbs = {part.verb for part in alternatives(action)}
        require(modality != "can" or "reroll" not in verbs, "this wording of a re-roll is not supported")
        harm = modality in ("must", "can") and verbs & _HARM_AND_HEALING
        require(not harm, "this wording of suffering or regaining wounds is not supported")
        require(
            modality != "must" or not _only_selects(action), "this wording of a selection is not supported"
        )
    require(not any(map(_selects_unnamed_rules, actions)), "nothing says which abilities those are")
    if modality in ("can", "eligible"):
        actions = tuple(part for action in actions for part in _each_allowed(action, words))
    elif modality in ("must", "only"):
        actions = tuple(map(_with_all_its_attacks, actions))
        # What must be selected "as the targets" leaves room for no others.
        modality = "only" if " as the targets of " in " ".join(word.text for word in words) else modality
    return tuple(Act(subject=subject, modality=modality, action=action) for action in actions)


def _selects_unnamed_rules(doing: Doing) -> bool:
    match doing:
        case Action(verb="select", object=Phrase(noun="ability", quantifier="all", filters=[])):
            return True
    return False


def _each_allowed(doing: Doing, words: list[Word]) -> tuple[Doing, ...]:
    """Leave to do one thing "and/or" another is leave for each. So is leave to stand in a place."""
    first, *others = alternatives(doing)
    if others and all(action.verb in ("be_set_up", "end") for action in (first, *others)):
        return first, *others
    start = others[0].span[0] if others and others[0].span else 0
    joint = [word.text for word in words if word.start < start][-3:]
    return (first, *others) if joint == ["and", "/", "or"] else (doing,)


def _with_all_its_attacks(doing: Doing) -> Doing:
    """A demand on "its attacks" is on every one of them."""
    match doing:
        case Action(
            verb="target", details=[Involving(thing=Phrase(noun="attack", owned=True) as attacks) as aim]
        ):
            return doing.but(details=(aim.but(thing=attacks.but(bare=False)),))
    return doing


def _only_selects(action: Doing) -> bool:
    if not isinstance(action, Action) or action.verb != "select" or action.details:
        return False
    return not isinstance(action.purpose, Action) or action.purpose.verb == "be"


def all_actions(*actions: Doing, words: list[Word]) -> tuple[Doing, ...]:
    single = tuple(action for action in actions if isinstance(action, Action))
    return sharing_details(single, words) if len(single) == len(actions) else actions


def only_one_of(modality: Modality, choice: Doing, *, words: list[Word]) -> Effects:
    """Leave for one action or another is for only one of them anyway."""
    one_choice = len(alternatives(choice)) == 2 and _each_allowed(choice, words) == (choice,)
    require(one_choice and modality in ("can", "eligible"), "‘but not both’ must follow leave for one of two")
    return act(modality, (choice,), words=words)


def _is_removal(doing: Doing) -> bool:
    return isinstance(doing, Action) and doing.verb == "be_removed"


def removed_and_placed(first: Doing, link: Link, second: Action) -> tuple[Doing, ...]:
    require(link in ("and", "then"), "only ‘and’ or ‘then’ joins two steps")
    placed = second.verb in ("be_set_up", "be_placed", "be_returned")
    require(_is_removal(first) and placed, "only what is removed and then placed shares one ‘be’")
    return first, second


def do(action: Doing, *, words: list[Word]) -> Effects:
    require_form("base", words)
    require(words[0].text != "be", "an order cannot start with ‘be’")
    return act("must", (action,), words=words, subject=YOU)


def do_not(action: Doing, *, words: list[Word]) -> Effects:
    return act("cannot", (action,), words=words, subject=YOU)


def does(action: Doing, *, words: list[Word]) -> Effects:
    require_present(words)
    return is_done(action)


def is_done(action: Doing) -> Effects:
    verbs = {part.verb for part in alternatives(action)}
    no_action = verbs & {*_HARM_AND_HEALING, "select", "reroll", "control", "target"}
    require(not no_action, "that verb cannot be an effect in this wording")
    match action:
        case Action(verb="be", object=Named(noun="target") as named, details=[]):
            return become(Is(thing=named))
    if action == Action(verb="be_destroyed"):
        return become(State(state="destroyed"))
    return (Act(subject=GAP, modality="must", action=action),)


def selects(thing: Thing, *, words: list[Word]) -> Effects:
    require(words[0].text == "selects", "‘select’ is an order, and is not said of a subject")
    return (Select(selected=thing, by=GAP),)


def goes_next(action: Doing) -> Effects:
    if not isinstance(action, Action):
        raise MisfitError("a unit is selected next for one action, not for a choice of them")
    return (Act(subject=GAP, modality="must", action=action.but(details=(Manner(manner="next"),))),)


def targets_only(thing: Thing) -> Effects:
    return (Act(subject=GAP, modality="only", action=Action(verb="target", object=thing)),)


def cannot_become(state: Called) -> Effects:
    return (Act(subject=GAP, modality="cannot", action=becomes(state)),)


def may_do(effects: Effects) -> Effects:
    return (May(), *effects)


def may_use() -> Effects:
    return (May(by=GAP),)


def use_this_part() -> Effects:
    """After "you can", this is the choice of whether the effects that depend on it apply."""
    return (Act(subject=YOU, modality="must", action=Action(verb="use", object=THIS_ABILITY)),)


def limit_act(action: Doing, limit: Limit) -> Effects:
    return (LimitAct(subject=GAP, action=action, limit=limit),)


def limit_per(counted_as: Quantifier, action: Doing, period: Period) -> Effects:
    """Both "can only make one move per phase" and "cannot make more than one" limit how often."""
    thing = action.object if isinstance(action, Action) else None
    if not (isinstance(thing, Phrase) and thing.quantifier == counted_as and isinstance(thing.count, int)):
        raise MisfitError("a limit ‘per’ period must give a number")
    one = thing.but(quantifier="a", count=None, plural=False)
    return limit_act(action.but(object=one), Limit(times=thing.count, period=period))


def lose(granted: Thing) -> Effects:
    return tuple(effect.but(operation="lose") for effect in grant(granted, None, None))


def deny(granted: Thing, against: Thing | None) -> Effects:
    """What cannot have one or the other has neither."""
    if isinstance(granted, Group) and granted.conjunction == "or":
        granted = granted.but(conjunction="and")
    return tuple(effect.but(operation="deny") for effect in grant(granted, against, None))


def no_invulnerable_save() -> Effects:
    return deny(invulnerable_save(None), None)


def bonus_against(
    sign: Sign, amount: Amount, names: tuple[CharacteristicName, ...], attacks: Thing
) -> Effects:
    """A bonus such as "+1 Sv against ranged attacks" holds for each such attack on the subject."""
    require(set(names) <= {"save", "toughness"}, "only Save and Toughness can change ‘against’ attacks")
    every_attack = isinstance(attacks, Phrase) and attacks.noun == "attack" and attacks.bare
    require(every_attack, "‘against’ must be followed by a sort of attack")
    scope = OnAttack.over(filters_of(attacks))
    require(scope.against is None, "those attacks have a target other than the subject")
    return (scope.but(against=GAP), *characteristic_bonus(sign, amount, names, None))


def may_reroll(rolls: Rolls, *, words: list[Word]) -> Effects:
    found = reroll(rolls, words=words)
    return tuple(effect.but(optional=True, roll=for_the_subject(effect.roll)) for effect in found)


def may_ignore(ignored: tuple[IgnoreModifiers, ...], *, words: list[Word]) -> Effects:
    """By the core rules, what "can ignore modifiers" can keep some of them."""
    bare = all(word.text != "all" for word in words)
    return tuple(_ignored_by_choice(effect).but(selective=effect.selective or bare) for effect in ignored)


def _ignored_by_choice(effect: IgnoreModifiers) -> IgnoreModifiers:
    rolls = tuple(for_the_subject(_its_own(roll)) for roll in effect.rolls)
    named = tuple(_its_own(part) for part in effect.characteristics)
    if GAP not in walk((*rolls, *named)):
        named = tuple(part if part.subject else part.but(subject=GAP) for part in named)
    return amend(effect, optional=True, rolls=rolls, characteristics=named)


def _its_own(part: _Owned) -> _Owned:
    """In "they can ignore modifiers to their Move", it is the subject's."""
    owner = part.subject
    pronoun = isinstance(owner, Anaphor) and owner.noun is None and not owner.filters
    return part.but(subject=GAP) if pronoun else part


def no_penalty(types: tuple[RollName, ...], cause: Condition) -> Effects:
    return (IgnoreModifiers(rolls=(Roll(types=types, subject=GAP),), cause=cause),)


def in_the_act(action: Doing, *, words: list[Word]) -> Does:
    require_form("ing", words)
    require(words[0].text != "being", "‘being’ gives a state here, not an action")
    return Does(action=action)


def auto(roll_type: RollName) -> Effects:
    return auto_pass(Roll(types=(roll_type,)))


def auto_pass(roll: Roll) -> Effects:
    return (RollCounts(roll=for_the_subject(roll), outcome="success"),)


def auto_passes(rolls: Rolls) -> Effects:
    return tuple(effect for roll in plain_rolls(rolls) for effect in auto_pass(roll))


def hit_on(roll: Roll) -> Effects:
    return roll_required(for_the_subject(roll))


def fail_on(roll: Roll) -> Effects:
    of_an_attack = roll.types in (("hit",), ("wound",)) and roll.lowest
    require(of_an_attack, "‘fail on’ must be followed by the result of a Hit roll or a Wound roll")
    return (RollCounts(roll=for_the_subject(roll), outcome="failure"),)


def inflicts_on(roll: Roll, usual: int) -> Effects:
    require(roll.lowest and not roll.types, "‘on’ must be followed by the result of a dice")
    return (
        RollCounts(roll=roll.but(types=("deadly_demise",), subject=GAP), outcome="success", instead_of=usual),
    )


def roll_at_modifier(roll: Roll, operation: Sign, amount: Amount) -> Effects:
    made = Act(subject=GAP, modality="must", action=Action(verb="make", object=roll))
    return made, ModifyRoll(
        roll=Roll(types=roll.types, a_test=roll.a_test), operation=operation, amount=amount
    )


def become(state: Condition) -> Effects:
    require(_is_settable(state), "a rule cannot simply make that true")
    return (SetState(subject=GAP, state=state),)


def _is_settable(state: Condition) -> bool:
    bare = without_not(state)
    if isinstance(bare, Within):
        return bare.named_range is not None
    if isinstance(state, Not) and is_relation(bare, "in"):
        # A model can stop being part of an Attached unit.
        return filters_of(bare.object) == (State(state="attached"),)
    return isinstance(bare, Called | State | Is) or is_relation(bare, *_SETTABLE)


def stop_being(state: Condition) -> Effects:
    return become(Not(condition=state))


def cannot_be(name: StateName) -> Effects:
    return stop_being(State(state=name))


def applies_to(thing: Thing) -> Effects:
    return become(relation("active_for", thing))


def stays_controlled() -> Effects:
    """Staying controlled means with or without models in range, so those words add nothing."""
    return become(relation("controlled_by", YOU))


def must_be(position: Condition) -> Effects:
    return required(Holds(subject=GAP, predicate=position))


def treat_as(state: Condition) -> Effects:
    return (SetState(subject=GAP, state=state, treated=True),)


def counts_as(thing: Thing) -> Is:
    require(isinstance(thing, Phrase), "‘counts as’ must be followed by a sort of thing")
    return Is(thing=thing)


def as_doing(predicate: Condition, *, words: list[Word]) -> Condition:
    require(words[0].text in ("being", "having", "containing"), "‘counts as’ must be followed by a state")
    return predicate


def to_do(predicate: Condition, *, words: list[Word]) -> Condition:
    require(
        words[0].text in ("be", "have", "contain", "control"), "‘considered to’ must be followed by a state"
    )
    return predicate


def no_bar(subject: Thing, condition: Condition) -> Effects:
    return (NoBar(cause=GAP, subject=subject, condition=condition),)


def no_bar_to(subject: Thing, conditions: tuple[Condition, ...]) -> Effects:
    one_subject = len(conditions) == 1 or not isinstance(subject, Phrase)
    require(one_subject, "ambiguous: the two may or may not be said of the same one")
    return tuple(effect for condition in conditions for effect in no_bar(subject.but(), condition))


def and_eligible(first: Condition, second: Doing) -> tuple[Condition, ...]:
    require(isinstance(first, Able), "‘and eligible to’ must follow ‘eligible to’")
    return first, Able(action=second)


def doing_it(action: Doing, *, words: list[Word]) -> tuple[Condition, ...]:
    return (Able(action=in_the_act(action, words=words).action),)


def no_bar_to_use(stratagem: Thing, others: Thing) -> Effects:
    use = Action(verb="use", object=stratagem, details=(Involving(preposition="on", thing=others),))
    return no_bar(YOU, Able(action=use))


def suffer(
    amount: Amount, in_addition: bool | None, cap: tuple[int, bool | None] | None, *, words: list[Word]
) -> Effects:
    has_a_sign = any(word.text in ("-", '"') for word in words[:2]) or words[1].text == "+"
    require(
        not (has_a_sign and isinstance(amount, int)), "a number of mortal wounds cannot have a sign or inches"
    )
    maximum, per_unit = cap or (None, None)
    wounds = MortalWounds(subject=GAP, amount=amount, in_addition=bool(in_addition))
    return (wounds.but(maximum=maximum, per_unit=bool(per_unit)),)


def heal(up_to: bool | None, amount: Amount) -> Effects:
    return (Heal(subject=GAP, amount=amount, up_to=bool(up_to)),)


def heal_at_most(amount: Amount, maximum: int) -> Effects:
    return (Heal(subject=GAP, amount=amount, maximum=maximum),)


def heal_more(amount: Amount) -> Effects:
    return (Heal(subject=GAP, amount=amount, additional=True),)


def heal_fully() -> Effects:
    return (Heal(subject=GAP, amount=None),)


def may_have(effects: Effects) -> Effects:
    bonuses = (
        isinstance(effect, ModifyCharacteristic | MortalWounds | Heal)
        or (isinstance(effect, Grant) and isinstance(effect.granted, Ability))
        for effect in effects
    )
    require(all(bonuses), "‘can have’ must be followed by a bonus or a core ability")
    return may_do(effects)


def changes_its_own(modality: Modality, effects: Effects, *, words: list[Word]) -> Effects:
    """In "it can add 1 to its Charge rolls", the rolls and characteristics are the subject’s."""
    require(modality in ("can", "must"), "a change is allowed or required")
    require_form("base", words[1:])
    own = tuple(map(_own_change, effects))
    return may_do(own) if modality == "can" else own


def _own_change(effect: Effect | Scope) -> Effect:
    match effect:
        case ModifyRoll() | SetRoll():
            return amend(effect, roll=for_the_subject(effect.roll))
        case ModifyCharacteristic() if is_pronoun(effect.subject):
            return amend(effect, subject=GAP)
    raise MisfitError("a subject can be told only to change its own rolls and characteristics")


def ignores(ignored: tuple[IgnoreModifiers, ...], *, words: list[Word]) -> Effects:
    require_present(words)
    return tuple(_ignored_by_choice(effect).but(optional=effect.selective) for effect in ignored)


def never_does(action: Doing, *, words: list[Word]) -> Effects:
    require_present(words[1:])
    return (Act(subject=GAP, modality="cannot", action=action),)


def scores_on(scored: Phrase, roll: Roll) -> Effects:
    if scored.noun in ("critical_hit", "critical_wound"):
        return roll_scores(for_the_subject(roll), "hit" if scored.noun == "critical_hit" else "wound")
    require(scored.noun == "hit", "only hits and critical results are scored on a roll")
    return hit_on(roll)
