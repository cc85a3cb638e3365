"""Passes that give a deed or a named state to the one whose it is."""

from warlex.model.ir import (
    Ability,
    Act,
    Action,
    Called,
    Did,
    DoingSo,
    Event,
    Holds,
    Involving,
    Keyword,
    ModifyCharacteristic,
    Node,
    OnAttack,
    Proviso,
    Ref,
    Relation,
    Role,
    RuleIR,
    Scope,
    Select,
    Selector,
    SetState,
    State,
    When,
    Within,
    walk,
)
from warlex.model.ir.descriptions import Thing
from warlex.model.ir.edits import replaced
from warlex.model.ir.scopes import Effect
from warlex.rules.normalise.engine import Context, node_pass, rule_pass
from warlex.rules.normalise.nodes import (
    OWNERS,
    THAT_ATTACK,
    THIS_MODEL,
    THIS_UNIT,
    YOU,
    Around,
    Effects,
    change_after_each_step,
    is_same,
    labelled,
    map_bodies,
    refers_to,
    replace_effects,
    rewritten,
)
from warlex.rules.normalise.things import whole_unit

_PLAYERS = ("you", "your_opponent", "the_controlling_player")

_ADDITIONAL = State(state="additional")


@rule_pass
def marked_by_a_unit(ir: RuleIR, context: Context) -> RuleIR:
    """Units mark, and not their models: the one that the trigger gives a part, or else the attacker's own.

    Before: each time this unit is a Beacon unit, each time a model attacks their Lit unit
    After:  each time this unit is a Beacon unit, each time a model attacks the Lit unit marked by this unit
    """

    def marked(node: Node, around: Around) -> Node:
        match node, around[-2:]:
            case OnAttack(by=Selector(label=int(label)) as by) as attack, _ if not refers_to(attack, label):
                # Nothing speaks of the one model any more, so its unit can stand for it.
                used = sum(isinstance(part, Ref) and part.label == label for part in walk(ir))
                if used == 1 and _is_marked(attack.against):
                    return whole_unit.rewrite(attack.but(by=by.but(label=None)))
            case Relation(relation="belonging_to", object=Ref(noun="model") as owner), [
                OnAttack(by=Selector() as attacker),
                Selector(noun="unit", filters=[Called(), _]),
            ] if is_same(attacker, owner) and (marker := _marker(attacker, around)):
                return node.but(relation="marked_by", object=marker.but(span=owner.span))
        return node

    return rewritten(ir, marked) if any(isinstance(node, Called) for node in walk(ir)) else ir


def _is_marked(thing: Thing | None) -> bool:
    filters = thing.filters if isinstance(thing, Selector) else ()
    return any(isinstance(part, Relation) and part.relation == "marked_by" for part in filters)


def _marker(attacker: Selector, around: Around) -> Thing | None:
    triggers = [trigger for node in around if isinstance(node, When) for trigger in node.triggers]
    match [event for trigger in triggers for event in trigger.events], attacker.filters:
        case [Event(subject=Role() | Ref() as unit, action=Action(verb="be"))], _:
            return unit
        case [], [Relation(relation="in", object=Role() | Ref() as unit)]:
            return unit
    return None


@node_pass
def same_deed_same_doer(node: When) -> When:
    """What a model is doing, it goes on to do itself, though its unit has been spoken of since.

    Before: each time this model issues an Order, if this unit is engaged, this unit can issue that Order to…
    After:  each time this model issues an Order, if this unit is engaged, this model can issue that Order to…
    """
    match [event for trigger in node.triggers for event in trigger.events]:
        case [Event(action=Action(object=Selector(label=int())) as deed) as event]:

            def by_the_model(step: Node, _: Around) -> Node:
                match step:
                    case Act(action=Action() as action) if step.subject == THIS_UNIT:
                        if action.verb == deed.verb and is_same(deed.object, action.object):
                            return step.but(subject=THIS_MODEL.but(span=step.subject.span))
                return step

            return rewritten(node, by_the_model) if event.subject == THIS_MODEL else node
    return node


@node_pass
def pretence_is_the_preventers(node: Action) -> Action:
    """An "as if" excuses the one who prevents a deed, and is no part of that deed.

    Before: it can prevent that unit from {operating that Hatchway as if this model were within 1" of it}
    After:  it can {prevent that unit from operating that Hatchway} as if this model were within 1" of it
    """
    match node:
        case Action(
            verb="prevent", purpose=Action(details=[*rest, Proviso(proviso="as_if") as excuse]) as deed
        ):
            return node.but(purpose=deed.but(details=tuple(rest)), details=(*node.details, excuse))
    return node


@node_pass
def engaged_with_an_enemy(node: Holds) -> Holds:
    """Only an enemy can be within Engagement Range of your own unit.

    Before: if this unit is engaged with a CHARACTER unit
    After:  if this unit is engaged with an enemy CHARACTER unit
    """
    match node.predicate:
        case Within(range="engagement_range", of=Selector(filters=[_, *_]) as others) as near:
            if node.subject in OWNERS and all(isinstance(part, Keyword) for part in others.filters):
                enemy = State(state="enemy", span=others.span)
                return node.but(predicate=near.but(of=others.but(filters=(enemy, *others.filters))))
    return node


@node_pass
def attack_has_the_target(node: Holds) -> Holds:
    """A model can split its attacks, so what it targets is asked of the one attack.

    Before: if the attacking model targets a MONSTER unit
    After:  if that attack targets a MONSTER unit
    """
    match node:
        case Holds(subject=Role(role="the_attacking_model"), predicate=Relation(relation="targeting")):
            return node.but(subject=THAT_ATTACK.but(span=node.subject.span))
    return node


