"""The nodes that describe the game: things, amounts, conditions, actions and times."""

from __future__ import annotations

from typing import Annotated, Any, Literal, TypeAlias

from pydantic import Field

from warlex.model.ir.army_conditions import ArmyCondition
from warlex.model.ir.base import Node
from warlex.model.ir.holes import Hole
from warlex.model.ir.simple_descriptions import (
    BattleRound,
    BattleSize,
    Benefit,
    Called,
    DetachmentFrom,
    Done,
    During,
    Keyword,
    Manner,
    Ref,
    Role,
    Spent,
    State,
    Tally,
    Timing,
)
from warlex.model.ir.vocabulary import (
    CharacteristicName,
    Comparison,
    Conjunction,
    EventMoment,
    LimitOwner,
    NamedNoun,
    Noun,
    Period,
    Preposition,
    ProvisoName,
    Quantifier,
    RangeName,
    RelationName,
    ResourceExtent,
    RollName,
    Verb,
)
from warlex.model.values import CoreAbility, Dice, WeaponAbility

TAGGED = Field(discriminator="kind")

# Each sort below can hold the others, so they share one module. Those that hold none are in
# simple_descriptions.py.

# Things


class Selector(Node):
    """The things that pass all the filters. With no noun, they are units or models, as their keywords say.

    Where it acts or is acted on and does not take `all` that fit, the player whose rule it is picks which.
    """

    noun: Noun | None
    quantifier: Quantifier
    count: Amount | None = None
    filters: tuple[Condition, ...] = ()
    label: int | None = None
    # The number that `count` replaces, in the rule or action that the enclosing trigger is about.
    instead_of: int | Dice | None = None

    def unordered(self) -> tuple[str, ...]:
        return ("filters",)


class Group(Node):
    """Several things together, or a choice of them."""

    conjunction: Conjunction
    members: tuple[Thing, ...]
    label: int | None = None

    def unordered(self) -> tuple[str, ...]:
        return ("members",)


def members_of(thing: object) -> tuple[Any, ...]:
    """A group's members, or else the one thing."""
    return thing.members if isinstance(thing, Group) else (thing,)


class UnitOf(Node):
    """The unit that a model belongs to."""

    model: Thing


class Named(Node):
    """An ability, stratagem, area or other thing that another rule defines, by its name.

    With no owner, it is your army’s, but a core stratagem is that of whoever uses it. A `pool` holds all that
    you have of the tokens or dice of that name. With an owner, or as what something is `having`, a tag
    names an ability that has that tag.
    """

    name: str
    noun: NamedNoun | None = None
    owner: Thing | None = None


class Ability(Node):
    """A weapon ability or core ability, with its value."""

    ability: Annotated[WeaponAbility | CoreAbility, TAGGED]
    owner: Thing | None = None


class Roll(Node):
    """Rolls or tests of any of these types.

    With no subject, they are those of the occasion: of the enclosing attack or `roll_dice`, of the test in
    the step before, or of the trigger's event, such as the charge declared, the attacks that a unit was
    selected to make or the Deadly Demise of the model destroyed. A `deadly_demise` roll succeeds if it
    inflicts mortal wounds.
    """

    types: tuple[RollName, ...]
    subject: Thing | None = None
    # How many single rolls are meant or, with `dice`, how many of the dice of one; None for every one.
    count: int | None = None
    # In place of `count`, for rolls that are to be made: the dice that say how many.
    rolled_count: Dice | None = None
    # Only the rolls that show from `lowest` to `highest`.
    lowest: int | None = None
    highest: int | None = None
    unmodified: bool = False
    # Only the rolls that succeed in the usual way.
    successful: bool = False
    excluding: tuple[RollName, ...] = ()
    # The dice rolled, where the rule says.
    dice: Dice | None = None
    # Only rolls other than the one that this rule calls for.
    other: bool = False
    # Only the rolls that this rule calls for.
    own: bool = False
    # Only the roll that is called for by the action spoken of beside it, in a condition, proviso or trigger.
    resulting: bool = False
    # The name of the other rule that rolls these dice, or that it gives to them.
    name: str | None = None
    # You pick any number of the rolls, and `count` is the most.
    up_to: bool = False

    def unordered(self) -> tuple[str, ...]:
        return ("types", "excluding")


