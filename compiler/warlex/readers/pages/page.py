"""One page as it is being read: what became of each line, and its diagnostics."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from warlex.model.base import Place, Tally
from warlex.readers.files import InputFile
from warlex.readers.pages.lines import Line, read_lines
from warlex.text.diagnostics import Diagnostic, InputError, Severity

Outcome = Literal["boilerplate", "kept", "reported"]
# Where several paragraphs share a line, the line counts as the last of these that any of them is.
_OUTCOMES: tuple[Outcome, ...] = ("boilerplate", "kept", "reported")
_SHORTEST_PARAGRAPH = 5
LARGEST_PAGE = 4_000_000
LONGEST_LINE = 20_000


class LineOutcome(NamedTuple):
    """What became of a line. `why` is the name of the boilerplate or the code of the diagnostic."""

    outcome: Outcome
    why: str | None = None


class Page:
    """The lines of a file, and whether each was kept, skipped or reported."""

    def __init__(self, file: InputFile) -> None:
        self.file = file
        if len(file.text) > LARGEST_PAGE:
            raise InputError(
                file.path, f"it has over {LARGEST_PAGE:,} characters, far more than any rules page"
            )
        if max(map(len, file.text.split("\n"))) > LONGEST_LINE:
            raise InputError(
                file.path, f"it has a line of over {LONGEST_LINE:,} characters, unlike any rules page"
            )
        self.lines = read_lines(file.text)
        self.text = "\n".join(line.text for line in self.lines)
        self.outcomes: dict[int, LineOutcome] = {}
        self.diagnostics: list[Diagnostic] = []

    @property
    def breaks_off(self) -> bool:
        """Whether the file ends in the middle of a paragraph."""
        last = self.lines[-1]
        ends_sentence = last.text.rstrip("’)").endswith((".", "!", "?", ":"))
        return last.is_prose and not (
            last.flattened or last.is_item or ends_sentence or len(last.text) < _SHORTEST_PARAGRAPH
        )

    def keep(self, lines: Sequence[Line]) -> Place:
        """Count lines as a record's, and give that record's place."""
        self._set_outcome(lines, LineOutcome("kept"))
        numbers = [line.number for line in lines]
        return self.file.place(min(numbers), max(numbers))

    def skip(self, lines: Iterable[Line], boilerplate: str) -> None:
        self._set_outcome(lines, LineOutcome("boilerplate", boilerplate))

    def report(self, lines: Sequence[Line], code: str, message: str, severity: Severity = "warning") -> None:
        """Leave lines out, and say so."""
        if lines:
            self._set_outcome(lines, LineOutcome("reported", code))
            self.add_diagnostic(lines[0].number, code, message, severity)

    def report_unread(self, lines: Sequence[Line]) -> None:
        if lines:
            more = f" (to line {lines[-1].number})" if lines[-1].number != lines[0].number else ""
            self.report(lines, "unread_text", f"text that belongs to no record: {lines[0].text[:60]!r}{more}")

    def add_diagnostic(
        self, line: int | None, code: str, message: str, severity: Severity = "warning"
    ) -> None:
        self.diagnostics.append(self.diagnostic(line, code, message, severity))

    def diagnostic(
        self, line: int | None, code: str, message: str, severity: Severity = "warning"
    ) -> Diagnostic:
        return Diagnostic(severity=severity, code=code, message=message, path=self.file.path, line=line)

    def close(self) -> Tally:
        """Report any line that nothing has claimed, and count them all."""
        for line in self.lines:
            if line.number not in self.outcomes:
                self.report_unread([line])
        total = self.file.text.removesuffix("\n").count("\n") + 1
        for number in range(1, total + 1):
            self.outcomes.setdefault(number, LineOutcome("boilerplate", "blank line"))
        counts = Counter(found.outcome for found in self.outcomes.values())
        return Tally(
            unit="lines",
            read=total,
            kept=counts["kept"],
            boilerplate=counts["boilerplate"],
            reported=counts["reported"],
        )

    def _set_outcome(self, lines: Iterable[Line], found: LineOutcome) -> None:
        for line in lines:
            known = self.outcomes.get(line.number)
            if known is None or _OUTCOMES.index(found.outcome) > _OUTCOMES.index(known.outcome):
                self.outcomes[line.number] = found
