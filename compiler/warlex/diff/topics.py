"""A rulebook divided into topics, each with the sentences that state its rules."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from warlex.diff.clauses import Piece, split_pieces
from warlex.diff.core_topics import listed_topic
from warlex.diff.rulebook import stems
from warlex.diff.words import singular
from warlex.model.base import Place
from warlex.model.records import RuleRecord

_HEADING = re.compile(r"^[^a-z.:|\n]{4,}$", re.MULTILINE)
_NUMBER = re.compile(r"^[\d.]+ (?:- )?")
_ADVICE = re.compile(r"Hints and Tips|Example|Introduction", re.IGNORECASE)
# Sentences that only say what a rule is called or how it is printed, or point to another.
_FORMALITY = re.compile(
    r"(?:Weapons with \[[^]]+\] in their profile are known as [\w -]+ weapons"
    r"|Some (?:[A-Z]+ )?(?:models|units) have ‘[^’]+’ listed in their abilities"
    r"|This ability always takes the form [^.,]+"
    r"|This section (?:explains|describes|introduces|supplements) [^.]+"
    r"|Rules that are triggered at the (?:start|end) of the \w+ phase are resolved now"
    r"|(?:Some rules may use t|T)he term [^.]+ is the same as [^.]+"
    r"|The rule that instructed you to [^.]+ will describe [^.]+"
    r"|See [^.]+ \([\d.]+\))\.?"
)
# A list that closes a paragraph which does not lead in to it.
_LOOSE_LIST = re.compile(r"^(?! *- ).*[.|]\n((?: *- .*\n?)+)", re.MULTILINE)
# A list that has this share of its words from the text above it only sums that up.
_RECAP = 0.65


@dataclass(frozen=True)
class Part:
    """A core rule, or a section of one."""

    rule: RuleRecord
    name: str
    text: str

    @property
    def heading(self) -> str:
        return _NUMBER.sub("", self.name)

    @cached_property
    def pieces(self) -> list[Piece]:
        """Without advice, formalities and summaries."""
        if _ADVICE.match(self.name):
            return []
        recaps = [found.span(1) for found in _LOOSE_LIST.finditer(self.text) if self._is_recap(found)]
        return [
            piece
            for piece in split_pieces(self.text)
            if not _FORMALITY.fullmatch(piece.text) and not _is_caption(piece)
            if not any(start <= piece.span[0] < end for start, end in recaps)
        ]

    def _is_recap(self, items: re.Match[str]) -> bool:
        own = stems(items[1])
        return len(own & stems(f"{self.name} {self.text[: items.start(1)]}")) >= _RECAP * len(own)


def _is_caption(piece: Piece) -> bool:
    """A step of a diagram, such as SELECT TARGETS, which the sentences around it spell out."""
    return piece.is_title and piece.text.isupper() and not piece.text.endswith(":")


@dataclass
class Topic:
    """What one rulebook says on a topic."""

    title: str
    parts: list[Part] = field(default_factory=list)

    @property
    def text(self) -> str:
        several = len(self.parts) > 1
        return "\n".join(f"{part.name}\n{part.text}" if several else part.text for part in self.parts)

    @property
    def pieces(self) -> list[Piece]:
        return [piece for part in self.parts for piece in part.pieces]

    @property
    def places(self) -> tuple[Place, ...]:
        return tuple(
            dict.fromkeys(place for part in self.parts for place in part.rule.wordings[0].provenance)
        )

    def has(self, rule_id: str) -> bool:
        return any(part.rule.id == rule_id for part in self.parts)

    @property
    def main_rule(self) -> RuleRecord:
        return max(self.parts, key=lambda part: len(part.text)).rule


def pair_topics(
    olds: Sequence[RuleRecord], news: Sequence[RuleRecord]
) -> Iterator[tuple[Topic | None, Topic | None]]:
    before, after = _topics(olds, news), _topics(news, olds)
    return ((before.get(key), after.get(key)) for key in dict.fromkeys((*after, *before)))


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
            topics.setdefault(singular(title), Topic(title)).parts.append(Part(rule, name, text))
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
