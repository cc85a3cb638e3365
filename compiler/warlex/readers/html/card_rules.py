"""The rules on a datasheet card, by the heading that they stand under."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from warlex.model.base import RuleKind
from warlex.model.raw import RawReference, RawRule
from warlex.readers.conventions import (
    composition_text,
    group_footnotes,
    is_no_option,
    make_rule,
    option_prose,
)
from warlex.readers.html.page import Page
from warlex.readers.markup import Element, Line, Prose, prose_of
from warlex.text.normalise import tidy

_LISTS = {"LEADER": "leads", "SUPPORT": "supports", "LED BY": "led_by", "SUPPORTED BY": "led_by"}
_LISTED = {
    "CORE": "core_abilities",
    "CORE ABILITIES": "core_abilities",
    "FACTION": "army_rules",
    "ARMY RULES": "army_rules",
}
_BARE_LEAD_IN = re.compile(
    r"This \w+ can be (?:attached to|led by|supported by) the following units?:?", re.IGNORECASE
)
_LOADOUT = re.compile(r"(?! *- ).*\bequipped with")
_LISTED_LINE = re.compile(rf"(?:\| )?({'|'.join(_LISTED)})(?::| \|) (.*?)(?: \|)?")


@dataclass
class CardRules:
    """Collects a card's rules, and the names that it lists, by the field of the datasheet that holds them."""

    page: Page
    card: Element
    rules: list[RawRule] = field(default_factory=list)
    lists: dict[str, list[RawReference]] = field(default_factory=dict)

    def read(self, label: str | None, lines: list[Line]) -> None:
        """Read one box, or one run of lines, under a heading."""
        heading = (label or "").upper()
        lines = [line for line in lines if not self._listed(line)]
        if not lines:
            return
        if heading == "WARGEAR OPTIONS":
            self._options(label, lines)
        elif heading == "UNIT COMPOSITION":
            self._composition(label, lines)
        elif heading in _LISTS:
            self._attachment(heading, lines)
        elif heading.startswith("DAMAGED"):
            self._add("damaged", label, label, lines)
        elif heading == "TRANSPORT":
            self._add("transport", None, label, lines)
        else:
            self._ability(label, lines)

    def _add(
        self,
        kind: RuleKind,
        name: str | None,
        label: str | None,
        lines: Sequence[Line],
        text: str | None = None,
    ) -> None:
        prose = self.page.keep(lines)
        if not prose.text and not name and self.rules:
            # A designer's note in a box of its own is about the rule above.
            above = self.rules[-1]
            aside = {"notes": above.notes + prose.notes, "examples": above.examples + prose.examples}
            self.rules[-1] = above.model_copy(update=aside)
            return
        place = self.page.place(_holder(lines), lines)
        only_in = self.page.filters.only_in(lines[0].element, self.card, detachments=True)
        prose = replace(prose, text=text or prose.text)
        self.rules.append(
            make_rule(kind, name, prose, place, label=label, only_in=only_in, incomplete=not prose.text)
        )

    def _refer(self, to: str, name: str, line: Line, only_in: tuple[str, ...]) -> None:
        self.page.keep([line])
        place = self.page.place(line.element, [line])
        self.lists.setdefault(to, []).append(RawReference(name=tidy(name), only_in=only_in, place=place))

    def _listed(self, line: Line) -> bool:
        found = _LISTED_LINE.fullmatch(line.text)
        if found:
            only_in = self.page.filters.only_in(line.element, self.card)
            for name in filter(str.strip, re.split(r"[,;](?![^(]*\))", found[2])):
                self._refer(_LISTED[found[1]], name, line, only_in)
        return bool(found)

    def _ability(self, label: str | None, lines: list[Line]) -> None:
        """An ability opens with its name in bold, or else is named by its heading."""
        first = lines[0]
        named = re.match(rf"({re.escape(first.lead.rstrip(': '))}(?: \([^()]*\))*) ?: ?", first.text)
        if first.lead and named and prose_of([first]).text:
            first.text = first.text[named.end() :]
            self.page.keep([first])
            self._add("ability", tidy(named[1]), label, lines)
        else:
            self._add("ability", None if label and label.endswith("ABILITIES") else label, label, lines)

    def _composition(self, label: str | None, lines: list[Line]) -> None:
        starts = (index for index, line in enumerate(lines) if _LOADOUT.match(line.text))
        loadout = next(starts, len(lines))
        if loadout:
            rows = map(_unindented, _items(lines[:loadout]))
            self._add("composition", None, label, lines[:loadout], composition_text(rows))
        if lines[loadout:]:
            self._add("loadout", None, label, lines[loadout:])

    def _attachment(self, heading: str, lines: list[Line]) -> None:
        """A list of units, and whatever else the box says of attaching to them."""
        items = [index for index, line in enumerate(lines) if line.text.startswith("- ")]
        start = items[0] if items else 0
        end = next((index for index in range(start, len(lines)) if index not in items), len(lines))
        self.lists.setdefault(_LISTS[heading], [])
        for line in lines[start:end]:
            self._refer(
                _LISTS[heading],
                line.text[2:].rstrip("* "),
                line,
                self.page.filters.only_in(line.element, self.card),
            )
        if all(_BARE_LEAD_IN.fullmatch(line.text) for line in lines[:start]):
            self.page.skip(lines[:start])
            lines = lines[end:]
        if lines:
            self._add("leader", None, heading, lines)

    def _options(self, label: str | None, lines: list[Line]) -> None:
        options = list(_items(lines))
        texts = [option_prose(Prose(_unindented(option))).text for option in options]
        for group in group_footnotes(texts):
            own = [line for index in group for line in options[index]]
            if is_no_option(texts[group[0]]):
                self.page.skip(own)
            else:
                self._add("wargear_option", None, label, own, "\n".join(texts[index] for index in group))


def _items(lines: list[Line]) -> Iterator[list[Line]]:
    """Each outermost item or paragraph, with the list under it."""
    item: list[Line] = []
    for line in lines:
        nested = line.text.startswith("  ")
        if item and not nested:
            yield item
            item = []
        item.append(line)
    yield item


def _unindented(item: list[Line]) -> str:
    """An item's text as if it stood alone, outside its list."""
    return re.sub("(?m)^  ", "", prose_of(item).text.removeprefix("- "))


def _holder(lines: Sequence[Line]) -> Element:
    """The smallest element that holds all the lines."""
    paths = [[*reversed(list(line.element.iterancestors())), line.element] for line in lines]
    shared: list[Element] = [level[0] for level in zip(*paths, strict=False) if len(set(level)) == 1]
    return shared[-1]
