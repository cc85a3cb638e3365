"""warlex army"""

import json
from typing import Annotated

import typer

from warlex.cli.options import DEFAULT_CORPUS, CorpusOption, JsonOption, SnapshotOption

EXAMPLES = """Examples:

warlex army examples/cinder-host.txt

warlex army examples/cinder-host.txt --snapshot 10e --json

warlex army - < examples/cinder-host.txt"""


def command(
    file: Annotated[str, typer.Argument(help="An army list, or - for standard input.")],
    snapshot: SnapshotOption = None,
    corpus: CorpusOption = DEFAULT_CORPUS,
    as_json: JsonOption = False,
) -> None:
    """Price and check an army list. Exits with 1 if it is not legal."""
    from warlex.army import load_army
    from warlex.report.army import army_text
    from warlex.report.terminal import print_lines

    army = load_army(file, corpus, snapshot=snapshot)
    if as_json:
        print(json.dumps(army.to_dict(), indent=2))
    else:
        print_lines(army_text(army))
    if army.legal is False:
        raise typer.Exit(1)
