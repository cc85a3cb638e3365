"""Gives enhancements their names, which page text has only in a list that is in another order."""

from collections import Counter
from collections.abc import Mapping, Sequence

from warlex.model.raw import RawReference, RawRule
from warlex.readers.pages.page import Page
from warlex.text.normalise import fold


def name_enhancements(
    page: Page, rules: Sequence[RawRule], listed: Sequence[RawReference], points: Mapping[RawReference, str]
) -> list[RawRule]:
    """The rules, with a name and a price on each enhancement that the page's words pair with an entry."""
    cards = {index: rule for index, rule in enumerate(rules) if rule.kind == "enhancement"}
    pairs = _pair(cards, listed)
    named = list(rules)
    for index, rule in cards.items():
        entry, line = pairs.get(index), rule.place.first_line
        diagnostics = rule.diagnostics
        if not rule.name and entry:
            message = f"{entry.name} was paired with its text by its words; page text does not link them"
            diagnostics += (page.diagnostic(line, "enhancement_name_inferred", message, "info"),)
        elif not rule.name:
            message = f"page text does not show which enhancement of {rule.detachment} this is"
            diagnostics += (page.diagnostic(line, "enhancement_unnamed", message),)
        found = {"name": entry.name, "points": points.get(entry)} if entry else {}
        named[index] = rule.model_copy(update={**found, "diagnostics": diagnostics})
    return named


def _pair(cards: Mapping[int, RawRule], listed: Sequence[RawReference]) -> dict[int, RawReference]:
    # Flavour text uses the words of other names by chance, so they count only where no card is lost.
    all_present = len(cards) == len(listed)
    words = {index: set(fold(rule.flavour or "").split()) for index, rule in cards.items()}
    pairs = {}
    for entry in listed:
        name = entry.name.partition(" (")[0].removeprefix("The ")
        parts = {part for part in fold(name).split() if len(part) > 3}
        matches = [index for index in cards if fold(cards[index].name or "") == fold(entry.name)]
        if not matches and " " in name:
            matches = [index for index in cards if name in (cards[index].flavour or "")]
        if not matches and all_present and len(parts) > 1:
            matches = [index for index in cards if parts <= words[index]]
        if len(matches) == 1:
            pairs[entry] = matches[0]
    claims = Counter(pairs.values())
    paired = {index: entry for entry, index in pairs.items() if claims[index] == 1}
    cards_left = [index for index in cards if index not in paired]
    entries_left = [entry for entry in listed if entry not in paired.values()]
    if len(cards_left) == len(entries_left) == 1 and not cards[cards_left[0]].name:
        paired[cards_left[0]] = entries_left[0]
    return paired
