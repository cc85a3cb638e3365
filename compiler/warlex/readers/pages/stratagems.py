"""A stratagem's card: name, cost, type, flavour and labelled blocks."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from warlex.model.base import Mode
from warlex.model.raw import RawRule
from warlex.readers.conventions import SHARED_STRATAGEMS, split_stratagem_type
from warlex.readers.pages.lines import COST, LABEL, Line
from warlex.readers.pages.names import BOARDING_ACTIONS_DETACHMENTS
from warlex.readers.pages.page import Page
from warlex.readers.pages.prose import as_incomplete, make_rule
from warlex.text.normalise import fold

_NUMBERED = re.compile(r"(.*?) ?(\d\d(?:\.\d\d)+)?")


@dataclass(frozen=True)
class StratagemType:
    """What a line such as "Iron Host – Battle Tactic Stratagem" says."""

    mode: Mode = "standard"
    detachment: str | None = None
    category: str | None = None

    @classmethod
    def parse(cls, text: str) -> "StratagemType":
        owner, category = split_stratagem_type(text)
        if not owner or fold(owner) in SHARED_STRATAGEMS:
            return cls(SHARED_STRATAGEMS.get(fold(owner), "standard"), None, category)
        return cls(detachment_mode(owner), owner, category)


def detachment_mode(name: str) -> Mode:
    return "boarding_actions" if fold(name) in BOARDING_ACTIONS_DETACHMENTS else "standard"


def card_heading(lines: Sequence[Line], start: int) -> int:
    """How many lines from `start` are the name, cost and type of a stratagem; 0 if none starts there."""
    shapes = "".join(_shape(line) for line in lines[start : start + 7])
    # A scrape may drop a name or a cost that it has printed before, and a typed card may have no type.
    found = re.match(r"(N?C?T|NC)(?=[pN]{0,3}W)|NCT", shapes)
    return found.end() if found else 0


def _shape(line: Line) -> str:
    if line.text.startswith(("WHEN:", "TRIGGER:")):
        return "W"
    if COST.fullmatch(line.text):
        return "C"
    if line.is_heading and line.text.endswith(" Stratagem"):
        return "T"
    if line.is_heading:
        return "N" if line.text == line.text.upper() or line.text.istitle() else "h"
    return "b" if LABEL.match(line.text) else "p"


def read_stratagem(page: Page, head: Sequence[Line], body: Sequence[Line]) -> RawRule | None:
    parts = {_shape(line): line.text for line in head}
    named = _NUMBERED.fullmatch(parts.get("N", ""))
    if not named or not named[1] or not body:
        lost = "text" if not body else "name"
        message = f"a stratagem has lost its {lost} and is left out; the saved HTML page has all of it"
        page.report([*head, *body], "stratagem_unread", message)
        return None
    cost = COST.fullmatch(parts.get("C", ""))
    type_ = StratagemType.parse(parts.get("T", ""))
    rule = make_rule(
        page,
        "stratagem",
        named[1],
        body,
        head=head,
        has_flavour=True,
        number=named[2],
        cp=cost[1] if cost else None,
        mode=type_.mode,
        detachment=type_.detachment,
        category=type_.category,
    )
    return rule if "EFFECT:" in rule.text else as_incomplete(page, rule, "it has no EFFECT")
