"""Changes to one rule: its cost, its words and what they mean."""

from collections.abc import Callable, Iterator

from warlex.diff.changes import ChangeType, FieldChange
from warlex.diff.fields import LOWER, member_changes, value_change
from warlex.diff.phrases import ir_fields
from warlex.diff.profiles import weapon_changes
from warlex.diff.trees import Difference, rule_differences
from warlex.diff.words import same_words
from warlex.model.base import Block
from warlex.model.ir import Limit, walk
from warlex.model.ir.base import Span
from warlex.model.records import RuleRecord, Wording


def value_changes(old: RuleRecord, new: RuleRecord, alike: bool) -> Iterator[FieldChange]:
    """What differs outside the text."""
    yield from value_change("cp", "CP", old.cp, new.cp, good=LOWER)
    yield from value_change("points", "points", old.points, new.points, good=LOWER)
    if old.category and new.category and not same_words(old.category, new.category):
        yield from value_change("category", "category", old.category, new.category)
    # Each format drops the tags of some names.
    if alike:
        before, after = ({flag: flag.title() for flag in rule.tags.flags} for rule in (old, new))
        yield from member_changes("tags", before, after, "the tag {}")
    yield from value_change("psychic_level", "psychic level", old.tags.psychic_level, new.tags.psychic_level)
    if old.weapons and new.weapons:
        yield from weapon_changes(old.weapons, new.weapons)


def text_change(old: Wording, new: Wording) -> tuple[ChangeType | None, list[FieldChange]]:
    """How two wordings differ, if they do, and the parts of their meaning that are known to."""
    if old.text and new.text and same_words(old.text, new.text):
        fields = _limit_changes(old, new)
        return "changed" if fields else None, fields
    if old.meaning and new.meaning:
        if old.meaning == new.meaning:
            return "reworded" if old.text and new.text else None, []
        return "changed", _meaning_changes(old, new, lambda _: True) or [_reordered(old, new)]
    blocks = [
        block
        for block, meaning in old.block_meanings.items()
        if new.block_meanings.get(block, meaning) != meaning
        if not (old.text and same_words(_block_text(old, block), _block_text(new, block)))
    ]
    if blocks:
        return "changed", [field for block in blocks for field in _block_changes(old, new, block)]
    return "text_changed" if is_comparable(old, new) else None, []


def is_comparable(old: Wording, new: Wording) -> bool:
    """False for a rule that did not compile, in a corpus without text."""
    return bool((old.text and new.text) or (old.meaning and new.meaning))


def _meaning_changes(old: Wording, new: Wording, wanted: Callable[[Difference], bool]) -> list[FieldChange]:
    if old.ir is None or new.ir is None:
        return []
    return ir_fields(filter(wanted, rule_differences(old.ir, new.ir)), old.ir, new.ir)


def _limit_changes(old: Wording, new: Wording) -> list[FieldChange]:
    """With the same words, only a limit that the rule's name gives can differ."""
    if not old.meaning or not new.meaning or old.meaning == new.meaning:
        return []
    before, after = ({node for node in walk(each.ir) if isinstance(node, Limit)} for each in (old, new))
    return _meaning_changes(old, new, lambda _: before != after)


def _block_changes(old: Wording, new: Wording, block: Block) -> list[FieldChange]:
    """The differences inside one block of a stratagem that did not compile whole."""

    def in_block(difference: Difference) -> bool:
        spans = difference.spans()
        inside = _inside(spans[0], old, block) and _inside(spans[1], new, block)
        return difference.is_known() and any(spans) and inside

    fields = _meaning_changes(old, new, in_block)
    before, after = _block_text(old, block), _block_text(new, block)
    summary = f"{block.upper()} {before.removesuffix('.')} -> {after.removesuffix('.')}"
    return fields or [FieldChange(path=f"ir.{block}", old=before, new=after, summary=summary)]


def _reordered(old: Wording, new: Wording) -> FieldChange:
    return FieldChange(path="ir", old=old.text, new=new.text, summary="the same steps come in another order")


def _block_text(wording: Wording, block: Block) -> str:
    return "\n".join(sentence.text for sentence in wording.sentences if sentence.block == block)


def _inside(span: Span | None, wording: Wording, block: Block) -> bool:
    spans = [sentence.span for sentence in wording.sentences if sentence.block == block]
    return span is None or (bool(spans) and spans[0][0] <= span[0] and span[1] <= spans[-1][1])
