"""warlex search"""

import json
import sys
from typing import Annotated

import typer

from warlex.cli.messages import note_older_snapshot
from warlex.cli.options import DEFAULT_CORPUS, CorpusOption, JsonOption, SnapshotOption
from warlex.model.base import RuleKind

EXAMPLES = """Examples:

warlex search mortal wounds

warlex search '"fight phase" melee' --kind stratagem

warlex search re-roll --faction "Cinder Host" --snapshot 10e --json"""
# A query such as "-1 to hit" is no option.
SETTINGS = {"ignore_unknown_options": True}


def command(
    query: Annotated[
        list[str],
        typer.Argument(metavar="QUERY", help="Words that must all occur. Double quotes mark a phrase."),
    ],
    faction: Annotated[str | None, typer.Option(metavar="NAME", help="Only this faction's rules.")] = None,
    kind: Annotated[
        RuleKind | None, typer.Option(metavar="KIND", help="Only this kind of rule, such as stratagem.")
    ] = None,
    limit: Annotated[int, typer.Option(min=1, metavar="N", help="The most rules to list.")] = 20,
    snapshot: SnapshotOption = None,
    corpus: CorpusOption = DEFAULT_CORPUS,
    as_json: JsonOption = False,
) -> None:
    """Search the rules' names and text, in the newest snapshot that has a match."""
    from warlex.store import load_corpus

    words = " ".join(query)
    with load_corpus(corpus) as loaded:
        # One more than is listed, to tell whether there are more.
        hits = loaded.search(words, snapshot=snapshot, faction=faction, kind=kind, limit=limit + 1)
        if hits:
            note_older_snapshot(loaded, snapshot, hits[0].rule.snapshot)
        if as_json:
            from warlex.export.entries import json_of_hit

            print(json.dumps([json_of_hit(hit) for hit in hits[:limit]], indent=2))
        elif hits:
            from warlex.report.show import show_hits
            from warlex.report.terminal import print_lines

            print_lines(show_hits(hits[:limit]))
        if not hits:
            print(f"No rule matches {words!r}.", file=sys.stderr)
        if len(hits) > limit:
            print(f"More than {limit} match: raise --limit, or narrow the search.", file=sys.stderr)
        if not loaded.has_text:
            print("This corpus was compiled with --no-text, so only names were searched.", file=sys.stderr)
