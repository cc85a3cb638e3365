"""Finds the definition that a use of a name means: the nearest, and of those the surest."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from warlex.link.terms.definitions import Evidence
from warlex.link.terms.mentions import Mention, term_key
from warlex.model.ir.base import Span
from warlex.model.records import DatasheetRecord, RuleRecord, TermSort

_BREADTH = {"army_rule": 2, "detachment_rule": 1}


class Definition(NamedTuple):
    rule: RuleRecord
    name: str
    sort: TermSort | None
    span: Span | None
    evidence: int


class TermTable:
    """The definitions of one snapshot."""

    def __init__(
        self, definitions: Iterable[Mapping[str, Definition]], datasheets: Sequence[DatasheetRecord]
    ) -> None:
        # An allied datasheet can have another faction's army rule.
        self._army_rules: dict[str | None, set[str | None]] = {
            sheet.id: {link.id for link in sheet.army_rules or ()} for sheet in datasheets
        }
        self._by_key: dict[str, list[Definition]] = defaultdict(list)
        for of_rule in definitions:
            for key, definition in of_rule.items():
                self._by_key[key].append(definition)
        self._by_key = {
            key: [each for each in found if not self._is_a_use(each, found)]
            for key, found in self._by_key.items()
        }

    def __iter__(self) -> Iterator[Definition]:
        return (each for found in self._by_key.values() for each in found)

    def meant_by(self, mention: Mention, rule: RuleRecord) -> Definition | None:
        """None if no definition is in scope, or if several fit equally."""
        ranked = defaultdict(list)
        for each in self._by_key.get(term_key(mention.name), ()):
            distance = self._distance(rule, each.rule)
            if distance is not None and _can_mean(mention, each):
                ranked[distance, each.rule.mode != rule.mode, -each.evidence].append(each)
        best = ranked[min(ranked)] if ranked else []
        return best[0] if len(best) == 1 else None

    def _distance(self, user: RuleRecord, definer: RuleRecord) -> int | None:
        """The place of the first scope that holds both rules."""
        if definer.mode not in (user.mode, "standard"):
            return None
        same_faction = definer.faction is not None and definer.faction == user.faction
        scopes = (
            definer.id == user.id,
            definer.owner_id is not None and definer.owner_id == user.owner_id,
            definer.id in self._army_rules.get(user.owner_id, ()),
            same_faction and definer.kind == "army_rule",
            same_faction and definer.kind == "detachment_rule",
            same_faction,
            definer.faction is None,
        )
        return scopes.index(True) if True in scopes else None

    def _is_a_use(self, definition: Definition, namesakes: Sequence[Definition]) -> bool:
        """Whether a rule only seems to define a name, which a rule that it builds on defines."""
        return definition.evidence < Evidence.STATED and any(
            self._distance(definition.rule, other.rule) and _overrules(other, definition)
            for other in namesakes
        )


def _overrules(one: Definition, other: Definition) -> bool:
    """An army rule is broader than a detachment rule, and that than any other rule."""
    if one.rule.faction is None or one.rule.owner_id not in (None, other.rule.owner_id):
        # A core rule, or another owner's, may share a name by chance.
        return other.evidence < min(one.evidence, Evidence.GIVEN)
    mine, theirs = (_BREADTH.get(each.rule.kind, 0) for each in (one, other))
    if mine > theirs:
        return one.evidence > Evidence.CAPITALS or other.evidence == Evidence.CAPITALS
    return one.evidence > other.evidence and (mine == theirs or other.evidence == Evidence.CAPITALS)


def _can_mean(mention: Mention, definition: Definition) -> bool:
    is_stratagem = definition.rule.kind == "stratagem" and definition.evidence == Evidence.TITLE
    if mention.noun == "stratagem":
        return is_stratagem
    return not (is_stratagem and mention.noun == "ability")
