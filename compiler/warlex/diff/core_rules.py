"""Comparing two editions' whole rulebooks, topic by topic."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from warlex.diff.changes import Change, Passage, Provenance
from warlex.diff.clauses import Piece, split_pieces
from warlex.diff.core_topics import listed_topic
from warlex.diff.fields import UNKNOWN_MEANING, passage_phrases, sentence
from warlex.diff.passages import Edit, find_edits, join_pieces, quote_edit, without_full_stop
from warlex.diff.side import Side
from warlex.diff.words import singular, spelling, text_likeness, words
from warlex.model.base import Place
from warlex.model.records import RuleRecord

# A topic whose passages run to more characters than this is summed up by a few of its sentences.
_LONGEST_WHOLE = 2000
_LONGEST_OPENING = 500
_LONGEST_EXCERPT = 700
_PASSAGES_SHOWN = 3
# A passage with fewer words of its own than this only restates the other text.
_LEAST_NOVELTY = 3
_RESTATED = 0.45
# Sentences that illustrate or introduce a rule, and state none.
_ASIDE = re.compile(
    r"For example|Note that|This (?:section|means)|These rules|\*|.*\b(?:represent|described in|Warhammer)"
)
_LEANS_BACK = re.compile(
    r"(?:Otherwise|However|Then|Instead|In addition|In the first"
    r"|It|They|This|These|That|Those|Such|Each one|The selected"
    r"|Where this|(?:If|When|While|After|Before|To) "
    r"(?:it|they|this|that|so|do|doing|you do|any of these|these|both))\b"
)
_SPEAKS_OF_EARLIER = re.compile(r"\b(?:such (?!as)|these |this step|the above|also )")
_STATES_A_RULE = re.compile(r"\d|\b(?:must|cannot|eligible|destroyed|Each time|If|When|While)\b")
_ADVICE = re.compile(r"Hints and Tips|Example|Introduction", re.IGNORECASE)
_NUMBER = re.compile(r"^[\d.]+ (?:- )?")
_REFERENCE = re.compile(r"\([\d.]+\)")
_HEADING = re.compile(r"^[^a-z.:|\n]{4,}$", re.MULTILINE)


@dataclass
class Topic:
    """What one rulebook says on a topic: whole rules, or sections of them."""

    title: str
    parts: list[tuple[RuleRecord, str, str]] = field(default_factory=list)

    @property
    def text(self) -> str:
        several = len(self.parts) > 1
        return "\n".join(f"{name}\n{text}" if several else text for _, name, text in self.parts)

    @property
    def pieces(self) -> list[Piece]:
        return [piece for _, _, text in self.parts for piece in split_pieces(text)]

    @property
    def places(self) -> tuple[Place, ...]:
        return tuple(
            dict.fromkeys(place for rule, _, _ in self.parts for place in rule.wordings[0].provenance)
        )

    @property
    def main_rule(self) -> RuleRecord:
        return max(self.parts, key=lambda part: len(part[2]))[0]


def pair_topics(
    olds: Sequence[RuleRecord], news: Sequence[RuleRecord]
) -> Iterator[tuple[Topic | None, Topic | None]]:
    before, after = _topics(olds, news), _topics(news, olds)
    return ((before.get(key), after.get(key)) for key in dict.fromkeys((*after, *before)))


def topic_change(old: Topic | None, new: Topic | None, sides: Sequence[Side]) -> Change | None:
    """What is new and what is gone in one topic. None if its words are the same."""
    topic = new or old
    assert topic
    passages: tuple[Passage, ...] = ()
    if old and new:
        edits = find_edits(old.pieces, new.pieces)
        if not edits:
            return None
        if any(map(_cuts_a_table, edits)):
            edits = [Edit(None, tuple(old.pieces), tuple(new.pieces))]
        passages = tuple(quote_edit(edit, compiled=False) for edit in edits)
        phrases = passage_phrases(passages)
        if sum(map(len, phrases)) > _LONGEST_WHOLE:
            passages, phrases = (), [_excerpts(edits, old, new)]
    else:
        own, other = ("new", "old") if new else ("old", "new")
        in_use = spelling(topic.title) in sides[not new].abilities
        aside = f", though {other} datasheets have the ability too" * in_use
        phrases = [f"only the {own} rulebook has this rule{aside}. {_opening(topic.pieces)}"]
    return Change(
        kind="core_rule",
        change="text_changed" if old and new else "added" if new else "removed",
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


def _cuts_a_table(edit: Edit) -> bool:
    """Whether an edit mixes sentences with rows, which cannot be read without the rest of their table."""
    return len({piece.text.startswith("|") for piece in (*edit.old, *edit.new)}) > 1


def _topics(rules: Sequence[RuleRecord], others: Sequence[RuleRecord]) -> dict[str, Topic]:
    """Each rule goes under its heading's topic. One numbered as a note on another goes with that one."""
    by_number = {rule.number: rule for rule in rules if rule.number}
    unlisted = {singular(rule.name) for rule in others if rule.name and not listed_topic(rule.name)}
    unlisted -= {singular(rule.name or "") for rule in rules}
    topics: dict[str, Topic] = {}
    previous = None
    for rule in rules:
        parent = by_number.get((rule.number or "").rpartition(".")[0])
        # Such a note may have its number in its name.
        if previous and not rule.number and re.match(r"\d+\.\d+\.\d", rule.name or ""):
            parent = previous
        previous = parent or rule
        for heading, name, text in _parts(rule, previous.name or "", unlisted):
            title = listed_topic(heading) or _plain_title(heading)
            topics.setdefault(singular(title), Topic(title)).parts.append((rule, name, text))
    return topics