class Resource(Node):
    """An amount of command points ("cp"), victory points ("vp") or a resource that another rule names.

    With no amount, it is any amount. Where that is to be spent, you choose how much, and can choose none.
    """

    resource: str
    amount: Amount | None = None
    quantifier: ResourceExtent = "exactly"


# Amounts


class Characteristic(Node):
    """A characteristic's value. With no subject, it is that of the thing being described."""

    characteristic: CharacteristicName
    subject: Thing | None = None
    # As it is before any modifier.
    unmodified: bool = False


class Count(Node):
    """How many of these things there are."""

    things: Thing


class Half(Node):
    """Half of an amount. Where the rule gives no rounding, the core rules round up.

    Nothing is `at_least` half of a `count` of no things.
    """

    amount: Amount
    rounding: Literal["up", "down"] | None = None


class Sum(Node):
    """Amounts added together."""

    amounts: tuple[Amount, ...]


class LookupRow(Node):
    """One row of a `lookup`."""

    condition: Condition
    amount: Amount


class Lookup(Node):
    """The amount of the one row whose condition holds. If none does, what needs it does not happen."""

    rows: tuple[LookupRow, ...]

    def unordered(self) -> tuple[str, ...]:
        return ("rows",)


# Conditions on a thing: a selector's filters, or the predicate of `holds`


class Relation(Node):
    """It stands in this relation to the object.

    An objective marker is `outcontrolled_by` the player who has the greater Level of Control over it, and
    by a unit whose models alone have a greater one than its enemy. Things `on_the_same_side_of` a hatchway
    are all on one side of it. An ability is `affecting` the sort of thing that its effects are said of.
    What is `given_otherwise` has the object from its datasheet or another rule, whatever this one gives.
    """

    relation: RelationName
    object: Thing


class Within(Node):
    """It is within a distance in inches, or a range, of something; with neither, inside that area.

    With no `of`, the distance is from the attacking model, or from whoever does the action that it is part
    of. A named range or area is then your army's own, and never the opponent's. From a destroyed model, it
    is measured from where that last stood.
    """

    distance: Amount | None = None
    range: RangeName | None = None
    named_range: str | None = None
    of: Thing | None = None
    wholly: bool = False
    horizontally: bool = False
    vertical: int | None = None
    # It must also be visible to the same thing.
    visible: bool = False
    # The distance that this replaces, in the core rules or all through the rule that the trigger is about.
    # The act is that same one, and no further one.
    instead_of: int | None = None


class Obscured(Node):
    """It is not fully visible to the viewer, or to at least one of several, because of the obstacle."""

    viewer: Thing
    obstacle: Thing


class Across(Node):
    """It is on the opposite side of a hatchway from the other thing."""

    hatchway: Thing
    other: Thing
    wholly: bool = False
    # The side is the one that `other` was on at this moment, and `the_same` is then the thing itself.
    at: Timing | None = None


class Was(Node):
    """The condition was true of it at that moment or, with none, just before now.

    With `at`, a selector that is the subject of its `holds` picks from things as they stood then.
    """

    condition: Condition
    at: Trigger | None = None


class Is(Node):
    """It is one of these things."""

    thing: Thing


