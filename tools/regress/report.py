"""Lists the rules gained, lost and changed, and counts what only one of them uses."""

import difflib
import json
import textwrap
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from tools.regress.game import Rule
from tools.regress.results import Result
from warlex.model.base import EQUIPMENT_KINDS

GROUPS = ("lost", "changed", "gained")
# For each alternative or word, the texts that use it, each with the id of a rule.
_Users = dict[str, dict[str, str]]


class Comparison(NamedTuple):
    rule: Rule
    before: Result
    after: Result

    @property
    def group(self) -> str | None:
        crashes = self.after.english.startswith("crashed") and self.after != self.before
        if self.before.meaning == self.after.meaning and not crashes:
            return None
        return "lost" if not self.after.meaning else "changed" if self.before.meaning else "gained"


def report(comparisons: Sequence[Comparison], *, with_ir: bool) -> Iterator[str]:
    """A text that several factions share is listed once, if it fares the same in each."""
    distinct = {(c.rule["kind"], c.rule["text"], c.before.meaning, c.after.meaning): c for c in comparisons}
    for group in GROUPS:
        for comparison in distinct.values():
            if comparison.group == group:
                yield from _entry(comparison, with_ir)
    for kind in sorted({kind for kind, *_ in distinct}):
        of_kind = [c for c in distinct.values() if c.rule["kind"] == kind]
        before = sum(bool(c.before.meaning) for c in of_kind)
        after = sum(bool(c.after.meaning) for c in of_kind)
        yield f"{kind:16} {before:5} -> {after:5} compiled of {len(of_kind)}"
    counts = Counter(comparison.group for comparison in distinct.values())
    yield ", ".join(f"{counts[group]} {group}" for group in GROUPS) + f", of {len(distinct)} distinct texts"


def one_offs(comparisons: Sequence[Comparison], *, listed: bool) -> Iterator[str]:
    """How much of the prose grammar and the vocabulary serves a single text, before and after."""
    prose = [c for c in comparisons if c.rule["kind"] not in EQUIPMENT_KINDS]
    before = _users((c.rule, c.before) for c in prose)
    after = _users((c.rule, c.after) for c in prose)
    for users in after.values() if listed else ():
        for name, texts in sorted(users.items()):
            if len(texts) == 1:
                yield f"one-off: {name}\n  in: {min(texts.values())}"
    for sort, users in after.items():
        yield f"{sort} that only one text uses: {_share(before[sort])} -> {_share(users)}"


def _users(results: Iterable[tuple[Rule, Result]]) -> dict[str, _Users]:
    """Texts that differ only in their capitals count as one."""
    alternatives: _Users = defaultdict(dict)
    words: _Users = defaultdict(dict)
    for rule, result in results:
        for users, names in ((alternatives, result.alternatives), (words, result.words)):
            for name in names if result.meaning else ():
                users[name][rule["text"].casefold()] = rule["id"]
    return {"grammar alternatives": alternatives, "vocabulary words": words}


def _share(users: _Users) -> str:
    single = sum(len(texts) == 1 for texts in users.values())
    return f"{single} of {len(users)} in use ({single / len(users):.1%})" if users else "none counted"


def _entry(comparison: Comparison, with_ir: bool) -> Iterator[str]:
    rule, before, after = comparison
    yield f"{comparison.group}: {rule['id']}"
    for label, text in (("text", rule["text"]), ("before", before.english), ("after", after.english)):
        yield f"  {label + ':':8}" + textwrap.indent(text, " " * 10).lstrip()
    if with_ir or before.english == after.english:
        old, new = (json.dumps(side.ir, indent=1).splitlines() if side.ir else [] for side in (before, after))
        yield from (f"    {line}" for line in list(difflib.unified_diff(old, new, lineterm="", n=2))[2:])
    yield ""
