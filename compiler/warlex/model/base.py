"""What all records share."""

from collections.abc import Mapping
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict

from warlex.text.sentences import Block as Block

FORMAT_VERSION = 1
# Raise it when a release gives some text a different IR, and so a different hash, than the last one did.
MEANING_VERSION = 2

Edition = Literal["10e", "11e"]
Mode = Literal["standard", "boarding_actions", "combat_patrol", "mission"]
# In order of preference, where sources word a rule differently.
Format = Literal["export", "json", "html", "text"]
Status = Literal["compiled", "partial", "unparsed", "reference"]
RuleKind = Literal[
    "ability",
    "damaged",
    "stratagem",
    "enhancement",
    "detachment_rule",
    "army_rule",
    "wargear_option",
    "composition",
    "loadout",
    "leader",
    "transport",
    "core_rule",
    "faq",
    "erratum",
]
EQUIPMENT_KINDS: tuple[RuleKind, ...] = ("wargear_option", "composition", "loadout", "leader", "transport")
# These define the terms that a faction's other rules use.
DEFINING_KINDS: tuple[RuleKind, ...] = ("army_rule", "detachment_rule")

_NO_FIELDS: set[str] = set()
_set = object.__setattr__


class Record(BaseModel):
    """Frozen and closed. Validators are built on first use, which keeps imports quick."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    def model_post_init(self, context: object) -> None:
        # Nothing here asks which fields were given, and a set of them for each record doubles its size.
        _set(self, "__pydantic_fields_set__", _NO_FIELDS)

    def model_copy(self, *, update: Mapping[str, Any] | None = None, deep: bool = False) -> Self:
        """Several times as quick as pydantic's own, since a record holds nothing but its fields."""
        if deep:
            return super().model_copy(update=update, deep=True)
        copy = object.__new__(type(self))
        _set(copy, "__dict__", {**self.__dict__, **(update or {})})
        _set(copy, "__pydantic_fields_set__", _NO_FIELDS)
        _set(copy, "__pydantic_extra__", None)
        _set(copy, "__pydantic_private__", None)
        return copy


class Place(Record):
    """Where a record came from. Lines count from 1 and both ends are included."""

    path: str
    sha256: str
    locator: str | None = None
    first_line: int | None = None
    last_line: int | None = None


class Tally(Record):
    """What became of one file's lines or rows: read = kept + boilerplate + reported."""

    unit: Literal["lines", "rows", "elements"]
    read: int
    kept: int
    boilerplate: int = 0
    reported: int = 0


class Source(Record):
    """One input file."""

    path: str
    sha256: str
    format: Format
    tally: Tally
    # The version of the official app's data that the file was made from, where it says.
    data_version: int | None = None


class Holding(Record):
    """A claim that the sources hold all of something, so that what is absent from it does not exist.

    Anything that no holding covers is held in part at most.
    """

    what: Literal["datasheet", "detachment", "core_stratagem", "core_rule", "army_rule", "faq"]
    faction: str | None = None
    mode: Mode = "standard"
    legends: bool = False
    # Whether copies of other factions' datasheets are held under this faction.
    allies: bool = False


class Listing(Record):
    """The names of a faction's datasheets, as the file at `path` lists them."""

    faction: str
    names: tuple[str, ...]
    path: str
