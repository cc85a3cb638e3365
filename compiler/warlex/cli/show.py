"""warlex show"""

import json
from typing import Annotated, Literal

import typer

from warlex.cli.messages import note_older_snapshot
from warlex.cli.options import DEFAULT_CORPUS, CorpusOption, JsonOption, SnapshotOption
from warlex.model.base import RuleKind
from warlex.text.diagnostics import UsageError

EXAMPLES = """Examples:

warlex show Kiln Marshal

warlex show "Cinder Host/Ember Guard" --snapshot 10e

warlex show "White Heat" --kind stratagem --json

warlex show deep_strike.distance"""

Kind = Literal["datasheet", "detachment", "parameter", "rule", "term", RuleKind]


def command(
    name: Annotated[
        list[str], typer.Argument(metavar="NAME", help="Name, Faction/Name, Owner/Name or an id.")
    ],
    kind: Annotated[
        Kind | None,
        typer.Option(
            metavar="KIND", help="datasheet, detachment, parameter, rule, term, or a kind such as stratagem."
        ),
    ] = None,
    snapshot: SnapshotOption = None,
    corpus: CorpusOption = DEFAULT_CORPUS,
    as_json: JsonOption = False,
    amendment: Annotated[
        bool, typer.Option("--amendment", help="Print only a starting file with which to amend the rule.")
    ] = False,
) -> None:
    """Show a datasheet, detachment, parameter, rule or term, from the newest snapshot that has it."""
    from warlex.store import Rule, load_corpus

    with load_corpus(corpus) as loaded:
        entry = loaded.find(" ".join(name), kind=kind or ("rule" if amendment else None), snapshot=snapshot)
        note_older_snapshot(loaded, snapshot, entry.snapshot)
        if amendment:
            from warlex.report.amendment import starting_amendment

            if not isinstance(entry, Rule) or entry.status == "reference":
                raise UsageError(f"{entry.address.label} is not compiled from text, so it cannot be amended")
            if not loaded.has_text:
                raise UsageError(
                    "an amendment quotes the rule's text, and this corpus was compiled without it"
                )
            print(starting_amendment(entry), end="")
        elif as_json:
            from warlex.export.entries import json_of_entry

            print(json.dumps(json_of_entry(entry), indent=2))
        else:
            from warlex.report.show import show_entry
            from warlex.report.terminal import print_lines

            print_lines(show_entry(entry))
