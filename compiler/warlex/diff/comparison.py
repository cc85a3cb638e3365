"""The walk over two snapshots: parameters, then detachments and datasheets with their rules."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import TypeVar

from warlex.diff import describe
from warlex.diff.changes import Change, Count, FieldChange, Kind, NoChange, OwnerInfo
from warlex.diff.layout import is_elsewhere, is_only_a_heading, is_transcription
from warlex.diff.lists import Attachments
from warlex.diff.matching import OwnerT, declared_aliases, pair_owners, pair_rules
from warlex.diff.owners import are_alike, datasheet_changes, detachment_changes
from warlex.diff.pairing import Pair
from warlex.diff.parameters import explains, parameter_change
from warlex.diff.respellings import Respellings
from warlex.diff.rules import is_comparable
from warlex.diff.side import Owner, Side
from warlex.model.ir.base import Span
from warlex.model.records import RuleRecord

T = TypeVar("T")


class Comparison:
    """Gathers the changes, and counts what is none."""

    def __init__(self, old: Side, new: Side) -> None:
        self.old, self.new = old, new
        self._sides = old, new
        self.changes: list[Change] = []
        self.owners: list[OwnerInfo] = []
        self._counts: Counter[tuple[NoChange, Kind, str | None]] = Counter()
        self._aliases = declared_aliases((*old.record.rules, *new.record.rules))
        # For each side's rules, the sentences that give a parameter which changed.
        self._reported: tuple[dict[str, list[Span]], ...] = defaultdict(list), defaultdict(list)

    def run(self) -> None:
        self._parameters()
        self._rules(None, None, Respellings())
        for detachments in self._pair(self.old.record.detachments, self.new.record.detachments):
            self._owner(detachments, detachment_changes(detachments.old, detachments.new))
        pairs = self._pair(self.old.record.datasheets, self.new.record.datasheets)
        attachments = Attachments(self._sides, pairs)
        for pair in pairs:
            self._owner(pair, datasheet_changes(pair.old, pair.new, self._sides, attachments))

    def counts(self) -> tuple[Count, ...]:
        found = sorted(self._counts.items(), key=lambda item: [part or "" for part in item[0]])
        return tuple(Count(why=why, kind=kind, faction=faction, count=n) for (why, kind, faction), n in found)

    def _parameters(self) -> None:
        olds, news = ({each.name: each for each in side.record.parameters} for side in self._sides)
        for name in sorted(olds.keys() | news.keys()):
            if name not in olds or name not in news:
                self._counts["only_old" if name in olds else "only_new", "parameter", None] += 1
            elif olds[name].value == news[name].value:
                self._counts["same", "parameter", None] += 1
            else:
                self.changes.append(parameter_change(olds[name], news[name], self._sides))
                for reported, parameter in zip(self._reported, (olds[name], news[name]), strict=True):
                    reported[parameter.rule_id].append(parameter.span)

    def _pair(self, olds: Sequence[OwnerT], news: Sequence[OwnerT]) -> list[Pair[OwnerT]]:
        """Pair datasheets or detachments, and account for those that are left."""
        pairs = []
        for group in _groups(olds, news, lambda owner: (owner.faction, owner.mode)):
            pairing = pair_owners(*group, self.old, self.new)
            pairs += pairing.pairs
            for owner in pairing.old:
                self._lone_owner(owner, gained=False)
            for owner in pairing.new:
                self._lone_owner(owner, gained=True)
        return pairs

    def _lone_owner(self, owner: Owner, *, gained: bool) -> None:
        side, other = (self.new, self.old) if gained else (self.old, self.new)
        info = describe.owner_info(*((None, owner) if gained else (owner, None)))
        if other.would_hold(owner, side):
            self.owners.append(info)
            change = describe.lone_owner(owner, side, gained=gained)
            self.changes.append(change.model_copy(update={"owner_keys": (info.key,)}))
            return
        self.owners.append(info.model_copy(update={"not_compared": f"{other.record.id} would not list it"}))
        for kind in (describe.kind_of(owner), *(rule.kind for rule in side.rules_of(owner))):
            self._counts["only_new" if gained else "only_old", kind, owner.faction] += 1

    def _owner(self, pair: Pair[OwnerT], changes: Iterable[FieldChange]) -> None:
        fields, first = list(changes), len(self.changes)
        self.owners.append(info := describe.owner_info(pair.old, pair.new))
        if change := describe.paired_owner(pair.old, pair.new, pair.how, fields):
            self.changes.append(change)
        else:
            self._counts["same", describe.kind_of(pair.new), pair.new.faction] += 1
        self._rules(pair.old, pair.new, Respellings.of(pair.old, pair.new, fields))
        self.changes[first:] = (
            each.model_copy(update={"owner_keys": (info.key,)}) for each in self.changes[first:]
        )

    def _rules(self, old_owner: Owner | None, new_owner: Owner | None, respellings: Respellings) -> None:
        """Compare the rules of one owner, or those of none."""
        around = self.old.rules_of(old_owner), self.new.rules_of(new_owner)
        alike = bool(old_owner and new_owner and are_alike(old_owner, new_owner, self._sides))
        for group in _groups(*around, lambda rule: (rule.kind, rule.mode, rule.faction)):
            pairing = pair_rules(*group, self._aliases)
            for pair in pairing.pairs:
                change = self._rule_change(pair, new_owner, around if new_owner else group)
                self._rule(pair, change, respellings)
            for rule in pairing.old:
                self._lone_rule(rule, new_owner, new_owner, alike, gained=False)
            for rule in pairing.new:
                self._lone_rule(rule, new_owner, old_owner, alike, gained=True)

    def _rule_change(
        self, pair: Pair[RuleRecord], owner: Owner | None, around: Sequence[Sequence[RuleRecord]]
    ) -> Change | None:
        rules = pair.old, pair.new
        formats = [
            side.formats(rule.wordings[0].provenance) for side, rule in zip(self._sides, rules, strict=True)
        ]
        same_text = is_transcription(*rules, around, formats)
        return describe.paired_rule(pair, owner, alike=bool(formats[0] & formats[1]), same_text=same_text)

    def _rule(self, pair: Pair[RuleRecord], change: Change | None, respellings: Respellings) -> None:
        if change is None:
            known = is_comparable(pair.old.wordings[0], pair.new.wordings[0])
            self._counts["same" if known else "no_text", pair.new.kind, pair.new.faction] += 1
        elif not self._is_reported(pair, change) and not respellings.explain(change):
            self.changes.append(change)

    def _lone_rule(
        self, rule: RuleRecord, owner: Owner | None, twin: Owner | None, alike: bool, *, gained: bool
    ) -> None:
        """`owner` is its owner on the new side, and `twin` its owner on the side that lacks it."""
        side, other = (self.new, self.old) if gained else (self.old, self.new)
        elsewhere = is_elsewhere(rule, side, twin, other, alike) or is_only_a_heading(rule, side, other)
        if other.would_hold_rule(rule, twin) and not elsewhere:
            self.changes.append(describe.lone_rule(rule, owner, gained=gained))
        else:
            self._counts["only_new" if gained else "only_old", rule.kind, rule.faction] += 1

    def _is_reported(self, pair: Pair[RuleRecord], change: Change) -> bool:
        """Whether the changes to parameters already say all that happened to a core rule."""
        spans = self._reported[0][pair.old.id], self._reported[1][pair.new.id]
        return change.kind == "core_rule" and explains(pair.old.wordings[0], pair.new.wordings[0], spans)


def _groups(
    olds: Iterable[T], news: Iterable[T], key: Callable[[T], Hashable]
) -> list[tuple[list[T], list[T]]]:
    groups: dict[Hashable, tuple[list[T], list[T]]] = defaultdict(lambda: ([], []))
    for side, things in enumerate((olds, news)):
        for thing in things:
            groups[key(thing)][side].append(thing)
    return list(groups.values())
