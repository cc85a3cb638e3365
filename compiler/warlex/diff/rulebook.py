"""Whether a rulebook says, anywhere and in any words, what a passage of another says."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import log

from warlex.diff.clauses import Piece, split_pieces
from warlex.diff.words import words
from warlex.model.ir.base import Span
from warlex.model.records import Parameter, RuleRecord

# One rulebook's sentence can be several of another's.
_PIECES_TOGETHER = 3
_FIGURE = re.compile(r'\b\d*D\d\b|(?:\d+-)?\d+(?:"|%|°|\+(?!\d)| ?CP\b)|\b\d-\d\b')
_ASIDE = re.compile(r"\((?:(?:e\.g\.|see )[^()]*|[\d.& ]+)\)")
_SMALL_WORDS = frozenset(
    words(
        "a an the this that these those it its they them their you your is are was were be been being has "
        "have had do does done doing so such of to in on at by for from with as and or but if then when "
        "while each every all any one more time following apply applies rule rules can will make makes "
        "made making which there also into other"
    )
)
# Words for which the editions have different habits.
_SAME_WORDS = {
    "test": "roll", "engagement": "engag", "unengaged": "engag", "fell": "fall", "shot": "shoot",
    "fought": "fight", "throw": "roll", "saving": "sav", "passed": "succe", "successful": "succe",
    "succeeds": "succe", "marker": "objectiv", "markers": "objectiv", "hazardous": "hazard",
    "consolidation": "consolidat", "movement": "mov", "visibility": "visibl", "disembarkation": "disembark",
}  # fmt: skip
_ENDING = re.compile(r"(?<=...)(?:ing|ed|es|ly|e|(?<!s)s)$")


@dataclass(frozen=True)
class Sentence:
    rule: RuleRecord
    piece: Piece
    # With those of its rule's name and its lead-in.
    stems: frozenset[str]


class Rulebook:
    def __init__(self, rules: Iterable[RuleRecord], parameters: Iterable[Parameter]) -> None:
        self._parameters = list(parameters)
        self._stretches_with: dict[str, list[int]] = defaultdict(list)
        self._count = 0
        self._rules = list(rules)
        for rule in self._rules:
            sentences = [stems(piece.text) for piece in split_pieces(rule.wordings[0].text)]
            for at in range(len(sentences)):
                for stem in stems(rule.name or "").union(*sentences[at : at + _PIECES_TOGETHER]):
                    self._stretches_with[stem].append(self._count)
                self._count += 1

    def has(self, stem: str) -> bool:
        return stem in self._stretches_with

    def is_flavour(self, text: str) -> bool:
        """Whether a text of this book has no number, and several words that the book never repeats."""
        rare = [stem for stem in stems(text) if len(self._stretches_with.get(stem, ())) <= _PIECES_TOGETHER]
        return len(rare) >= 3 and all(map(str.isalpha, stems(text)))

    def parameter_spans(self, rule: RuleRecord) -> list[Span]:
        return [each.span for each in self._parameters if each.rule_id == rule.id]

    def lacks(self, text: str) -> float:
        """The share of a text's words that this book's most like stretch lacks. Rare words count most."""
        found: Counter[int] = Counter()
        total = 0
        for stem in stems(text):
            stretches = self._stretches_with.get(stem, ())
            weight = self._weight(stem)
            total += weight
            found.update(dict.fromkeys(stretches, weight))
        return 1 - max(found.values(), default=0) / total if total else 0

    def share(self, wanted: frozenset[str], found: frozenset[str]) -> float:
        """The share of some stems that others have. Those that are rare in this book count most."""
        return sum(map(self._weight, wanted & found)) / sum(map(self._weight, wanted)) if wanted else 0

    @cached_property
    def sentences(self) -> list[Sentence]:
        return [
            Sentence(rule, piece, stems(rule.name or "") | stems(piece.lead_in or "") | stems(piece.text))
            for rule in self._rules
            for piece in split_pieces(rule.wordings[0].text)
            if rule.kind == "core_rule" and not piece.is_title
        ]

    def _weight(self, stem: str) -> int:
        uses = len(self._stretches_with.get(stem, ()))
        return max(1, round(10 * log(1 + self._count / (uses + _PIECES_TOGETHER * 3))))


def figures(text: str) -> set[str]:
    """The distances, dice, results and costs in a text, but for those of its examples."""
    return {figure.replace(" ", "") for figure in _FIGURE.findall(_ASIDE.sub("", text))}


@lru_cache(maxsize=1 << 12)
def stems(text: str) -> frozenset[str]:
    """The words of a text that bear its sense, without their endings."""
    bearing = (word for word in words(_ASIDE.sub("", text)) if word not in _SMALL_WORDS)
    return frozenset(_SAME_WORDS.get(word) or _ENDING.sub("", word) for word in bearing)
