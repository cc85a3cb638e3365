"""What must be true of every IR, whatever its words were."""

from collections.abc import Callable, Iterator

from warlex.model.ir import (
    Act,
    Action,
    AddDice,
    Benefit,
    Called,
    Characteristic,
    DefineOptions,
    Event,
    Grant,
    Group,
    Holds,
    If,
    Involving,
    Keyword,
    May,
    ModifyCharacteristic,
    Named,
    OnAttack,
    OnResult,
    Ref,
    Relation,
    Role,
    Roll,
    RollDice,
    Selector,
    SetState,
    State,
    Trigger,
    When,
    While,
    Within,
    walk,
)
from warlex.model.ir.descriptions import Thing
from warlex.model.ir.vocabulary import OF_WEAPONS
from warlex.model.refusal import Refusal
from warlex.rules.verify.fields import fields_hold_what_they_may
from warlex.rules.verify.tree import Tree

Check = Callable[[Tree], Iterator[Refusal]]

_OWNERS = (Role(role="this_unit"), Role(role="this_model"))
_ELIGIBLE = State(state="eligible")
_SIDES = (State(state="friendly"), State(state="enemy"))


def references_have_labels(tree: Tree) -> Iterator[Refusal]:
    labels = {thing.label for thing, _ in tree.each(Selector)} | {
        thing.label for thing, _ in tree.each(Group)
    }
    for ref, visit in tree.each(Ref):
        if ref.label not in labels:
            yield Refusal("invalid_ir", "a label refers to nothing", visit.span)


def results_have_a_roll(tree: Tree) -> Iterator[Refusal]:
    """ "On a 4+" and "the dice" need a roll around them. Dice with a name are rolled by another rule."""
    for _, visit in tree.each(OnResult):
        if not visit.is_inside(RollDice):
            yield Refusal("invalid_ir", "nothing is rolled to give this result", visit.span)
    for _, visit in tree.each(AddDice):
        if not visit.is_inside(RollDice):
            yield Refusal("invalid_ir", "nothing is rolled that these dice could join", visit.span)
    for roll, visit in tree.each(Roll):
        if "dice" in roll.types and not (roll.name or visit.is_inside(RollDice)):
            yield Refusal("invalid_ir", "nothing says which dice these are", visit.span)
        elif roll.types == ("dice",) and roll.name and roll.subject in _OWNERS:
            # A roll that is made for a unit is of some type, which a rule's name does not give.
            yield Refusal("unknown_reference", "nothing says what sort of roll that is", visit.span)


def rolls_have_a_type(tree: Tree) -> Iterator[Refusal]:
    for roll, visit in tree.each(Roll):
        if not roll.types:
            yield Refusal("invalid_ir", "nothing says which roll this is", visit.span)


def attacks_belong_to_someone(tree: Tree) -> Iterator[Refusal]:
    """ "Melee attacks have +1 to hit" would otherwise reach every attack of both players."""
    for scope, visit in tree.each(OnAttack):
        if not (scope.by or scope.against or _names_someone(scope)):
            yield Refusal("invalid_ir", "nothing says whose attacks those are", visit.span)


def _names_someone(scope: OnAttack) -> bool:
    return any(
        isinstance(part, Role | Ref | Named | Called) or part in _SIDES for part in walk(scope.filters)
    )


def weapons_have_weapon_characteristics(tree: Tree) -> Iterator[Refusal]:
    reason = "a weapon or attack has no such characteristic"
    for named, visit in tree.each(Characteristic):
        if named.characteristic not in (*OF_WEAPONS, "any") and _is_weapon_or_attack(named.subject):
            yield Refusal("invalid_ir", reason, visit.span)
    for change, visit in tree.each(ModifyCharacteristic):
        if change.characteristic not in OF_WEAPONS and _is_weapon_or_attack(change.subject):
            yield Refusal("invalid_ir", reason, visit.span)
    for grant, visit in tree.each(Grant):
        if isinstance(grant.granted, Benefit) and grant.granted.value and _is_weapon_or_attack(grant.subject):
            yield Refusal("invalid_ir", reason, visit.span)


def _is_weapon_or_attack(thing: Thing | None) -> bool:
    if isinstance(thing, Role):
        return thing.role in ("that_attack", "those_attacks", "the_attacking_weapon", "this_weapon")
    return isinstance(thing, Selector | Ref) and thing.noun in ("weapon", "attack")


def choices_do_something(tree: Tree) -> Iterator[Refusal]:
    for may, visit in tree.each(May):
        if not may.effects:
            yield Refusal("invalid_ir", "nothing says what using the ability does", visit.span)


