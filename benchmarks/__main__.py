"""Prints the table of docs/speed.md, or some rows of it."""

import argparse
import os
import tempfile
from pathlib import Path

from benchmarks.rows import ROWS
from benchmarks.workbench import Workbench


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"any of {', '.join(ROWS)}; all by default")
    names = parser.parse_args().rows or list(ROWS)
    if unknown := [name for name in names if name not in ROWS]:
        parser.error(f"there is no row {unknown[0]}; the rows are {', '.join(ROWS)}")
    inputs = os.environ.get("WARLEX_CORPUS")
    if not inputs or not Path(inputs).is_dir():
        parser.error("set WARLEX_CORPUS to a folder of real inputs")
    print("| row | work | warlex | baseline | ratio | target | met |")
    print("|---|---|---|---|---|---|---|", flush=True)
    with tempfile.TemporaryDirectory(prefix="warlex-bench-") as scratch:
        bench = Workbench(Path(inputs).resolve(), Path(scratch))
        for name in names:
            print(f"| `{name}` | {' | '.join(ROWS[name](bench).cells())} |", flush=True)


if __name__ == "__main__":
    main()