class Does(Node):
    """It is doing this, or does it in the course of the occasion: the enclosing attack, the trigger's event
    or the step before.

    What depends on it waits until that is known, as for a Critical Hit. In a standing effect, it describes
    whoever does this, each time that they do. Where it asks whether you `spend` something and no step has
    offered that, it is the offer: you can pay now to make it true. Where it asks what you select, you
    likewise pick now. But `using` another rule, it only asks.

    To `use` an ability or option is true for as long as the effects of that use last. To `start_the_battle`
    somewhere, to `include` something in your army, and an army's `containing` it, are true for the whole
    battle, and in the steps before it once they are settled.
    """

    action: Doing


class Did(Node):
    """It has done this: `during` that time, or `just` before this use of the rule or in one of its steps.
    What was just done stays so for all that the use goes on to do.

    With neither, it did so on this occasion, and earlier ones do not count. The occasion is the event that
    met the nearest trigger, with the attacks, charge or move that the event is part of, and the steps of this
    use of the rule so far. So "an attack that belongs to" the trigger's unit is one of those attacks. One
    case is a state: to have lost wounds, with no time and no cause, is to have fewer than its Wounds now, and
    they number the difference.

    To be selected at a time that recurs, with no `which`, is to be selected at the latest such time.
    """

    action: Doing
    during: Timing | None = None
    just: bool = False


class Able(Node):
    """It is eligible or allowed to do this, or was so `during` that time.

    Whether a move can end somewhere is judged with any further distance that depends on it. Just before a
    step that `must` do that action, it asks whether that step can be carried out.

    To be able to `embark` `normally`, or within the transport that is being described, asks only whether that
    can carry it and has room, whatever the moment and the distance. To be able to `be_attached` is likewise
    to be a Leader that can lead that sort of unit, whether or not the army has one.
    """

    action: Doing
    during: Timing | None = None
    # By the usual rules, whatever this rule or the moment allows.
    normally: bool = False


class Including(Node):
    """Always true. It counts even if it meets the condition, for which the core rules would pass it over."""

    condition: Condition


class SuchThat(Node):
    """The condition holds with it in the place of the role `the_same`."""

    condition: Condition


# Conditions in their own right


class Holds(Node):
    """The predicate is true of the subject."""

    subject: Thing
    predicate: Condition


class Compare(Node):
    """One amount against another. "Good" and "bad" follow the characteristic: a 2+ save is good."""

    left: Amount
    comparison: Comparison
    right: Amount


class Exists(Node):
    """There are such things."""

    things: Thing


class Not(Node):
    """The condition is false."""

    condition: Condition


class AnyOf(Node):
    """At least one of the conditions is true."""

    conditions: tuple[Condition, ...]

    def unordered(self) -> tuple[str, ...]:
        return ("conditions",)


class AllOf(Node):
    """All of the conditions are true."""

    conditions: tuple[Condition, ...]

    def unordered(self) -> tuple[str, ...]:
        return ("conditions",)


# Actions


class Action(Node):
    """Something done in the game. A move of any type is `make` with that move as its object."""

    verb: Verb
    object: Thing | None = None
    # What it is for: "selected to shoot". To `spend` something, or `use` dice, for a purpose is to do that
    # too, with only what that needs.
    purpose: Doing | None = None
    details: tuple[Detail, ...] = ()

    def unordered(self) -> tuple[str, ...]:
        return ("details",)


class Either(Node):
    """Any one of these actions. Leave to do it is leave for one of them, and not for several.

    You pick which when you come to do it, as the game's FAQ says of "eligible to shoot or declare a charge".
    """

    actions: tuple[Action, ...]

    def unordered(self) -> tuple[str, ...]:
        return ("actions",)


class Involving(Node):
    """A further thing that an action involves, such as the transport that a unit disembarks `from`."""

    preposition: Preposition
    thing: Thing


class Where(Node):
    """Where the moved or placed thing is or, for a unit that is added, what it is like.

    A way of arriving asks for an area, and for a distance from enemies. For setting up, what this says of
    enemies, such as a distance from them or being `engaged` or not, replaces only that distance. The area is
    replaced by the manner `anywhere`, or by being `within` a distance of something that is no enemy and no
    part of it. Leave to be inside a zone only lifts a ban on that zone, and leave to be `on_top_of` something
    only makes that a surface to stand on. All that one rule demands holds together. A `provided` beside it is
    tested of the chosen place, leaving aside the thing itself and its own abilities.
    """

    position: Condition


