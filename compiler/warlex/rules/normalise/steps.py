"""Passes that fold into a step the later words that only describe it."""

from warlex.model import ir
from warlex.model.ir.edits import introduced_in
from warlex.model.ir.scopes import Effect
from warlex.model.values import Dice
from warlex.rules.normalise.engine import Context, node_pass, rule_pass
from warlex.rules.normalise.nodes import (
    THAT_ATTACK,
    Around,
    Effects,
    is_same,
    labelled,
    makes_a_move,
    map_bodies,
    replace_effects,
    rewritten,
    span_over,
    until_end_of,
)

_THOSE_WOUNDS = ir.Role(role="those_mortal_wounds")
_THIS_PHASE = (ir.Trigger(timings=(ir.Timing(period="phase", which="current"),)),)
_ONE_MODEL = ir.Selector(noun="model", quantifier="exactly", count=1)
_NEW = ir.State(state="new")
_TO_YOUR_ARMY = ir.Involving(preposition="to", thing=ir.Role(role="your_army"))


@node_pass
def wounds_are_described_as_they_fall(node: ir.Scope | ir.RuleIR) -> ir.Node:
    """What mortal wounds are said to be, they are as they are inflicted.

    Before: it suffers D3 mortal wounds; those mortal wounds are psychic
    After:  it suffers D3 mortal wounds; when doing so, those mortal wounds are psychic
    """

    def described(body: Effects) -> Effects:
        for at, effect in enumerate(body):
            if isinstance(effect, ir.SetState) and effect.subject == _THOSE_WOUNDS:
                before = _after_the_wounds(body[:at], ir.DoingSo(effects=(effect,), span=effect.span))
                if before != body[:at]:
                    return (*before, *body[at + 1 :])
        return body

    return map_bodies(node, described)


def _after_the_wounds(body: Effects, how: ir.DoingSo) -> Effects:
    found: list[Effect] = []
    for effect in body:
        if isinstance(effect, ir.RollDice | ir.OnResult):
            effect = effect.but(effects=_after_the_wounds(effect.effects, how))
        found += (effect, how) if isinstance(effect, ir.MortalWounds) else (effect,)
    return tuple(found)


@node_pass
def move_is_owed_in_the_phase(node: ir.Until) -> ir.Node:
    """A move that must be made "this phase" is made once, at any point in it.

    Before: until the end of the phase, this unit must make an ingress move
    After:  in this phase, this unit must make an ingress move
    """
    match node.effects:
        case [ir.Act(modality="must", subject=ir.Role() | ir.Ref(), action=ir.Action(details=[]) as action)]:
            if makes_a_move(action) and node.ends == until_end_of("phase", ()).ends:
                return ir.When(triggers=_THIS_PHASE, effects=node.effects, span=node.span)
    return node


@node_pass
def size_of_the_added_unit(node: ir.Scope | ir.RuleIR) -> ir.Node:
    """A new unit has its size as it is added.

    Before: add a new unit; set it up; for each model in this unit, it must include one model
    After:  add a new unit that contains as many models as there are in this unit; set it up
    """

    def sized(body: Effects) -> Effects:
        match body:
            case [
                ir.Act(action=ir.Action(verb="add") as adding) as first,
                *between,
                ir.ForEach(every=1, effects=[ir.Act(modality="must") as holds]) as each,
            ] if holds.action == ir.Action(verb="include", object=_ONE_MODEL):
                if is_same(adding.object, holds.subject):
                    models = _ONE_MODEL.but(count=ir.Count(things=each.things), span=holds.span)
                    size = ir.Where(position=ir.Relation(relation="containing", object=models))
                    details = (*adding.details, size.but(span=span_over(each, holds)))
                    return (first.but(action=adding.but(details=details)), *between)
        return body

    return map_bodies(node, sized)


@rule_pass
def added_unit_is_new(rule: ir.RuleIR, context: Context) -> ir.RuleIR:
    """A unit that is added in the battle, and is described only by what it is made of, did not exist before.

    Before: at the end of the phase, add one BEAST unit containing one model to your army
    After:  at the end of the phase, add one new BEAST unit containing one model to your army
    """

    def created(node: ir.Node, around: Around) -> ir.Node:
        match node:
            case ir.Act(action=ir.Action(verb="add", object=ir.Selector(noun="unit") as unit) as adding):
                in_battle = context.stratagem or any(map(_is_in_the_battle, around))
                if in_battle and _TO_YOUR_ARMY in adding.details and all(map(_is_make_up, unit.filters)):
                    new = unit.but(filters=(_NEW.but(span=unit.span), *unit.filters))
                    return node.but(action=adding.but(object=new))
        return node

    adds = any(isinstance(node, ir.Action) and node.verb == "add" for node in ir.walk(rule))
    return rewritten(rule, created) if adds else rule


def _is_in_the_battle(scope: ir.Node) -> bool:
    return isinstance(scope, ir.When) and any(
        (isinstance(part, ir.Timing) and part.period in ("phase", "turn", "battle_round"))
        or (isinstance(part, ir.Action) and part.verb in ("destroy", "be_destroyed"))
        for part in ir.walk(scope.triggers)
    )


