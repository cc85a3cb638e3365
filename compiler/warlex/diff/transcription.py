"""Differences that come from how two formats copy out the same rules, and are no change to the game."""

import re
from collections.abc import Sequence

from rapidfuzz.distance.OSA import distance

from warlex.diff.changes import FieldChange
from warlex.diff.clauses import NEGATION
from warlex.diff.edits import compare_words
from warlex.diff.fields import is_rename
from warlex.diff.passages import Edit, join_pieces
from warlex.diff.synonyms import could_be_rephrased, is_rephrasing, plainly
from warlex.diff.words import letters, spelling, words
from warlex.model.records import DatasheetRecord, RuleRecord
from warlex.text.normalise import fold

_SMALL_WORDS = ("a", "an", "the", "is", "it", "to", "of", "that", "then", "has", "have")
# Words that only say where on its page a source prints something.
_POINTER = re.compile(
    r"\b(?:as (?:stated|shown) )?(?:overleaf|opposite|on the (?:left|right|following pages))\b"
    r"|(?:(?<=listed )|(?<=shown )|(?<=found )|(?<=Stratagems )|(?<=\d ))(?:below|above)\b"
)
_POINTER_WORDS = ("overleaf", "opposite", "left", "right", "pages", "below", "above")
# What is true of every detachment, and some sources print above its rule.
_PREAMBLE = re.compile(r"If your Army Faction is [^,.]+, you can use this [^,.]+ Detachment rule\.")
_MOST_SLIPPED_LETTERS = 16
# What a source adds to the first of two copies of a weapon, or to head a group of abilities.
_NAME_SUFFIX = re.compile(r" (?:1|Abilities)$")
_NUMBERS = {"one": "1", "two": "2", "three": "3", "four": "4", "five": "5", "six": "6"}


def is_transcription(old: str, new: str, formats: Sequence[set[str]]) -> bool:
    """Whether two texts differ only as their sources do. `formats` has an item for each side."""
    return formats[0].isdisjoint(formats[1]) and (
        _are_slips(old, new)
        or (formats[0] == {"text"} and _is_abridged(old, new))
        or (formats[1] == {"text"} and _is_abridged(new, old))
    )


def is_layout_or_slip(edit: Edit, *, is_equipment: bool) -> bool:
    """Whether an edit between two formats is only of titles or a preamble, or is a slip."""
    old, new = join_pieces(edit.old), join_pieces(edit.new)
    if not old or not new:
        return all(
            (piece.is_title and not piece.starts_item) or _PREAMBLE.fullmatch(piece.text)
            for piece in (*edit.old, *edit.new)
        )
    if is_equipment and _differ_by_a_count_of_one(old, new):
        return True
    is_caption = "." not in old + new and len(edit.old) == len(edit.new) == 1
    return _are_slips(old, new) or (is_caption and sorted(words(old)) == sorted(words(new)))


def is_rephrasing_with_slips(edit: Edit) -> bool:
    old, new = join_pieces(edit.old), join_pieces(edit.new)
    return is_rephrasing(edit) or (could_be_rephrased(old, new) and _are_slips(plainly(old), plainly(new)))


def is_misspelt_name(field: FieldChange) -> bool:
    """Whether a new name, from another format, differs from the old one only by a slip."""
    old, new = str(field.old), str(field.new)
    is_suffixed = old == _NAME_SUFFIX.sub("", new) or new == _NAME_SUFFIX.sub("", old)
    return is_rename(field) and (is_suffixed or _are_slips(old, new))


def _differ_by_a_count_of_one(old: str, new: str) -> bool:
    """Whether two lines of equipment differ only in that one says "1" where the other says nothing."""
    edited = [(words(run.old), words(run.new)) for run in compare_words(old, new) if run.edited]
    return all(sorted(pair) == [[], ["1"]] for pair in edited)


def _are_slips(old: str, new: str) -> bool:
    """Whether two texts differ only in small words, single letters, pointers, or how a number is written."""
    if not old or not new:
        return False
    old, new = _without_pointers(old), _without_pointers(new)
    # Most texts differ in far more, which is quick to see.
    most = _MOST_SLIPPED_LETTERS + len(old) // 8
    if distance(letters(old), letters(new), score_cutoff=most) > most:
        return False
    return all(_is_slip(run.old, run.new) for run in compare_words(old, new) if run.edited)


def _without_pointers(text: str) -> str:
    return _POINTER.sub("", text) if any(map(text.__contains__, _POINTER_WORDS)) else text


def _is_slip(old: str, new: str) -> bool:
    before, after = (
        "".join(_NUMBERS.get(word, word) for word in words(side) if word not in _SMALL_WORDS)
        for side in (old, new)
    )
    if len(NEGATION.findall(old)) != len(NEGATION.findall(new)):
        return False
    if before == after:
        return True
    olds, news = words(old), words(new)
    pairs = list(zip(olds, news, strict=True)) if len(olds) == len(news) else [(before, after)]
    return all(a == b or ((a + b).isalpha() and a and b and distance(a, b) == 1) for a, b in pairs)


def _is_abridged(page: str, whole: str) -> bool:
    """Whether page text lacks only what scraping is known to lose: whole lines, and keywords."""
    lost = (run for run in compare_words(page, whole) if run.edited)
    lines = {letters(line) for line in whole.split("\n")}
    return bool(page) and all(
        not run.old
        and (run.new.isupper() or all(letters(line) in lines for line in run.new.strip().split("\n")))
        for run in lost
    )


def explains_equipment(rule: RuleRecord, sheet: DatasheetRecord, rules: Sequence[RuleRecord]) -> bool:
    """Whether a rule only explains a weapon ability, core ability or wargear that the datasheet has."""
    name = (rule.name or "").partition(":")[0]
    abilities = [ability for weapon in sheet.weapons or () for ability in weapon.abilities]
    if spelling(name) in {spelling(ability.name) for ability in (*abilities, *(sheet.core_abilities or ()))}:
        return True
    equipment = (each.wordings[0].text for each in rules if each.kind in ("loadout", "wargear_option"))
    return bool(name) and any(f" {fold(name)}" in fold(text) for text in equipment)
