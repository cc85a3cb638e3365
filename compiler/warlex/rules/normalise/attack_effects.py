"""Passes that spell every change to weapons, attacks and attack rolls as an effect inside `on_attack`."""

from warlex.model.ir import (
    Action,
    Characteristic,
    Did,
    Does,
    Event,
    ForEach,
    Grant,
    GrantRule,
    Group,
    Holds,
    If,
    IgnoreModifiers,
    Involving,
    ModifyCharacteristic,
    ModifyRoll,
    Node,
    OnAttack,
    Otherwise,
    Relation,
    Reroll,
    Role,
    Roll,
    RollCounts,
    RollDice,
    RuleIR,
    Scope,
    Selector,
    SetState,
    State,
    Trigger,
    Until,
    When,
    While,
    walk,
)
from warlex.model.ir.descriptions import Thing, members_of
from warlex.model.ir.scopes import Effect
from warlex.model.ir.vocabulary import OF_WEAPONS, RoleName, RollName
from warlex.model.values import Dice
from warlex.rules.normalise.engine import node_pass
from warlex.rules.normalise.nodes import (
    OWNERS,
    THAT_ATTACK,
    THE_WEAPON,
    merge_neighbours,
    replace_effects,
    span_over,
    stated_noun,
)

_ATTACK_ROLLS: frozenset[RollName] = frozenset({"hit", "wound", "damage", "attacks"})
# The roles that can make attacks, and are not themselves a part of one.
_ATTACKERS: frozenset[RoleName] = frozenset({
    "you", "your_opponent", "both_players", "your_army", "your_opponents_army", "your_warlord",
    "this_model", "this_unit", "your_unit", "your_model",
})  # fmt: skip
_RANGED_ATTACKS = Selector(noun="attack", quantifier="some", filters=(State(state="ranged"),))


@node_pass
def own_attack_is_implied(node: Roll | ModifyCharacteristic | Grant | SetState | IgnoreModifiers) -> Node:
    """Inside an attack, a roll has no subject, and a change to the weapon is a change to that attack.

    Before: add 1 to that attack's Hit roll and to the attacking weapon's Strength
    After:  add 1 to the Hit roll and to that attack's Strength
    """
    if isinstance(node, IgnoreModifiers):
        parts = tuple(
            part.but(subject=None) if _is_of_the_attack(part) else part for part in node.characteristics
        )
        return node.but(characteristics=parts)
    if isinstance(node, Roll):
        return node.but(subject=None) if node.subject in (THAT_ATTACK, THE_WEAPON) else node
    return node.but(subject=THAT_ATTACK) if node.subject == THE_WEAPON else node


def _is_of_the_attack(part: Characteristic) -> bool:
    """A model has no Ballistic Skill but that of the weapon that it attacks with."""
    if part.subject == Role(role="the_attacking_model"):
        return part.characteristic in OF_WEAPONS
    return part.subject in (THAT_ATTACK, THE_WEAPON)


@node_pass
def merge_ignored_modifiers(node: Scope | RuleIR) -> Node:
    """Neighbouring effects that ignore modifiers on the same terms are one.

    Before: you can ignore modifiers to the Hit roll; you can ignore modifiers to the Wound roll
    After:  you can ignore modifiers to the Hit roll and the Wound roll
    """
    return merge_neighbours(node, _ignoring_both)


def _ignoring_both(first: Effect, second: Effect) -> IgnoreModifiers | None:
    if not (isinstance(first, IgnoreModifiers) and isinstance(second, IgnoreModifiers)):
        return None
    if (
        first.cause
        or second.cause
        or (first.optional, first.selective) != (second.optional, second.selective)
    ):
        return None
    return first.but(
        rolls=tuple(dict.fromkeys(first.rolls + second.rolls)),
        characteristics=tuple(dict.fromkeys(first.characteristics + second.characteristics)),
        span=span_over(first, second),
    )


@node_pass
def one_roll_at_a_time(node: Scope | RuleIR) -> Node:
    """What is said of several types of roll is said of each.

    Before: re-roll Hit and Wound rolls of 1
    After:  re-roll Hit rolls of 1; re-roll Wound rolls of 1
    """
    return replace_effects(node, _for_each_roll)


