"""What a datasheet has in place of a rule, so that the rule does not seem simply gained or lost."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from warlex.diff.changes import Change, FieldChange
from warlex.diff.side import Owner
from warlex.model.records import DatasheetRecord, RuleRecord

_CROSSES_TERRAIN = re.compile(r"\bcan move (?:over|through) [^.]*\bterrain features\b")


def successor_of(rule: RuleRecord, own: Owner | None, twin: Owner | None) -> tuple[str, str] | None:
    """The name and kind of what only `twin` has, and that does the job of a rule that only `own` has."""
    if not isinstance(own, DatasheetRecord) or not isinstance(twin, DatasheetRecord):
        return None
    text, gained = rule.wordings[0].text, _traits(twin) - _traits(own)
    candidates = []
    if rule.kind == "leader" or (rule.kind == "ability" and " can join " in text):
        candidates = [("Support", "ability"), ("Support", "role")]
    elif rule.kind == "ability" and _CROSSES_TERRAIN.search(text):
        candidates = [("Super-heavy Walker", "ability"), ("MOBILE", "keyword")]
    return next((each for each in candidates if each in gained), None)


def _traits(sheet: DatasheetRecord) -> set[tuple[str, str]]:
    return {
        *((str(each), "ability") for each in sheet.core_abilities or ()),
        *((each.keyword, "keyword") for each in sheet.keywords or ()),
        *([("Support", "role")] if sheet.supports else []),
    }


def with_successor(change: Change, name: str, kind: str) -> Change:
    """The change of a rule that came or went, with what the other side has instead."""
    gained = change.change == "added"
    old, new = (name, None) if gained else (None, name)
    phrase = f"{'had' if gained else 'has'} the {name} {kind} instead"
    field = FieldChange(path="instead", old=old, new=new, summary=phrase)
    return change.model_copy(update={"fields": (field,), "summary": f"{change.summary[:-1]}; {phrase}."})


def with_swaps(changes: Sequence[Change]) -> Iterator[Change]:
    """The changes of lone rules. Where a datasheet lost one ability and gained one, each names the other."""
    abilities: dict[tuple[str, ...], list[Change]] = defaultdict(list)
    for change in changes:
        if change.kind == "ability" and change.name and change.owner_keys and not change.fields:
            abilities[change.owner_keys].append(change)
        else:
            yield change
    for group in abilities.values():
        if sorted(each.change for each in group) == ["added", "removed"]:
            for one, other in (group, group[::-1]):
                yield with_successor(one, other.name or "", "ability")
        else:
            yield from group
