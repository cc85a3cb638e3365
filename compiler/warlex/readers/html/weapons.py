"""Weapon tables, of datasheets and of the enhancements that bring a weapon."""

import re

from bs4 import Tag

from warlex.model.raw import RawWeapon
from warlex.readers.conventions import split_profile
from warlex.readers.html.cut import Cut
from warlex.readers.html.page import Page
from warlex.readers.html.tree import words
from warlex.readers.markup import Element, Line

_NUMBERS = 6


def read_weapons(page: Page, table: Element) -> tuple[list[RawWeapon], list[Line]]:
    """A table's weapons, and its lines that are no weapon."""
    # Each weapon has a second row, for narrow screens.
    cut = Cut(page, table, without=("wTable2_long", "dsHeader"))
    weapons = []
    for name in cut.soup.find_all("td", class_="wTable2_short"):
        numbers = name.find_next_siblings("td")
        if len(numbers) == _NUMBERS and name.parent and name.get_text(strip=True):
            weapons.append(_weapon(cut, name.parent, name, list(numbers)))
    return weapons, cut.rest()


def _weapon(cut: Cut, row: Tag, cell: Tag, numbers: list[Tag]) -> RawWeapon:
    listed = ",".join(cut.take(span) for span in cell.find_all(class_="kwbw"))
    abilities = (ability.strip(" []") for ability in listed.split(","))
    name, profile = split_profile(cut.take(cell))
    reach, attacks, skill, strength, ap, damage = (cut.take(number) or None for number in numbers)
    dice = None
    for before in cell.find_previous_siblings("td"):
        dice = re.sub(r" ?[–-] ?| ", "-", words(cut.original(before))) or dice
        cut.take(before)
    return RawWeapon(
        name=name,
        profile=profile,
        kind="melee" if (reach or "").lower() == "melee" else "ranged",
        range=reach,
        attacks=attacks,
        skill=skill,
        strength=strength,
        ap=ap,
        damage=damage,
        abilities=tuple(filter(None, abilities)),
        dice=dice,
        place=cut.place(row),
    )
