"""Binds the sentences of an equipment rule to one another: footnotes, "that model" and "if you do"."""

from collections import defaultdict
from collections.abc import Iterator

from warlex.lower.equipment._pending import Mark, Remark
from warlex.model.ir.base import Node, shifted, span_over
from warlex.model.ir.equipment import EquipmentRule
from warlex.model.ir.equipment.composition import Composition
from warlex.model.ir.equipment.leaders import Attachment, LeaderSlots, LeadersSeparate, Merger, MergesInto
from warlex.model.ir.equipment.transport import SplitEmbarks, SplitsEvenly, SplitUnit
from warlex.model.ir.equipment.wargear import OnePerModel, WargearOption
from warlex.model.refusal import RefusalError
from warlex.rules.sentences import ParsedSentence

# The sentences that go on from the one before, each with what that one must be.
_FOLLOWS: dict[type[Node], tuple[type[Node], ...]] = {
    LeadersSeparate: (Attachment, LeaderSlots),
    MergesInto: (Merger,),
    SplitsEvenly: (SplitUnit,),
    SplitEmbarks: (SplitsEvenly,),
}


def bind_equipment(sentences: list[ParsedSentence]) -> tuple[EquipmentRule, ...]:
    """The nodes of the sentences that have not been refused."""
    return tuple(rule for rule in _Binder(sentences).run() if isinstance(rule, EquipmentRule))


class _Binder:
    def __init__(self, sentences: list[ParsedSentence]) -> None:
        self.sentences = sentences
        self.sentence: ParsedSentence
        self.footnotes: dict[Mark, list[ParsedSentence]] = defaultdict(list)
        self.used: set[Mark] = set()
        self.rules: list[Node] = []

    def run(self) -> tuple[Node, ...]:
        previous: list[Node] = []
        for sentence in list(self._main_sentences()):
            self.sentence = sentence
            if self.sentence.refusal:
                self.rules += previous
                previous = []
            elif _remark(self.sentence):
                previous = [self._limited(previous)]
            else:
                self.rules += previous
                previous = self._statements(previous)
        for mark in sorted(self.footnotes.keys() - self.used):
            self.sentence = self.footnotes[mark][0]
            raise self._refused("no option that compiles bears the footnote’s mark")
        rules = [*self.rules, *previous]
        return tuple(_with_shared_limits(rule) if isinstance(rule, WargearOption) else rule for rule in rules)

    def _refused(self, reason: str) -> RefusalError:
        return RefusalError("unknown_reference", reason, self.sentence.source.span)

    def _main_sentences(self) -> Iterator[ParsedSentence]:
        """Sets the footnotes aside. Each runs to the end of its paragraph."""
        mark = None
        for sentence in self.sentences:
            remark = _remark(sentence)
            if sentence.source.starts_paragraph or not remark or remark.mark:
                mark = remark.mark if remark else None
            if mark:
                self.footnotes[mark].append(sentence)
            else:
                yield sentence

    def _statements(self, previous: list[Node]) -> list[Node]:
        nodes = [
            shifted(node, self.sentence.source.start)
            for node in self.sentence.nodes
            if isinstance(node, Node)
        ]
        needed = _FOLLOWS.get(type(nodes[0]))
        if needed and not (previous and isinstance(previous[-1], needed)):
            raise self._refused("it goes on from a sentence that is missing or did not compile")
        if isinstance(nodes[0], Composition) and any(isinstance(rule, Composition) for rule in self.rules):
            raise self._refused("the unit has two lists of models")
        return [self._with_footnotes(node) if isinstance(node, WargearOption) else node for node in nodes]

    def _limited(self, previous: list[Node]) -> Node:
        if len(previous) != 1 or not isinstance(previous[0], WargearOption):
            raise self._refused("it limits an option, but no single option that compiles comes before it")
        if previous[0].holder.which == "this_unit":
            raise self._refused("it limits a model, but the option before it is the unit’s")
        return previous[0].but(limits=previous[0].limits + self._bound(_limits(self.sentence)))

    def _with_footnotes(self, option: WargearOption) -> WargearOption:
        changes = (
            change.but(kits=tuple(kit.but(limits=self._bound(kit.limits)) for kit in change.kits))
            for change in option.changes
        )
        return option.but(changes=tuple(changes))

    def _bound(self, notes: tuple[Node | Mark, ...]) -> tuple[Node, ...]:
        limits: list[Node] = []
        for note in notes:
            if isinstance(note, OnePerModel):
                raise self._refused("no mark shows which ‘these options’ are")
            limits += self._footnote(note) if isinstance(note, Mark) else [note]
        return tuple(limits)

    def _footnote(self, mark: Mark) -> list[Node]:
        if mark not in self.footnotes:
            raise self._refused("its footnote is missing or did not compile")
        self.used.add(mark)
        limits = (limit for sentence in self.footnotes[mark] for limit in _limits(sentence))
        return [limit.but(mark=mark.stars) if isinstance(limit, OnePerModel) else limit for limit in limits]


def _remark(sentence: ParsedSentence) -> Remark | None:
    reading = None if sentence.refusal else sentence.parsed.readings[0]
    return reading if isinstance(reading, Remark) else None


def _limits(sentence: ParsedSentence) -> tuple[Node, ...]:
    remark = _remark(sentence)
    return tuple(shifted(limit, sentence.source.start) for limit in remark.limits) if remark else ()


def _with_shared_limits(option: WargearOption) -> WargearOption:
    """A limit that every kit has is the option's, wherever it was written."""
    every_kit = [kit for change in option.changes for kit in change.kits]
    written = [limit for kit in every_kit for limit in kit.limits]
    shared = option.limits + tuple(
        limit.but(span=span_over(*(other for other in written if other == limit)))
        for limit in every_kit[0].limits
        if all(limit in kit.limits for kit in every_kit)
    )
    changes = []
    for change in option.changes:
        kits = (kit.but(limits=tuple(own for own in kit.limits if own not in shared)) for kit in change.kits)
        changes.append(change.but(kits=tuple(kits)))
    return option.but(changes=tuple(changes), limits=shared)
