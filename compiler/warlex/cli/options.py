"""Options that several commands take."""

from pathlib import Path
from typing import Annotated

import typer

DEFAULT_CORPUS = Path("output")

CorpusOption = Annotated[Path, typer.Option("--corpus", metavar="DIR", help="The compiled corpus.")]
SnapshotOption = Annotated[
    str | None, typer.Option("--snapshot", help="A snapshot, or 10e or 11e for that edition's newest.")
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]
