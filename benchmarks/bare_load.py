"""The least that any program does with an export: read it, strip its markup, and write SQLite and JSON."""

import csv
import json
import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import lxml.etree
import lxml.html


def load(export: Path, output: Path) -> None:
    with closing(sqlite3.connect(output / "bare.sqlite")) as database, database:
        for path in sorted(export.glob("*.csv")):
            columns, rows = _table(path)
            names, marks = ", ".join(f'"{name}"' for name in columns), ", ".join("?" * len(columns))
            database.execute(f'CREATE TABLE "{path.stem}" ({names})')
            database.executemany(f'INSERT INTO "{path.stem}" VALUES ({marks})', rows)
            records = [dict(zip(columns, row, strict=True)) for row in rows]
            (output / f"{path.stem}.json").write_text(json.dumps(records), encoding="utf-8")


def _table(path: Path) -> tuple[list[str], list[list[str]]]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        header, *lines = csv.reader(file, delimiter="|", quoting=csv.QUOTE_NONE)
    columns = [name for name in header if name]
    # A cell with a line break comes as two short rows, which a bare load only pads.
    return columns, [[_text(cell) for cell in (line + [""] * len(columns))[: len(columns)]] for line in lines]


def _text(cell: str) -> str:
    if "<" not in cell:
        return cell
    return lxml.etree.tostring(lxml.html.fromstring(f"<div>{cell}</div>"), method="text", encoding="unicode")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        load(Path(sys.argv[1]), Path(scratch))
