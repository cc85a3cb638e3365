"""The passages in which two texts differ: section by section, and in whole clauses."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Self

from warlex.diff.changes import Passage
from warlex.diff.clauses import NEGATION, Piece, governs_the_rest, split_clauses
from warlex.diff.words import letters, singular, text_likeness
from warlex.text.normalise import fold

# Sentences that share this much of their words are one sentence, edited.
_LEAST_LIKENESS = 0.8
# Pieces are next to each other if no more than a line break and an indented bullet lie between them.
_WIDEST_GAP = 8
_EXTRA_COST = re.compile(r"\+\d+ ?CP")
_KEYWORD = re.compile(r"\b[A-Z]{3,}\b")
# A value that has no letter or digit.
_DASH = "‘-’"
# What is left of a link where a source has cut a text short.
_BROKEN_END = re.compile(r"%\d{6,}\w*$")
_POINTS_BACK = re.compile(
    r"(?:If (?:you|it|they) do(?:es)?|(?:When d|While d|D)oing so|To do so|Otherwise)\b"
)


@dataclass(frozen=True)
class Edit:
    """Some pieces of the old text, and those that stand in their place. One side can be empty."""

    section: str | None
    old: tuple[Piece, ...]
    new: tuple[Piece, ...]
    # Whether the sentence that leads in to its list is in both texts.
    has_same_lead_in: bool = False
    # The sentence before a passage that only one side has, if the passage points back to it.
    antecedent: str | None = None

    def reversed(self) -> Self:
        return replace(self, old=self.new, new=self.old)


def find_edits(old: Sequence[Piece], new: Sequence[Piece]) -> list[Edit]:
    """Sections that both texts have are compared by name, in any order. The rest is compared in order."""
    shared = _section_names(old) & _section_names(new)
    owners = _announced_titles(old), _announced_titles(new)
    announced = owners[0].keys() & owners[1].keys()
    # An ability that other units now have is read with the sentence that says which.
    if handed_on := {name for name in announced if owners[0][name] != owners[1][name]}:
        shared, announced = shared - handed_on, announced - handed_on
        old, new = _with_announcers(old, handed_on), _with_announcers(new, handed_on)
    before, after = _by_section(old, shared, announced), _by_section(new, shared, announced)
    _adopt_strays(before, after)
    _adopt_strays(after, before)
    titles = {fold(title): title for piece in (*old, *new) for title in piece.sections}
    edits: list[Edit] = []
    for name in dict.fromkeys((*after, *before)):
        olds, news = _without_moved(before.get(name, []), after.get(name, []))
        # Ties are settled in the same way whichever text is the old one.
        if _keys(olds) <= _keys(news):
            edits += _joined(_aligned(titles.get(name), olds, news))
        else:
            edits += (edit.reversed() for edit in _joined(_aligned(titles.get(name), news, olds)))
    common = (set(_keys(old)) & set(_keys(new))) - {""}
    return [
        _in_context(edit, (*old, *new), common)
        for edit in edits
        if "".join(_keys(edit.old)) != "".join(_keys(edit.new))
    ]


def _in_context(edit: Edit, pieces: Sequence[Piece], common: set[str]) -> Edit:
    firsts = (*edit.old[:1], *edit.new[:1])
    edit = replace(edit, has_same_lead_in=any(letters(each.lead_in or "") in common for each in firsts))
    if len(firsts) == 1 and _POINTS_BACK.match(firsts[0].text):
        earlier = (
            one for one, piece in pairwise(pieces) if piece is firsts[0] and letters(one.text) in common
        )
        return replace(edit, antecedent=next((without_full_stop(each.text) for each in earlier), None))
    return edit


def quote_edit(edit: Edit, *, compiled: bool) -> Passage:
    """An edit in the source's words."""
    old, new = join_pieces(edit.old), join_pieces(edit.new)
    if len(edit.old) == len(edit.new) == 1:
        old, new = _differing_clauses(old, new)
    lead_ins = [side[0].lead_in if side else None for side in (edit.old, edit.new)]
    lead_in = lead_ins[1] if edit.new else lead_ins[0]
    if edit.old and edit.new and not all(lead_ins):
        # One side alone is a list item, which could not be understood without its lead-in. If the other text
        # has that sentence too, it leads in to something else: a picture, or a list that has ended.
        old, new = (
            f"{lead} {side}"
            if lead and lead[0] != "|" and (_governs(lead) or not edit.has_same_lead_in)
            else side
            for lead, side in zip(lead_ins, (old, new), strict=True)
        )
        lead_in = None
    is_option = edit.section and not edit.section.isupper()
    if is_option and lead_in and not _governs(lead_in):
        lead_in = None
    old, new = (
        _BROKEN_END.sub("[the source breaks off here]", without_full_stop(text)) for text in (old, new)
    )
    phrase = f"‘{old}’ -> ‘{new}’" if old and new else f"adds ‘{new}’" if new else f"drops ‘{old}’"
    context = f"under ‘{lead_in}’" if lead_in else None
    if edit.antecedent and not lead_in:
        lead_in, context = edit.antecedent, f"after ‘{edit.antecedent}’"
    section = edit.section and (edit.section if edit.section.isupper() else f"{edit.section}:")
    return Passage(
        section=edit.section,
        lead_in=lead_in,
        old=old or None,
        new=new or None,
        compiled=compiled,
        summary=" ".join(filter(None, (section, context, phrase))),
    )