def _for_each_roll(effect: Effect) -> list[Effect]:
    if isinstance(effect, IgnoreModifiers):
        return [effect.but(rolls=tuple(one for roll in effect.rolls for one in _by_type(roll)))]
    if isinstance(effect, (ModifyRoll, Reroll, RollCounts)):
        roll = effect.roll
        if roll.count is None and len(roll.types) > 1:
            return [effect.but(roll=one) for one in _by_type(roll)]
    return [effect]


def _by_type(roll: Roll) -> list[Roll]:
    return [roll.but(types=(name,)) for name in roll.types]


@node_pass
def weapons_as_attacks(node: Scope | RuleIR) -> Node:
    """A change to weapons, or to someone's attack rolls, is a change to each attack.

    Before: this unit's melee weapons have [LANCE]
    After:  each time this unit makes a melee attack, that attack has [LANCE]
    """
    return replace_effects(node, lambda effect: _on_attacks(effect) or [effect])


def _on_attacks(effect: Effect) -> list[OnAttack]:
    if isinstance(effect, (ModifyRoll, Reroll, RollCounts)):
        roll = effect.roll
        if roll.count is None and (set(roll.types) <= _ATTACK_ROLLS or stated_noun(roll.subject) == "attack"):
            return _inside(roll.subject, effect.but(roll=roll.but(subject=None)), attackers=True)
    elif isinstance(effect, (ModifyCharacteristic, Grant, SetState)):
        of_attacks = (
            isinstance(effect, ModifyCharacteristic)
            and effect.characteristic in OF_WEAPONS
            and effect.characteristic != "range"
        )
        return _inside(effect.subject, effect.but(subject=THAT_ATTACK), attackers=of_attacks)
    elif isinstance(effect, IgnoreModifiers):
        subjects = {roll.subject for roll in effect.rolls} | {part.subject for part in effect.characteristics}
        if len(subjects) == 1 and stated_noun(subject := subjects.pop()) in ("weapon", "attack"):
            inner = effect.but(
                rolls=tuple(roll.but(subject=None) for roll in effect.rolls),
                characteristics=tuple(part.but(subject=None) for part in effect.characteristics),
            )
            return _inside(subject, inner, attackers=False)
    return []


def _inside(subject: Thing | None, effect: Effect, *, attackers: bool) -> list[OnAttack]:
    """The effect under the attacks of `subject`. With `attackers`, a unit or model stands for its attacks."""
    if subject is None:
        return []
    several = isinstance(subject, Group) and subject.label is None and subject.conjunction != "or"
    scopes = []
    for member in members_of(subject) if several else (subject,):
        if stated_noun(member) in ("weapon", "attack"):
            scope = _scope_over(member)
        else:
            scope = OnAttack(by=member) if attackers and _makes_attacks(member) else None
        if scope is None:
            return []
        scopes.append(scope.but(effects=(effect,), span=effect.span))
    return scopes


def _makes_attacks(thing: Thing) -> bool:
    if isinstance(thing, Role):
        return thing.role in _ATTACKERS
    if isinstance(thing, Selector):
        return thing.quantifier in ("all", "some", "a")
    return not any(stated_noun(member) == "weapon" for member in members_of(thing))


def _scope_over(thing: Thing) -> OnAttack | None:
    """The scope over these attacks, or over the attacks of these weapons. Particular ones have none."""
    if not isinstance(thing, Selector) or thing.quantifier not in ("all", "some") or thing.label:
        return None
    scope = OnAttack.over(thing.filters)
    if thing.noun == "attack":
        return _allocated(scope)
    sorts = tuple(part for part in scope.filters if isinstance(part, State))
    others = tuple(part for part in scope.filters if part not in sorts)
    weapon = Selector(noun="weapon", quantifier="some", filters=others, span=thing.span)
    made_with = (Relation(relation="made_with", object=weapon, span=thing.span),) if others else ()
    return scope.but(filters=sorts + made_with)


def _allocated(scope: OnAttack) -> OnAttack:
    """Turns "attacks allocated to it" into "each time an attack is allocated to it"."""
    for part in () if scope.against else scope.filters:
        if isinstance(part, Does) or (isinstance(part, Did) and not part.during):
            match part.action:
                case Action(verb="be_allocated", details=(Involving(thing=thing),)):
                    rest = tuple(other for other in scope.filters if other is not part)
                    return scope.but(against=thing, allocated=True, filters=rest)
    return scope


@node_pass
def while_resolving_is_implied(node: Scope | RuleIR) -> Node:
    """The words "when resolving that attack" add nothing to the attack that they are in.

    Before: each time it attacks, when resolving that attack, add 1 to the Hit roll
    After:  each time it attacks, add 1 to the Hit roll
    """
    return replace_effects(node, _without_while_resolving)