def option_roles_are_in_an_option(tree: Tree) -> Iterator[Refusal]:
    for role, visit in tree.each(Role):
        if role.role in ("the_option", "the_performer") and not visit.is_inside(DefineOptions):
            yield Refusal("unknown_reference", "it speaks of an option, but is in none", visit.span)


def triggers_do_something(tree: Tree) -> Iterator[Refusal]:
    for scope, visit in tree.each(When):
        if not scope.effects:
            yield Refusal("invalid_ir", "nothing says what happens then", visit.span)


def saves_can_be_rolled(tree: Tree) -> Iterator[Refusal]:
    for benefit, visit in tree.each(Benefit):
        if benefit.value is not None and not 2 <= benefit.value <= 6:
            yield Refusal("invalid_value", "no saving throw needs that result", visit.span)


def amounts_are_not_negative(tree: Tree) -> Iterator[Refusal]:
    """Only Armour Penetration is written below zero."""
    for visit in tree.visits:
        node, amount = visit.node, visit.fields.get("amount")
        if (
            isinstance(amount, int)
            and amount < 0
            and not (
                isinstance(node, ModifyCharacteristic)
                and (node.characteristic, node.operation) == ("armour_penetration", "set")
            )
        ):
            yield Refusal("invalid_value", "that value cannot be below zero", visit.span)


def only_an_army_includes(tree: Tree) -> Iterator[Refusal]:
    """In "you cannot include this unit in your army if it includes…", "it" may be the army or the unit."""
    included = [action.object for action, _ in tree.each(Action) if action.verb == "include"]
    labels = {thing.label for thing in included if isinstance(thing, Selector)}
    for test, visit in tree.each(Holds):
        contains = isinstance(test.predicate, Relation) and test.predicate.relation == "containing"
        if contains and (
            test.subject in included or (isinstance(test.subject, Ref) and test.subject.label in labels)
        ):
            yield Refusal(
                "ambiguous_reference", "ambiguous: ‘it’ may be the army or what it includes", visit.span
            )


def abilities_have_no_keywords(tree: Tree) -> Iterator[Refusal]:
    for thing, visit in tree.each(Selector):
        if thing.noun == "ability" and any(isinstance(part, Keyword) for part in thing.filters):
            yield Refusal("invalid_ir", "an ability has no keywords", visit.span)


def attacks_are_tested_one_by_one(tree: Tree) -> Iterator[Refusal]:
    """A unit's attacks can differ in Strength, so "if the Strength of those attacks is…" has no answer."""
    for test, visit in tree.each(If):
        asked = (part.subject for part in walk(test.condition) if isinstance(part, Characteristic))
        if Role(role="those_attacks") in asked and not visit.is_inside(OnAttack):
            yield Refusal("invalid_ir", "nothing says which of those attacks is tested", visit.span)


def attacks_are_made_for_nothing(tree: Tree) -> Iterator[Refusal]:
    """In "an attack that targets the unit you selected for X", those last words belong to the selection."""
    for action, visit in tree.each(Action):
        an_attack = (
            action.verb == "make" and isinstance(action.object, Selector) and action.object.noun == "attack"
        )
        if an_attack and any(isinstance(d, Involving) and d.preposition == "for" for d in action.details):
            yield Refusal("invalid_ir", "an attack is not made ‘for’ something", visit.span)


def phases_after_an_event_say_which(tree: Tree) -> Iterator[Refusal]:
    """In "when it is destroyed, in your Movement phase, …", that is the same phase or a later one."""
    for scope, visit in tree.each(When):
        events = [event for trigger in scope.triggers for event in trigger.events]
        match scope.effects:
            case [When(triggers=[Trigger(events=[], timings=[timing])])] if timing.phase:
                if any(event.moment != "during" for event in events) and not (timing.moment or timing.which):
                    reason = "ambiguous: that may be the phase in which it happens, or a later one"
                    yield Refusal("ambiguous_scope", reason, visit.span)


def restrictions_pick_nothing(tree: Tree) -> Iterator[Refusal]:
    """The units in "you can only select units that…" are no particular ones, so no effect is about them."""
    bars = (part for part in walk(tree.ir.targeting) if isinstance(part, Act))
    generic = {
        part.label
        for bar in bars
        for part in walk(bar)
        if bar.modality in ("only", "cannot") and isinstance(part, Selector)
    }
    for part in walk(tree.ir.effects) if generic else ():
        if isinstance(part, Ref) and part.label in generic:
            yield Refusal("unknown_reference", "it refers to what only limits the target", part.span)


