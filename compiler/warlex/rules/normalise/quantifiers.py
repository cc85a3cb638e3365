"""Passes over how many things are meant, where English says one number for another."""

from collections import Counter
from typing import TypeVar

from warlex.model.ir import (
    Act,
    Action,
    AnyOf,
    Did,
    Event,
    ForEach,
    Grant,
    Group,
    Heal,
    Holds,
    If,
    Instead,
    Involving,
    Keyword,
    LimitAct,
    Limited,
    May,
    ModifyCharacteristic,
    Node,
    OnAttack,
    Ref,
    Relation,
    Reroll,
    Role,
    Roll,
    RuleIR,
    Select,
    Selector,
    SetState,
    State,
    Until,
    When,
    While,
    Within,
    walk,
)
from warlex.model.ir.edits import replaced
from warlex.model.ir.scopes import Effect
from warlex.rules.normalise.engine import Context, node_pass, rule_pass
from warlex.rules.normalise.nodes import (
    FRIENDLY,
    HAS_THIS_ABILITY,
    THIS_RULE,
    YOU,
    Around,
    is_same,
    labelled,
    rewritten,
    span_over,
    with_children,
)

_Part = TypeVar("_Part", bound=Node)

_OTHER, _DIFFERENT, _SAME = State(state="other"), State(state="different"), State(state="same")
_PERFORM_THIS = Action(verb="perform", object=THIS_RULE)
_YOUR_UNITS = Selector(noun="unit", quantifier="all", filters=(FRIENDLY,))
_AMONG_THEMSELVES = Relation(relation="among", object=Role(role="the_same"))


@node_pass
def one_of_is_any(node: OnAttack | Event | Holds | Within) -> Node:
    """Where a rule waits for or asks about "one of" some things, nobody picks: any of them will do.

    Before: each time one of those units makes an attack
    After:  each time a unit that is among those units makes an attack
    """
    match node:
        case OnAttack():
            return node.but(by=node.by and _any_one(node.by), against=node.against and _any_one(node.against))
        case Event():
            subject = node.subject and _any_one(node.subject)
            return node.but(subject=subject, action=_any_one(node.action))
        case Holds(
            predicate=Within(
                of=Selector(noun="terrain_feature", quantifier="exactly", count=1) as area
            ) as inside
        ):
            in_any = inside.but(of=area.but(quantifier="a", count=None))
            return node.but(subject=_any_one(node.subject), predicate=in_any)
        case Holds():
            return node.but(subject=_any_one(node.subject))
        case Within(of=Selector(quantifier="exactly", count=1, label=None) as one, range=None):
            return node.but(of=one.but(quantifier="a", count=None))
    return node.but(of=_any_one(node.of)) if node.of else node


def _any_one(node: _Part) -> _Part:
    """Also in "a model in one of those units" and "destroyed by one of those attacks"."""
    part: Node = node
    if isinstance(part, Selector) and (part.quantifier, part.count) == ("exactly", 1):
        return node.but(quantifier="a", count=None) if any(map(_is_one_of, part.filters)) else node
    if isinstance(part, Selector | Relation | Action | Involving):
        return with_children(node, lambda child: _any_one(child))
    return node


def _is_one_of(node: object) -> bool:
    """Of those units, or of the targets of a charge or an attack."""
    return isinstance(node, Relation) and node.relation in ("among", "targeted_by")


def _is_among(node: object) -> bool:
    return isinstance(node, Relation) and node.relation == "among"


@node_pass
def all_that_passed(node: If | While | RuleIR) -> Node:
    """Where "a" thing is only spoken of again as "those", it is all that passed the test.

    Before: if an enemy unit #1 is within 12", it must end that move near one or more of those units
    After:  if one or more enemy units #1 are within 12", it must end that move near one or more of them
    """
    if isinstance(node, RuleIR):
        placing = (part.of for part in walk(node.when) if isinstance(part, Within))
        tested = next((each for each in placing if _is_only_those(each, node)), None)
        when = tuple(replaced(each, tested, tested.but(quantifier="some")) for each in node.when if tested)
        return node.but(when=when) if when else node
    match node.condition:
        case Holds(subject=one) as test if _is_only_those(one, node):
            return node.but(condition=test.but(subject=one.but(quantifier="some")))
    return node


def _is_only_those(one: Node | None, within: Node) -> bool:
    if not (isinstance(one, Selector) and one.quantifier == "a" and one.label):
        return False
    parts = list(walk(within))
    refs = [part for part in parts if isinstance(part, Ref) and part.label == one.label]
    wholes = [part.object for part in parts if isinstance(part, Relation) and _is_among(part)]
    return bool(refs) and all(any(ref is whole for whole in wholes) for ref in refs)


@node_pass
def near_each_other(node: Holds) -> Holds:
    """Things are near each other if every one is near all of them.

    Before: those units are within 6" of each other
    After:  all of those units are within 6" of all of those units
    """
    match node:
        case Holds(subject=Ref() as those, predicate=Within(of=Selector() as others) as near):
            if others.filters == (_OTHER, _AMONG_THEMSELVES):
                among = Relation(relation="among", object=those, span=those.span)
                every = others.but(noun=those.noun, filters=(among,))
                return node.but(subject=every.but(span=those.span), predicate=near.but(of=every))
    return node


