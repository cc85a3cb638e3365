"""The diagnostics of linking, and the choice between sources that disagree."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from warlex.model.base import Place
from warlex.text.diagnostics import Diagnostic, Severity

T = TypeVar("T")


def where(place: Place) -> str:
    """A place as messages name it."""
    return f"{place.path}:{place.first_line}" if place.first_line else place.path


@dataclass(slots=True)
class Findings:
    """Adds diagnostics about one record, which messages call `title`, to those of its snapshot."""

    diagnostics: list[Diagnostic]
    record_id: str
    title: str

    def part(self, name: str, record_id: str | None = None) -> "Findings":
        """The findings of a weapon, model or rule of this record."""
        return Findings(self.diagnostics, record_id or self.record_id, f"{self.title}, {name}")

    def warn(self, code: str, message: str, place: Place) -> None:
        self._add("warning", code, message, place)

    def inform(self, code: str, message: str, place: Place) -> None:
        self._add("info", code, message, place)

    def attach(self, diagnostics: Iterable[Diagnostic], place: Place) -> None:
        """Attach the diagnostics of a reader or of the parser to this record."""
        for found in diagnostics:
            missing = {} if found.path else {"path": place.path, "line": place.first_line}
            self.diagnostics.append(found.model_copy(update={"record_id": self.record_id, **missing}))

    def pick(
        self,
        field: str,
        values: Sequence[tuple[T | None, Place]],
        *,
        key: Callable[[T], Hashable] = lambda value: value,
        show: Callable[[T], str] = str,
    ) -> T | None:
        """The first known value, from sources in order of preference. Any other is reported with it."""
        if len(values) == 1:
            return values[0][0]
        known = [(value, place) for value, place in values if value is not None]
        if len(known) > 1:
            competing = {key(value): (value, place) for value, place in reversed(known)}
            kept, kept_place = competing.pop(key(known[0][0]))
            for value, place in competing.values():
                sides = f"{show(kept)} in {where(kept_place)} (preferred) but {show(value)} in {where(place)}"
                self.warn("conflict", f"{field}: {sides}", place)
        return known[0][0] if known else None

    def _add(self, severity: Severity, code: str, message: str, place: Place) -> None:
        self.diagnostics.append(
            Diagnostic(
                severity=severity,
                code=code,
                message=f"{self.title}: {message}",
                path=place.path,
                line=place.first_line,
                record_id=self.record_id,
            )
        )


def listed(values: Iterable[object]) -> str:
    """Values as a message lists them."""
    return ", ".join(sorted(map(str, values))) or "none"
