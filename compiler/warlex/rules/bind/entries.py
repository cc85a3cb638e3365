"""A sentence's syntax while the sentences of its rule are being joined."""

from collections.abc import Iterable
from dataclasses import dataclass

from warlex.lower import syntax
from warlex.model.ir.armies import ExclusiveTag, OneChapter
from warlex.model.ir.base import Tree, shifted
from warlex.model.ir.holes import Hole
from warlex.model.ir.rule import Remark
from warlex.model.refusal import Refusal
from warlex.rules.sentences import ParsedSentence
from warlex.text.sentences import SentenceSpan


@dataclass(eq=False)
class Entry:
    """A sentence and the nodes left for it to bind, with spans that count from the start of the rule."""

    sentence: ParsedSentence
    nodes: tuple[Tree, ...]
    # For the heading of a part: the scopes that the sentences under it go inside.
    opens: tuple[syntax.Scope, ...] = ()

    @staticmethod
    def of(sentence: ParsedSentence) -> "Entry":
        nodes = (node for node in sentence.nodes if not isinstance(node, Remark | Hole))
        return Entry(sentence, tuple(shifted(node, sentence.source.start) for node in nodes))

    @property
    def source(self) -> SentenceSpan:
        return self.sentence.source

    @property
    def refused(self) -> bool:
        return self.sentence.refusal is not None

    @property
    def clauses(self) -> syntax.Sentence:
        return tuple(node for node in self.nodes if isinstance(node, syntax.Clause))

    @property
    def heading(self) -> syntax.Heading | None:
        return self.nodes[0] if self.nodes and isinstance(self.nodes[0], syntax.Heading) else None

    @property
    def stands_apart(self) -> bool:
        """Whether it is said of the whole detachment, wherever it is printed."""
        effects = (effect for clause in self.clauses[:1] for effect in (*clause.inner, *clause.effects))
        return any(isinstance(effect, ExclusiveTag | OneChapter | syntax.DefineOptions) for effect in effects)


def refuse(entries: Iterable[Entry], refusal: Refusal) -> None:
    """A sentence keeps the first reason that it is given."""
    for entry in entries:
        entry.sentence.refusal = entry.sentence.refusal or refusal
