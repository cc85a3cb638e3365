"""Small invented pages for the page-text reader's tests."""

from tests.files import SAMPLE
from warlex.readers import pages
from warlex.readers.files import InputFile

SAMPLE_PAGES = sorted(SAMPLE.glob("*/*.txt"))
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
