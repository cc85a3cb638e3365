"""One thing that a rule has spoken of, with what later words can know it by."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias, TypeVar

from warlex.lower import syntax
from warlex.model import ir
from warlex.model.ir.base import Tree
from warlex.model.ir.descriptions import Thing
from warlex.model.ir.vocabulary import NamedNoun, Noun, RelationName, RoleName, RollName
from warlex.rules.bind.frames import Frame

Value = TypeVar("Value")
Side = Literal["friendly", "enemy"]
Sort: TypeAlias = Noun | NamedNoun | Literal["roll", "destruction"] | None

# With no noun, a thing is a unit or a model.
UNITS_AND_MODELS = ("unit", "model", None)
DESTROYED = ir.State(state="destroyed")
FRIENDLY, ENEMY = ir.State(state="friendly"), ir.State(state="enemy")
THIS_UNIT, THIS_MODEL = ir.Role(role="this_unit"), ir.Role(role="this_model")
THAT_ATTACK, YOU = ir.Role(role="that_attack"), ir.Role(role="you")
ATTACK_ROLLS: tuple[RollName, ...] = (
    "hit", "wound", "damage", "save", "armour_save", "invulnerable_save", "attacks", "hazard",
)  # fmt: skip
# The roles that can be pointed back to, with their nouns: those on your side, and the parts of an attack.
OWN_ROLES: dict[RoleName, Noun] = {
    "this_model": "model",
    "your_warlord": "model",
    "this_unit": "unit",
    "this_ability": "ability",
    "this_weapon": "weapon",
    "your_army": "army",
}
ROLE_NOUNS: dict[RoleName, Noun] = OWN_ROLES | {
    "the_attacking_model": "model",
    "the_wounded_model": "model",
    "the_attacking_unit": "unit",
    "the_target": "unit",
}


class Negated(NamedTuple):
    traits: "frozenset[Trait]"


class Tied(NamedTuple):
    """It is in this unit, or has this ability."""

    relation: RelationName
    role: ir.Role


Trait: TypeAlias = ir.Keyword | ir.State | ir.Called | Negated | Tied


@dataclass
class Mention:
    """`referent` is what a reference to the thing becomes."""

    referent: Thing
    noun: Sort
    # The scope in which it exists; None for the whole rule.
    home: Frame | None = None
    plural: bool = False
    side: Side | None = None
    traits: frozenset[Trait] = frozenset()
    # "It" means a topic: a subject, or something selected.
    topic: bool = False
    # "That unit" means the rule's own unit, or one inside another's description, only for want of another.
    weak: bool = False
    # It only places something else.
    aside: bool = False
    # It was spoken of in a condition.
    tested: bool = False
    selected: bool = False
    rolled: bool = False
    # It is "each unit" of several, which "they" can also mean.
    each: bool = False
    # It is a choice between one thing and several of different sorts.
    mixed: bool = False
    # It is a stratagem's target.
    target: bool = False
    # The label of the "one X and one Y" that it was introduced in.
    pair: int | None = None
    # For rolls, attacks and moves: the rolls that it offers, and who makes it.
    rolls: tuple[RollName, ...] = ()
    maker: Thing | None = None
    # The unit, if these are all of its models.
    whole_unit: "Mention | None" = None
    # Its description, if it is all of a class that was spoken of only for its weapons or attacks.
    whole_class: ir.Selector | None = None

    @property
    def is_owner(self) -> bool:
        """Whether it is the model or unit that has the rule."""
        return self.referent in (THIS_MODEL, THIS_UNIT)

    @property
    def is_labelled(self) -> bool:
        return isinstance(self.referent, ir.Ref | ir.UnitOf)

    @property
    def is_your_target(self) -> bool:
        return self.target and self.side != "enemy"


def side_of(filters: Iterable[Tree]) -> Side | None:
    sides = (part.state for part in filters if isinstance(part, ir.State))
    return next((side for side in sides if side == "friendly" or side == "enemy"), None)


def traits_of(filters: Iterable[Tree]) -> frozenset[Trait]:
    """The keywords, states and names in the filters that describe no further thing."""
    traits: set[Trait] = set()
    for part in filters:
        if isinstance(part, ir.Keyword | ir.State | ir.Called):
            traits.add(part)
            continue
        if isinstance(part, ir.Relation | syntax.Relation) and isinstance(part.object, ir.Role):
            if (part.relation, part.object.role) in (("in", "this_unit"), ("having", "this_ability")):
                traits.add(Tied(part.relation, part.object))
            continue
        inside = [] if isinstance(part, ir.Including) else list(ir.walk(part))
        if not any(isinstance(node, ir.Selector | syntax.Phrase) for node in inside):
            traits.update(node for node in inside if isinstance(node, ir.Keyword | ir.State | ir.Called))
            negations = (node for node in inside if isinstance(node, ir.Not | syntax.Not))
            traits.update(Negated(traits_of([node.condition])) for node in negations)
    return frozenset(traits)


def referent_of(thing: Thing) -> Thing:
    """What a reference to the thing becomes."""
    if isinstance(thing, ir.Selector) and thing.label is not None:
        return ir.Ref(label=thing.label, noun=thing.noun)
    if isinstance(thing, ir.Group) and thing.label is not None:
        return ir.Ref(label=thing.label, noun=agreed([_noun_of_member(member) for member in thing.members]))
    return thing


def _noun_of_member(thing: Thing) -> Noun | None:
    match thing:
        case ir.Selector() | ir.Ref():
            return thing.noun
        case ir.Named():
            return as_noun(sort_of_name(thing) or "instance")
        case ir.Role():
            return ROLE_NOUNS.get(thing.role)
        case ir.Ability():
            return "ability"
        case ir.UnitOf():
            return "unit"
    return None


def sort_of_name(named: ir.Named) -> Sort:
    return "unit" if named.noun == "target" else named.noun


def as_noun(sort: Sort) -> Noun | None:
    """The sort as a noun of the IR, if it is one."""
    match sort:
        case "roll" | "destruction" | "target" | "section" | "pool":
            return None
    return sort


def agreed(values: Sequence[Value | None]) -> Value | None:
    return values[0] if len(set(values)) == 1 else None
