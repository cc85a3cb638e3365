"""Finds what a rule's paragraphs show to be lost, and where."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from warlex.readers.pages.lines import LABEL, Line
from warlex.text.headings import PRICE, heading_end
from warlex.text.losses import Loss

_POINTS_BELOW = re.compile(r"\b(?:as shown|table|as follows)(?: below)?[.:]$|\btable below\b")
_ANNOUNCES_A_TABLE = re.compile(r"\b(?:changes|varies) over the course of the battle(?:, as shown below)?:$")


class Damage(NamedTuple):
    """`after` holds the lines that a lost part should follow. It is empty if the loss has no one place."""

    message: str
    after: Sequence[Line] = ()


def visible_damage(lines: Sequence[Line]) -> Damage | None:
    if not lines:
        return Damage("its text is lost")
    ends = [line for line, following in pairwise(lines) if LABEL.match(following.text)] + [lines[-1]]
    after = [x for x in ends if x.text.endswith(":") or x.is_heading or _POINTS_BELOW.search(x.text)]
    after += [line for line, following in pairwise(lines) if _lacks_its_table(line, following)]
    broken = [x for x in lines if x.flattened or (x.cells is not None and len(x.cells) < 2)]
    if not broken:
        return Damage("a list or table is lost", after) if after else None
    emptied = _before_emptied_cells(lines, broken)
    return Damage("a table is lost or flattened", [*after, *emptied] if emptied else ())


def placed(damage: Damage, text: str) -> tuple[Loss, ...]:
    """The losses by the lines of the rule's text, or none unless each has just one place in it."""
    texts = [line.strip() for line in text.split("\n")]
    wanted = {line.text.strip() for line in damage.after}
    if any(texts.count(line) != 1 for line in wanted):
        return ()
    return tuple(Loss(number, "text") for number, line in enumerate(texts, 1) if line in wanted)


def _lacks_its_table(line: Line, following: Line) -> bool:
    is_a_sentence = following.is_prose and not following.is_item and following.text.endswith(".")
    return bool(_ANNOUNCES_A_TABLE.search(line.text)) and is_a_sentence and ":" not in following.text


def _before_emptied_cells(lines: Sequence[Line], broken: Sequence[Line]) -> list[Line]:
    """The lead-ins and titles of cells that have lost the rest, if that is all the harm done to the table."""
    # The paragraph before the table is glued to its first cell.
    titles = list({line.number: line for line in broken if line.flattened}.values())
    bars = [line for line in broken if not line.flattened]
    lead_ins = [line for line, following in pairwise(lines) if following in bars and following.cells == ()]
    leading = all(line.cells is None and (line.is_heading or line.text.endswith(":")) for line in lead_ins)
    has_rows = any(line.cells for line in lines)
    if has_rows or len(lead_ins) < len(bars) or not leading or not all(map(_is_a_priced_title, titles)):
        return []
    return [*lead_ins, *titles]


def _is_a_priced_title(line: Line) -> bool:
    _, tagged, price = line.text.rpartition(") ")
    return bool(tagged and PRICE.fullmatch(price)) and heading_end(line.text) == len(line.text)
