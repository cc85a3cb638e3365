"""Which edition an export is, and of what date, from what its tables say."""

import datetime
import re
from collections import Counter

from warlex.model.base import Edition
from warlex.readers.export.folder import Folder
from warlex.text.diagnostics import InputError

_ADDRESS = re.compile(r"/(?:wh40k(\d\d?)ed|(aos\d|kill-team\d?))/")
_NEW_COLUMNS = (("Datasheets", "is_support"), ("Enhancements", "upgrade"), ("Detachments", "dp"))
_OLD_CORE_STRATAGEM = re.compile(r"Core [-–] ")
_YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.])(\d\d?)\2(\d{4})")
_MONTH, _YEAR = r"(?P<month>[A-Za-z]{3})[A-Za-z.]*", r"(?:20)?(?P<year>\d\d)\b"
_DAY_AND_MONTH_NAME = re.compile(rf"(?P<day>\d\d?)[- ]{_MONTH}[- ]{_YEAR}")
_MONTH_NAME_AND_DAY = re.compile(rf"{_MONTH} (?P<day>\d\d?),? {_YEAR}")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
# A spreadsheet's own form of a date: the days since its epoch, here from 2009 to 2064.
_SERIAL = re.compile(r"([45]\d{4})(?:[.,]\d+)?")
_SPREADSHEET_EPOCH = datetime.date(1899, 12, 30)


def is_old_core_stratagem(type_cell: str) -> bool:
    """Whether a stratagem's type is that of a 10th edition core stratagem."""
    return _OLD_CORE_STRATAGEM.match(type_cell) is not None


def edition_of(folder: Folder) -> Edition | None:
    """The edition that the rules show, or failing that the links. Raises InputError for another game."""
    linked, shown = _linked_edition(folder), _shown_edition(folder)
    if linked and shown and linked != shown:
        message = f"the links say {linked}, but the core stratagems are those of {shown}; read as {shown}"
        folder.tables["Stratagems"].add_diagnostic("warning", "edition_conflict", message)
    has_new_columns = any(folder.has_column(*column) for column in _NEW_COLUMNS)
    return shown or linked or ("11e" if has_new_columns else None)


def _shown_edition(folder: Folder) -> Edition | None:
    types = _values(folder, "Stratagems", "type")
    if "Core Stratagem" in types:
        return "11e"
    # The 11th edition table still holds the old core stratagems, so they prove nothing beside new data.
    has_tiers = "" in _values(folder, "Datasheets_models_cost", "cost")
    has_new_data = has_tiers or any(
        _values(folder, *column) - {"", "false", "FALSE", "0"} for column in _NEW_COLUMNS
    )
    return "10e" if any(map(is_old_core_stratagem, types)) and not has_new_data else None


def _values(folder: Folder, name: str, column: str) -> set[str]:
    table = folder.get(name)
    return {row[column] for row in table.rows} if table else set()


def _linked_edition(folder: Folder) -> Edition | None:
    """Go by the datasheets' own addresses, then the factions', then the links in rule text."""
    for name in ("Datasheets", "Factions", *sorted(folder.tables.keys() - {"Source"})):
        table = folder.get(name)
        if table and (found := Counter(_ADDRESS.findall(table.file.text)).most_common(1)):
            number, game = found[0][0]
            if number in ("10", "11"):
                return "10e" if number == "10" else "11e"
            what = f"{number}th edition" if number else "Age of Sigmar" if "aos" in game else "Kill Team"
            raise InputError(folder.path, f"this is Wahapedia's {what} export, which warlex does not read")
    return None


def date_of(folder: Folder) -> str | None:
    """The day of the last update, unless a spreadsheet has left it open to doubt."""
    table = folder.get("Last_update")
    if not table or not table.rows:
        return None
    row, *others = table.rows
    for other in others:
        other.report("duplicate_row", "the first row gives the date")
    dates = _possible_dates(row["last_update"])
    if len(dates) == 1:
        return dates.pop()
    problem = "could be day or month first" if dates else "is no date"
    row.report(
        "unreadable_date", f"{row['last_update']} {problem}; end the folder's name in YYYY-MM-DD instead"
    )
    return None


def _possible_dates(cell: str) -> set[str]:
    orders = []
    if found := _YEAR_FIRST.match(cell):
        orders = [found.group(1, 2, 3)]
    elif found := _YEAR_LAST.match(cell):
        # Only day-first countries write dates with full stops.
        orders = [found.group(4, 3, 1)] + ([] if found[2] == "." else [found.group(4, 1, 3)])
    elif (found := _DAY_AND_MONTH_NAME.match(cell) or _MONTH_NAME_AND_DAY.match(cell)) and (
        month_name := found["month"].lower()
    ) in _MONTHS:
        orders = [(f"20{found['year']}", str(_MONTHS.index(month_name) + 1), found["day"])]
    elif found := _SERIAL.fullmatch(cell):
        return {(_SPREADSHEET_EPOCH + datetime.timedelta(days=int(found[1]))).isoformat()}
    dates = set()
    for year, month, day in orders:
        try:
            dates.add(datetime.date(int(year), int(month), int(day)).isoformat())
        except ValueError:
            continue
    return dates
