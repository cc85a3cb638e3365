"""The models and units that leader and transport text speak of."""

from warlex.model.ir.base import Node


class KeywordSet(Node):
    """Has every one of `keywords`, and not `without`."""

    keywords: tuple[str, ...] = ()
    without: str | None = None

    def unordered(self) -> tuple[str, ...]:
        return ("keywords",)


class ModelFilter(Node):
    """A model or unit that fits one of `any_of`, if there are any, and all of the rest."""

    any_of: tuple[KeywordSet, ...] = ()
    least_wounds: int | None = None
    most_wounds: int | None = None
    # Unlike the two above, this bound is exclusive.
    wounds_above: int | None = None
    # It began the battle attached to such a unit.
    began_attached_to: KeywordSet | None = None
    excluding: "ModelFilter | None" = None

    def unordered(self) -> tuple[str, ...]:
        return ("any_of",)
