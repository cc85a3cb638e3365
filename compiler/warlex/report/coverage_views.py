"""Coverage as tables, and as text for the terminal."""

from collections.abc import Iterator, Sequence

from warlex.report.coverage import (
    CORE,
    GROUPS,
    NEW,
    TARGET,
    WHEN,
    Coverage,
    Share,
)
from warlex.report.coverage_gaps import Example, Gap
from warlex.report.coverage_whole import WholeShare
from warlex.text.normalise import one_line

# How much of a sentence the terminal shows on each side of where it stopped.
_CONTEXT = 48
_TITLES = {
    WHEN: "WHEN sentences",
    TARGET: "TARGET sentences",
    CORE: "Core stratagems",
    NEW: "New in 11th edition",
    "ability": "Abilities",
    "damaged": "Damaged profiles",
    "leader": "Leader text",
    "transport": "Transport text",
}

# Each row's title, with its share in each snapshot.
Rows = list[tuple[str, list[Share | WholeShare | None]]]


def coverage_text(coverage: Coverage, most_gaps: int) -> str:
    tables = {
        "With every rule compiled": whole_rows(coverage),
        "Distinct texts by kind": kind_rows(coverage),
        "Distinct texts by faction": faction_rows(coverage),
    }
    lines = list(_tables([snapshot.id for snapshot in coverage.snapshots], tables))
    if listed := coverage.failures[:most_gaps]:
        lines.append(
            f"Gaps, by the rules that each alone blocks ({len(listed):,} of {len(coverage.failures):,})"
        )
        lines += ["", "alone  in all"]
        lines += (line for gap in listed for line in _gap_lines(gap))
    return "\n".join(map(one_line, lines)).rstrip()


def whole_rows(coverage: Coverage) -> Rows:
    rows: Rows = [
        ("Whole datasheets", [snapshot.datasheets for snapshot in coverage.snapshots]),
        ("Whole detachments", [snapshot.detachments for snapshot in coverage.snapshots]),
    ]
    return [row for row in rows if any(row[1])]


def kind_rows(coverage: Coverage) -> Rows:
    rows: Rows = [("All rules", [snapshot.overall for snapshot in coverage.snapshots])]
    for name in GROUPS:
        title = _TITLES.get(name, f"{name.replace('_', ' ').capitalize()}s")
        rows.append((title, [snapshot.groups.get(name) for snapshot in coverage.snapshots]))
    return [row for row in rows if any(row[1])]


def faction_rows(coverage: Coverage) -> Rows:
    names = sorted({name for snapshot in coverage.snapshots for name in snapshot.factions}, key=str.casefold)
    return [(name, [snapshot.factions.get(name) for snapshot in coverage.snapshots]) for name in names]


def _tables(ids: Sequence[str], tables: dict[str, Rows]) -> Iterator[str]:
    width = max(len(title) + 2 for heading, rows in tables.items() for title in (heading, *dict(rows)))
    for heading, rows in tables.items():
        if not rows:
            continue
        yield f"{heading:{width}}" + "".join(f"{id:>26}" for id in ids)
        for title, shares in rows:
            yield f"{'  ' + title:{width}}" + "".join(f"{_cell(share):>26}" for share in shares)
            unknown = [share.unknown if isinstance(share, WholeShare) else 0 for share in shares]
            if any(unknown):
                yield f"{'    may lack rules':{width}}" + "".join(f"{count:18,}{'':8}" for count in unknown)
        yield ""


def _cell(share: Share | WholeShare | None) -> str:
    return "-" if share is None else f"{share.compiled:,}/{share.total:,} {share.percent:6}%"


def _gap_lines(gap: Gap) -> Iterator[str]:
    yield f"{gap.blocks_alone:5,}  {gap.blocks:6,}  {gap.reason or f'stops at ‘{gap.phrase}’'}"
    for example in gap.examples:
        yield f"{'':15}{_excerpt(example)}"
    yield ""


def _excerpt(example: Example) -> str:
    text, at = example.text, example.stopped_at
    if at is None:
        return text[: 2 * _CONTEXT] + "…" * (len(text) > 2 * _CONTEXT)
    before = "…" * (at > _CONTEXT) + text[max(0, at - _CONTEXT) : at]
    return f"{before}▸{text[at : at + _CONTEXT]}{'…' * (len(text) > at + _CONTEXT)}"