def further_targets_are_used(tree: Tree) -> Iterator[Refusal]:
    """After "you can also target another unit", "your unit" may be meant of that one too."""
    for part in walk(tree.ir.targeting) if tree.ir.targeting else ():
        match part:
            case Act(modality="must", action=Action(verb="target", object=Selector(label=None))) if Role(
                role="your_unit"
            ) in walk(tree.ir.effects):
                reason = "ambiguous: ‘your unit’ could be either target"
                yield Refusal("ambiguous_reference", reason, part.span)


def nothing_ignores_itself(tree: Tree) -> Iterator[Refusal]:
    for act, visit in tree.each(Act):
        if act.action == Action(verb="ignore", object=act.subject):
            yield Refusal("ambiguous_reference", "ambiguous: it would ignore itself", visit.span)


def earlier_deeds_are_not_in_an_attack(tree: Tree) -> Iterator[Refusal]:
    """In "if it failed the test when making that Pact", the last words date the test, not the effect."""
    for scope, visit in tree.each(When):
        match scope.triggers:
            case [Trigger(events=[Event(moment="during", action=Action(object=Ref(noun="instance")))])]:
                if visit.is_inside(OnAttack):
                    yield Refusal("ambiguous_scope", "that is not done during an attack", visit.span)


def other_keywords_are_other_cases(tree: Tree) -> Iterator[Refusal]:
    """After "if it is a BEAST", "when…, if it is a SWARM" may be about units that are not BEASTS."""
    for outer, _ in tree.each(If):
        if (subject := _asked_for_a_keyword(outer)) is None:
            continue
        triggered = (
            effect for part in walk(outer.effects) if isinstance(part, When) for effect in part.effects
        )
        for inner in triggered:
            if isinstance(inner, If) and _asked_for_a_keyword(inner) == subject:
                reason = "ambiguous: the condition before it may or may not cover it"
                yield Refusal("ambiguous_scope", reason, inner.span)


def _asked_for_a_keyword(branch: If) -> Thing | None:
    test = branch.condition
    return test.subject if isinstance(test, Holds) and isinstance(test.predicate, Keyword) else None


def units_have_no_range(tree: Tree) -> Iterator[Refusal]:
    """ "Within range of an enemy unit" may have lost the word "Engagement", or a distance."""
    for near, visit in tree.each(Within):
        if (
            near.range == "range"
            and isinstance(near.of, Selector | Ref)
            and near.of.noun in ("unit", "model")
        ):
            yield Refusal("invalid_ir", "nothing says what the range of a unit or model is", visit.span)


def securing_has_a_moment(tree: Tree) -> Iterator[Refusal]:
    """A marker stays Secured until it is lost, so "while" may only keep it so, or also give and end that."""
    for change, visit in tree.each(SetState):
        secures = isinstance(change.state, Relation) and change.state.relation == "secured_by"
        if secures and visit.parent and isinstance(visit.parent.node, While):
            reason = "ambiguous: the marker may or may not stay Secured once the condition ends"
            yield Refusal("ambiguous_scope", reason, visit.span)


def eligibility_is_for_an_attack(tree: Tree) -> Iterator[Refusal]:
    """A unit is an eligible target of one attack, so one question cannot settle it for all of them."""
    for branch, visit in tree.each(If):
        if _ELIGIBLE in walk(branch.condition) and not visit.is_inside(OnAttack):
            acts = (part for part in walk(branch.effects) if isinstance(part, Act))
            if any(isinstance(act.subject, Selector) and act.subject.noun == "attack" for act in acts):
                reason = "ambiguous: the condition may be about each attack, or all of them"
                yield Refusal("ambiguous_scope", reason, branch.span)


CHECKS: tuple[Check, ...] = (
    only_an_army_includes,
    fields_hold_what_they_may,
    references_have_labels,
    results_have_a_roll,
    rolls_have_a_type,
    attacks_belong_to_someone,
    weapons_have_weapon_characteristics,
    choices_do_something,
    option_roles_are_in_an_option,
    triggers_do_something,
    saves_can_be_rolled,
    amounts_are_not_negative,
    abilities_have_no_keywords,
    attacks_are_tested_one_by_one,
    attacks_are_made_for_nothing,
    phases_after_an_event_say_which,
    restrictions_pick_nothing,
    further_targets_are_used,
    nothing_ignores_itself,
    earlier_deeds_are_not_in_an_attack,
    other_keywords_are_other_cases,
    units_have_no_range,
    securing_has_a_moment,
    eligibility_is_for_an_attack,
)
