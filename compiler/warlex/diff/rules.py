"""Changes to one rule: its cost, its words and what they mean."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from warlex.diff.changes import ChangeType, FieldChange, Passage
from warlex.diff.clauses import Piece, overlaps, split_pieces
from warlex.diff.fields import LOWER, member_changes, value_change
from warlex.diff.gaps import Comparable
from warlex.diff.ir_fields import ir_field, readable
from warlex.diff.meanings import Meanings, Setting, only_fields
from warlex.diff.options import under_their_names
from warlex.diff.passages import Edit, find_edits, join_pieces, quote_edit
from warlex.diff.profiles import weapon_changes
from warlex.diff.synonyms import is_rephrasing
from warlex.diff.transcription import is_layout_or_slip, is_rephrasing_with_slips
from warlex.diff.trees import Difference
from warlex.diff.words import letters, same_words
from warlex.model.ir import Limit, walk
from warlex.model.ir.base import Span
from warlex.model.records import RuleRecord, Wording

_LIMIT_WORDS = re.compile(r"\b(?:per|once|twice|first time|only)\b", re.IGNORECASE)


@dataclass(frozen=True)
class TextChange:
    """How two wordings differ. `change` is None if they do not."""

    change: ChangeType | None = None
    fields: tuple[FieldChange, ...] = ()
    passages: tuple[Passage, ...] = ()


def value_changes(old: RuleRecord, new: RuleRecord, setting: Setting) -> Iterator[FieldChange]:
    """What differs outside the text."""
    yield from value_change("cp", "CP", old.cp, new.cp, good=LOWER)
    yield from value_change("points", "points", old.points, new.points, good=LOWER)
    if old.category and new.category and not same_words(old.category, new.category):
        yield from value_change("category", "category", old.category, new.category)
    # Each format drops the tags of some names.
    if setting.same_format:
        before, after = ({flag: flag.title() for flag in rule.tags.flags} for rule in (old, new))
        yield from member_changes("tags", before, after, "the tag {}")
    yield from value_change("psychic_level", "psychic level", old.tags.psychic_level, new.tags.psychic_level)
    if setting.same_compiler:
        yield from _name_limit_change(old.wordings[0], new.wordings[0])
    if old.weapons and new.weapons:
        yield from weapon_changes(old.weapons, new.weapons)


def is_comparable(old: Wording, new: Wording, same_compiler: bool) -> bool:
    """False if a side has no text, unless the meanings can be compared."""
    meanings = old.meaning and new.meaning and (same_compiler or old.meaning == new.meaning)
    return bool((old.text and new.text) or meanings)


def text_change(old: Wording, new: Wording, parts: Comparable, setting: Setting) -> TextChange:
    """Compare two texts. Equal words are never a change, whatever they compiled to."""
    has_blocks = any(sentence.block in ("when", "target") for sentence in new.sentences)
    by_option = setting.same_compiler and not has_blocks
    edits = find_edits(*(under_their_names(parts.pieces, old, new) if by_option else parts.pieces))
    if not setting.same_format:
        edits = [edit for edit in edits if not is_layout_or_slip(edit, is_equipment=setting.is_equipment)]
    if not edits:
        is_layout = any(parts.left_out) or not setting.same_format or find_edits(*parts.pieces)
        return TextChange() if is_layout else _reordered(old, new)
    if old.meaning and old.meaning == new.meaning:
        return TextChange("reworded")
    rephrased = set(filter(is_rephrasing if setting.same_format else is_rephrasing_with_slips, edits))
    if rephrased.issuperset(edits):
        return TextChange("reworded")
    meanings = Meanings(old, new, setting)
    found = [each for each in meanings.differences if not _lies_in(each, parts.left_out)]
    compiled = {edit: meanings.is_known(edit) for edit in edits}
    spans = [each.spans() for each in found]
    touched = {edit: {at for at, each in enumerate(spans) if _touches(each, edit)} for edit in edits}
    # An edit that no difference of meaning touches is a rewording, if each difference has an edit of its own.
    placed = len(set[int]().union(*touched.values())) == len(found)
    shown = [
        edit
        for edit in edits
        if edit not in rephrased
        if not compiled[edit]
        or not (
            meanings.is_same(edit) or not found or (placed and edit.old and edit.new and not touched[edit])
        )
    ]
    if not shown:
        return TextChange("reworded")
    passages = {edit: quote_edit(edit, compiled=compiled[edit]) for edit in shown}
    known = [edit for edit in shown if compiled[edit]]
    # A difference inside an option that plays the same is none.
    harmless = {at for edit in edits if meanings.is_same(edit) for at in touched[edit]}
    harmless -= {at for edit in shown for at in touched[edit]}
    fields = tuple(
        ir_field(each, passages[next((edit for edit in known if at in touched[edit]), known[0])].summary)
        for at, each in enumerate(found if known else ())
        if at not in harmless
    )
    return TextChange("changed" if known else "text_changed", fields, tuple(dict.fromkeys(passages.values())))


def meaning_change(old: Wording, new: Wording, setting: Setting) -> TextChange:
    """Compare two wordings of which one has no text, by the renderings of what compiled."""
    found = Meanings(old, new, setting).differences
    if not found or not old.ir or not new.ir:
        return TextChange()
    differing = {each.part for each in found}
    texts = [readable(only_fields(ir, differing)) for ir in (old.ir, new.ir)]
    passages = [quote_edit(edit, compiled=True) for edit in find_edits(*map(split_pieces, texts))]
    if not passages:
        text = join_pieces(split_pieces(texts[1])).removesuffix(".")
        passages = [Passage(old=text, new=text, summary=f"refers to another unit or model in ‘{text}’")]
    summary = "; ".join(passage.summary for passage in passages)
    return TextChange("changed", tuple(ir_field(each, summary) for each in found), tuple(passages))


def _reordered(old: Wording, new: Wording) -> TextChange:
    """Two texts that have the same pieces, in an order that may count."""
    if old.meaning and old.meaning == new.meaning:
        return TextChange()
    edit = Edit(None, split_pieces(old.text), split_pieces(new.text))
    return TextChange("text_changed", passages=(quote_edit(edit, compiled=False),))


def _touches(spans: Sequence[Span | None], edit: Edit) -> bool:
    return overlaps(spans[0], edit.old) or overlaps(spans[1], edit.new)


def _lies_in(difference: Difference, pieces: Sequence[Sequence[Piece]]) -> bool:
    """Whether a difference is a node that one side alone has, in the given pieces of that side."""
    return any(
        other is None and span and any(each.span[0] <= span[0] < each.span[1] for each in side)
        for span, other, side in zip(
            difference.spans(), (difference.new, difference.old), pieces, strict=True
        )
    )


def _name_limit_change(old: Wording, new: Wording) -> Iterator[FieldChange]:
    """A limit such as "(Once per battle)" in a rule's name, which only the IR keeps."""
    if not (old.text and new.text and old.meaning and new.meaning) or old.meaning == new.meaning:
        return
    limits = [{node for node in walk(each.ir) if isinstance(node, Limit)} for each in (old, new)]
    for side, wording in enumerate((old, new)):
        for limit in sorted(limits[side] - limits[not side], key=repr):
            if _is_from_name(limit, wording):
                phrase = readable(limit)
                values = (None, phrase) if side else (phrase, None)
                summary = f"its name {'adds' if side else 'drops'} the limit ‘{phrase}’"
                yield FieldChange(path="ir.limit", old=values[0], new=values[1], summary=summary)


def _is_from_name(limit: Limit, wording: Wording) -> bool:
    """Such a limit covers the whole text, which has no word for it."""
    start, end = limit.span or (0, len(wording.text))
    is_whole = not letters(wording.text[:start] + wording.text[end:])
    return is_whole and not _LIMIT_WORDS.search(wording.text)


def limit_in_name(old: Wording, new: Wording, values: Sequence[FieldChange]) -> Iterator[str]:
    """A limit that one side has in its text and the other in its name, where no quotation shows it."""
    if any(field.path == "ir.limit" for field in values):
        return
    for age, own, other in (("old", old, new), ("new", new, old)):
        if own.text and "once per" in other.text.lower() and "once per" not in own.text.lower():
            for node in walk(own.ir):
                if isinstance(node, Limit) and _is_from_name(node, own):
                    yield f"its {age} name gives the limit ‘{readable(node)}’"
