"""What another part of a rulebook says of a restriction that seems to have come or gone.

It is only quoted. Whether it says the same is left to the reader.
"""

import re
from collections.abc import Iterator, Sequence

from warlex.diff.changes import Passage
from warlex.diff.clauses import NEGATION, Piece, split_pieces
from warlex.diff.passages import Edit, join_pieces, without_full_stop
from warlex.diff.rulebook import Rulebook, Sentence, stems
from warlex.diff.side import Side
from warlex.diff.topics import Topic
from warlex.diff.words import words

_RESTRICTS = re.compile(rf"{NEGATION.pattern}|\b(?:must|can only)\b", re.IGNORECASE)
# Keywords, weapon abilities and terms of several words, such as Fell Back.
_NAME = re.compile(r"\[[A-Z -]+\]|(?<=[a-z] )[A-Z][\w-]+(?: [A-Z][\w-]+)+\b(?! step)")
_BAN = re.compile(r"\b(?:cannot|never)\b")
_DEEDS = stems("shoot charge fight engaged embark disembark")
_STACKING = re.compile(r"\bmore than one [\w ]+ abilit|\babilit[\w ]+ not cumulative")
# The share of a restriction's words that a sentence must have, if only a name connects them.
_SAME_RESTRICTION = 0.7
_MOST_QUOTED = 2
_POINTER = re.compile(r"rule allowing this|as described in")


def restrictions_elsewhere(
    edits: Sequence[Edit], topics: Sequence[Topic], books: Sequence[Rulebook]
) -> Iterator[str]:
    """For the restrictions that only one side's topic has, the other rulebook's like ones in other topics."""
    for own, age in ((0, "new"), (1, "old")):
        pieces = (piece for edit in edits for piece in (edit.new if own else edit.old))
        found = (each for piece in pieces for each in _like(piece, topics[not own], books[not own]))
        if quotes := list(dict.fromkeys(map(_quoted, found))):
            yield f"elsewhere, the {age} rulebook says {', '.join(quotes)}"


def _like(piece: Piece, topic: Topic, book: Rulebook) -> list[Sentence]:
    """The sentences outside the book's own topic that seem to give a restriction which that lacks."""
    text = f"{piece.lead_in or ''} {piece.text}"
    if not _RESTRICTS.search(text):
        return []
    wanted = stems(text)
    missing = wanted - stems(f"{topic.title} {topic.text}")
    names = [stems(name) for name in _NAME.findall(piece.text) if stems(name) & missing]
    deeds = missing & _DEEDS if _BAN.search(text) else frozenset()
    is_on_stacking = bool(_STACKING.search(text))
    if not (names or deeds or is_on_stacking):
        return []
    title = re.escape(topic.title)
    own_name = re.compile(rf"\b{title}\b" if " " in topic.title else rf"\[{title}\]", re.IGNORECASE)

    def is_like(each: Sentence) -> bool:
        if is_on_stacking:
            return bool(_STACKING.search(each.piece.text))
        if deeds & each.stems and own_name.search(each.piece.text):
            return True
        has_name = any(name <= each.stems for name in names)
        return has_name and book.share(wanted, each.stems) >= _SAME_RESTRICTION

    found = [
        each
        for each in book.sentences
        if is_like(each) and _RESTRICTS.search(each.piece.text) and not topic.has(each.rule.id)
        if not each.piece.text.endswith(":")
    ]
    return sorted(found, key=lambda each: -book.share(wanted, each.stems))[:_MOST_QUOTED]


def _quoted(sentence: Sentence) -> str:
    """With the label and the lead-in that it stands under."""
    piece = sentence.piece
    above = [f"{title}:" for title in piece.sections[-1:] if title not in (piece.lead_in or "")]
    text = " ".join(filter(None, (*above, piece.lead_in, piece.text.lstrip("* "))))
    return f"‘{without_full_stop(text)}’ ({sentence.rule.name})"


def rules_called_on(passages: Sequence[Passage], old: str, new: str, side: Side) -> Iterator[str]:
    """The core rules, such as a type of move, that a rule names in place of sentences of its own."""
    if not any(len(words(each.old or "")) > len(words(each.new or "")) for each in passages):
        return
    for rule in side.borrowed_rules:
        name = (rule.name or "").lower()
        # With capitals, it is part of a name that the old rule gave to a move of its own.
        if name in new.lower() and name not in old and not _forbids(new, name):
            lines = (line for line in rule.wordings[0].text.split("\n") if not _POINTER.search(line))
            text = without_full_stop(join_pieces(split_pieces("\n".join(lines))))
            yield f"the core rule {rule.name} now applies, and says ‘{text}’"


def _forbids(text: str, name: str) -> bool:
    return bool(re.search(rf"\bcannot [^.]*{re.escape(name)}", text, re.IGNORECASE))
