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
        entry = pairs.get(index)
        if entry is None and rule.name:
            continue
        line = rule.place.first_line
        if entry is None:
            message = f"page text does not show which enhancement of {rule.detachment} this is"
            doubts = [page.diagnostic(line, "enhancement_unnamed", message)]
        else:
            message = f"{entry.name} was paired with its text by its words; page text does not link them"
            doubts = (
                [] if rule.name else [page.diagnostic(line, "enhancement_name_inferred", message, "info")]
            )
        named[index] = rule.model_copy(
            update={
                "name": entry.name if entry else None,
                "points": points.get(entry) if entry else None,
                "diagnostics": (*rule.diagnostics, *doubts),
            }
        )
    return named


def _pair(cards: Mapping[int, RawRule], listed: Sequence[RawReference]) -> dict[int, RawReference]:
    stems = {index: _stems(f"{rule.name or ''} {rule.flavour or ''}") for index, rule in cards.items()}
    pairs = {}
    for entry in listed:
        matches = [index for index in cards if _stems(entry.name) <= stems[index]]
        if len(matches) == 1:
            pairs[entry] = matches[0]
    claims = Counter(pairs.values())
    paired = {index: entry for entry, index in pairs.items() if claims[index] == 1}
    cards_left = [index for index in cards if index not in paired]
    entries_left = [entry for entry in listed if entry not in paired.values()]
    if len(cards_left) == len(entries_left) == 1:
        paired[cards_left[0]] = entries_left[0]
    return paired


def _stems(text: str) -> set[str]:
    return {word[:5] for word in fold(text).split() if len(word) > 3 and word != "aura"}
