"""Downloads an edition's CSV export and core rules page from Wahapedia."""

import datetime
import os
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from warlex.fetch.client import Client, FetchError, NotFoundError
from warlex.folders import drafting
from warlex.model.base import Edition
from warlex.readers.export.edition import date_of, edition_of
from warlex.readers.export.folder import Folder
from warlex.readers.export.layout import LATER_TABLES, LAYOUTS
from warlex.readers.export.syntax import find_header, split_rows
from warlex.readers.files import InputFile
from warlex.text.diagnostics import InputError

WAHAPEDIA = "https://wahapedia.ru"
CORE_RULES = "core-rules.html"
_PATHS: dict[Edition, str] = {"10e": "wh40k10ed", "11e": "wh40k11ed"}
_ONLY_IN_11TH = ("Detachments_chapter_dp", "Enhancements_wargear")
_NOTHING_WRITTEN = "nothing was written"

# Called with each file's name, its number and the number of files, before it is asked for.
Progress = Callable[[str, int, int], None]


class _NotATableError(Exception):
    """The server answered with something other than the whole table that was asked for."""


@dataclass(frozen=True)
class Fetched:
    """Where the download is, what it holds, and what it had to go without."""

    folder: Path
    files: tuple[str, ...]
    warnings: tuple[str, ...]


def fetch_edition(
    edition: Edition,
    into: Path,
    base_url: str = WAHAPEDIA,
    *,
    pause: float = 1,
    timeout: float = 30,
    progress: Progress = lambda name, number, total: None,
) -> Fetched:
    """Download into `into/<edition>-<date>`. Raises FetchError, and writes nothing, if a table fails."""
    names = [name for name in LAYOUTS if edition == "11e" or name not in _ONLY_IN_11TH]
    tables: dict[str, InputFile] = {}
    warnings = []
    with Client(base_url, pause, timeout) as client:
        _check_writable(into)
        for number, name in enumerate(names, start=1):
            progress(f"{name}.csv", number, len(names) + 1)
            try:
                tables[f"{name}.csv"] = _get_table(client, edition, name)
            except NotFoundError:
                if name not in LATER_TABLES:
                    raise
                warnings.append(f"this export has no {name}.csv, as earlier ones do not")
            except _NotATableError as error:
                if name not in LATER_TABLES:
                    advice = "Open the address in a browser, or try later"
                    raise FetchError(f"{error}; {_NOTHING_WRITTEN}. {advice}") from error
                warnings.append(f"{name}.csv is left out, as an export can do without it: {error}")
        date = _checked_date(list(tables.values()), edition, client.address(_PATHS[edition]))
        files = {name: table.data for name, table in tables.items()}
        progress(CORE_RULES, len(names) + 1, len(names) + 1)
        try:
            files[CORE_RULES] = _get_core_rules(client, edition)
        except FetchError as error:
            warnings.append(f"no core rules page, so most edition parameters will be unknown: {error}")
    folder = into / f"{edition}-{date}"
    _write_folder(folder, files)
    return Fetched(folder, tuple(files), tuple(warnings))


def _check_writable(into: Path) -> None:
    """Fail before the download, rather than after it."""
    nearest = next(folder for folder in (into, *into.absolute().parents) if folder.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise FetchError(f"{nearest} is not a folder that warlex can write to; choose another with --into")


def _write_folder(folder: Path, files: dict[str, bytes]) -> None:
    """Make `folder` hold the files. Anything else that it held stays."""
    try:
        with drafting(folder) as draft:
            for name, data in files.items():
                (draft.path / name).write_bytes(data)
            with draft.locked():
                draft.publish(old=set())
    except OSError as error:
        raise FetchError(f"{folder} could not be written ({error.strerror or error})") from error


def _get_table(client: Client, edition: Edition, name: str) -> InputFile:
    path = f"{_PATHS[edition]}/{name}.csv"
    file = InputFile(client.address(path), client.get(path))
    try:
        header = find_header(file)
        if header and header.other_game:
            raise InputError(file.path, f"it is a table of the {header.other_game} export")
        if header is None or header.layout != LAYOUTS[name] or LAYOUTS[name].required - set(header.columns):
            what = "a web page" if file.text.lstrip().startswith("<") else "something else"
            raise InputError(file.path, f"the server sent {what}, not the CSV table {name}")
        split_rows(file, header)
    except InputError as error:
        raise _NotATableError(error) from error
    return file


def _checked_date(tables: list[InputFile], edition: Edition, address: str) -> str:
    """The export's date, or today's, once the tables prove to be of the edition asked for."""
    folder = Folder(tables)
    try:
        found = edition_of(folder)
    except InputError as error:
        raise FetchError(f"{address}: {error.cause}; {_NOTHING_WRITTEN}") from error
    if found != edition:
        what = f"{found} data" if found else "data of no edition that warlex can tell"
        advice = f"try again later, or ask for --edition {found}" if found else "check --base-url"
        raise FetchError(f"{address} served {what}, not {edition}; {_NOTHING_WRITTEN}. You can {advice}")
    return date_of(folder) or datetime.date.today().isoformat()


def _get_core_rules(client: Client, edition: Edition) -> bytes:
    path = f"{_PATHS[edition]}/the-rules/core-rules/"
    data = client.get(path)
    links = Counter(re.findall(rb"/(wh40k\d+ed)/", data)).most_common(1)
    if not re.search(rb"(?i)<(?:html|body|div)\b", data) or (
        links and links[0][0].decode() != _PATHS[edition]
    ):
        raise FetchError(f"{client.address(path)}: it is not the {edition} page; save that with a browser")
    return data
