"""Writing inputs, and reading what a compile wrote."""

import sqlite3
from contextlib import closing
from pathlib import Path

ROOT = Path(__file__).parents[1]
SAMPLE = ROOT / "raw" / "sample"


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def tree(folder):
    """Every file under a folder, with its bytes."""
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def query(out, sql, *values):
    with closing(sqlite3.connect(out / "corpus.sqlite")) as database:
        return database.execute(sql, values).fetchall()


def column(out, sql, *values):
    return [row[0] for row in query(out, sql, *values)]
