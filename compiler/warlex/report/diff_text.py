"""A diff for the terminal."""

from rich.text import Text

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
from warlex.report.terminal import Lines, section, styled
from warlex.report.wording import (
    army_findings,
    army_headline,
    caveats,
    credit,
    detachment_points_line,
    headline,
    identities,
    sharers,
)
from warlex.text.normalise import one_line

_MARKS = {
    "changed": ("~", "yellow"),
    "text_changed": ("?", "magenta"),
    "added": ("+", "green"),
    "removed": ("-", "red"),
}
_VERDICTS = {"better": "green", "worse": "red", "mixed": "yellow"}
_KEY = "~ changed   ? text changed, meaning unknown   + added   - removed   ! no change, or not compared"


def diff_text(diff: Diff) -> Lines:
    """The lines of the report."""
    if diff.army:
        yield styled(army_headline(diff.army), "bold")
        yield from (styled(f"  {line}") for line in army_findings(diff.army))
    yield styled(f"{diff.old} -> {diff.new}" + (f", {diff.faction}" if diff.faction else ""), "bold")
    yield styled(headline(tally(diff.changes)))
    if core := mechanics(diff):
        yield from section("Core mechanics")
        for change in core:
            yield from _change(change, "  ")
    if costs := detachments_by_cost(diff):
        yield from section("Detachment points", [styled(detachment_points_line(costs))])
    for faction in sections(diff):
        yield from _faction(faction)
    yield Text()
    for note in (
        *([_KEY] if diff.changes else []),
        *caveats(diff),
        *identities(diff),
        credit(*diff.snapshots),
    ):
        yield styled(note, "dim")


def _faction(faction: Section) -> Lines:
    yield from section(faction.faction)
    for unit in faction.units:
        yield styled(f"  {unit.title}", "bold")
        for change in unit.changes:
            yield from _change(change, "    ")
        yield from (styled(f"    ! {note.summary}", "dim") for note in unit.notes)
    if faction.reworded:
        yield styled(f"  Reworded, with the same meaning: {faction.reworded_names()}", "dim")


def _change(change: Change, indent: str) -> Lines:
    mark, colour = _MARKS[change.change]
    for summary, verdict in lines_of(change):
        line = Text.assemble(indent, (mark, colour), " ", one_line(summary))
        yield line.append(f" ({verdict})", _VERDICTS[verdict]) if verdict else line
    yield from (styled(f"{indent}    {part}") for part in contents_of(change))
    if change.shared_by:
        yield styled(f"{indent}  {sharers(change)}", "dim")
