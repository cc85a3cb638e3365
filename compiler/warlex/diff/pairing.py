"""Finding which old thing is which new thing, by the surest test first."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Set
from dataclasses import dataclass
from itertools import product
from typing import Generic, TypeVar

from warlex.diff.changes import PairedBy

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)


@dataclass(frozen=True)
class Pair(Generic[T_co]):
    old: T_co
    new: T_co
    how: PairedBy


class Pairing(Generic[T]):
    """Each test pairs what it can, and leaves the rest in `old` and `new` for the next.

    Ties go by `label`, in a way that does not depend on which side is the old one.
    """

    def __init__(self, old: Iterable[T], new: Iterable[T], label: Callable[[T], str]) -> None:
        self.old = list(old)
        self.new = list(new)
        self.pairs: list[Pair[T]] = []
        self._label = label

    def by_key(
        self, how: PairedBy, key: Callable[[T], Hashable], score: Callable[[T, T], float] | None = None
    ) -> None:
        """Pair things with equal keys, of which None is not one. `score` decides among several."""
        if not self.old or not self.new:
            return
        if len(self.old) == len(self.new) == 1:
            if (only := key(self.old[0])) is not None and only == key(self.new[0]):
                self.pairs.append(Pair(self.old.pop(), self.new.pop(), how))
            return
        groups: dict[Hashable, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
        for side, things in enumerate((self.old, self.new)):
            for index, thing in enumerate(things):
                if (found := key(thing)) is not None:
                    groups[found][side].append(index)
        scored = [
            (score(self.old[i], self.new[j]) if score and len(olds) + len(news) > 2 else 1.0, i, j)
            for olds, news in groups.values()
            for i, j in product(olds, news)
        ]
        self._take(how, scored)

    def by_score(self, how: PairedBy, score: Callable[[T, T], float]) -> None:
        """Pair things that score above zero, the best first."""
        if not self.old or not self.new:
            return
        candidates = product(enumerate(self.old), enumerate(self.new))
        self._take(
            how, [(value, i, j) for (i, old), (j, new) in candidates if (value := score(old, new)) > 0]
        )

    def only_one(self) -> None:
        """Pair the last thing of each side."""
        if len(self.old) == len(self.new) == 1:
            self._take("only_one", [(1.0, 0, 0)])

    def _take(self, how: PairedBy, scored: list[tuple[float, int, int]]) -> None:
        def rank(candidate: tuple[float, int, int]) -> tuple[float, bool, list[str]]:
            score, i, j = candidate
            if scores.count(score) == 1:
                return -score, False, []
            labels = sorted((self._label(self.old[i]), self._label(self.new[j])))
            return -score, labels[0] != labels[1], labels

        if not scored:
            return
        scores = [score for score, _, _ in scored]
        old, new = dict(enumerate(self.old)), dict(enumerate(self.new))
        for _, i, j in sorted(scored, key=rank):
            if i in old and j in new:
                self.pairs.append(Pair(old.pop(i), new.pop(j), how))
        self.old, self.new = list(old.values()), list(new.values())


def overlap(old: Set[Hashable], new: Set[Hashable]) -> float:
    """The share of their members that two sets have in common, from 0 to 1."""
    return 2 * len(old & new) / (len(old) + len(new)) if old or new else 0.0