def _parts(rule: RuleRecord, heading: str, wanted: set[str]) -> Iterator[tuple[str, str, str]]:
    """A rule's text, but for each section that is a rule of its own only in the other rulebook; and those."""
    text, name = rule.wordings[0].text, _plain_title(rule.name or "")
    titles = list(_HEADING.finditer(text))
    ends = [*(title.start() for title in titles[1:]), len(text)]
    own = text
    for title, end in zip(titles, ends, strict=False):
        if singular(title[0]) in wanted:
            own = own.replace(text[title.start() : end], "")
            yield title[0], name, text[title.end() : end].strip()
    yield heading, name, own.strip()


def _plain_title(heading: str) -> str:
    title = heading.strip("[]*")
    return title.title() if title.isupper() else title


def _opening(pieces: Sequence[Piece]) -> str:
    """A rule's first sentences, each with its whole list."""
    shown: list[Piece] = []
    for piece in pieces:
        if not piece.lead_in and len(join_pieces(shown)) > _LONGEST_OPENING:
            return f"It begins ‘{join_pieces(shown).removesuffix('.')}’"
        shown.append(piece)
    return f"It says ‘{join_pieces(shown).removesuffix('.')}’"


def _excerpts(edits: Sequence[Edit], old: Topic, new: Topic) -> str:
    before = _least_shared([piece for edit in edits for piece in edit.old], old, new)
    after = _least_shared([piece for edit in edits for piece in edit.new], new, old)
    said = [f"the {age} text says {quotes}" for age, quotes in (("new", after), ("old", before)) if quotes]
    phrase = f"rewritten throughout ({UNKNOWN_MEANING})"
    return f"{phrase}. Among much else, {', and '.join(said)}" if said else phrase


def _least_shared(pieces: Sequence[Piece], topic: Topic, other: Topic) -> str:
    """The passages that have the most words, and above all numbers, which the other text lacks."""
    known, edited, others = set(words(other.text)), set(pieces), other.pieces
    found: list[tuple[tuple[bool, bool, int], str]] = []
    for rule, name, text in topic.parts:
        for passage in () if _ADVICE.match(name) else _self_contained(split_pieces(text)):
            quote = without_full_stop(join_pieces(passage)).removeprefix("• ")
            own_words = set(words(_REFERENCE.sub("", quote))) - known
            novelty = sum(1 if word.isalpha() else 5 for word in own_words)
            # The rules proper say more than the numbered notes on them.
            rank = bool(_STATES_A_RULE.search(quote)), (rule.number or name).count(".") < 2, novelty
            heading = _NUMBER.sub("", name)
            is_repeat = any(quote in earlier for _, earlier in found) or _is_restated(passage[0], others)
            if edited.intersection(passage) and novelty >= _LEAST_NOVELTY and not is_repeat:
                found.append(
                    (rank, f"‘{quote}’" + f" ({heading})" * (singular(heading) != singular(topic.title)))
                )
    rules = [each for each in found if each[0][0]] or found
    chosen = sorted(rules, key=lambda each: each[0], reverse=True)[:_PASSAGES_SHOWN]
    return ", ".join(quote for rank, quote in found if (rank, quote) in chosen)


def _is_restated(piece: Piece, others: Sequence[Piece]) -> bool:
    """Whether the other text has a like sentence with the same numbers, so that this one is not news."""

    def numbers(text: str) -> set[str]:
        return {word for word in words(_REFERENCE.sub("", text)) if not word.isalpha()}

    alike = (other for other in others if text_likeness(piece.text, other.text) >= _RESTATED)
    return piece.text.endswith(".") and any(numbers(piece.text) == numbers(other.text) for other in alike)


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
