"""warlex coverage"""

import json
import sys
from typing import TYPE_CHECKING, Annotated

import typer

from warlex.cli.options import DEFAULT_CORPUS, CorpusOption, JsonOption, SnapshotOption
from warlex.model.base import RuleKind

if TYPE_CHECKING:
    from warlex.store import Corpus

EXAMPLES = """Examples:

warlex coverage

warlex coverage --snapshot 11e --kind stratagem --limit 40

warlex coverage --faction "Cinder Host" --json"""


def command(
    kind: Annotated[
        RuleKind | None,
        typer.Option("--kind", metavar="KIND", help="Only this kind of rule, such as stratagem."),
    ] = None,
    faction: Annotated[str | None, typer.Option(metavar="NAME", help="Only this faction's rules.")] = None,
    limit: Annotated[
        int, typer.Option(min=0, metavar="N", help="The most gaps to list. JSON has them all.")
    ] = 10,
    snapshot: SnapshotOption = None,
    corpus: CorpusOption = DEFAULT_CORPUS,
    as_json: JsonOption = False,
) -> None:
    """Show how much of each edition's newest snapshot is compiled, and which gaps block most."""
    from warlex.model.factions import faction_name
    from warlex.report.coverage import measure_coverage, newest_snapshots
    from warlex.report.coverage_views import coverage_text
    from warlex.store import load_corpus
    from warlex.store.lookup import find

    with load_corpus(corpus) as loaded:
        snapshots = newest_snapshots(loaded) if snapshot is None else [loaded.snapshot(snapshot)]
        if faction is not None:
            where = " or ".join(each.id for each in snapshots)
            faction = find(faction_name(faction), (s.factions for s in snapshots), "faction", where).name
        coverage = measure_coverage(loaded, snapshots, kind=kind, faction=faction)
        if as_json:
            print(json.dumps(coverage.to_json(), indent=2))
        elif any(each.overall for each in coverage.snapshots):
            print(coverage_text(coverage, limit))
        else:
            print("There are no such rules to compile.", file=sys.stderr)
        if not loaded.has_text:
            print("This corpus has no rule text, so copies of a text count apart.", file=sys.stderr)
        print(_page(loaded), file=sys.stderr)


def _page(corpus: "Corpus") -> str:
    """Writes the web page, unless the compile's own is there, and says where it is."""
    from warlex.report.coverage_page import PAGE, write_coverage_page

    path = corpus.path / "reports" / PAGE
    try:
        if not path.exists():
            write_coverage_page(corpus, path.parent)
    except OSError as error:
        return f"Could not write {path}: {error.strerror}."
    return f"The web page is {path}."