def without_full_stop(text: str) -> str:
    """Text to be set in quotation marks. Some sources end a rule with a stray one of their own."""
    return (text if "‘" in text else text.removesuffix(".’")).rstrip(".,; ")


def _governs(lead_in: str) -> bool:
    return bool(NEGATION.search(lead_in)) or governs_the_rest(lead_in)


def join_pieces(pieces: Sequence[Piece]) -> str:
    """Pieces on one line."""
    parts: list[str] = []
    for number, piece in enumerate(pieces):
        is_bare = (
            piece.text[-1:].isalnum() and number + 1 < len(pieces) and not pieces[number + 1].starts_item
        )
        text = piece.text + (":" if piece.is_title else ";") * is_bare
        bullet = "• " * (piece.starts_item and len(pieces) > 1)
        # A price on a line above an item is that item's, and would seem to close the one before.
        if bullet and number and _EXTRA_COST.fullmatch(pieces[number - 1].text):
            bullet += f"{parts.pop()} "
        parts.append(bullet + text)
    return " ".join(parts)


def _section_names(pieces: Sequence[Piece]) -> set[str]:
    return {fold(title) for piece in pieces for title in piece.sections}


def _announced_titles(pieces: Sequence[Piece]) -> dict[str, set[str]]:
    """The titles that follow a sentence such as "…have the following ability:", each with its keywords."""
    return {
        fold(piece.sections[-1]): set(map(singular, _KEYWORD.findall(before.text)))
        for before, piece in pairwise(pieces)
        if piece.is_title and not before.is_title and before.text.endswith("ability:")
    }


def _with_announcers(pieces: Sequence[Piece], titles: set[str]) -> list[Piece]:
    """With each of these titles made one piece with the sentence before it."""
    joined: list[Piece] = []
    for piece in pieces:
        if joined and piece.is_title and fold(piece.sections[-1]) in titles:
            last = joined[-1]
            joined[-1] = replace(last, text=f"{last.text} {piece.text}", span=(last.span[0], piece.span[1]))
        else:
            joined.append(piece)
    return joined


def _by_section(pieces: Sequence[Piece], shared: set[str], announced: set[str]) -> dict[str, list[Piece]]:
    """An announced title stays with its sentence, which would else seem to lead in to the next section."""
    sections: dict[str, list[Piece]] = {}
    for piece in pieces:
        names = [fold(title) for title in piece.sections]
        if piece.is_title and names[-1] in announced:
            sections.setdefault("", []).append(replace(piece, lead_in=None))
            continue
        if (letters(piece.text) or piece.text == _DASH) and not (piece.is_title and names[-1] in shared):
            name = next((name for name in reversed(names) if name in shared), "")
            sections.setdefault(name, []).append(piece)
    return sections


def _adopt_strays(sections: dict[str, list[Piece]], others: dict[str, list[Piece]]) -> None:
    """Move a piece that is in no section to the one that the other text's like piece is in.

    Layout does not show where a last section ends, and a title can go unnoticed.
    """

    def has_like(pieces: Sequence[Piece], piece: Piece) -> bool:
        return any(_likeness(piece, other) for other in pieces)

    for piece in list(sections.get("", ())):
        homes = [name for name, pieces in others.items() if has_like(pieces, piece)]
        if len(homes) == 1 and homes[0] and not has_like(sections.get(homes[0], ()), piece):
            sections[""].remove(piece)
            sections[homes[0]] = sorted([*sections.get(homes[0], ()), piece], key=lambda each: each.span)


