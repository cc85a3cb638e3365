"""Weapon tables, of datasheets and of the enhancements that bring a weapon."""

import re

from bs4 import Tag

from warlex.model.raw import RawWeapon
from warlex.readers.conventions import split_profile
from warlex.readers.html.fragment import Fragment
from warlex.readers.html.page import Page
from warlex.readers.html.tree import words
from warlex.readers.markup import Element, Line

_NUMBERS = 6


def read_weapons(page: Page, table: Element) -> tuple[list[RawWeapon], list[Line]]:
    """A table's weapons, and its lines that are no weapon."""
    # Each weapon has a second row, for narrow screens.
    fragment = Fragment(page, table, without=("wTable2_long", "dsHeader"))
    weapons = []
    for name in fragment.soup.find_all("td", class_="wTable2_short"):
        numbers = name.find_next_siblings("td")
        if len(numbers) == _NUMBERS and name.parent and name.get_text(strip=True):
            weapons.append(_weapon(fragment, name.parent, name, list(numbers)))
    return weapons, fragment.rest()


def _weapon(fragment: Fragment, row: Tag, cell: Tag, numbers: list[Tag]) -> RawWeapon:
    listed = ",".join(fragment.take(span) for span in cell.find_all(class_="kwbw"))
    abilities = (ability.strip(" []") for ability in listed.split(","))
    name, profile = split_profile(fragment.take(cell))
    reach, attacks, skill, strength, ap, damage = (fragment.take(number) or None for number in numbers)
    dice = None
    for before in cell.find_previous_siblings("td"):
        dice = re.sub(r" ?[–-] ?| ", "-", words(fragment.original(before))) or dice
        fragment.take(before)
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
        place=fragment.place(row),
    )
