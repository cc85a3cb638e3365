"""The syntax of things, amounts, conditions, actions and times."""

from __future__ import annotations

from typing import Literal, TypeAlias

from warlex.model import ir
from warlex.model.ir import vocabulary as words
from warlex.model.ir.army_conditions import ArmyCondition
from warlex.model.ir.base import Tree
from warlex.model.values import CoreAbility, Dice, WeaponAbility


class Syntax(Tree):
    """A node of the syntax tree."""


class Phrase(Syntax):
    """A noun with its description. It becomes a `selector`, or a reference if it points back."""

    noun: words.Noun | None
    quantifier: words.Quantifier
    count: Amount | None = None
    filters: tuple[Condition, ...] = ()
    label: int | None = None
    instead_of: int | Dice | None = None
    plural: bool = False
    # How many of the filters followed the noun.
    modifiers: int = 0
    relative: bool = False
    braced: bool = False
    # It has no determiner.
    bare: bool = False
    # It follows a possessive.
    owned: bool = False

    @property
    def points_back(self) -> bool:
        """ "The model" is a reference; "the closest model" and "the model that fired" are descriptions."""
        singled_out = any(
            (isinstance(part, ir.State) and part.state in ("closest", "same", "last", "warlord", "relevant"))
            or (isinstance(part, Relation) and part.relation == "targeted_by")
            for part in self.filters
        )
        return self.quantifier == "the" and not (singled_out or self.modifiers or self.owned or self.label)


class Modifier(Syntax):
    """What follows a noun. A relative clause agrees with it in number."""

    condition: Condition
    relative: bool = False
    plural: bool | None = None
    follows: Literal["modifier", "relative"] | None = None
    # The only nouns that it can follow.
    nouns: tuple[words.Noun | None, ...] = ()


class Anaphor(Syntax):
    """Words that point back: "that enemy unit", "your model", "it"."""

    pointer: Literal["that", "your", "it", "rolled"]
    noun: words.Noun | None = None
    plural: bool = False
    filters: tuple[Condition, ...] = ()
    selected: bool = False


class SuchAOne(Anaphor):
    """ "Such a unit" or, with `each`, "each such unit"."""

    each: bool = False


class Gap(Syntax):
    """The subject of the clause, where the words leave it out."""


class Group(Syntax):
    conjunction: words.Conjunction
    members: tuple[Thing, ...]
    label: int | None = None


class UnitOf(Syntax):
    model: Thing


class Named(Syntax):
    name: str
    noun: words.NamedNoun | None = None
    owner: Thing | None = None


class Ability(Syntax):
    ability: WeaponAbility | CoreAbility
    owner: Thing | None = None


class Roll(Syntax):
    """With no types it is "that roll" or, with `a_test`, "that test". Binding finds which."""

    types: tuple[words.RollName, ...]
    a_test: bool = False
    subject: Thing | None = None
    count: int | None = None
    rolled_count: Dice | None = None
    lowest: int | None = None
    highest: int | None = None
    unmodified: bool = False
    successful: bool = False
    excluding: tuple[words.RollName, ...] = ()
    dice: Dice | None = None
    other: bool = False
    own: bool = False
    resulting: bool = False
    name: str | None = None
    up_to: bool = False


class Resource(Syntax):
    resource: str
    amount: Amount | None = None
    quantifier: words.ResourceExtent = "exactly"


class Characteristic(Syntax):
    characteristic: words.CharacteristicName
    subject: Thing | None = None
    unmodified: bool = False


class Count(Syntax):
    things: Thing


class Half(Syntax):
    amount: Amount
    rounding: Literal["up", "down"] | None = None


class Sum(Syntax):
    amounts: tuple[Amount, ...]


class LookupRow(Syntax):
    condition: Condition
    amount: Amount


class Lookup(Syntax):
    rows: tuple[LookupRow, ...]


class FromTable(Syntax):
    """An amount that a later table gives, with what the words say that it depends on."""

    by: Literal["battle_size", "battle_round"] | None = None
    key: Amount | None = None


class Relation(Syntax):
    relation: words.RelationName
    object: Thing


class Within(Syntax):
    distance: Amount | None = None
    range: words.RangeName | None = None
    named_range: str | None = None
    of: Thing | None = None
    wholly: bool = False
    horizontally: bool = False
    vertical: int | None = None
    visible: bool = False
    instead_of: int | None = None


