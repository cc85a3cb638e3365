"""The walk over two snapshots: parameters, core rules, then detachments and datasheets with their rules."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import TypeVar

from warlex.diff import describe
from warlex.diff.books import uncovered_book
from warlex.diff.changes import Change, Count, FieldChange, Kind, NoChange, Note, OwnerInfo
from warlex.diff.core_rules import topic_change
from warlex.diff.doubts import doubted_text
from warlex.diff.fields import Gap
from warlex.diff.gaps import Comparable, comparable_parts, host_of
from warlex.diff.lists import Attachments
from warlex.diff.lone_rules import is_implied, why_not_compared
from warlex.diff.matching import OwnerT, declared_aliases, pair_owners, pair_rules
from warlex.diff.meanings import Setting
from warlex.diff.owners import datasheet_changes, detachment_changes, have_same_format
from warlex.diff.pairing import Pair, Pairing
from warlex.diff.parameters import explains, parameter_change, would_state
from warlex.diff.renames import Renames
from warlex.diff.rules import TextChange, is_comparable, meaning_change, text_change, value_changes
from warlex.diff.same_here import play_the_same_here
from warlex.diff.side import Owner, Side
from warlex.diff.slips import Slips
from warlex.diff.successors import successor_of, with_successor, with_swaps
from warlex.diff.topics import pair_topics
from warlex.diff.transcription import is_transcription
from warlex.diff.words import same_words, spelling
from warlex.model.ir.base import Span
from warlex.model.records import RuleRecord, Wording

T = TypeVar("T")
OLD, NEW = 0, 1
_DETACHMENT_KINDS = ("enhancement", "stratagem", "detachment_rule")
# Most rules are the same in all of these, and so need no closer look.
_COMPARED = attrgetter("name", "cp", "points", "category", "tags", "weapons")
_WORDED = attrgetter("text", "meaning")
# Rules that differ in more places are not worth a second look.
_MOST_FIELDS_OF_REWORDING = 3


@dataclass(frozen=True)
class _Lone:
    """A rule that its owner has on one side only. It has no change of its own if the owner is lone too."""

    rule: RuleRecord
    owner: OwnerInfo | None
    change: Change | None = None


class Comparison:
    """Gathers the changes, counts what is none, and notes what cannot be compared."""

    def __init__(self, old: Side, new: Side, *, same_compiler: bool) -> None:
        self._sides = old, new
        self.changes: list[Change] = []
        self.owners: list[OwnerInfo] = []
        self.notes: list[Note] = []
        self._counts: Counter[tuple[NoChange, Kind, str | None]] = Counter()
        self._aliases = declared_aliases((*old.record.rules, *new.record.rules))
        # For each side's rules, the sentences that give a parameter which changed.
        self._reported: tuple[dict[str, list[Span]], ...] = defaultdict(list), defaultdict(list)
        self._lone: tuple[list[_Lone], list[_Lone]] = [], []
        self._same_compiler = same_compiler
        self._text_changes: dict[Hashable, TextChange] = {}

    def run(self) -> None:
        old, new = self._sides
        self._parameters()
        self._unowned_rules()
        for detachments in self._pair(old.record.detachments, new.record.detachments):
            self._owner(detachments, detachment_changes(detachments.old, detachments.new, self._sides))
        pairs = self._pair(old.record.datasheets, new.record.datasheets)
        attachments = Attachments(self._sides, pairs)
        sheets = [
            (pair, list(datasheet_changes(pair.old, pair.new, self._sides, attachments))) for pair in pairs
        ]
        slips = Slips(self._sides, sheets)
        for pair, differences in sheets:
            self._owner(pair, slips.sift(pair, differences))
        self._moved_rules()
        if not self._same_compiler and old.hashes == new.hashes:
            # Only the readers can differ.
            self._counts.update(("same", change.kind, change.faction) for change in self.changes)
            self.changes.clear()

    def counts(self) -> tuple[Count, ...]:
        found = sorted(self._counts.items(), key=lambda item: [part or "" for part in item[0]])
        return tuple(Count(why=why, kind=kind, faction=faction, count=n) for (why, kind, faction), n in found)

    def _count_lone(self, has: int, kind: Kind, faction: str | None) -> None:
        self._counts["only_new" if has == NEW else "only_old", kind, faction] += 1

    def _parameters(self) -> None:
        olds, news = (side.parameters for side in self._sides)
        for name in sorted(olds.keys() | news.keys()):
            both = olds.get(name), news.get(name)
            has = NEW if name in news else OLD
            # Another version of the compiler may not read a parameter at all.
            if not all(both) and not (
                self._same_compiler and would_state(name, self._sides[not has], self._sides[has])
            ):
                self._count_lone(has, "parameter", None)
            elif change := parameter_change(name, self._sides, self._same_compiler):
                self.changes.append(change)
                for reported, parameter in zip(self._reported, both, strict=True):
                    if parameter:
                        reported[parameter.rule_id].append(parameter.span)
            else:
                self._counts["same", "parameter", None] += 1

    def _unowned_rules(self) -> None:
        """Editions divide the rulebook differently, so two whole ones are compared by topic."""
        old, new = self._sides
        rules = [side.rules_of(None) for side in self._sides]
        if old.record.edition != new.record.edition and old.has_rulebook and new.has_rulebook:
            core = [
                [rule for rule in side if (rule.kind, rule.mode) == ("core_rule", "standard")]
                for side in rules
            ]
            parameters = [change for change in self.changes if change.kind == "parameter"]
            has_text = all(any(rule.wordings[0].text for rule in side) for side in core)
            for topics in pair_topics(*core) if has_text else ():
                found = topic_change(*topics, self._sides, parameters)
                if isinstance(found, Note):
                    self.notes.append(found)
                elif found:
                    self.changes.append(found)
                else:
                    self._counts["same", "core_rule", None] += 1
            if has_text:
                rules = [[r for r in side if (r.kind, r.mode) != ("core_rule", "standard")] for side in rules]
        self._rules(rules, None, None, Renames())

    def _pair(self, olds: Sequence[OwnerT], news: Sequence[OwnerT]) -> list[Pair[OwnerT]]:
        """Pair datasheets or detachments, and account for those that are left."""
        pairs = []
        for group in _groups(olds, news, lambda owner: (owner.faction, owner.mode)):
            pairing = pair_owners(*group, *self._sides)
            pairs += pairing.pairs
            for has, owners in enumerate((pairing.old, pairing.new)):
                for owner in owners:
                    self._lone_owner(owner, has)
        return pairs

    def _lone_owner(self, owner: Owner, has: int) -> None:
        side, other = self._sides[has], self._sides[not has]
        info = describe.owner_info(*((None, owner) if has == NEW else (owner, None)))
        if reason := other.why_not_held(owner, side) or uncovered_book(owner, side, other):
            self.owners.append(info.model_copy(update={"not_compared": reason}))
            for kind in (info.kind, *(rule.kind for rule in side.rules_of(owner))):
                self._count_lone(has, kind, owner.faction)
            return
        self.owners.append(info)
        self.changes.append(describe.lone_owner(owner, info, side, other))
        self._lone[has].extend(_Lone(rule, info) for rule in side.rules_of(owner))

    def _owner(self, pair: Pair[OwnerT], differences: Iterable[FieldChange | Gap]) -> None:
        info = describe.owner_info(pair.old, pair.new)
        self.owners.append(info)
        fields = []
        gaps: dict[str, list[str]] = defaultdict(list)
        for each in differences:
            if isinstance(each, Gap):
                gaps[each.reason].append(each.what)
            else:
                fields.append(each)
        for reason, parts in gaps.items():
            self.notes.append(describe.gap_note(info, None, f"{' and '.join(parts)}, as {reason}"))
        if change := describe.paired_owner(
            pair, info, fields, have_same_format(pair.old, pair.new, self._sides)
        ):
            self.changes.append(change)
        else:
            self._counts["same", info.kind, info.faction] += 1
        owners = pair.old, pair.new
        rules = [side.rules_of(owner) for side, owner in zip(self._sides, owners, strict=True)]
        self._rules(rules, owners, info, Renames.of(*owners, fields, self._sides))

    def _rules(
        self,
        rules: Sequence[list[RuleRecord]],
        owners: tuple[Owner, Owner] | None,
        info: OwnerInfo | None,
        renames: Renames,
    ) -> None:
        """Compare the rules of one owner, or those of none."""
        groups = _groups(rules[OLD], rules[NEW], lambda rule: (rule.kind, rule.mode, rule.faction))
        pairings = [pair_rules(*group, self._aliases) for group in groups]
        lone = [rule for pairing in pairings for rule in (*pairing.old, *pairing.new)]
        single = bool(owners) and all(map(Side.is_single_model, self._sides, owners or ()))
        for group, pairing in zip(groups, pairings, strict=True):
            for pair in pairing.pairs:
                change = self._rule_change(pair, info, rules if owners else group, single, owners=owners)
                if change is None:
                    known = is_comparable(pair.old.wordings[0], pair.new.wordings[0], self._same_compiler)
                    self._counts["same" if known else "no_text", pair.new.kind, pair.new.faction] += 1
                elif not self._is_reported(pair, change) and not renames.explain(change):
                    if owners and (reason := self._doubt(pair, change, owners)):
                        self.notes.append(describe.doubt_note(change, reason))
                    else:
                        self.changes.append(change)
            for has, unpaired in enumerate((pairing.old, pairing.new)):
                for rule in unpaired:
                    self._lone_rule(rule, has, owners, info, lone)

    def _doubt(self, pair: Pair[RuleRecord], change: Change, owners: tuple[Owner, Owner]) -> str | None:
        """Why a change of nothing but a rule's text may be a fault of a source."""
        is_of_text = change.passages and all(field.path.startswith("ir") for field in change.fields)
        if not is_of_text or have_same_format(*owners, self._sides):
            return None
        return doubted_text((pair.old, pair.new), owners, self._sides)

    def _rule_change(
        self,
        pair: Pair[RuleRecord],
        owner: OwnerInfo | None,
        around: Sequence[Sequence[RuleRecord]] = ((), ()),
        is_single_model: bool = False,
        moved: Sequence[FieldChange] = (),
        owners: tuple[Owner, Owner] | None = None,
    ) -> Change | None:
        rules = pair.old, pair.new
        old, new = pair.old.wordings[0], pair.new.wordings[0]
        if (
            old.text
            and _COMPARED(pair.old) == _COMPARED(pair.new)
            and _WORDED(old) == _WORDED(new)
            and not moved
        ):
            return None
        formats = list(map(Side.rule_formats, self._sides, rules))
        is_equipment = pair.new.kind in ("composition", "loadout", "wargear_option")
        setting = Setting(
            bool(formats[OLD] & formats[NEW]), is_single_model, self._same_compiler, is_equipment
        )
        text = TextChange()
        if not old.text or not new.text:
            text = meaning_change(old, new, setting)
        elif not same_words(old.text, new.text):
            parts = comparable_parts(rules, around, self._sides)
            if parts.reasons:
                self.notes.append(
                    describe.gap_note(owner, pair.new, ", and ".join(parts.reasons), partly=True)
                )
            if any(parts.left_out) or not is_transcription(old.text, new.text, formats):
                text = self._text_change(old, new, parts, setting)
            is_slight = text.change == "changed" and len(text.fields) <= _MOST_FIELDS_OF_REWORDING
            if is_slight and owners and play_the_same_here(rules, owners, self._sides):
                text = TextChange("reworded")
        values = [*moved, *value_changes(*rules, setting)]
        return describe.paired_rule(pair, owner, values, text, setting, self._sides[NEW])

    def _text_change(self, old: Wording, new: Wording, parts: Comparable, setting: Setting) -> TextChange:
        """Many datasheets print one rule, which is compared once."""
        if any(parts.left_out) or not old.meaning or not new.meaning:
            return text_change(old, new, parts, setting)
        key = _WORDED(old), _WORDED(new), setting
        if key not in self._text_changes:
            self._text_changes[key] = text_change(old, new, parts, setting)
        return self._text_changes[key]

    def _lone_rule(
        self,
        rule: RuleRecord,
        has: int,
        owners: tuple[Owner, Owner] | None,
        info: OwnerInfo | None,
        lone: Sequence[RuleRecord],
    ) -> None:
        """`lone` is all the rules of this owner that found no pair."""
        side, other = self._sides[has], self._sides[not has]
        twin = owners[not has] if owners else None
        same_format = (
            have_same_format(*owners, self._sides) if owners else side.rule_formats(rule) <= other.all_formats
        )
        own = owners[has] if owners else None
        # Another version of the compiler can divide the same file into other rules.
        is_reread = not self._same_compiler and other.has_files(rule.wordings[0].provenance)
        is_held = other.would_hold_rule(rule, twin) and not is_reread
        if is_held and not is_implied(rule, (own, twin), (side, other), same_format):
            if twin and (host := host_of(rule, other.rules_of(twin))):
                self.notes.append(describe.merged_note(info, rule, host, other.record.id))
            elif reason := why_not_compared(rule, (side, other), twin, same_format, lone):
                self.notes.append(describe.gap_note(info, rule, reason))
            else:
                change = describe.lone_rule(rule, info, gained=has == NEW)
                if successor := successor_of(rule, own, twin):
                    change = with_successor(change, *successor)
                self._lone[has].append(_Lone(rule, info, change))
                return
        self._count_lone(has, rule.kind, rule.faction)

    def _moved_rules(self) -> None:
        """Report the lone rules. One that left a detachment and came to another has moved."""

        def name(lone: _Lone) -> Hashable:
            rule = lone.rule
            movable = rule.name and rule.kind in _DETACHMENT_KINDS and lone.owner
            return (rule.kind, rule.mode, rule.faction, spelling(rule.name or "")) if movable else None

        pairing = Pairing(*self._lone, lambda lone: lone.rule.id)
        pairing.by_key("spelling", name)
        self.changes += with_swaps([lone.change for lone in (*pairing.old, *pairing.new) if lone.change])
        for pair in pairing.pairs:
            old, new = pair.old, pair.new
            if old.owner and new.owner and (old.change or new.change):
                move = describe.move(old.rule.owner or "", new.rule.owner or "")
                change = self._rule_change(Pair(old.rule, new.rule, pair.how), new.owner, moved=[move])
                assert change
                self.changes.append(change.model_copy(update={"owner_keys": (new.owner.key, old.owner.key)}))

    def _is_reported(self, pair: Pair[RuleRecord], change: Change) -> bool:
        """Whether the changes to parameters already say all that happened to a core rule."""
        spans = self._reported[OLD][pair.old.id], self._reported[NEW][pair.new.id]
        return change.kind == "core_rule" and explains(pair.old.wordings[0], pair.new.wordings[0], spans)


def _groups(
    olds: Iterable[T], news: Iterable[T], key: Callable[[T], Hashable]
) -> list[tuple[list[T], list[T]]]:
    groups: dict[Hashable, tuple[list[T], list[T]]] = defaultdict(lambda: ([], []))
    for side, things in enumerate((olds, news)):
        for thing in things:
            groups[key(thing)][side].append(thing)
    return list(groups.values())
