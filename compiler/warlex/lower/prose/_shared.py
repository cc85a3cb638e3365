"""The small types and helpers that the modules of this package share."""

from typing import Literal, NamedTuple, TypeAlias, TypeGuard, TypeVar

from warlex.lower.forest import MisfitError
from warlex.lower.syntax import (
    Action,
    AllOf,
    Amount,
    Anaphor,
    Characteristic,
    Condition,
    Doing,
    Effect,
    Either,
    Gap,
    Group,
    Not,
    Passage,
    Phrase,
    Ref,
    Relation,
    Role,
    Roll,
    Scope,
    State,
    Thing,
    Timing,
)
from warlex.model.ir.base import Tree, map_children
from warlex.model.ir.sorts import Sorts
from warlex.model.ir.vocabulary import Comparison, Conjunction, Quantifier, RelationName, RoleName

# What a phrase gives its clause: effects, and the scopes that its verb opens.
Effects: TypeAlias = tuple[Effect | Scope, ...]
# A group is a choice among rolls that cannot be made one roll of several types.
Rolls: TypeAlias = tuple[Roll | Group, ...]
# What a modifier can change.
Changed: TypeAlias = tuple[Roll | Group | Characteristic, ...]
Passages: TypeAlias = tuple[Passage, ...]
Timings: TypeAlias = tuple[Timing, ...]
Sign: TypeAlias = Literal["add", "subtract"]
Side: TypeAlias = Literal["friendly", "enemy"]

# The nouns that a rule's own name can stand before, as in "the Stoke the Furnace ability".
RULES: Sorts = frozenset({"ability", "stratagem", "rule", "instance"})
GAP = Gap()
SAME = Role(role="the_same")
YOU = Role(role="you")
THIS_ABILITY = Role(role="this_ability")
FRIENDLY = State(state="friendly")
ENEMY = State(state="enemy")

_SomeTree = TypeVar("_SomeTree", bound=Tree)


class Determiner(NamedTuple):
    """The words that open a noun phrase: "up to three", "another"."""

    quantifier: Quantifier
    number: Amount | None = None
    filters: tuple[Condition, ...] = ()


class Bound(NamedTuple):
    """A comparison that lacks its left side: "4 or more"."""

    comparison: Comparison
    amount: Amount
    # Its last sign is a plus, as in "16+".
    plus: bool = False


class Bounds(NamedTuple):
    """The limits on a change: "to a minimum of 1". `most_added` is "to a maximum of +2"."""

    minimum: int | None = None
    maximum: int | None = None
    most_added: int | None = None

    @property
    def of_a_roll(self) -> int | None:
        """A roll's maximum is the most that can be added to it."""
        return self.maximum if self.most_added is None else self.most_added


class NameList(NamedTuple):
    """Names or keywords, with the word that joins them."""

    conjunction: Conjunction
    names: tuple[str, ...]


class Per(NamedTuple):
    """Once for every so many of these things."""

    things: Thing
    every: int = 1


class Results(NamedTuple):
    """The results of a roll. "4+" has no highest."""

    lowest: int
    highest: int | None


def is_relation(condition: Condition | None, *names: RelationName) -> TypeGuard[Relation]:
    return isinstance(condition, Relation) and condition.relation in names


def is_role(thing: Thing | None, roles: frozenset[RoleName]) -> bool:
    return isinstance(thing, Role) and thing.role in roles


def filters_of(thing: Thing | None) -> tuple[Condition, ...]:
    return thing.filters if isinstance(thing, Phrase | Anaphor) else ()


def after_the_noun(phrase: Phrase) -> tuple[Condition, ...]:
    return phrase.filters[len(phrase.filters) - phrase.modifiers :]


def conjuncts(condition: Condition) -> tuple[Condition, ...]:
    return condition.conditions if isinstance(condition, AllOf) else (condition,)


def without_not(condition: Condition) -> Condition:
    return condition.condition if isinstance(condition, Not) else condition


def alternatives(action: Doing) -> tuple[Action, ...]:
    return action.actions if isinstance(action, Either) else (action,)


def known_plural(things: Thing) -> Anaphor | Ref:
    """The things after "one of" or "each of", which must be several that were spoken of."""
    if isinstance(things, Ref) or (isinstance(things, Anaphor) and things.plural):
        return things
    raise MisfitError("‘one of’ or ‘each of’ must be followed by a plural")


def pointing(pointer: Literal["that", "your"], nominal: Phrase, selected: bool | None = None) -> Anaphor:
    return Anaphor(
        pointer=pointer,
        noun=nominal.noun,
        plural=nominal.plural,
        filters=nominal.filters,
        selected=bool(selected),
    )


def with_the_same(node: _SomeTree) -> _SomeTree | Role:
    """The node with each "it" standing for the thing that is being described."""
    changed = map_children(node, with_the_same)
    it = isinstance(node, Anaphor) and node.pointer == "it" and node.noun != "weapon"
    return SAME.but(span=node.span) if it else changed


def plain_rolls(rolls: Rolls) -> tuple[Roll, ...]:
    plain = tuple(roll for roll in rolls if isinstance(roll, Roll))
    if len(plain) < len(rolls):
        raise MisfitError("rolls that are joined by ‘or’ can differ only in their type here")
    return plain


def for_the_subject(roll: Roll) -> Roll:
    """In "it has +1 to hit rolls against X", the attacks on X are its own."""
    attacks = roll.subject
    if attacks == Anaphor(pointer="it", plural=isinstance(attacks, Anaphor) and attacks.plural):
        return roll.but(subject=GAP)
    saves = roll.types and set(roll.types) <= {"save", "armour_save", "invulnerable_save"}
    if saves and isinstance(attacks, Phrase) and attacks.noun == "attack" and attacks.bare:
        # Its saves are made against the attacks that target it.
        aimed = any(is_relation(part, "targeting") for part in attacks.filters)
        incoming = () if aimed else (Relation(relation="targeting", object=GAP),)
        return roll.but(subject=attacks.but(filters=(*attacks.filters, *incoming)))
    if (
        isinstance(attacks, Phrase)
        and len(attacks.filters) == 1
        and is_relation(attacks.filters[0], "targeting")
    ):
        own = Relation(relation="belonging_to", object=GAP)
        return roll.but(subject=attacks.but(filters=(own, *attacks.filters)))
    return roll if roll.subject or not roll.types else roll.but(subject=GAP)
