"""Rules that have a frame of their own wherever they stand: stratagems, enhancements, FAQ and errata."""

import re
from collections.abc import Sequence
from typing import Any

from warlex.model.base import Mode, Place, RuleKind
from warlex.model.raw import RawRule, RawWeapon
from warlex.readers.html.page import Page
from warlex.readers.html.tree import classes, find, find_all, with_class, words
from warlex.readers.html.weapons import read_weapons
from warlex.readers.markup import Element, Line, Prose
from warlex.text.normalise import normalise

_TURNS = {"Your": "Your turn", "Enemy": "Opponent’s turn", "Either": "Either player’s turn"}
_UNIVERSAL: dict[str, Mode] = {
    "Core": "standard",
    "Boarding Actions": "boarding_actions",
    "Challenger": "mission",
}
_SECTION_NUMBER = re.compile(r" (\d\d(?:\.\d\d)*)$")
_CARD_PARTS = {f"str{edition}{part}": part for edition in (10, 11) for part in ("Name", "CP", "Type")}

is_card = with_class("str10Wrap", "str11Wrap")
is_question = with_class(
    "faqErrataSpoiler", "faqErrataStrat", "faqErrataColumns", "faq", "errata_H", "errata"
)


def raw_rule(kind: RuleKind, name: str | None, prose: Prose, place: Place, **fields: Any) -> RawRule:
    return RawRule(
        kind=kind,
        name=name,
        text=prose.text,
        flavour=prose.flavour,
        examples=prose.examples,
        notes=prose.notes,
        place=place,
        **fields,
    )


def numbered(title: Element) -> tuple[str, str | None]:
    """A heading's words and its section number."""
    text = words(title)
    has_number = any("h_number" in part.get("class", "") for part in title.iter())
    found = _SECTION_NUMBER.search(text) if has_number else None
    return (text[: found.start()], found[1]) if found else (text, None)


def is_stratagem(element: Element) -> bool:
    """The same card frames moves and abilities, which cost no CP."""
    return is_card(element) and any(find(element, name, "div") is not None for name in ("str10CP", "str11CP"))


def split_type(printed: str) -> tuple[str | None, str | None, Mode | None]:
    """The detachment and category in "Detachment – Category Stratagem", or the mode of a core one."""
    owner, _, category = (part.removesuffix("Stratagem").strip() for part in printed.partition(" – "))
    if owner in _UNIVERSAL:
        return None, category or None, _UNIVERSAL[owner]
    return owner or None, category or None, None


def read_card_rule(page: Page, card: Element, detachment: str | None = None) -> RawRule | None:
    """A stratagem, or a core rule in the same frame."""
    lines = page.lines(card, with_class(*_CARD_PARTS))
    parts = {
        _CARD_PARTS[name]: line.element
        for line in lines
        for name in classes(line.element) & _CARD_PARTS.keys()
    }
    if "Name" not in parts:
        return None
    name, number = numbered(parts["Name"])
    if not page.site.whole and is_last(card) and card.find(".//div[@class='str11Bg']") is None:
        page.leave_out(lines, f"{name} may be cut short by the end of the file, and is left out")
        return None
    prose, place = page.keep(lines), page.place(card)
    if "CP" not in parts:
        return raw_rule("core_rule", name, prose, place, number=number, mode=page.site.mode)
    label = words(parts["Type"]) if "Type" in parts else ""
    printed, category, mode = split_type(label)
    colours = " ".join(part.get("class", "") for part in (card, *parts.values()))
    return raw_rule(
        "stratagem",
        name,
        prose,
        place,
        cp=words(parts["CP"]).removesuffix("CP").strip() or None,
        category=category,
        label=label or None,
        number=number,
        turn=next((turn for colour, turn in _TURNS.items() if f"Color{colour}" in colours), None),
        **({"mode": mode} if mode else {"detachment": detachment or printed, "faction": page.site.faction}),
    )


def is_last(element: Element) -> bool:
    """Whether the file ends inside or just after an element."""
    return all(
        up.getnext() is None and not (up.tail or "").strip() for up in (element, *element.iterancestors())
    )


def read_enhancement(page: Page, title: Element, lines: Sequence[Line]) -> RawRule:
    """An enhancement, from the line with its name and points and the lines below that."""
    heading = re.fullmatch(r"(?:- )?(.*?) ?(?:([+-]?\d+) ?pts)?", " ".join(words(title).split()), re.DOTALL)
    name, points = heading.groups() if heading else ("", None)
    tags = [words(tag) for tag in find_all(title, "EnhUpgrade")]
    weapons: list[RawWeapon] = []
    for line in lines:
        if not line.text and "wTable" in classes(line.element):
            weapons += read_weapons(page, line.element)[0]
    return raw_rule(
        "enhancement",
        name.removesuffix("".join(tags)).strip() or None,
        page.keep(lines),
        page.place(parent if (parent := title.getparent()) is not None else title),
        faction=page.site.faction,
        points=points,
        label="".join(tags) or None,
        weapons=tuple(weapons),
    )


def read_questions(page: Page, lines: Sequence[Line], about: str | None, faction: str | None) -> None:
    """The FAQ and errata among some lines, which follow the rule that they are about."""
    title = None
    for line in lines:
        element, names = line.element, classes(line.element)
        if line.text or not is_question(element):
            continue
        if "errata_H" in names:
            title = words(element)
        elif names & {"faq", "errata"}:
            kind: RuleKind = "faq" if "faq" in names else "erratum"
            text = "\n".join(part.text for part in page.lines(element) if page.keep([part]))
            text = normalise(re.sub(r"(?m)^\| ([QA]:) \| (.*) \|$", r"\1 \2", text))
            name, place = (title if kind == "erratum" else None), page.place(element)
            page.add(
                RawRule(
                    kind=kind,
                    name=name,
                    text=text,
                    about=about,
                    faction=faction,
                    mode=page.site.mode,
                    place=place,
                )
            )
        else:
            inner = page.lines(element, lambda part: is_question(part) or _is_question_heading(part))
            read_questions(page, inner, about, faction)


_is_question_heading = with_class("faqErrataHead", "faqErrataColH")