def _joined(edits: Iterable[Edit]) -> list[Edit]:
    """Join a passage that came or went to the edit beside it, if its words only crossed into that one."""

    def likeness(edit: Edit) -> float:
        return text_likeness(join_pieces(edit.old), join_pieces(edit.new))

    joined: list[Edit] = []
    for edit in (each for each in edits if each.old or each.new):
        if joined:
            last = joined[-1]
            both = Edit(edit.section, (*last.old, *edit.old), (*last.new, *edit.new))
            is_lone = not (last.old and last.new and edit.old and edit.new)
            if _opens_list(last, edit) or (is_lone and likeness(both) > max(likeness(last), likeness(edit))):
                joined[-1] = both
                continue
        joined.append(edit)
    return joined


def _opens_list(last: Edit, edit: Edit) -> bool:
    """Whether one edit ends with a new lead-in, and the next has its list on that side alone."""
    if not (last.old and last.new and edit.old and edit.new) or _keys(edit.old) == _keys(edit.new):
        return False
    pairs = (last.old[-1], edit.old[0]), (last.new[-1], edit.new[0])
    leads = [item.lead_in == lead.text for lead, item in pairs]
    return leads[0] != leads[1] and all(item.span[0] - lead.span[1] < _WIDEST_GAP for lead, item in pairs)


def _keys(pieces: Sequence[Piece]) -> list[str]:
    return [letters(piece.text) for piece in pieces]


def _without_moved(olds: list[Piece], news: list[Piece]) -> tuple[list[Piece], list[Piece]]:
    """Without the items that one list has on both sides, since the order of a list does not count."""
    # Where each side has one list, it is the same list, however its lead-in was edited.
    is_one_list = all(len({piece.lead_in for piece in side} - {None}) == 1 for side in (olds, news))

    def key(piece: Piece) -> tuple[str, str] | None:
        if not piece.lead_in or not piece.starts_item:
            return None
        return "" if is_one_list else letters(piece.lead_in), letters(piece.text)

    counts = Counter(map(key, olds)), Counter(map(key, news))
    same = {item for item, count in counts[0].items() if item and counts[1][item] == count}
    return [piece for piece in olds if key(piece) not in same], [p for p in news if key(p) not in same]


def _aligned(section: str | None, olds: list[Piece], news: list[Piece]) -> Iterator[Edit]:
    last_old = last_new = 0
    for i, j in (*_matches(olds, news), (len(olds), len(news))):
        yield Edit(section, tuple(olds[last_old:i]), tuple(news[last_new:j]))
        yield Edit(section, tuple(olds[i : i + 1]), tuple(news[j : j + 1]))
        last_old, last_new = i + 1, j + 1


def _matches(olds: list[Piece], news: list[Piece]) -> list[tuple[int, int]]:
    """The pairs of like pieces, in order, that are together most alike."""
    best = [[0.0] * (len(news) + 1) for _ in range(len(olds) + 1)]
    for i in reversed(range(len(olds))):
        for j in reversed(range(len(news))):
            best[i][j] = max(best[i + 1][j], best[i][j + 1], best[i + 1][j + 1] + _likeness(olds[i], news[j]))
    matches, i, j = [], 0, 0
    while i < len(olds) and j < len(news):
        if best[i][j] == best[i + 1][j]:
            i += 1
        elif best[i][j] == best[i][j + 1]:
            j += 1
        else:
            matches.append((i, j))
            i, j = i + 1, j + 1
    return matches


def _likeness(old: Piece, new: Piece) -> float:
    if letters(old.text) == letters(new.text):
        return 1
    # A label that was set beside a heading would be cut from the sentence that it qualifies.
    if old.is_title and new.is_title and old.text.endswith(":") != new.text.endswith(":"):
        return 0
    likeness = text_likeness(old.text, new.text)
    return likeness if likeness >= _LEAST_LIKENESS else 0


def _differing_clauses(old: str, new: str) -> tuple[str, str]:
    """Two sentences without the clauses that they start or end with alike."""
    before, after = split_clauses(old), split_clauses(new)
    # Each side keeps a clause, so that one that was added is seen beside what it governs.
    most = min(len(before), len(after)) - 1
    start = end = 0
    while start < most and letters(before[start]) == letters(after[start]):
        start += 1
    while start + end < most and letters(before[-1 - end]) == letters(after[-1 - end]):
        end += 1
    start = next((at for at in range(start) if governs_the_rest(before[at])), start)
    # The clause before says what "it" is.
    start -= bool(start and all(side[start].startswith("it ") for side in (before, after)))
    return "".join(before[start : len(before) - end]), "".join(after[start : len(after) - end])
