"""A rule as the evaluator holds it: its rows, whose it is, and what the player has said about it."""

from dataclasses import dataclass
from functools import cached_property

from warlex.model.base import RuleKind
from warlex.modifiers import Choice, Condition, Fact, Modifier, Omission, RuleModifiers
from warlex.modifiers.conditions import Formula, as_condition, atoms, conjuncts, every
from warlex.modifiers.facts import LASTING
from warlex.modifiers.rows import Side as RowSide
from warlex.play.applying.changes import change_of
from warlex.play.changes import Change
from warlex.play.table.units import Part, Side
from warlex.play.truth import Truth, granted
from warlex.text.normalise import fold

_SIDES: dict[Side, RowSide] = {"attacker": "attack", "target": "defence"}
_CRITICALS = {"critical_hit", "critical_wound"}
# A row that fails on one of these is about some other attack, which needs no saying.
_OTHER_ATTACKS = {
    *LASTING,
    *_CRITICALS,
    "weapon_has_rule",
    "shooting_phase",
    "mortal_wound",
    "option",
    "rolled",
    "attached",
}


def facts_in(condition: Condition) -> set[str]:
    return {atom.fact for atom in atoms(condition) if isinstance(atom, Fact)}


@dataclass(frozen=True, eq=False)
class Line:
    """A row, or an omission that may concern an attack. `when` includes the row's activation and option."""

    when: Condition
    row: Modifier | None
    omission: Omission | None = None

    @cached_property
    def selectors(self) -> tuple[Condition, ...]:
        """The parts of its condition that say which attacks it is about."""
        return tuple(each for each in conjuncts(self.when) if facts_in(each) <= _OTHER_ATTACKS)

    @cached_property
    def parts(self) -> tuple[Condition, ...]:
        """All the parts, with those first."""
        return tuple(sorted(conjuncts(self.when), key=lambda each: each not in self.selectors))

    @cached_property
    def change(self) -> Change | None:
        return change_of(self.row) if self.row else None


@dataclass(frozen=True, eq=False)
class Script:
    """A rule's rows, with what is worked out from them once."""

    flat: RuleModifiers
    # The words that the spans point into. A corpus without text has none.
    text: str = ""

    @cached_property
    def lines(self) -> dict[Side, tuple[Line, ...]]:
        return {side: self._lines(row_side) for side, row_side in _SIDES.items()}

    @cached_property
    def facts(self) -> set[str]:
        return {fact for lines in self.lines.values() for line in lines for fact in facts_in(line.when)}

    @cached_property
    def asks_for_criticals(self) -> bool:
        return not _CRITICALS.isdisjoint(self.facts)

    @property
    def is_personal(self) -> bool:
        """Whether some row reaches only the model that has the rule."""
        return "bearer" in self.facts

    @cached_property
    def left_out(self) -> tuple[str, ...]:
        """The reasons for the omissions of which nothing is known, such as a hole in the source."""
        return tuple(
            dict.fromkeys(each.reason for each in self.flat.omissions if not (each.row or each.only_when))
        )

    def quoted(self, span: tuple[int, int] | None) -> str | None:
        words = " ".join(self.text[slice(*span)].split()) if span else ""
        return f"‘{words}’" if words else None

    def _lines(self, side: RowSide) -> tuple[Line, ...]:
        lines = [Line(_whole_condition(row), row) for row in self.flat.modifiers if row.side == side]
        for each in self.flat.omissions:
            if each.row and each.row.side == side:
                lines.append(Line(_whole_condition(each.row), each.row, each))
            elif side in each.only_when:
                lines.append(Line(each.only_when[side], None, each))
        return tuple(lines)


@dataclass(slots=True, eq=False)
class Clause:
    """One rule on one side of an attack."""

    script: Script
    kind: RuleKind
    side: Side
    # The parts of the unit that have the rule; None where that follows from whom the rule can be given to.
    parts: tuple[Part, ...] | None = None
    # Why it waits to be used, where that follows from the army and not from the rule's words.
    gate: str | None = None
    used: bool = False
    assumed: bool = False
    # The options that the player picks, as folded names or numbers.
    options: tuple[str, ...] = ()
    # It defines an ability of the attacking weapon.
    of_weapon: bool = False

    def settled(self, truth: Truth) -> Truth:
        return granted(truth, "unknown") if self.assumed else truth

    def picks(self, choice: Choice) -> list[str]:
        return [
            option
            for number, option in enumerate(choice.options, 1)
            if fold(option) in self.options or str(number) in self.options
        ]

    @property
    def number(self) -> int | None:
        """The result of the rule's roll, or whatever else it counts."""
        return next((int(each) for each in self.options if each.isdecimal() and len(each) <= 2), None)


def _whole_condition(row: Modifier) -> Condition:
    use: Formula = row.need is None or Fact("used", value=row.need)
    option: Formula = row.option is None or Fact("option", value=row.option)
    return as_condition(every((row.when, use, option)))
