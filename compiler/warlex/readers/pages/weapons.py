"""The weapon tables: doubled rows, and abilities that may have lost their brackets."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from warlex.model.raw import RawWeapon
from warlex.model.values import WEAPON_ABILITY_NAMES
from warlex.readers.conventions import split_profile
from warlex.readers.pages.lines import Line
from warlex.readers.pages.page import Page

_QUANTITY = r"(?:\d*d\d(?:\+\d+)?|\d+)"
_TARGETS = r"[a-z][a-z /’-]{0,60}?"
_WITH_VALUE = {
    "anti": rf"anti-{_TARGETS} ?\d\+",
    "blast": rf"blast(?: {_QUANTITY})?",
    **{name: rf"{name} {_QUANTITY}" for name in ("cleave", "melta", "rapid fire", "sustained hits")},
}
_CORE_ABILITIES = [_WITH_VALUE.get(name, name) for name in WEAPON_ABILITY_NAMES]
# Abilities that are also words with which a weapon's or a profile's name may end.
_ALSO_NOUNS = ("assault", "blast", "heavy", "lance", "pistol", "psychic", "torrent")
_BRACKETED = re.compile(r"(.+?) ?\[([^\[\]]*)\]")
_LONGEST_NAME = 300
Kind = Literal["ranged", "melee"]


@dataclass(frozen=True)
class Row:
    """A weapon's row, whose first cell has yet to be split into name and abilities."""

    line: Line
    kind: Kind
    title: str
    numbers: Sequence[str]
    dice: str | None


@dataclass(frozen=True)
class Evidence:
    """Text in which weapons' names stand without their abilities, and whether the page explains Lance."""

    names: str
    explains_lance: bool


def table_kind(line: Line) -> Kind | None:
    """The kind of weapon, if the line is a weapon table's header."""
    header = re.match(r"(?:\| )?(RANGED|MELEE) WEAPONS(?:$| \|| RANGE)", line.text, re.IGNORECASE)
    return None if not header else "ranged" if header[1].upper() == "RANGED" else "melee"


def read_rows(page: Page, lines: Sequence[Line]) -> tuple[list[Row], list[Line]]:
    """The weapons' rows, and the other lines among and after them."""
    rows: list[Row] = []
    others: list[Line] = []
    kind: Kind = "ranged"
    for line in lines:
        cells = line.cells or ()
        dice = cells[0] if len(cells) == 8 and re.fullmatch(r"\d(?:-\d|\+)?", cells[0]) else None
        if header := table_kind(line):
            kind = header
            page.skip([line], "heading")
        elif (len(cells) == 7 or dice) and len(cells[-7]) < _LONGEST_NAME:
            rows.append(Row(line, kind, cells[-7], cells[-6:], dice))
        else:
            others.append(line)
    titles = {row.title for row in rows}
    rest = []
    for line in others:
        if line.cells == () or (line.cells[-1] if line.cells else line.text) in titles:
            page.skip([line], "doubled weapon row")
        elif line.cells:
            page.report([line], "weapon_row_unread", f"a weapon's row lacks some numbers: {line.text[:80]!r}")
        else:
            rest.append(line)
    return rows, rest


def read_weapons(
    page: Page, rows: Sequence[Row], own_abilities: Iterable[str], wargear: str
) -> list[RawWeapon]:
    """`own_abilities` are those that the datasheet defines; `wargear` is its options and loadouts."""
    bracketed = any(_BRACKETED.fullmatch(row.title) for row in rows)
    names = "|".join([*(re.escape(name.lower()) for name in own_abilities), *_CORE_ABILITIES])
    last_ability = re.compile(rf"(.*) ((?:{names})(?:: {_TARGETS})?),?$", re.IGNORECASE)
    ranged_lances = [
        f"{row.title.partition(' lance')[0]} lance"
        for row in rows
        if row.kind == "ranged" and " lance" in row.title
    ]
    evidence = Evidence("\n".join([wargear, *ranged_lances]).lower(), "[LANCE]" in page.text)
    weapons = []
    for row in rows:
        if found := _BRACKETED.fullmatch(row.title):
            title, abilities = found[1], [ability.strip() for ability in found[2].split(",")]
        elif bracketed:
            title, abilities = row.title, []
        else:
            title, abilities = _split_off_abilities(row, last_ability, evidence)
        name, profile = split_profile(title)
        weapons.append(
            RawWeapon(
                name=name,
                profile=profile,
                kind=row.kind,
                **dict(
                    zip(("range", "attacks", "skill", "strength", "ap", "damage"), row.numbers, strict=True)
                ),
                abilities=tuple(filter(None, abilities)),
                dice=row.dice,
                place=page.keep([row.line]),
            )
        )
    if not bracketed and any(weapon.abilities for weapon in weapons):
        message = (
            "weapon abilities have no brackets here, and were told from the weapons' names by their words"
        )
        page.add_diagnostic(rows[0].line.number, "weapon_abilities_unbracketed", message, "info")
    return weapons


def _split_off_abilities(
    row: Row, last_ability: re.Pattern[str], evidence: Evidence
) -> tuple[str, list[str]]:
    title = row.title
    abilities: list[str] = []
    while found := last_ability.match(title):
        before, ability = found.groups()
        if before.endswith("–") or not (ability.islower() or ability.isupper()):
            break
        if ability in _ALSO_NOUNS and _ends_the_name(row, ability, title, abilities, evidence):
            break
        title, abilities = before, [ability.lower(), *abilities]
    return title, abilities


def _ends_the_name(row: Row, word: str, title: str, later: Sequence[str], evidence: Evidence) -> bool:
    """Whether a word such as "lance" is the last of the weapon's name rather than the first ability."""
    if word in later or re.search(rf"(?<!\w){re.escape(title.lower())}s?\b", evidence.names):
        return True
    attacks, skill = row.numbers[1:3]
    is_second_word = title.count(" ") == 1
    # Abilities are nearly always in alphabetical order.
    out_of_order = bool(later) and word > later[0]
    match word:
        case "psychic":
            return False
        case "lance":
            return row.kind == "ranged" or (not evidence.explains_lance and (is_second_word or out_of_order))
        case "blast":
            return row.kind == "melee" or (is_second_word and attacks.isdigit()) or out_of_order
        case "torrent":
            return row.kind == "melee" or (is_second_word and skill[:1].isdigit())
        case _:
            return row.kind == "melee" or (word == "pistol" and "close-quarters" in later)
