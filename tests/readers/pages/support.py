"""Small invented pages for the page-text reader's tests."""

import sqlite3
from contextlib import closing
from pathlib import Path

from warlex.readers import pages
from warlex.readers.files import InputFile

SAMPLE_PAGES = sorted((Path(__file__).parents[3] / "raw" / "sample").glob("*/*.txt"))
RANGED = "RANGED WEAPONS | RANGE | A | BS | S | AP | D | |"
MELEE = "MELEE WEAPONS | RANGE | A | WS | S | AP | D | |"
KEYWORDS = "KEYWORDS: INFANTRY, SENTRIES\nFACTION KEYWORDS:\nIRON HOST\nIRON HOST"


def file_of(text):
    return InputFile("page.txt", text if isinstance(text, bytes) else text.encode())


def read(text):
    return pages.read(file_of(text))


def page(card="ABILITIES", after="", keywords=KEYWORDS, title="Iron Host – Sentries"):
    return "\n".join(part.strip("\n") for part in (title, card, keywords, after) if part)


def sheet(card, **parts):
    return read(page(card, **parts)).datasheets[0]


def stratagem(name, *blocks, type_="Anvil Guard – Battle Tactic"):
    return "\n".join([name, "1CP", f"{type_} Stratagem", "Old iron remembers every blow.", *blocks])


def texts(rules, kind):
    return [rule.text for rule in rules if rule.kind == kind]


def codes(found):
    return [diagnostic.code for diagnostic in found.diagnostics]


def select(corpus, query):
    with closing(sqlite3.connect(corpus / "corpus.sqlite")) as database:
        return database.execute(query).fetchall()


def without_places(value):
    """A reading as plain data, less all that tells which bytes and lines it came from."""
    if hasattr(value, "model_dump"):
        value = value.model_dump()
    if isinstance(value, dict):
        return {k: without_places(v) for k, v in value.items() if k not in ("place", "sources", "line")}
    return [without_places(item) for item in value] if isinstance(value, tuple | list) else value