def _without_while_resolving(effect: Effect) -> tuple[Effect, ...]:
    if isinstance(effect, When):
        match effect.triggers:
            case (Trigger(timings=(), events=(Event(moment="during", action=Action() as action),)),):
                if action.object == THAT_ATTACK:
                    return effect.effects
    return (effect,)


@node_pass
def adding_to_armour_penetration(node: ModifyCharacteristic) -> ModifyCharacteristic:
    """Armour Penetration is written below zero, but the rules that add to it mean more of it.

    Before: add 1 to the Armour Penetration characteristic of that attack
    After:  improve the Armour Penetration characteristic of that attack by 1
    """
    if node.characteristic == "armour_penetration" and node.operation == "add":
        return node.but(operation="improve")
    return node


@node_pass
def one_roll_for_all_weapons(node: Until) -> Until:
    """Dice that are added to a characteristic of weapons for a time are rolled once, not for each attack.

    Before: until the end of the phase, add D3 to the Strength characteristic of this model's weapons
    After:  until the end of the phase, roll one D3 and add the result to that characteristic
    """
    match node.effects:
        case [ModifyCharacteristic(amount=Dice() as dice, subject=weapons) as change]:
            if change.operation != "set" and stated_noun(weapons) == "weapon":
                rolled = change.but(amount=Roll(types=("dice",), span=change.span))
                return node.but(effects=(RollDice(dice=dice, effects=(rolled,), span=change.span),))
    return node


@node_pass
def target_is_of_each_attack(node: RuleIR | GrantRule) -> Node:
    """What a standing rule asks of the target, it asks for each attack.

    Before: while the target is a MONSTER, each time this unit makes an attack, that attack has +1 S
    After:  each time this unit makes an attack, if the target is a MONSTER, that attack has +1 S
    """
    return replace_effects(node, _asked_in_each_attack)


def _asked_in_each_attack(effect: Effect) -> list[Effect]:
    if not isinstance(effect, If | While | ForEach):
        return [effect]
    attacks = [inner for inner in effect.effects if isinstance(inner, OnAttack)]
    if Role(role="the_target") in walk(effect.but(effects=())) and len(attacks) == len(effect.effects):
        test = effect.as_a(If) if isinstance(effect, While) else effect
        return [attack.but(effects=(test.but(effects=attack.effects),)) for attack in attacks]
    inside = tuple(moved for inner in effect.effects for moved in _asked_in_each_attack(inner))
    return [effect if inside == effect.effects else effect.but(effects=inside)]


@node_pass
def penalty_for_shooting_engaged(node: While) -> Node:
    """The penalty for making ranged attacks while engaged is the one for being engaged, in those attacks.

    Before: it does not suffer the penalty to its Hit rolls for making ranged attacks while it is engaged
    After:  when making ranged attacks, it does not suffer the penalty to its Hit rolls for being engaged
    """
    match node.condition, node.effects:
        case (
            Holds(subject=shooter, predicate=State(state="engaged") as engaged),
            [
                IgnoreModifiers(
                    rolls=[roll], cause=Does(action=Action(verb="make", object=made, details=[]) as shooting)
                ) as ignored
            ],
        ) if shooter == roll.subject and made == _RANGED_ATTACKS:
            span = span_over(node, ignored)
            during = Trigger(events=(Event(moment="during", action=shooting, span=shooting.span),))
            return When(triggers=(during,), effects=(ignored.but(cause=engaged, span=span),), span=span)
    return node


@node_pass
def rolls_come_before_allocation(node: OnAttack) -> OnAttack:
    """An attack has hit and wounded by the time it is allocated, so those rolls change as it is aimed.

    Before: each time an attack is allocated to this model, subtract 1 from the Wound roll
    After:  each time an attack targets this model, subtract 1 from the Wound roll
    """
    if node.allocated and node.against in OWNERS and all(map(_changes_an_early_roll, node.effects)):
        return node if Role(role="the_wounded_model") in walk(node) else node.but(allocated=False)
    return node


def _changes_an_early_roll(effect: Effect) -> bool:
    if isinstance(effect, If | Otherwise):
        return all(map(_changes_an_early_roll, effect.effects))
    return isinstance(effect, ModifyRoll | Reroll | RollCounts) and {*effect.roll.types} <= {"hit", "wound"}
