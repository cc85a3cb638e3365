"""A diff for the terminal."""

from collections.abc import Iterator

from rich.text import Text

from warlex.diff import Change, Diff
from warlex.report.outline import Section, listed, mechanics, sections, tally
from warlex.report.wording import CREDIT, caveats, headline, identities, one_line, sharers

_MARKS = {
    "changed": ("~", "yellow"),
    "text_changed": ("?", "magenta"),
    "added": ("+", "green"),
    "removed": ("-", "red"),
}
_VERDICTS = {"better": "green", "worse": "red", "mixed": "yellow"}
_KEY = "~ changed   ? text changed, meaning unknown   + added   - removed"


def diff_text(diff: Diff) -> Iterator[Text]:
    """The lines of the report."""
    yield _line(f"{diff.old} -> {diff.new}" + (f", {diff.faction}" if diff.faction else ""), "bold")
    yield _line(headline(tally(diff.changes)))
    if core := mechanics(diff):
        yield from _title("Core mechanics")
        for change in core:
            yield from _change(change, "  ")
    for section in sections(diff):
        yield from _section(section)
    yield Text()
    for note in (*([_KEY] if diff.changes else []), *caveats(diff), *identities(diff), CREDIT):
        yield _line(note, "dim")


def _section(section: Section) -> Iterator[Text]:
    yield from _title(section.faction)
    for unit in section.units:
        yield _line(f"  {unit.title}", "bold")
        for change in unit.changes:
            yield from _change(change, "    ")
    if section.reworded:
        yield _line(f"  Reworded, with the same meaning: {section.reworded_names()}", "dim")


def _change(change: Change, indent: str) -> Iterator[Text]:
    mark, colour = _MARKS[change.change]
    for part in listed(change):
        line = Text.assemble(indent, (mark, colour), " ", one_line(part.summary))
        yield line.append(f" ({part.verdict})", _VERDICTS[part.verdict]) if part.verdict else line
    if change.shared_by:
        yield _line(f"{indent}  {sharers(change)}", "dim")


def _title(title: str) -> Iterator[Text]:
    yield Text()
    yield _line(title, "bold cyan")


def _line(text: str, style: str = "") -> Text:
    return Text(one_line(text), style)