@node_pass
def all_near_the_same_one(node: Holds) -> Holds:
    """Where all of some things are near "a" thing that is spoken of again, one serves for them all.

    Before: if every model in it is within 3" of a TRANSPORT #1, it can embark within #1
    After:  if every model in it is within 3" of the same TRANSPORT #1, it can embark within #1
    """
    match node:
        case Holds(
            subject=Selector(quantifier="all"),
            predicate=Within(of=Selector(quantifier="a", label=int()) as one) as near,
        ):
            shared = one.but(quantifier="the", filters=(_SAME, *one.filters))
            return node.but(predicate=near.but(of=shared))
    return node


@node_pass
def limit_is_for_each(node: LimitAct) -> LimitAct:
    """A limit on "a" unit is counted for each one. So is yours "per unit" on what units perform.

    Before: a unit cannot be selected for this ability more than once per turn
    After:  each unit can only be selected for this ability once per turn
    """
    if isinstance(node.subject, Selector) and node.subject.quantifier == "a" and not node.subject.label:
        return node.but(subject=node.subject.but(quantifier="all"))
    if node.limit.per == "unit" and (node.subject, node.action) == (YOU, _PERFORM_THIS):
        return node.but(subject=_YOUR_UNITS, limit=node.limit.but(per=None))
    return node


@node_pass
def any_is_every(node: SetState | ModifyCharacteristic | Grant) -> Node:
    """What is made true of "any" weapons, or of the range of "any" abilities, is made true of them all.

    Before: it is treated as being within range of any Aura abilities that this model has
    After:  it is treated as being within range of all Aura abilities that this model has
    """
    match node:
        case SetState(state=Within(of=Selector(noun="ability", quantifier="some") as abilities) as near):
            return node.but(state=near.but(of=abilities.but(quantifier="all")))
    if isinstance(weapons := node.subject, Selector) and (weapons.noun, weapons.quantifier) == (
        "weapon",
        "some",
    ):
        return node.but(subject=weapons.but(quantifier="all"))
    return node


@node_pass
def harm_done_is_a_threshold(node: Did) -> Did:
    """A number of wounds that has been reached stays reached.

    Before: it has inflicted 4 mortal wounds this turn
    After:  it has inflicted 4 or more mortal wounds this turn
    """
    match node.action:
        case Action(object=Selector(noun="wound" | "mortal_wound", quantifier="exactly") as wounds) as action:
            if node.during and isinstance(wounds.count, int) and wounds.count > 1:
                return node.but(action=action.but(object=wounds.but(quantifier="at_least")))
    return node


@node_pass
def several_are_distinct(node: Selector) -> Selector:
    """Several things differ from each other without saying so.

    Before: select up to three different BEAST units
    After:  select up to three BEAST units
    """
    if _DIFFERENT in node.filters and isinstance(node.count, int) and node.count > 1:
        return node.but(filters=tuple(part for part in node.filters if part != _DIFFERENT))
    return node


@rule_pass
def each_branch_picks(ir: RuleIR, context: Context) -> RuleIR:
    """An effect that replaces another cannot lean on the model that the other would have picked.

    Before: one model #1 in this unit regains 1 wound, or model #1 regains 2 instead if…
    After:  one model in this unit regains 1 wound, or one model in this unit regains 2 instead if…
    """
    if not any(isinstance(node, Instead) for node in walk(ir)):
        return ir
    uses = Counter(node.label for node in walk(ir) if isinstance(node, Ref))

    def picking(node: Node, _: Around) -> Node:
        match node:
            case Instead(
                usual=[Heal(subject=Selector(label=int(label)) as picked)],
                effects=[Heal(subject=Ref() as ref) as other],
            ) if ref.label == label and uses[label] == 1:
                return node.but(effects=(replaced(other, ref, picked.but(label=None)),))
        return node

    return rewritten(ir, picking)


@node_pass
def any_deed_of_any_one(node: Selector) -> Selector:
    """The attack or charge of "a" unit is any that such a unit makes.

    Before: it was the target of the attack that belongs to another unit
    After:  it was the target of an attack that belongs to another unit
    """
    match node:
        case Selector(
            noun="attack" | "charge",
            quantifier="the",
            filters=[Relation(relation="belonging_to", object=Selector(quantifier="a" | "some"))],
        ):
            return node.but(quantifier="a")
    return node


