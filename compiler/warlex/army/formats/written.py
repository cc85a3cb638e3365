"""A list as it is written, before any of its names is looked up."""

from dataclasses import dataclass, field
from typing import Literal

from warlex.model.base import Edition

ListFormat = Literal["app", "wtc", "nrgw", "nr", "ros", "rosz", "json"]
Role = Literal["leader", "support", "bodyguard"]


@dataclass(frozen=True)
class Line:
    """Some text, and its line where the format has lines."""

    text: str
    number: int | None = None


@dataclass
class Entry:
    """A model, a piece of wargear or a choice. Often only the datasheet tells which."""

    name: str
    # The total, not the number for each model.
    count: int = 1
    line: int | None = None
    children: list["Entry"] = field(default_factory=list)
    # What the format itself says that it is. A `label` has no number, and stands before a colon.
    sort: Literal["model", "enhancement", "label"] | None = None
    points: int | None = None
    # Only a comma parts it from the entry before, so the two may be one name.
    after_comma: bool = False
    # It is alone on a line, with no bullet or number.
    is_bare: bool = False


@dataclass
class WrittenUnit:
    name: str
    line: int | None = None
    points: int | None = None
    models: int | None = None
    entries: list[Entry] = field(default_factory=list)
    warlord: bool = False
    role: Role | None = None
    # Its heading, footnote or categories, which show whether the exporter took it for BATTLELINE.
    filed_as: list[str] = field(default_factory=list)
    # The number of the attached unit that it is listed in.
    group: int | None = None
    # Other formats name a unit's partners instead.
    leading: Line | None = None
    led_by: list[Line] = field(default_factory=list)


@dataclass
class WrittenList:
    format: ListFormat
    title: str | None = None
    edition: Edition | None = None
    points: int | None = None
    battle_size: str | None = None
    points_limit: int | None = None
    data_version: int | None = None
    faction: Line | None = None
    detachments: list[Line] = field(default_factory=list)
    disposition: str | None = None
    # Header lines without a label, which only the corpus can tell apart.
    header: list[Line] = field(default_factory=list)
    # What the header says of units, for when the body does not.
    warlord: Line | None = None
    enhancements: list[Line] = field(default_factory=list)
    units: list[WrittenUnit] = field(default_factory=list)
    unread: list[Line] = field(default_factory=list)
