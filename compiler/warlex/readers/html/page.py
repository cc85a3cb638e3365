"""A page being read: what has been found in it, and what became of each line of its text."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from warlex.model.base import Edition, Mode, Place, Tally
from warlex.model.raw import RawDetachment, RawRule
from warlex.readers.files import InputFile
from warlex.readers.html.filters import Filters
from warlex.readers.html.tree import Locators, find_all, inside
from warlex.readers.markup import Element, Line, Prose, lines_of, prose_of, source_lines
from warlex.text.diagnostics import Diagnostic, Severity
from warlex.text.normalise import fold

# The parser stops counting lines here.
_LAST_LINE = 65535


@dataclass(frozen=True)
class Site:
    """Where on the site a page is from."""

    edition: Edition | None
    mode: Mode
    heading: str
    faction: str | None
    # False for a piece cut out of a page.
    whole: bool

    @property
    def core_mode(self) -> Mode:
        """A patrol's pages quote the ordinary core rules; only Combat Patrol's own rules page differs."""
        return "standard" if self.faction else self.mode


class Page:
    """Hands out lines of text. Those that nobody keeps or skips are reported at the end."""

    def __init__(self, file: InputFile, root: Element, site: Site, cards: list[Element]) -> None:
        self.file = file
        self.root = root
        self.site = site
        self.cards = cards
        self.rules: list[RawRule] = []
        self.detachments: dict[str, RawDetachment] = {}
        self.diagnostics: list[Diagnostic] = []
        self._locators = Locators(root)
        self._open: dict[Line, None] = {}
        self._seen: set[tuple[str | None, ...]] = set()
        self._kept = self._skipped = self._reported = 0

    @cached_property
    def filters(self) -> Filters:
        return Filters(self.root, self.file.text)

    def lines(self, element: Element, apart: Callable[[Element], bool] | None = None) -> list[Line]:
        return self.track(lines_of(element, apart))

    def body(self, apart: Callable[[Element], bool]) -> list[Line]:
        """The lines between the page's heading and its footer."""
        navigation: set[Element] = set()
        if (heading := self.root.find(".//h1")) is not None:
            navigation.add(heading)
            navigation.update(
                *(up.itersiblings(preceding=True) for up in (heading, *heading.iterancestors()))
            )
        if (footer := next(iter(find_all(self.root, "author")), None)) is not None:
            navigation.update(*(up.itersiblings() for up in footer.iterancestors()))
        lines = self.lines(self.root, lambda element: element in navigation or apart(element))
        # Browsers and advertisers add words of their own after the footer.
        end = source_lines(footer)[1] if footer is not None else _LAST_LINE
        outside = {line for line in lines if line.element in navigation or end < line.first < _LAST_LINE}
        self.skip(outside)
        return [line for line in lines if line not in outside]

    def track(self, lines: list[Line]) -> list[Line]:
        self._open.update((line, None) for line in lines if line.text)
        return lines

    def keep(self, lines: Sequence[Line]) -> Prose:
        self._kept += self._close(lines)
        return prose_of(lines)

    def count(self, kept: int = 0, boilerplate: int = 0, reported: int = 0) -> None:
        """Count text that was not handed out as lines."""
        self._kept += kept
        self._skipped += boilerplate
        self._reported += reported

    def absorb(self, tally: Tally, diagnostics: Iterable[Diagnostic], line: int) -> None:
        """Add the counts and diagnostics of a part that starts at `line` and was read on its own."""
        self.count(tally.kept, tally.boilerplate, tally.reported)
        for found in diagnostics:
            self.warn(found.code, found.message, line + (found.line or 1) - 1, found.severity)

    def skip(self, lines: Iterable[Line]) -> None:
        """Name lines as boilerplate: navigation, headings and the site's own help."""
        self._skipped += self._close(lines)

    def leave_out(self, lines: Sequence[Line], message: str) -> None:
        """Report lines that are understood, but are no part of the corpus."""
        if lines:
            self._reported += self._close(lines)
            self.warn("left_out", message, lines[0].first, "info")

    def _close(self, lines: Iterable[Line]) -> int:
        before = len(self._open)
        for line in lines:
            self._open.pop(line, None)
        return before - len(self._open)

    def warn(self, code: str, message: str, line: int | None = None, severity: Severity = "warning") -> None:
        self.diagnostics.append(
            Diagnostic(severity=severity, code=code, message=message, path=self.file.path, line=line)
        )

    def place(self, element: Element, lines: Sequence[Line] = (), heading: bool = False) -> Place:
        """The place of an element, of some lines inside it, or of a heading and the lines that follow it."""
        first, last = source_lines(element)
        if lines:
            first, last = first if heading else lines[0].first, max(line.last for line in lines)
        return self.place_at(self._locators.path(element), first, last)

    def place_at(self, locator: str, first: int, last: int) -> Place:
        if last >= _LAST_LINE:
            return self.file.place(None, None, locator)
        return self.file.place(first, max(first, last), locator)

    def is_cut(self, element: Element) -> bool:
        """Whether the file ends inside an element."""
        if self.site.whole or self.file.text.rstrip().endswith("</div>"):
            return False
        outward = (element, *element.iterancestors())
        return all(up.getnext() is None and not (up.tail or "").strip() for up in outward)

    def add(self, rule: RawRule) -> None:
        """Keep a rule, once: a page shows many in its body and again in a tooltip."""
        key = (
            rule.kind,
            fold(rule.name or ""),
            rule.text,
            rule.mode,
            rule.faction,
            fold(rule.detachment or ""),
        )
        if key not in self._seen:
            self._seen.add(key)
            self.rules.append(rule)

    def detachment(self, name: str, element: Element, place: Place | None = None) -> RawDetachment | None:
        """The detachment that an element belongs to, recorded from the first such element."""
        if fold(name) not in self.detachments and self.site.faction:
            self.detachments[fold(name)] = self.filters.detachment(
                RawDetachment(
                    name=name,
                    faction=self.site.faction,
                    mode=self.site.mode,
                    place=place or self.place(element),
                ),
                element,
            )
        return self.detachments.get(fold(name))

    def mode_of(self, detachment: str | None, element: Element, place: Place | None = None) -> Mode:
        """The mode of a rule, from its detachment or else from the element that shows it."""
        if known := detachment and self.detachment(detachment, element, place):
            return known.mode
        return "boarding_actions" if inside(element, "sShowBoardingActions") else self.site.mode

    def finish(self) -> tuple[tuple[RawRule, ...], tuple[RawDetachment, ...]]:
        """Report the text that nothing claimed, and give the rules and detachments."""
        for _, run in groupby(list(self._open), key=lambda line: line.first):
            lines = list(run)
            self._reported += self._close(lines)
            text = " ".join(line.text for line in lines)
            where = self._locators.path(lines[0].element)
            self.warn(
                "unclaimed_text",
                f"text that belongs to no record: {text[:120]!r} (at {where})",
                lines[0].first,
            )
        return tuple(self.rules), tuple(self.detachments.values())

    def tally(self) -> Tally:
        return Tally(
            unit="elements",
            read=self._kept + self._skipped + self._reported + len(self._open),
            kept=self._kept,
            boilerplate=self._skipped,
            reported=self._reported,
        )
