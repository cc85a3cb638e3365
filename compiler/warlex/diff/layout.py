"""Differences that come from how sources lay out the same rules, and are no change to the game.

Sources cut an owner's text into rules at different places, and one prints what another leaves to be looked
up. `alike` says that both sides come from one format, where only the first of these can happen.
"""

import re
from collections.abc import Sequence

from rapidfuzz.distance.Levenshtein import distance

from warlex.diff.edits import stretches
from warlex.diff.side import Owner, Side
from warlex.diff.words import letters, same_words, spelling, words
from warlex.model.records import DatasheetRecord, RuleRecord
from warlex.text.normalise import fold

# Stratagems, enhancements and options repeat each other's lines without anything having moved.
_RECUT = ("ability", "detachment_rule", "army_rule", "composition", "loadout", "leader")
_FEWEST_WORDS = 7
_ARTICLES = ("a", "an", "the")
_HEADING = re.compile(r"[^a-z.:|]{4,}|Restrictions|Keywords")
# What a detachment says about mustering an army, which the JSON does not print.
_MUSTERING = ("restrictions", "keywords")


def is_transcription(
    old: RuleRecord, new: RuleRecord, around: Sequence[Sequence[RuleRecord]], formats: Sequence[set[str]]
) -> bool:
    """Whether two texts differ, but only as their sources do. The sequences have an item for each side."""
    before, after = old.wordings[0].text, new.wordings[0].text
    alike = not formats[0].isdisjoint(formats[1])
    if before == after:
        return False
    if _is_recut(old, new, around, alike):
        return True
    return not alike and (
        _are_slips(before, after)
        or (formats[0] == {"text"} and _is_abridged(before, after))
        or (formats[1] == {"text"} and _is_abridged(after, before))
    )


def _are_slips(old: str, new: str) -> bool:
    """Whether two transcriptions of a rule differ only in articles, and in single letters of words."""
    edits = [(words(each.old), words(each.new)) for each in stretches(old, new) if each.edited]
    return bool(old and new) and all(_is_slip(*edit) for edit in edits)


def _is_slip(old: list[str], new: list[str]) -> bool:
    before, after = ("".join(word for word in side if word not in _ARTICLES) for side in (old, new))
    return before == after or (
        (before + after).isalpha() and all((before, after)) and distance(before, after) == 1
    )


def _is_abridged(page: str, whole: str) -> bool:
    """Whether page text lacks only what scraping is known to lose: whole lines, and keywords."""
    lost = (stretch for stretch in stretches(page, whole) if stretch.edited)
    lines = {letters(line) for line in whole.split("\n")}
    return bool(page) and all(
        not stretch.old
        and (stretch.new.isupper() or all(letters(line) in lines for line in stretch.new.strip().split("\n")))
        for stretch in lost
    )


def _is_recut(old: RuleRecord, new: RuleRecord, around: Sequence[Sequence[RuleRecord]], alike: bool) -> bool:
    """Whether two rules differ only in lines that moved. `around` has each side's rules of their owner."""
    before, after = old.wordings[0].text, new.wordings[0].text
    if new.kind not in _RECUT:
        return False
    if not alike and new.kind == "detachment_rule" and _has_appendix(*sorted((before, after), key=len)):
        return True
    others = [_text_of([rule for rule in rules if rule is not old and rule is not new]) for rules in around]
    kept = _unmoved(before, others[0], others[1]), _unmoved(after, others[1], others[0])
    return kept != (before, after) and same_words(*kept)


def is_elsewhere(rule: RuleRecord, home: Side, twin: Owner | None, other: Side, alike: bool) -> bool:
    """Whether the other side, which has no such rule, still says or implies what it says."""
    # Every datasheet has these, so the lack of one is a gap in the source.
    if rule.kind in ("composition", "loadout"):
        return True
    if rule.kind not in _RECUT or twin is None:
        return False
    rules, text = other.rules_of(twin), rule.wordings[0].text
    if len(text.split()) >= _FEWEST_WORDS and letters(text) in _text_of(rules):
        return True
    if alike or not rule.name:
        return False
    if isinstance(twin, DatasheetRecord):
        return rule.id in home.footnotes or _explains_equipment(rule.name.partition(":")[0], twin, rules)
    return fold(rule.name) in _MUSTERING


def is_only_a_heading(rule: RuleRecord, side: Side, other: Side) -> bool:
    """Whether a core rule that the other side lacks may just stand under another heading there.

    Editions and formats divide the rulebook differently. An ability that only one side uses is sure.
    """
    if rule.kind != "core_rule":
        return False
    formats = side.formats(rule.wordings[0].provenance)
    if side.record.edition == other.record.edition and formats <= other.core_formats:
        return False
    name = spelling(rule.name or "")
    return name not in side.abilities or name in other.abilities


def _explains_equipment(name: str, sheet: DatasheetRecord, rules: Sequence[RuleRecord]) -> bool:
    """Whether a name is that of a weapon ability, core ability or wargear that the datasheet has."""
    abilities = [ability for weapon in sheet.weapons or () for ability in weapon.abilities]
    if spelling(name) in {spelling(ability.name) for ability in (*abilities, *(sheet.core_abilities or ()))}:
        return True
    equipment = (rule.wordings[0].text for rule in rules if rule.kind in ("loadout", "wargear_option"))
    return any(f" {fold(name)}" in fold(text) for text in equipment)


def _has_appendix(shorter: str, longer: str) -> bool:
    """Whether one text is the other, and then more under a heading of its own."""
    lines = longer.split("\n")
    headings = (number for number, line in enumerate(lines) if number and _HEADING.fullmatch(line))
    return any(same_words("\n".join(lines[:number]), shorter) for number in headings)


def _text_of(rules: Sequence[RuleRecord]) -> str:
    return "\n".join(letters(rule.wordings[0].text) for rule in rules if rule.kind in _RECUT)


def _unmoved(text: str, here: str, there: str) -> str:
    """A text without the lines that the other side alone has in another rule, nor their headings."""
    kept: list[str] = []
    for line in text.split("\n"):
        if len(line.split()) < _FEWEST_WORDS or letters(line) not in there or letters(line) in here:
            kept.append(line)
        elif kept and _HEADING.fullmatch(kept[-1]):
            kept.pop()
    return "\n".join(kept)
