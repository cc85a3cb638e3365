"""A diff in Markdown, for a forum or a pull request."""

import html
import re
from collections.abc import Iterator

from warlex.diff import Change, Diff
from warlex.report.diff_outline import (
    Section,
    contents_of,
    detachments_by_cost,
    lines_of,
    mechanics,
    sections,
    tally,
)
from warlex.report.wording import (
    CHANGE_TITLES,
    army_findings,
    army_headline,
    arrows,
    caveats,
    credit,
    detachment_points_line,
    headline,
    identities,
    sharers,
    side_by_side,
)
from warlex.text.normalise import one_line

_SPECIAL = re.compile(r"[\\`*_\[\]|~#$@]")
_LIST_MARK = re.compile(r"(?=[-+])|\d\d?(?=[.)])")


def diff_markdown(diff: Diff) -> str:
    return "\n".join(_lines(diff)) + "\n"


def _lines(diff: Diff) -> Iterator[str]:
    yield f"# {_plain(f'{diff.faction}: ' if diff.faction else '')}{diff.old} → {diff.new}\n"
    if diff.army:
        yield f"**{_plain(army_headline(diff.army))}**\n"
        yield from (f"- {_plain(line)}\n" for line in army_findings(diff.army))
    yield headline(tally(diff.changes))
    if core := mechanics(diff):
        yield f"\n## Core mechanics\n\n| Mechanic | {diff.old} | {diff.new} |\n|---|---|---|"
        yield from (f"| {' | '.join(map(_plain, side_by_side(change)))} |" for change in core)
    if costs := detachments_by_cost(diff):
        yield f"\n## Detachment points\n\n{detachment_points_line(costs)}"
    for section in sections(diff):
        yield from _section(section)
    yield "\n## About this report\n"
    yield from (f"- {_plain(note)}" for note in (*caveats(diff), *identities(diff)))
    yield f"\n{credit(*diff.snapshots)}"


def _section(section: Section) -> Iterator[str]:
    yield f"\n## {_plain(section.faction)}"
    for unit in section.units:
        yield f"\n### {_plain(unit.title)}\n"
        for change in unit.changes:
            yield from _change(change)
        yield from (f"- *{_plain(note.summary)}*" for note in unit.notes)
    if section.reworded:
        yield f"\nReworded, with the same meaning: {_plain(section.reworded_names())}."


def _change(change: Change) -> Iterator[str]:
    for summary, verdict in lines_of(change):
        label = "" if change.change == "changed" else f"**{CHANGE_TITLES[change.change].capitalize()}.** "
        mark = f" *({verdict})*" if verdict else ""
        yield f"- {label}{_plain(summary)}{mark} {_plain(sharers(change))}".rstrip()
    yield from (f"  - {_plain(part)}" for part in contents_of(change))


def _plain(text: str) -> str:
    """Text that Markdown shows as it is."""
    plain = _SPECIAL.sub(r"\\\g<0>", arrows(one_line(text)))
    if mark := _LIST_MARK.match(plain):
        plain = f"{mark[0]}\\{plain[mark.end() :]}"
    return html.escape(plain, quote=False)
