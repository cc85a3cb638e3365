"""The cells of stat lines and weapon tables, as numbers and dice."""

import re
from dataclasses import dataclass, field

from warlex.link.findings import Findings
from warlex.lower.values import parse_quantity
from warlex.model.base import Place
from warlex.model.values import Dice
from warlex.text.memory import remembered
from warlex.text.normalise import tidy

_NUMBER = re.compile(r'(?P<number>[-+]?[0-9]{1,5})(?P<unit>\+?"?)(?P<star>\**)')
_NO_VALUE = ("-", "n/a")


@remembered(1 << 12)
def _plain(cell: str) -> str:
    """A cell without spaces, and with one spelling of dashes and inch marks."""
    return re.sub("''|’’", '"', tidy(cell).replace("–", "-").replace(" ", ""))


@remembered(1 << 10)
def _bare_number(text: str) -> int | None:
    """The value of a cell that says nothing more, as most do."""
    match = _NUMBER.fullmatch(text)
    return int(match["number"]) if match and not match["star"] and match["unit"] != '+"' else None


def is_no_value(cell: str) -> bool:
    """Whether a cell says that there is no such value, as a dash does."""
    return _plain(cell).lower() in _NO_VALUE


@dataclass
class Cells:
    """Reads the cells of one row. `printed` gathers those that say more than their value."""

    findings: Findings
    place: Place
    printed: dict[str, str] = field(default_factory=dict)

    def number(self, name: str, cell: str | None) -> int | None:
        if not (text := _plain(cell or "")):
            return None
        if (number := _bare_number(text)) is not None:
            return number
        match = _NUMBER.fullmatch(text)
        self.printed[name] = text if match else tidy(cell or "")
        if match:
            return int(match["number"])
        if not is_no_value(text):
            self.findings.warn("unreadable_value", f"{name} is {cell!r}, which is no known value", self.place)
        return None

    def quantity(self, name: str, cell: str | None) -> int | Dice | None:
        text = _plain(cell or "")
        dice = parse_quantity(text.rstrip("*")) if "d" in text.lower() else None
        if dice is None:
            return self.number(name, cell)
        if text.endswith("*"):
            self.printed[name] = text
        return dice
