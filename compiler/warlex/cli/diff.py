"""warlex diff"""

import gc
import sys
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from warlex.cli.options import DEFAULT_CORPUS, CorpusOption, JsonOption
from warlex.text.diagnostics import UsageError
from warlex.text.memory import collector_paused

if TYPE_CHECKING:
    from warlex.diff import Diff

EXAMPLES = """Examples:

warlex diff 10e 11e

warlex diff 10e 11e --faction "Cinder Host" --format markdown

warlex diff 10e 11e --army examples/cinder-host.txt

warlex diff 10e-undated 11e --format html > report.html"""


class Format(StrEnum):
    TEXT = "text"
    MARKDOWN = "markdown"
    HTML = "html"
    JSON = "json"


@collector_paused()
def command(
    old: Annotated[str, typer.Argument(help="A snapshot, or 10e or 11e for that edition's newest.")],
    new: Annotated[str, typer.Argument(help="The snapshot to compare it with.")],
    faction: Annotated[
        str | None, typer.Option(metavar="NAME", help="Only this faction or chapter, or 'core'.")
    ] = None,
    army: Annotated[
        str | None, typer.Option(metavar="FILE", help="Only what touches this army list, and its new price.")
    ] = None,
    form: Annotated[Format, typer.Option("--format", help="The form of the report.")] = Format.TEXT,
    exit_code: Annotated[bool, typer.Option("--exit-code", help="Exit with 1 if anything changed.")] = False,
    corpus: CorpusOption = DEFAULT_CORPUS,
    as_json: JsonOption = False,
) -> None:
    """Say what changed in the game between two snapshots."""
    from warlex.diff import diff_snapshots
    from warlex.report.stored_diff import stored_diff
    from warlex.store import load_corpus

    if army is not None and faction is not None:
        raise UsageError("give --army or --faction, not both")
    loaded = load_corpus(corpus)
    before, after = loaded.snapshot(old), loaded.snapshot(new)
    if army is None:
        diff = stored_diff(loaded, before.id, after.id) or diff_snapshots(before, after)
    else:
        from warlex.army import diff_army

        diff = diff_army(army, before, after)
    if faction is not None:
        diff = diff.for_faction(faction)
    _print(diff, Format.JSON if as_json else form)
    # The collector would else scan both snapshots, only to exit.
    gc.freeze()
    if exit_code and diff.changes:
        raise typer.Exit(1)


def _print(diff: "Diff", form: Format) -> None:
    if form is Format.TEXT:
        from warlex.report.diff_text import diff_text
        from warlex.report.terminal import print_lines

        print_lines(diff_text(diff))
        return
    from warlex.report.diff_html import diff_html
    from warlex.report.diff_markdown import diff_markdown

    writers = {Format.MARKDOWN: diff_markdown, Format.HTML: diff_html, Format.JSON: type(diff).to_json}
    # These forms are UTF-8 files, whatever the terminal's encoding is.
    sys.stdout.buffer.write(writers[form](diff).encode())
    sys.stdout.flush()