class Obscured(Syntax):
    viewer: Thing
    obstacle: Thing


class Across(Syntax):
    hatchway: Thing
    other: Thing
    wholly: bool = False
    at: ir.Timing | None = None


class Was(Syntax):
    condition: Condition
    at: Trigger | None = None


class Is(Syntax):
    thing: Thing


class Does(Syntax):
    action: Doing


class Did(Syntax):
    action: Doing
    during: ir.Timing | None = None
    just: bool = False


class Able(Syntax):
    action: Doing
    during: ir.Timing | None = None
    normally: bool = False


class Including(Syntax):
    condition: Condition


class SuchThat(Syntax):
    condition: Condition


class Holds(Syntax):
    subject: Thing
    predicate: Condition


class Compare(Syntax):
    left: Amount
    comparison: words.Comparison
    right: Amount


class Exists(Syntax):
    things: Thing


class Not(Syntax):
    condition: Condition


class AnyOf(Syntax):
    conditions: tuple[Condition, ...]


class AllOf(Syntax):
    conditions: tuple[Condition, ...]


class WithChosen(Syntax):
    """ "With this Hymn", in one of the options of a choice."""

    series: str


class ListedBelow(Syntax):
    """Stands in "the following units" until the list at the end of the sentence takes its place."""


class Action(Syntax):
    verb: words.Verb
    object: Thing | None = None
    purpose: Doing | None = None
    details: tuple[Detail, ...] = ()


class Either(Syntax):
    actions: tuple[Action, ...]


class Involving(Syntax):
    preposition: words.Preposition
    thing: Thing


class Where(Syntax):
    position: Condition


class Distance(Syntax):
    up_to: Amount
    instead_of: Amount | None = None
    additional: bool = False
    exceeded: bool = False


class WoundsLeft(Syntax):
    wounds: Amount | None = None


class Proviso(Syntax):
    proviso: words.ProvisoName
    condition: Condition


class InTurnOf(Syntax):
    action: Doing


class Event(Syntax):
    moment: words.EventMoment = "when"
    subject: Thing | None = None
    action: Doing
    first_in: words.Period | None = None
    next_only: bool = False
    before: Event | None = None


class Trigger(Syntax):
    timings: tuple[ir.Timing, ...] = ()
    events: tuple[Event, ...] = ()
    condition: Condition | None = None


class Limit(Syntax):
    times: int
    period: words.Period
    per: words.LimitOwner | None = None
    for_each: Thing | None = None
    instead_of: int | None = None


Thing: TypeAlias = (
    Phrase | Anaphor | Gap | Group | UnitOf | Named | Ability | Roll | Resource
    | ir.Ref | ir.Role | ir.Benefit
)  # fmt: skip
Amount: TypeAlias = (
    int
    | Dice
    | Characteristic
    | Count
    | Half
    | Sum
    | ir.Spent
    | ir.BattleRound
    | Roll
    | Lookup
    | FromTable
    | ir.Hole
    | ir.Tally
)
Condition: TypeAlias = (
    ArmyCondition | ListedBelow |
    ir.Keyword | ir.State | ir.Called | ir.During | ir.Done | Relation | Within | Is | Does | Did | Able
    | SuchThat | Obscured | Across | Was | Holds | Compare | Exists | Not | AnyOf | AllOf | WithChosen
    | Including | ir.BattleSize | ir.DetachmentFrom
)  # fmt: skip
Doing: TypeAlias = Action | Either
Detail: TypeAlias = Involving | Where | Distance | WoundsLeft | Proviso | InTurnOf | ir.Manner


def pointer_to(noun: words.Noun) -> Anaphor:
    return Anaphor(pointer="that", noun=noun)


def members_of(thing: Thing) -> tuple[Thing, ...]:
    """A group's members, or else the one thing."""
    return thing.members if isinstance(thing, Group) else (thing,)


def noun_in(thing: Thing | None) -> words.Noun | words.NamedNoun | None:
    """The noun that the words give, if they give one."""
    return thing.noun if isinstance(thing, Phrase | Anaphor | ir.Ref | Named) else None


def is_pronoun(thing: Thing | None) -> bool:
    """Whether it is "it" or "they"."""
    return isinstance(thing, Anaphor) and thing.pointer == "it"