def _is_make_up(part: ir.Node) -> bool:
    return isinstance(part, ir.Keyword) or (isinstance(part, ir.Relation) and part.relation == "containing")


@node_pass
def target_said_again(node: ir.OnAttack) -> ir.OnAttack:
    """Inside an attack on a unit, nothing waits for it to target that unit.

    Before: each time it attacks a BEAST unit: …; instead, when that attack targets that unit, re-roll…
    After:  each time it attacks a BEAST unit: …; instead, re-roll…
    """

    def lifted(body: Effects) -> Effects:
        found: list[Effect] = []
        for effect in body:
            match effect:
                case ir.When(triggers=[ir.Trigger(events=[ir.Event(action=ir.Action() as aim)]) as trigger]):
                    event = ir.Event(subject=THAT_ATTACK, action=ir.Action(verb="target", object=aim.object))
                    again = trigger == ir.Trigger(events=(event,)) and is_same(node.against, aim.object)
                    found += effect.effects if again else (effect,)
                case ir.If() | ir.Instead():
                    found.append(effect.but(effects=lifted(effect.effects)))
                case _:
                    found.append(effect)
        return tuple(found)

    return node.but(effects=lifted(node.effects))


@node_pass
def already_had_is_no_choice(node: ir.Choose) -> ir.Node:
    """Where the other option is for what already has the ability, that decides between them.

    Before: that attack has [MELTA 1]; or, if it already has [MELTA], +1 to the value of that
    After:  that attack has [MELTA 1]; if it already has [MELTA], +1 to the value of that instead
    """
    match node.effects:
        case [
            ir.Option(name=None, effects=[ir.Grant(granted=ir.Ability() as given) as usual]),
            ir.Option(
                name=None,
                effects=[
                    ir.If(
                        condition=ir.Holds(
                            predicate=ir.Relation(relation="having", object=ir.Ability() as had)
                        ) as asked
                    ) as test
                ],
            ),
        ] if (node.count, node.quantifier) == (1, "exactly"):
            if (asked.subject, had.ability.name) == (usual.subject, given.ability.name):
                return ir.Instead(usual=(usual,), condition=asked, effects=test.effects, span=node.span)
    return node


@node_pass
def swap_is_no_choice(node: ir.Scope | ir.RuleIR) -> ir.Node:
    """To lose one ability for another "or vice versa" goes the one way that it can.

    Before: it loses Ash Ward and gains Soot Ward, or vice versa
    After:  if it has Ash Ward, it loses that and gains Soot Ward; otherwise, it loses Soot Ward and gains…
    """
    return replace_effects(node, lambda effect: _swapped(effect) or (effect,))


def _swapped(choice: Effect) -> Effects | None:
    match choice.effects if isinstance(choice, ir.Choose) else ():
        case [
            ir.Option(
                name=None,
                effects=[ir.Grant(operation="lose") as lost, ir.Grant(operation="gain") as gained],
            ) as first,
            ir.Option(name=None) as second,
        ] if second.effects == (lost.but(granted=gained.granted), gained.but(granted=lost.granted)):
            if not introduced_in(first):
                having = ir.Relation(relation="having", object=lost.granted)
                asked = ir.Holds(subject=lost.subject, predicate=having)
                return (
                    ir.If(condition=asked, effects=first.effects, span=first.span),
                    ir.Otherwise(effects=second.effects, span=second.span),
                )
    return None


@node_pass
def each_has_its_own_dice(node: ir.MortalWounds | ir.Heal) -> ir.Node:
    """Dice for the wounds that each of several things suffers or regains are rolled for each.

    Before: each enemy unit within 6" suffers D3 mortal wounds
    After:  for each enemy unit within 6", that unit suffers D3 mortal wounds
    """
    each = node.subject
    capped = isinstance(node, ir.MortalWounds) and node.maximum is not None
    if (
        isinstance(each, ir.Selector)
        and each.quantifier == "all"
        and isinstance(node.amount, Dice)
        and not capped
    ):
        things, one = labelled(each)
        return ir.ForEach(things=things, effects=(node.but(subject=one),), span=node.span)
    return node


@node_pass
def unused_dice_go_either_way(node: ir.RollDice) -> ir.RollDice:
    """The dice that are left over are discarded even if you use none.

    Before: roll six D6: you can {use those dice; all unused dice are discarded}
    After:  roll six D6: you can use those dice; all unused dice are discarded
    """
    match node.effects:
        case [
            *before,
            ir.May(
                effects=[
                    *steps,
                    ir.Act(
                        subject=ir.Selector(noun="dice") as dice, action=ir.Action(verb="be_discarded")
                    ) as last,
                ]
            ) as choice,
        ] if steps and ir.State(state="unspent") in dice.filters:
            return node.but(effects=(*before, choice.but(effects=tuple(steps)), last))
    return node
