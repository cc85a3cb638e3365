"""What the modules of this package share."""

from typing import Any

from warlex.lower.forest import require
from warlex.lower.syntax import Anaphor, Clause, Gap, Passage, Phrase, Relation, Role, Roll
from warlex.model.ir.base import map_children

Determiner = tuple[Any, Any, tuple[Any, ...]]
RULES = ("ability", "stratagem", "rule", "instance")
SAME = Role(role="the_same")
Effects = tuple[Any, ...]
Bounds = dict[str, int]
GAP: Any = Gap()
Sentence = tuple[Clause, ...]
Passages = tuple[Passage, ...]
YOU = Role(role="you")
THIS_ABILITY = Role(role="this_ability")


def pointing(pointer: Any, nominal: Phrase, selected: bool | None = None) -> Any:
    return Anaphor(
        pointer=pointer,
        noun=nominal.noun,
        plural=nominal.plural,
        filters=nominal.filters,
        selected=bool(selected),
    )


def with_the_same(node: Any) -> Any:
    if isinstance(node, Anaphor) and node.pointer == "it" and node.noun != "weapon":
        return SAME.but(span=node.span)
    return map_children(node, with_the_same)


def plain_rolls(rolls: tuple[Any, ...]) -> tuple[Roll, ...]:
    require(all(isinstance(roll, Roll) for roll in rolls), "those rolls have too little in common")
    return rolls


def for_the_subject(roll: Roll) -> Roll:
    """In "it has +1 to hit rolls against X", the attacks on X are its own."""
    attacks = roll.subject
    if isinstance(attacks, Phrase) and [getattr(f, "relation", "") for f in attacks.filters] == ["targeting"]:
        own = Relation(relation="belonging_to", object=GAP)
        return roll.but(subject=attacks.but(filters=(own, *attacks.filters)))
    return roll if roll.subject or not roll.types else roll.but(subject=GAP)


def of_a_roll(bounds: Bounds) -> Bounds:
    """A roll's `maximum` caps what is added to it."""
    return {"maximum": bounds["most_added"]} if "most_added" in bounds else bounds
