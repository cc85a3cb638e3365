"""Rules that have a frame of their own wherever they stand: stratagems, enhancements, FAQ and errata."""

import re
from collections.abc import Sequence
from typing import Any

from warlex.model.base import Mode, RuleKind
from warlex.model.raw import RawRule, RawWeapon
from warlex.readers.conventions import SHARED_STRATAGEMS, make_rule, split_stratagem_type
from warlex.readers.html.page import Page
from warlex.readers.html.tree import classes, find, with_class, words
from warlex.readers.html.weapons import read_weapons
from warlex.readers.markup import Element, Line
from warlex.text.normalise import fold, normalise, tidy

_TURNS = {"Your": "Your turn", "Enemy": "Opponent’s turn", "Either": "Either player’s turn"}
_SECTION_NUMBER = re.compile(r" (\d\d(?:\.\d\d)*)$")
_POINTS = re.compile(r"([+-]?\d+) ?pts$")
_QUESTION_ROW = re.compile(r"^\| ([QA]:) \| (.*) \|$")
_CARD_PARTS = {f"str{edition}{part}": part for edition in (10, 11) for part in ("Name", "CP", "Type")}

_is_question_heading = with_class("faqErrataHead", "faqErrataColH")
is_card = with_class("str10Wrap", "str11Wrap")
is_question = with_class(
    "faqErrataSpoiler", "faqErrataStrat", "faqErrataColumns", "faq", "errata_H", "errata"
)


def numbered(title: Element) -> tuple[str, str | None]:
    """A heading's words and its section number."""
    text = words(title)
    has_number = any("h_number" in part.get("class", "") for part in title.iter())
    found = _SECTION_NUMBER.search(text) if has_number else None
    return (text[: found.start()], found[1]) if found else (text, None)


def is_stratagem(element: Element) -> bool:
    """The same card frames moves and abilities, which cost no CP."""
    return is_card(element) and "CP" in card_parts(element)


def split_type(printed: str) -> tuple[str | None, str | None, Mode | None]:
    """The detachment and category in "Detachment – Category Stratagem", or the mode of a core one."""
    owner, category = split_stratagem_type(printed)
    mode = SHARED_STRATAGEMS.get(fold(owner))
    return None if mode else owner or None, category, mode


def card_parts(card: Element) -> dict[str, Element]:
    """A card's Name, CP and Type, of those that it has."""
    return {
        _CARD_PARTS[name]: div for div in card.iter("div") for name in classes(div) if name in _CARD_PARTS
    }


def read_card_rule(page: Page, card: Element) -> RawRule | None:
    """A stratagem, or a core rule in the same frame."""
    parts = card_parts(card)
    lines = page.lines(card, lambda part: part in parts.values() or is_question(part))
    if "Name" not in parts:
        return None
    name, number = numbered(parts["Name"])
    if page.is_cut(card):
        page.leave_out(lines, f"{name} is cut short by the end of the file, and is left out")
        return None
    fields = _stratagem_fields(page, card, parts) if "CP" in parts else {"mode": page.site.core_mode}
    kind: RuleKind = "stratagem" if "CP" in parts else "core_rule"
    rule = make_rule(kind, name, page.keep(lines), page.place(card), number=number, **fields)
    read_questions(page, lines, name, rule.faction)
    return rule


def _stratagem_fields(page: Page, card: Element, parts: dict[str, Element]) -> dict[str, Any]:
    label = words(parts["Type"]) if "Type" in parts else ""
    detachment, category, mode = split_type(label)
    colours = " ".join(part.get("class", "") for part in (card, *parts.values()))
    return {
        "cp": words(parts["CP"]).removesuffix("CP").strip() or None,
        "category": category,
        "label": label or None,
        "turn": next((turn for colour, turn in _TURNS.items() if f"Color{colour}" in colours), None),
        "mode": mode or page.site.mode,
        "faction": None if mode else page.site.faction,
        "detachment": detachment,
    }


def tagged_name(title: Element) -> tuple[str, str | None]:
    """An enhancement's title without the badge that marks an Upgrade, and the badge's word."""
    badge = find(title, "EnhUpgrade", "span")
    if badge is None:
        return words(title), None
    before, _, after = words(title).rpartition(words(badge) or " ")
    return tidy(before + after), words(badge).capitalize() or None


def read_enhancement(page: Page, title: Element, lines: Sequence[Line]) -> RawRule:
    """An enhancement, from the line with its name and points and the lines below that."""
    name, tag = tagged_name(title)
    points = _POINTS.search(name)
    weapons: list[RawWeapon] = []
    for line in lines:
        if not line.text and "wTable" in classes(line.element):
            weapons += read_weapons(page, line.element)[0]
    return make_rule(
        "enhancement",
        name[: points.start() if points else None].removeprefix("- ").strip(),
        page.keep(lines),
        page.place(parent if (parent := title.getparent()) is not None else title),
        faction=page.site.faction,
        points=points[1] if points else None,
        label=tag,
        weapons=tuple(weapons),
    )


def read_questions(page: Page, lines: Sequence[Line], about: str | None, faction: str | None) -> None:
    """The FAQ and errata among some lines, which follow the rule that they are about."""
    for element in (line.element for line in lines if not line.text and is_question(line.element)):
        if classes(element) & {"faq", "errata"}:
            page.add(_question(page, element, about, faction))
        elif "errata_H" not in classes(element):
            inner = page.lines(element, lambda part: is_question(part) or _is_question_heading(part))
            read_questions(page, inner, about, faction)


def _question(page: Page, element: Element, about: str | None, faction: str | None) -> RawRule:
    lines = page.lines(element)
    page.keep(lines)
    # An answer's examples stay in its text, so the lines are not sorted as a rule's are.
    text = normalise("\n".join(_QUESTION_ROW.sub(r"\1 \2", line.text) for line in lines))
    title = element.getprevious()
    return RawRule(
        kind="faq" if "faq" in classes(element) else "erratum",
        name=words(title) if title is not None and "errata_H" in classes(title) else None,
        text=text,
        about=about,
        faction=faction,
        mode=page.site.mode if faction else page.site.core_mode,
        place=page.place(element),
    )
