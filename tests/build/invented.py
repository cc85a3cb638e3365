"""Small inputs of an invented army, written to disk."""

from tests.files import write
from tests.readers.export.invented import TENTH

STRATAGEM = """{name}
1CP
Bulwark – Battle Tactic Stratagem
WHEN: Your Shooting phase.
TARGET: One IRON HOST unit from your army.
EFFECT: Until the end of the phase, that unit has the Stealth ability.
"""

# The site's own headers, less the table and the columns of detachments, which early exports lack.
_HEADERS = {
    name: text.partition("|\n")[0].replace("|detachment_id", "")
    for name, text in TENTH.items()
    if name != "Detachments"
}
_ROWS = {
    "Factions": ["IH|Iron Host|https://wahapedia.ru/wh40k{edition}d/factions/iron-host"],
    "Last_update": ["{date} 12:00:00"],
    "Source": ["1|Iron Host|Codex|10|1.0||", "2|Iron Host (Warhammer Legends)|Index|10|1.0||"],
    "Datasheets": ["7|Siege Tank|IH|1||Other|||false|||||"],
}


def write_stratagem(path, name="HOLD FAST"):
    """A page of one stratagem, with nothing in it to tell its edition or date."""
    return write(path, STRATAGEM.format(name=name))


def write_export(folder, edition="10e", date="2025-03-01", **rows):
    """An export of one datasheet, Siege Tank with the id 7, and more rows for the tables named."""
    for table, header in _HEADERS.items():
        own = [header, *(row.format(edition=edition, date=date) for row in _ROWS.get(table, ()))]
        write(folder / f"{table}.csv", "\ufeff" + "".join(f"{row}|\r\n" for row in own + rows.get(table, [])))
    return folder
