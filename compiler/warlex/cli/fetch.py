"""warlex fetch"""

import shlex
import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from warlex.cli.messages import complain

EXAMPLES = "Examples:\n\nwarlex fetch\n\nwarlex fetch --edition 10e --into raw"


def command(
    edition: Annotated[Literal["10e", "11e"], typer.Option(help="The edition to download.")] = "11e",
    into: Annotated[Path, typer.Option(metavar="DIR", help="Where to make the dated folder.")] = Path("raw"),
    base_url: Annotated[
        str | None, typer.Option(metavar="URL", help="A mirror to use instead of Wahapedia.")
    ] = None,
    pause: Annotated[float, typer.Option(min=0, max=60, help="Seconds between requests.")] = 1,
    timeout: Annotated[float, typer.Option(min=0.01, max=600, help="Seconds to wait for the server.")] = 30,
) -> None:
    """Download an edition's CSV export and core rules page from Wahapedia."""
    from warlex.fetch import WAHAPEDIA, fetch_edition
    from warlex.store import CREDIT

    def show(name: str, number: int, total: int) -> None:
        print(f"[{number:2}/{total}] {name}", file=sys.stderr)

    address = WAHAPEDIA if base_url is None else base_url
    fetched = fetch_edition(edition, into, address, pause=pause, timeout=timeout, progress=show)
    complain(*fetched.warnings)
    print(f"Saved {len(fetched.files)} files in {fetched.folder}. {CREDIT}.")
    print(f"Next: warlex compile {shlex.quote(str(into))}")