@node_pass
def unit_takes_the_state(node: Event) -> Event:
    """A model comes to be in a state of units by its unit doing so.

    Before: when this model becomes a Kindled unit
    After:  when this unit becomes a Kindled unit
    """
    match node:
        case Event(
            subject=Role(role="this_model") as model, action=Action(verb="be", object=Selector(noun="unit"))
        ):
            return node.but(subject=THIS_UNIT.but(span=model.span))
    return node


@node_pass
def attacks_of_the_step(node: Scope | RuleIR) -> Node:
    """In how a unit shoots or fights, "that attack" is each one that it then makes.

    Before: it can shoot; when doing so, worsen the Ballistic Skill of that attack by 1
    After:  it can shoot; when doing so, each time it attacks, worsen the Ballistic Skill of that attack by 1
    """
    return change_after_each_step(node, _for_each_attack)


def _for_each_attack(step: Effect, how: Effect) -> Effect:
    match step:
        case Act(subject=Ref() | Role() as maker, action=Action(verb="shoot" | "fight")):
            if isinstance(how, DoingSo):
                effects = (
                    OnAttack(by=maker.but(span=part.span), effects=(part,), span=part.span)
                    if isinstance(part, ModifyCharacteristic) and part.subject == THAT_ATTACK
                    else part
                    for part in how.effects
                )
                return how.but(effects=tuple(effects))
    return how


@node_pass
def attacks_so_aimed(node: Scope | RuleIR) -> Node:
    """How a model attacks when it targets some unit is not how it attacks any other.

    Before: it can target an engaged unit #1; when doing so, each time it attacks, add 1 to the Hit roll
    After:  it can target an engaged unit #1; when doing so, each time it attacks unit #1, add 1 to…
    """

    def aimed(body: Effects) -> Effects:
        found = list(body)
        for at in range(1, len(found)):
            found[at - 1 : at + 1] = _against_that_target(found[at - 1], found[at])
        return tuple(found)

    return map_bodies(node, aimed)


def _against_that_target(step: Effect, how: Effect) -> tuple[Effect, Effect]:
    match step, how:
        case Act(action=Action(verb="target", object=Selector() | Ref() as target) as aim), DoingSo():
            target, ref = labelled(target) if isinstance(target, Selector) else (target, target)
            effects = tuple(
                part.but(against=ref.but(span=how.span))
                if isinstance(part, OnAttack) and not part.against and is_same(step.subject, part.by)
                else part
                for part in how.effects
            )
            if effects != how.effects:
                return step.but(action=aim.but(object=target)), how.but(effects=effects)
    return step, how


@node_pass
def ability_of_the_picked_weapon(node: RuleIR) -> RuleIR:
    """After a model is picked for a weapon's ability, what is done for that ability is for that weapon's.

    Before: select one model with a [BLAST] weapon #1; when counting models for the [BLAST] ability…
    After:  select one model with a [BLAST] weapon #1; when counting models for weapon #1's [BLAST] ability…
    """
    match node.effects:
        case [Select(selected=Selector(noun="model") as model) as step, *rest]:
            for weapon in walk(model):
                match weapon:
                    case Selector(
                        noun="weapon", filters=[Relation(relation="having", object=Ability() as had)]
                    ):
                        purpose = Involving(preposition="for", thing=had)
                        for said in walk(tuple(rest)):
                            if isinstance(said, Involving) and said == purpose:
                                known, ref = labelled(weapon.but(quantifier="a", count=None))
                                owned = said.but(thing=said.thing.but(owner=ref.but(span=said.span)))
                                later = (replaced(effect, said, owned) for effect in rest)
                                return node.but(effects=(replaced(step, weapon, known), *later))
    return node


@node_pass
def chosen_by_is_a_selection(node: Scope | RuleIR) -> Node:
    """A player who chooses what an effect befalls makes a selection first.

    Before: one model in that unit is destroyed (chosen by your opponent)
    After:  your opponent selects one model #1 in that unit; model #1 is destroyed
    """
    return replace_effects(node, _selected_first)


def _selected_first(effect: Effect) -> Effects:
    if isinstance(effect, SetState) and isinstance(things := effect.subject, Selector) and things.count:
        match things.filters:
            case [
                *rest,
                Did(
                    just=True, action=Action(verb="be_selected", details=[Involving(preposition="by") as by])
                ),
            ] if isinstance(by.thing, Role) and by.thing.role in _PLAYERS:
                picked, ref = labelled(things.but(filters=tuple(rest)))
                player = None if by.thing == YOU else by.thing
                return Select(selected=picked, by=player, span=effect.span), effect.but(subject=ref)
    return (effect,)


@node_pass
def wargear_adds_its_weapon(node: RuleIR) -> RuleIR:
    """A weapon that a rule gives its bearer comes on top of any of that name that it has.

    Before: the bearer is equipped with 1 spore gun
    After:  the bearer is equipped with 1 additional spore gun
    """

    def added(step: Effect) -> Effect:
        match step:
            case SetState(
                treated=False,
                state=Relation(relation="equipped_with", object=Selector(noun="weapon") as weapon),
            ) if weapon.quantifier == "exactly" and _ADDITIONAL not in weapon.filters:
                return replaced(step, weapon, weapon.but(filters=(_ADDITIONAL, *weapon.filters)))
        return step

    return node.but(effects=tuple(map(added, node.effects)))
