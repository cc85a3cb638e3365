"""Whose page it is: the unit, its faction, and the mode of play."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from warlex.model.base import Mode
from warlex.model.factions import CHAPTERS, FACTIONS, faction_name
from warlex.model.raw import RawRule
from warlex.readers.pages.card import Card
from warlex.readers.pages.lines import Line
from warlex.readers.pages.listings import Listings
from warlex.readers.pages.page import Page
from warlex.readers.pages.wargear import model_names
from warlex.text.diagnostics import InputError
from warlex.text.normalise import fold, tidy

_FACTION_FIRST = re.compile(r"(?:# )?(?P<faction>[^:|]{2,60}?) – (?P<name>[^|]{1,120})")
_NAME_FIRST = re.compile(r"(?P<name>[^|]{1,120}) – (?P<faction>[^:|]{2,60}) \[Warhammer 40,000.*\]")
_CHAPTERS = {fold(chapter): chapter for chapter in CHAPTERS}


@dataclass(frozen=True)
class Title:
    """The line "Faction – Unit". On a Combat Patrol's page, `faction` is the patrol's name."""

    faction: str
    name: str
    line: int


@dataclass(frozen=True)
class Owner:
    """The faction of a page's rules, and the keyword that stands for it."""

    faction: str | None
    keyword: str | None = None
    mode: Mode = "standard"
    chapter: str | None = None


def find_title(page: Page, lines: Sequence[Line]) -> Title | None:
    """The title among the lines before a card: the first that names a known faction, or else the last."""
    titles = {
        line: Title(found["faction"], _as_written(page, line, found["name"]), line.number)
        for line in lines
        if (found := _NAME_FIRST.fullmatch(line.text) or _FACTION_FIRST.fullmatch(line.text))
    }
    known = [line for line, title in titles.items() if faction_name(title.faction) in FACTIONS]
    chosen = known[:1] or list(titles)[-1:]
    if not chosen:
        return None
    page.keep(chosen)
    return titles[chosen[0]]


def _as_written(page: Page, line: Line, name: str) -> str:
    """The name with straight apostrophes, if the file has it so."""
    straight = re.sub("[‘’]", "'", name)
    if straight == name:
        return name
    return straight if straight in tidy(page.file.text.split("\n", line.number)[line.number - 1]) else name


def infer_title(page: Page, card: Card, first: Line) -> Title:
    """The title of a page that has none, where a keyword and the composition agree on the unit's name."""
    own = [keyword.keyword for keyword in card.keywords if not keyword.is_faction]
    factions = [keyword.keyword for keyword in card.keywords if keyword.is_faction]
    names = [name for name in model_names(card.rules) if own and fold(name) == fold(own[-1])]
    if not names or not factions:
        raise InputError(
            page.file.path, 'its datasheet has no name; add a first line such as "Faction – Unit"'
        )
    title = Title(faction_name(factions[0].title()), names[0], first.number)
    message = f"the page has no title; its keywords and composition give {title.faction} – {title.name}"
    page.add_diagnostic(first.number, "title_inferred", message)
    return title


def find_owner(page: Page, title: Title, card: Card, listings: Listings) -> Owner:
    keywords = [keyword.keyword for keyword in card.keywords if keyword.is_faction]
    chapter = next(filter(None, (_CHAPTERS.get(fold(name)) for name in (title.faction, *keywords))), None)
    faction = faction_name(title.faction)
    mode: Mode = "standard"
    heads_stratagems = any(fold(s.detachment or "") == fold(faction) for s in listings.stratagems or ())
    is_bare = not card.prices and "UNIT COMPOSITION" not in card.headings
    if faction not in FACTIONS and heads_stratagems and is_bare and keywords:
        faction, mode = faction_name(keywords[0].title()), "combat_patrol"
        message = f"{title.faction} is taken to be a Combat Patrol of {faction}: the datasheet has no points"
        page.add_diagnostic(title.line, "combat_patrol_inferred", message, "info")
    own = (word for word in keywords if fold(faction_name(word)) == fold(faction))
    return Owner(faction, next((word for word in own if fold(word) not in _CHAPTERS), None), mode, chapter)


def owned(rule: RawRule, owner: Owner) -> RawRule:
    """A tooltip's rule with its faction and mode. Core rules and stratagems belong to no faction."""
    if rule.kind != "army_rule" and rule.detachment is None:
        return rule
    mode = rule.mode if owner.mode == "standard" else owner.mode
    return rule.model_copy(update={"faction": owner.faction, "mode": mode})
