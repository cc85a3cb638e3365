"""One small input of each format, as the text of its files."""

import json

from tests.files import SAMPLE, write
from tests.readers.datacards import invented as cards
from tests.readers.export import invented as export
from tests.readers.html import invented as html

INPUTS = {
    "text": {"page.txt": (SAMPLE / "11e" / "kiln-marshal.txt").read_text(encoding="utf-8")},
    "html": {"unit.html": html.DATASHEET, "faction.html": html.FACTION, "core.html": html.CORE_RULES},
    "export": {f"{name}.csv": text for name, text in export.TENTH.items()},
    "json": {
        f"{name}.json": json.dumps(document, indent=1, ensure_ascii=False)
        for name, document in {"faction": cards.FACTION, "core": cards.CORE, "faq": cards.FAQ}.items()
    },
}


def write_all(folder, files):
    for name, content in files.items():
        write(folder / name, content)
    return folder