class Distance(Node):
    """The most inches that may be moved, and the usual distance that this replaces."""

    up_to: Amount
    instead_of: Amount | None = None
    # It is added to the usual distance.
    additional: bool = False
    # Of what was done: all its moves in that time came to more than that.
    exceeded: bool = False


class WoundsLeft(Node):
    """The wounds that a returned model has, never above its Wounds characteristic; None for all of them."""

    wounds: Amount | None = None


class Proviso(Node):
    """A condition that the action needs, is excused by, happens under, pretends, or ignores.

    With `because`, only the actions that the condition causes are meant. `the_same` is whoever acts.
    """

    proviso: ProvisoName
    condition: Condition


class InTurnOf(Node):
    """In a turn in which the same subject did this. Of two options that it performs, either can come first.

    It also spells "that move does not prevent", since a unit’s Movement phase gives it only one such move.
    """

    action: Doing


# Times


class Event(Node):
    """Someone does something. With `first_in`, only the first time in that period counts, whichever of `a`
    subject's things does it.

    In a `when` scope, a time that fails the trigger's timings or condition does not use up that first time,
    nor the next. A step under `when` a selection, removal or setting up happens is taken just after it. But a
    ban, an option or an act that says how that is done applies to the deed itself, and a choice on which that
    depends is made before it.
    """

    moment: EventMoment = "when"
    # None where the rule does not say who, as in "when resolving that attack". It is then whoever acts in
    # the trigger around it or, with none, whoever its action or its effects speak of.
    subject: Thing | None = None
    action: Doing
    first_in: Period | None = None
    # Only the next such event counts.
    next_only: bool = False
    # The effects come before this other event too, whether or not it comes. It sets no order between events,
    # and that one then comes only if its own rule still calls for it.
    before: Event | None = None


class Trigger(Node):
    """In any of the timings, on any of the events, if the condition holds. What is empty is no bar."""

    timings: tuple[Timing, ...] = ()
    events: tuple[Event, ...] = ()
    condition: Condition | None = None

    def unordered(self) -> tuple[str, ...]:
        return ("timings", "events")


class Limit(Node):
    """So many times in each period, counted for each army, unit or model.

    In a `limited` with no `per`, the count is the owner's own: each unit or model for its ability, and the
    army for a stratagem or an army's or a detachment's rule.

    Where the effects refer to `for_each`, each of those has a count of its own, and the ref is that one.
    """

    times: int
    period: Period
    per: LimitOwner | None = None
    # That many again for each of these.
    for_each: Thing | None = None
    # The usual number of times, which this one replaces.
    instead_of: int | None = None


Thing: TypeAlias = Annotated[
    Selector | Group | Ref | Role | UnitOf | Named | Ability | Benefit | Roll | Resource, TAGGED
]
Amount: TypeAlias = (
    int
    | Annotated[
        Dice | Characteristic | Count | Half | Sum | Spent | BattleRound | Lookup | Tally | Roll | Hole,
        TAGGED,
    ]
)
Condition: TypeAlias = Annotated[
    ArmyCondition |
    Keyword | State | Called | Relation | Within | Is | Does | Did | Able | SuchThat | Obscured | Across | Was
    | Including
    | Holds | Compare | Exists | BattleSize | During | DetachmentFrom | Done | Not | AnyOf | AllOf,
    TAGGED,
]  # fmt: skip
Doing: TypeAlias = Annotated[Action | Either, TAGGED]
Detail: TypeAlias = Annotated[Involving | Where | Distance | WoundsLeft | Proviso | InTurnOf | Manner, TAGGED]
