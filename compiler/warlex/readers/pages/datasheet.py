"""Whose datasheet a page is, and the record that its card and lists make."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from warlex.model.base import Mode, RuleKind
from warlex.model.factions import CHAPTERS, FACTIONS, faction_name
from warlex.model.raw import RawDatasheet, RawReference, RawRule
from warlex.readers.pages.card import Card
from warlex.readers.pages.lines import Line
from warlex.readers.pages.listings import Listings
from warlex.readers.pages.page import Page
from warlex.text.normalise import fold, tidy

_FACTION_FIRST = re.compile(r"(?:# )?(?P<faction>[^:|]{2,60}?) – (?P<name>[^|]{2,120})")
_NAME_FIRST = re.compile(r"(?P<name>[^|]{2,120}) – (?P<faction>[^:|]{2,60}) \[Warhammer 40,000.*\]")
_CHAPTERS = {fold(chapter): chapter for chapter in CHAPTERS}


@dataclass(frozen=True)
class Title:
    """The line "Faction – Unit". On a Combat Patrol's page, `faction` is the patrol's name."""

    faction: str
    name: str
    line: Line


@dataclass(frozen=True)
class Owner:
    """The faction of a page's rules, the keyword that stands for it, and the mode of play."""

    faction: str | None
    keyword: str | None = None
    mode: Mode = "standard"


def find_title(page: Page, lines: Sequence[Line]) -> Title | None:
    """The title among the lines before a card: one that names a known faction, or else the last."""
    titles = []
    for line in lines:
        if found := _NAME_FIRST.fullmatch(line.text) or _FACTION_FIRST.fullmatch(line.text):
            titles.append(Title(found["faction"], _as_written(page, line, found["name"]), line))
    known = [title for title in titles if faction_name(title.faction) in FACTIONS]
    return known[0] if known else titles[-1] if titles else None


def _as_written(page: Page, line: Line, name: str) -> str:
    straight = re.sub("[‘’]", "'", name)
    return straight if straight in tidy(page.file.text.split("\n", line.number)[line.number - 1]) else name


def find_owner(page: Page, title: Title, card: Card, listings: Listings) -> Owner:
    keywords = [keyword.keyword for keyword in card.keywords if keyword.is_faction]
    faction = faction_name(title.faction)
    heads_stratagems = any(fold(s.detachment or "") == fold(faction) for s in listings.stratagems or ())
    is_bare = not card.prices and "UNIT COMPOSITION" not in card.headings
    if faction not in FACTIONS and heads_stratagems and is_bare and keywords:
        faction = faction_name(keywords[0].title())
        message = f"{title.faction} is taken to be a Combat Patrol of {faction}: the datasheet has no points"
        page.say(title.line.number, "combat_patrol_inferred", message)
        return Owner(faction, keywords[0], "combat_patrol")
    own = [
        word for word in keywords if fold(faction_name(word)) == fold(faction) and fold(word) not in _CHAPTERS
    ]
    return Owner(faction, own[0] if own else None)


def owned(rule: RawRule, owner: Owner) -> RawRule:
    """A tooltip's rule with its faction and mode. Core rules and stratagems belong to no faction."""
    if rule.kind != "army_rule" and rule.detachment is None:
        return rule
    mode = rule.mode if owner.mode == "standard" else owner.mode
    return rule.model_copy(update={"faction": owner.faction, "mode": mode})


def make_datasheet(
    page: Page, title: Title, owner: Owner, card: Card, listings: Listings, last: Line
) -> RawDatasheet:
    chapters = [title.faction, *(keyword.keyword for keyword in card.keywords if keyword.is_faction)]
    page.keep([title.line])
    led_by = card.lists.get("led_by") or listings.led_by
    return RawDatasheet(
        name=title.name,
        faction=owner.faction or title.faction,
        subfaction=next((_CHAPTERS[fold(name)] for name in chapters if fold(name) in _CHAPTERS), None),
        mode=owner.mode,
        models=card.models,
        weapons=tuple(card.weapons),
        prices=tuple(card.prices) or None,
        keywords=tuple(card.keywords) or None,
        core_abilities=tuple(card.lists.get("core_abilities", ())),
        army_rules=tuple(card.lists.get("army_rules", ())),
        rules=tuple(rule.model_copy(update={"mode": owner.mode}) for rule in card.rules),
        unknown_rules=_unknown_rules(card),
        leads=_attached(card, "leads", "LEADER"),
        supports=_attached(card, "supports", "SUPPORT"),
        led_by=_known(led_by),
        stratagems=_known(listings.stratagems and [_in_mode(s, owner) for s in listings.stratagems]),
        enhancements=_known(listings.enhancements),
        detachment_rules=_known(listings.detachment_rules),
        place=page.file.place(title.line.number, last.number),
    )


def _unknown_rules(card: Card) -> tuple[RuleKind, ...]:
    # The first loadout is always lost, and a leader's rule can be lost with its list.
    unknown: list[RuleKind] = ["loadout"]
    if "UNIT COMPOSITION" not in card.headings:
        unknown.append("composition")
    if card.headings & {"LEADER", "SUPPORT"}:
        unknown.append("leader")
    return tuple(unknown)


def _attached(card: Card, field: str, heading: str) -> tuple[RawReference, ...] | None:
    return _known(card.lists.get(field)) if heading in card.headings else ()


def _known(references: Sequence[RawReference] | None) -> tuple[RawReference, ...] | None:
    return tuple(references) if references else None


def _in_mode(stratagem: RawReference, owner: Owner) -> RawReference:
    in_patrol = stratagem.detachment and owner.mode != "standard"
    return stratagem.model_copy(update={"mode": owner.mode}) if in_patrol else stratagem
