"""Summing up a topic of the core rules that is too long to quote whole."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean

from warlex.diff.clauses import Piece, overlaps
from warlex.diff.pairing import Pairing, overlap
from warlex.diff.passages import join_pieces, without_full_stop
from warlex.diff.rulebook import Rulebook, figures, stems
from warlex.diff.topics import Part, Topic
from warlex.diff.words import singular

_LONGEST_EXCERPT = 1000
_PASSAGES_SHOWN = 3
# The share of its words that the other rulebook must lack, for a heading or a passage to be news.
_NEW_HEADING = 0.3
_NEW_PASSAGE = 0.35
# Passages that share this much of their words, and not their figures, are one rule with another figure.
_SAME_RULE = 0.4
# With equal figures, one of their sentences must also share this much.
_COUNTERPART = 0.6
# Sentences that illustrate or introduce a rule, and state none.
_ASIDE = re.compile(
    r"For example|Note that|This (?:section|means)|These rules|\*|.*\b(?:represent|described in|Warhammer)"
    r"|.*\b(?:(?:sequence|steps) below|can be found)"
)
_LEANS_BACK = re.compile(
    r"(?:Otherwise|However|Then|Instead|In addition|In the first"
    r"|It|They|This|These|That|Those|Such|Each one|The selected"
    r"|Where this|(?:If|When|While|After|Before|To) "
    r"(?:it|they|this|that|so|do|doing|you do|any of these|these|both))\b"
)
_SPEAKS_OF_EARLIER = re.compile(r"\b(?:such (?!as)|these |this step|the above|also )")
_STATES_A_RULE = re.compile(r"\d|\b(?:must|can|cannot|eligible|destroyed|Each time|While)\b")


@dataclass(frozen=True)
class _Excerpt:
    quote: str
    pieces: Sequence[Piece]
    part: Part
    # Those that the other side's topic lacks.
    figures: frozenset[str]
    novelty: float


def rewrite_phrases(topics: Sequence[Topic], books: Sequence[Rulebook]) -> Iterator[str]:
    """The figures that changed, the sections that came and went, and the rules that are most unlike.

    Each argument has the old side and then the new.
    """
    sides = [(topics[own], topics[not own], books[own], books[not own]) for own in (0, 1)]
    headings = [_own_headings(*side) for side in sides]
    pairing = Pairing(_excerpts(*sides[0]), _excerpts(*sides[1]), lambda each: each.quote)
    pairing.by_score("contents", _differ_in_a_figure)
    pairing.new = _most_novel([each for each in pairing.new if each.figures or each.novelty >= _NEW_PASSAGE])
    pairing.by_score("contents", _counterparts)
    # An old passage alone would be taken for a rule that is gone, so it needs more than unusual words.
    gone = [
        each
        for each in pairing.old
        if each.figures or (each.novelty >= _NEW_PASSAGE and each.part.heading in headings[0])
    ]
    for pair in pairing.pairs:
        yield f"‘{pair.old.quote}’ -> {_quoted(pair.new, topics[1])}"
    for age, own, excerpts in (("new", 1, pairing.new), ("old", 0, _most_novel(gone))):
        if names := ", ".join(f"‘{name}’" for name in headings[own]):
            yield f"only the {age} text has {'sections' if headings[own][1:] else 'a section'} on {names}"
        if excerpts:
            yield f"the {age} text says {', '.join(_quoted(each, topics[own]) for each in excerpts)}"


def _quoted(excerpt: _Excerpt, topic: Topic) -> str:
    heading = excerpt.part.heading
    return f"‘{excerpt.quote}’" + f" ({heading})" * (singular(heading) != singular(topic.title))


def _counterparts(old: _Excerpt, new: _Excerpt) -> float:
    likeness = max(overlap(stems(a.text), stems(b.text)) for a in old.pieces for b in new.pieces)
    whole = overlap(stems(old.quote), stems(new.quote))
    return likeness + whole if likeness >= _COUNTERPART and whole >= _SAME_RULE else 0


def _differ_in_a_figure(old: _Excerpt, new: _Excerpt) -> float:
    units = [{figure.lstrip("0123456789-") for figure in each.figures} for each in (old, new)]
    likeness = overlap(stems(old.quote), stems(new.quote)) if units[0] & units[1] else 0
    return likeness if likeness >= _SAME_RULE else 0


def _own_headings(topic: Topic, other: Topic, book: Rulebook, other_book: Rulebook) -> list[str]:
    """The headings of which the other rulebook never speaks, and whose rules it has under no other."""
    known = stems(f"{topic.title} {other.text}")
    headings = (
        part.heading
        for part in topic.parts
        if not book.parameter_spans(part.rule) and _novelty(part, other_book) > _NEW_HEADING
        if other_book.lacks(part.heading) > _NEW_HEADING
        if not all(map(other_book.has, stems(part.heading) - known))
    )
    return list(dict.fromkeys(headings))


def _novelty(part: Part, book: Rulebook) -> float:
    return fmean([book.lacks(piece.text) for piece in part.pieces] or [0])


def _most_novel(excerpts: Sequence[_Excerpt]) -> list[_Excerpt]:
    def rank(each: _Excerpt) -> tuple[bool, bool, float]:
        # The rules proper say more than the numbered notes on them.
        return (each.part.rule.number or each.part.name).count(".") < 2, bool(each.figures), each.novelty

    chosen = sorted(excerpts, key=rank, reverse=True)[:_PASSAGES_SHOWN]
    return [each for each in excerpts if each in chosen]


def _excerpts(topic: Topic, other: Topic, book: Rulebook, other_book: Rulebook) -> Iterator[_Excerpt]:
    # One side may only spell out the dice that both roll.
    known, quoted = figures(other.text) | {"D6"}, set()
    for part in topic.parts:
        for passage in _self_contained(part.pieces):
            quote = without_full_stop(join_pieces(passage)).removeprefix("• ")
            own = frozenset(figures(quote) - known)
            is_parameter = any(overlaps(span, passage) for span in book.parameter_spans(part.rule))
            is_rule = _STATES_A_RULE.search(quote) and not book.is_flavour(quote)
            if is_rule and quote not in quoted and not is_parameter:
                quoted.add(quote)
                yield _Excerpt(quote, passage, part, own, other_book.lacks(quote))


def _self_contained(pieces: Sequence[Piece]) -> list[list[Piece]]:
    """The sentences that can be read alone, each with its whole list and the sentences that lean on it."""
    passages: list[list[Piece]] = [[]]
    for piece in pieces:
        last = passages[-1]
        is_item = piece.lead_in or (piece.starts_item and last and last[0].is_title)
        follows_title = last and last[-1].is_title and not piece.is_title
        if (
            not _ASIDE.match(piece.text)
            and last
            and (is_item or follows_title or _LEANS_BACK.match(piece.text))
        ):
            last.append(piece)
        else:
            passages.append([piece])
    return [
        each
        for each in passages
        if each and each[-1].text.endswith(".") and not each[0].lead_in
        if not _ASIDE.match(each[0].text) and not _LEANS_BACK.match(each[0].text)
        if not _SPEAKS_OF_EARLIER.search(each[0].text) and len(join_pieces(each)) <= _LONGEST_EXCERPT
    ]
