"""The record that a page's card and lists make."""

from collections.abc import Sequence

from warlex.model.base import RuleKind
from warlex.model.raw import RawDatasheet, RawReference
from warlex.readers.pages.card import Card
from warlex.readers.pages.listings import Listings
from warlex.readers.pages.owner import Owner, Title
from warlex.readers.pages.page import Page
from warlex.readers.pages.prose import ends_with_list


def make_datasheet(page: Page, title: Title, owner: Owner, card: Card, listings: Listings) -> RawDatasheet:
    """The datasheet, whose place runs from its title to the last line that has been read."""
    led_by = card.lists.get("led_by") or listings.led_by
    return RawDatasheet(
        name=title.name,
        faction=owner.faction or title.faction,
        subfaction=owner.chapter,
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
        place=page.file.place(title.line, max(page.outcomes)),
    )


def _unknown_rules(card: Card) -> tuple[RuleKind, ...]:
    """The scrape drops what follows a list: the first loadout, a leader's rule, or the next abilities."""
    whole = {rule.kind for rule in card.rules if not rule.incomplete}
    unknown: dict[RuleKind, bool] = {
        "ability": any(rule.kind == "ability" and ends_with_list(rule) for rule in card.rules),
        "composition": "composition" not in whole,
        "leader": "leader" not in whole and bool(card.headings & {"LEADER", "SUPPORT"}),
        "loadout": "loadout" not in whole,
    }
    return tuple(kind for kind, is_unknown in unknown.items() if is_unknown)


def _attached(card: Card, field: str, heading: str) -> tuple[RawReference, ...] | None:
    return _known(card.lists.get(field)) if heading in card.headings else ()


def _known(references: Sequence[RawReference] | None) -> tuple[RawReference, ...] | None:
    return tuple(references) if references else None


def _in_mode(stratagem: RawReference, owner: Owner) -> RawReference:
    in_patrol = stratagem.detachment and owner.mode != "standard"
    return stratagem.model_copy(update={"mode": owner.mode}) if in_patrol else stratagem
