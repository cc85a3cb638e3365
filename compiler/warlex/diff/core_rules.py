"""Comparing two editions' whole rulebooks, topic by topic."""

import re
from collections.abc import Iterator, Sequence

from warlex.diff.changes import Change, ChangeType, Note, Passage, Provenance
from warlex.diff.clauses import Piece, split_pieces
from warlex.diff.describe import doubt_note
from warlex.diff.elsewhere import restrictions_elsewhere
from warlex.diff.fields import UNKNOWN_MEANING, passage_phrases, sentence
from warlex.diff.passages import Edit, find_edits, join_pieces, quote_edit
from warlex.diff.restatements import is_restatement
from warlex.diff.rewrites import rewrite_phrases
from warlex.diff.side import Side
from warlex.diff.synonyms import is_rephrasing
from warlex.diff.topics import Topic
from warlex.diff.words import same_words, spelling
from warlex.model.parameters import describe_parameter

# A topic whose passages run to more characters than this is summed up.
_LONGEST_WHOLE = 3000
_LONGEST_OPENING = 500
_BEFORE_PASSAGES = "in its words, "
_RESTATED = "its two wordings have the same figures and terms of play"
_MOVED = "unchanged, and now under"
_AFTER_PASSAGES = re.compile(
    rf"; ((?:{_MOVED}|elsewhere, the \w+ rulebook|the core rule [\w -]+ now applies|its \w+ name gives) ?.*)"
)


def topic_change(
    old: Topic | None, new: Topic | None, sides: Sequence[Side], parameters: Sequence[Change]
) -> Change | Note | None:
    """What is new and what is gone in one topic. None if its words are the same, and a note if restated.

    `parameters` is the changes to those. They are all that is known of its meaning, and so come first.
    """
    topic = new or old
    assert topic
    passages: tuple[Passage, ...] = ()
    change: ChangeType = "added" if new else "removed"
    is_restated = False
    if old and new:
        if same_words(*("\n".join(part.text for part in each.parts) for each in (old, new))):
            return None
        known = _known_changes(old, new, parameters)
        edits = [
            each for each in find_edits(old.pieces, new.pieces) if not is_rephrasing(each, ability=new.title)
        ]
        is_restated = bool(edits) and not known and all(map(is_restatement, edits))
        change, phrases, passages = _compared(old, new, edits, sides, known)
    else:
        own, other = ("new", "old") if new else ("old", "new")
        in_use = spelling(topic.title) in sides[not new].abilities
        aside = f", though {other} datasheets have the ability too" * in_use
        pieces = [piece for part in topic.parts for piece in split_pieces(part.text)]
        phrases = [f"only the {own} rulebook has this rule{aside}. {_opening(pieces)}"]
    found = Change(
        kind="core_rule",
        change=change,
        name=topic.title,
        summary=sentence(topic.title, phrases),
        passages=passages,
        paired_by="topic" if old and new else None,
        old_id=old.main_rule.id if old else None,
        new_id=new.main_rule.id if new else None,
        old_text=old.text if old else None,
        new_text=new.text if new else None,
        old_status="reference" if old else None,
        new_status="reference" if new else None,
        provenance=Provenance(old=old.places if old else (), new=new.places if new else ()),
    )
    return doubt_note(found, _RESTATED) if is_restated else found


def beside_passages(phrases: str) -> str:
    """What a summary says before and after its passages."""
    known, has_known, _ = phrases.partition(f"; {_BEFORE_PASSAGES}")
    said = [known] * bool(has_known) + _AFTER_PASSAGES.findall(phrases.removesuffix("."))
    return f"{'; '.join(said)}." if said else ""


def _compared(
    old: Topic, new: Topic, edits: list[Edit], sides: Sequence[Side], known: list[str]
) -> tuple[ChangeType, list[str], tuple[Passage, ...]]:
    if not edits and not known:
        return "reworded", ["reworded, with the same meaning"], ()
    if any(map(_cuts_a_table, edits)):
        edits = [Edit(None, tuple(old.pieces), tuple(new.pieces))]
    passages = tuple(quote_edit(edit, compiled=False) for edit in edits)
    phrases = passage_phrases(passages)
    if sum(map(len, phrases)) > _LONGEST_WHOLE:
        found = rewrite_phrases((old, new), [side.rulebook for side in sides])
        rest = f"{'the rest is ' * bool(known)}rewritten throughout ({UNKNOWN_MEANING})"
        return "text_changed", [*known, rest, *found], ()
    if known and phrases:
        phrases[0] = _BEFORE_PASSAGES + phrases[0]
    elsewhere = restrictions_elsewhere(edits, (old, new), [side.rulebook for side in sides])
    return "text_changed", [*known, *phrases, *_moved_parameters(old, new, sides), *elsewhere], passages


def _moved_parameters(old: Topic, new: Topic, sides: Sequence[Side]) -> Iterator[str]:
    """Those that the new rulebook gives under another topic, and that would seem to be gone."""
    for name, own in sides[0].parameters.items():
        twin = sides[1].parameters.get(name)
        if twin and twin.value == own.value and old.has(own.rule_id) and not new.has(twin.rule_id):
            home = sides[1].rules[twin.rule_id].name
            yield f"{_MOVED} ‘{home}’: {describe_parameter(name, own.value)}"


def _known_changes(old: Topic, new: Topic, parameters: Sequence[Change]) -> list[str]:
    """The changes to the parameters that a sentence of the topic gives, on either side.

    Its own lose their title, and so come first: after another's they would read as part of that.
    """
    own_title = re.compile(f"^{re.escape(new.title)}: ", re.IGNORECASE)
    return [
        own_title.sub("", change.summary).removesuffix(".")
        for change in sorted(parameters, key=lambda each: not own_title.match(each.summary))
        if _gives(old, change.old_id, change.old_text) or _gives(new, change.new_id, change.new_text)
    ]


def _gives(topic: Topic, rule_id: str | None, words: str | None) -> bool:
    return any(part.rule.id == rule_id and (words or "") in part.text for part in topic.parts)


def _cuts_a_table(edit: Edit) -> bool:
    """Whether an edit mixes sentences with rows, which cannot be read without the rest of their table."""
    return len({piece.text.startswith("|") for piece in (*edit.old, *edit.new)}) > 1


def _opening(pieces: Sequence[Piece]) -> str:
    """A rule's first sentences, each with its whole list."""
    shown: list[Piece] = []
    for piece in pieces:
        if not piece.lead_in and len(join_pieces(shown)) > _LONGEST_OPENING:
            return f"It begins ‘{join_pieces(shown).removesuffix('.')}’"
        shown.append(piece)
    return f"It says ‘{join_pieces(shown).removesuffix('.')}’"
