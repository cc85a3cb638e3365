"""What reading, pricing and checking a list have to say."""

from dataclasses import dataclass, field
from typing import Literal

ProblemKind = Literal[
    "points_limit", "unit_limit", "unit_size", "wargear", "enhancement", "leader", "warlord", "detachment",
    "faction",
]  # fmt: skip
# These are never problems: a line that is not understood, a name, and a price.
Kind = ProblemKind | Literal["line", "name", "price"]


@dataclass(frozen=True)
class Finding:
    """A problem, a thing that could not be judged, or a note. `unit` is None for the army as a whole."""

    kind: Kind
    message: str
    unit: str | None = None
    rule_id: str | None = None
    line: int | None = None

    def __str__(self) -> str:
        place = ", ".join(filter(None, (self.unit, f"line {self.line}" if self.line else None)))
        text = f"{place}: {self.message}" if place else self.message
        return f"{text[:1].upper()}{text[1:]}" + (f" ({self.rule_id})." if self.rule_id else ".")


@dataclass
class Findings:
    """Collects findings. A view from `about` shares its lists, and fills in the unit and its line."""

    problems: list[Finding] = field(default_factory=list)
    unchecked: list[Finding] = field(default_factory=list)
    notes: list[Finding] = field(default_factory=list)
    unit: str | None = None
    line: int | None = None

    def about(self, unit: str | None, line: int | None) -> "Findings":
        return Findings(self.problems, self.unchecked, self.notes, unit, line)

    def problem(self, kind: ProblemKind, message: str, rule_id: str | None) -> None:
        """A problem must name the rule that it breaks. Without one, it cannot be judged."""
        if rule_id is None:
            self.doubt(kind, f"{message}, but the snapshot lacks the rule on that")
        else:
            self.problems.append(Finding(kind, message, self.unit, rule_id, self.line))

    def doubt(self, kind: Kind, message: str, rule_id: str | None = None, line: int | None = None) -> None:
        self.unchecked.append(Finding(kind, message, self.unit, rule_id, line or self.line))

    def note(self, kind: Kind, message: str, line: int | None = None) -> None:
        self.notes.append(Finding(kind, message, self.unit, None, line or self.line))

    def near_name(self, written: str, meant: str, line: int | None = None) -> None:
        self.note("name", f"‘{written}’ is taken to mean {meant}", line)
