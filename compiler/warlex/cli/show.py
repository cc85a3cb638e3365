"""warlex show"""

import json
from typing import Annotated, Literal

import typer

from warlex.cli.messages import note_older_snapshot
from warlex.cli.options import DEFAULT_CORPUS, CorpusOption, JsonOption, SnapshotOption
from warlex.model.base import RuleKind

EXAMPLES = """Examples:

warlex show Kiln Marshal

warlex show "Cinder Host/Ember Guard" --snapshot 10e

warlex show "White Heat" --kind stratagem --json

warlex show deep_strike.distance"""

Kind = Literal["datasheet", "detachment", "parameter", "rule", RuleKind]


def command(
    name: Annotated[
        list[str], typer.Argument(metavar="NAME", help="Name, Faction/Name, Owner/Name or an id.")
    ],
    kind: Annotated[
        Kind | None,
        typer.Option(
            metavar="KIND", help="datasheet, detachment, parameter, rule, or a kind such as stratagem."
        ),
    ] = None,
    snapshot: SnapshotOption = None,
    corpus: CorpusOption = DEFAULT_CORPUS,
    as_json: JsonOption = False,
) -> None:
    """Show a datasheet, detachment, parameter or rule, from the newest snapshot that has it."""
    from warlex.store import load_corpus

    with load_corpus(corpus) as loaded:
        entry = loaded.find(" ".join(name), kind=kind, snapshot=snapshot)
        note_older_snapshot(loaded, snapshot, entry.snapshot)
        if as_json:
            from warlex.export.entries import json_of_entry

            print(json.dumps(json_of_entry(entry), indent=2))
        else:
            from warlex.report.show import show_entry
            from warlex.report.terminal import print_lines

            print_lines(show_entry(entry))