@node_pass
def each_unit_that_lost_a_model(node: If) -> If:
    """What a unit can do because of one of its models, every unit with such a model can do.

    Before: if a model in a friendly unit #1 was destroyed, unit #1 can make a Normal move
    After:  if models in friendly units #1 were destroyed, each of those units can make a Normal move
    """
    match node.condition, node.effects:
        case (
            Holds(
                subject=Selector(
                    noun="model",
                    quantifier="a" | "some",
                    label=None,
                    filters=[Relation(relation="in", object=Selector(quantifier="a") as unit) as inside],
                ) as models
            ) as test,
            [Act(modality="can", subject=Ref() as that), *_],
        ) if that.label == unit.label:
            units, those = labelled(unit.but(quantifier="some", label=None))
            among = Relation(relation="among", object=those, span=that.span)
            each = unit.but(quantifier="all", filters=(among,), span=that.span)
            models = models.but(quantifier="some", filters=(inside.but(object=units),))
            loop = ForEach(things=each, effects=node.effects, span=span_over(*node.effects))
            return node.but(condition=test.but(subject=models), effects=(loop,))
    return node


@node_pass
def orders_go_to_any_of_them(node: Involving) -> Involving:
    """Several sorts of unit that something can go to are one pool, and no choice of a sort.

    Before: it can issue 2 Orders to BEAST units or SWARM units
    After:  it can issue 2 Orders to BEAST or SWARM units
    """
    match node:
        case Involving(preposition="to", thing=Group(conjunction="or", label=None) as group):
            sorts = [sort for member in group.members if (sort := _keyword_of_some_units(member))]
            if len(sorts) == len(group.members):
                any_sort = AnyOf(conditions=tuple(sorts), span=group.span)
                units = Selector(noun="unit", quantifier="some", filters=(any_sort,), span=group.span)
                return node.but(thing=units)
    return node


def _keyword_of_some_units(thing: Node) -> Keyword | None:
    match thing:
        case Selector(noun="unit", quantifier="some", label=None, filters=[Keyword() as keyword]):
            return keyword
    return None


@node_pass
def near_all_of_the_targets(node: RuleIR) -> RuleIR:
    """Where the targets must all be near the same unit, a unit that is picked for being near them is too.

    Before: TARGET: Two units near the same enemy unit. EFFECT: Select one enemy unit near any of them.
    After:  TARGET: Two units near the same enemy unit. EFFECT: Select one enemy unit near all of them.
    """
    match node.targets, node.effects:
        case [Selector(label=int()) as targets], [Select(selected=Selector() as picked) as step, *rest]:
            shared = any(isinstance(f, Within) and _SAME in walk(f) for f in targets.filters)
            for near in picked.filters if shared else ():
                if isinstance(near, Within) and near.of and is_same(targets, near.of):
                    among = Relation(relation="among", object=near.of, span=near.of.span)
                    every = Selector(noun=targets.noun, quantifier="all", filters=(among,), span=near.of.span)
                    return node.but(effects=(replaced(step, near, near.but(of=every)), *rest))
    return node


@rule_pass
def near_any_user(ir: RuleIR, context: Context) -> RuleIR:
    """A trigger is met near any model that could use the ability. Only the use is by one of them.

    Before: when a unit within 12" of one model #1 with this ability is targeted, model #1 can use it
    After:  when a unit within 12" of a model #1 with this ability is targeted, model #1 can use it
    """

    def any_user(node: Node, _: Around) -> Node:
        match node:
            case When(effects=[May(by=Ref() as user), *_]):
                for near in walk(node.triggers):
                    match near:
                        case Within(of=Selector(quantifier="exactly", count=1) as one) if is_same(one, user):
                            return replaced(node, one, one.but(quantifier="a", count=None))
            case When(effects=[May(by=Selector(count=1) as one) as use, *rest]):
                # "Within 6" of this model, one model with this ability can use it" speaks of one model.
                owner = Role(role="this_model" if one.noun == "model" else "this_unit")
                if HAS_THIS_ABILITY in one.filters and any(
                    isinstance(near, Within) and near.of == owner for near in walk(node.triggers)
                ):
                    holder, user = labelled(one.but(quantifier="a", count=None))
                    triggers = tuple(replaced(trigger, owner, holder) for trigger in node.triggers)
                    if list(walk(triggers)).count(holder) == 1:
                        return node.but(triggers=triggers, effects=(use.but(by=user), *rest))
        return node

    # This comes after the limit has been made the army's, which the word "one" shows.
    return rewritten(ir, any_user) if any(isinstance(effect, Limited | When) for effect in ir.effects) else ir


@node_pass
def lasting_reroll_is_for_each(node: Until) -> Until:
    """Leave for a time to re-roll the dice of "a" weapon is leave for each weapon.

    Before: until the end of the phase, you can re-roll the number of attacks that a weapon of this unit makes
    After:  until the end of the phase, you can re-roll the number of attacks that each of its weapons makes
    """
    return node.but(effects=tuple(map(_for_each_weapon, node.effects)))


def _for_each_weapon(effect: Effect) -> Effect:
    match effect:
        case When():
            return effect.but(effects=tuple(map(_for_each_weapon, effect.effects)))
        case Reroll(
            roll=Roll(count=None, subject=Selector(noun="weapon", quantifier="a", label=None) as one)
        ):
            return effect.but(roll=effect.roll.but(subject=one.but(quantifier="all")))
    return effect
