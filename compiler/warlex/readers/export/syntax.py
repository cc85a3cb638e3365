"""From a file's text to rows of cells, as the site writes them and as spreadsheets save them again."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import count
from operator import itemgetter

from warlex.readers.export.layout import Layout, column_names, identify, other_game
from warlex.readers.files import InputFile
from warlex.text.diagnostics import InputError

_DELIMITERS = "|,;\t"
_HEADER_LINES = 8
_HEADER_LENGTH = 4096
_QUOTED_CELL = re.compile(r'(?<![^|\n])"[^"]*+(?:""[^"]*+)*+"(?![^|\n])')
# A row in quotes with its bars inside: a spreadsheet opened the table without splitting it at them.
_WRAPPED_ROW = re.compile(r'^"[^"|\n]*\|(?:[^"\n]|"")*+"([,;\t]?)', re.MULTILINE)
_NO_DELIMITER = "\x1f"
# Cells, and their first and last line.
_Row = tuple[list[str], int, int]


@dataclass(frozen=True)
class Header:
    """A table's header row. `layout` is None for a table that warlex does not know."""

    line: int
    delimiter: str
    columns: list[str]
    layout: Layout | None
    other_game: str | None


# One row, and its first and last line. A row that does not fit the header has no cells.
Cells = tuple[list[str] | None, int, int]


def find_header(file: InputFile) -> Header | None:
    """The header, if the file opens like a table of the export. A title or blank lines may stand above it."""
    for number, line in enumerate(file.text[:_HEADER_LENGTH].split("\n")[:_HEADER_LINES], start=1):
        # Tables of other formats, in Markdown for instance, open with a bar.
        if line.startswith("| ") or "<" in line or "{" in line:
            return None
        if not re.search("[_|,;\t]", line):
            continue
        delimiter = "|" if "|" in line else max(_DELIMITERS, key=line.count)
        cells = line.rstrip(" ,;\t").split("|") if delimiter == "|" else line.split(delimiter)
        columns = column_names([cell.strip().strip('"') for cell in cells])
        game = other_game(columns)
        layout = None if game else identify(columns, file.path)
        keyed = delimiter == "|" and any(re.fullmatch(r"\w+_id", column) for column in columns)
        if layout or game or (keyed and number == 1):
            return Header(number, delimiter, columns, layout, game)
    return None


def split_rows(file: InputFile, header: Header) -> list[Cells]:
    """The rows below the header. Raises InputError if the file stops in the middle of one."""
    # A table that was pasted from a chat or a wiki can stand in a code fence.
    text = file.text.rstrip().removesuffix("```") if file.text.startswith("```") else file.text
    lines = text.split("\n")
    body = "\n".join(lines[header.line :])
    try:
        if header.delimiter != "|":
            rows = list(_quoted_rows(body, header))
        elif wrapper := _wrapper(lines[header.line - 1], body):
            rows = list(_pipe_separated_rows(list(_unwrapped_lines(body, wrapper, header.line)), header))
        elif _has_quoted_cells(body):
            rows = list(_quoted_rows(body, header))
        elif not (rows := _one_row_a_line(lines[header.line :], header)):
            numbered = [(line, n, n) for n, line in enumerate(lines[header.line :], start=header.line + 1)]
            rows = list(_pipe_separated_rows(numbered, header))
    except csv.Error as error:
        raise InputError(file.path, f"the table is cut short, or its quotes are damaged ({error})") from error
    if rows and rows[-1][0] is None and not _has_too_many_cells(lines, rows[-1], header):
        raise InputError(file.path, f"the table is cut short in line {rows[-1][2]}; download it again")
    return rows


def _has_too_many_cells(lines: list[str], row: Cells, header: Header) -> bool:
    """Whether a last row that does not fit has too many cells, which no cut can cause."""
    _, first, last = row
    text = "".join(lines[first - 1 : last])
    return text.count(header.delimiter) >= len(header.columns) and '"' not in text[:1]


def _has_quoted_cells(body: str) -> bool:
    """The site quotes nothing, so its quote marks are inches and HTML attributes inside cells."""
    # A line inside a cell can start with a quote mark too, so some cell must open with one after a bar.
    if ('|"' if "|" in body else '"') not in body:
        return False
    rest, quoted = _QUOTED_CELL.subn("", body)
    return quoted > 0 and ('"' not in rest or quoted > rest.count('"') + 1)


def _wrapper(header_line: str, body: str) -> str | None:
    """The delimiter with which a spreadsheet saved a table that it had not split at the bars."""
    padding = header_line.rstrip(" ")[-1]
    if padding in ",;\t":
        return padding
    after_quotes = _WRAPPED_ROW.findall(body) if '\n"' in f"\n{body}" else []
    return (max(after_quotes) or _NO_DELIMITER) if after_quotes else None


def _unwrapped_lines(body: str, delimiter: str, offset: int) -> Iterator[tuple[str, int, int]]:
    for cells, first, last in _csv_rows(body, delimiter, offset):
        yield delimiter.join(cells).rstrip(delimiter), first, last


def _csv_rows(body: str, delimiter: str, offset: int) -> Iterator[_Row]:
    reader = csv.reader(io.StringIO(body.replace("\r", " "), newline="\n"), delimiter=delimiter, strict=True)
    last = offset
    for cells in reader:
        first, last = last + 1, offset + reader.line_num
        yield cells, first, last


def _quoted_rows(body: str, header: Header) -> Iterator[Cells]:
    width = len(header.columns)
    named = max(index for index, column in enumerate(header.columns) if column) + 1
    unfinished_line = header.line + body.count("\n") + 1
    rows = _csv_rows(re.sub(r"(?m) +$", "", body), header.delimiter, header.line)
    for cells, first, last in _rejoined(rows, header.columns[:named]):
        # Spreadsheets drop a row's empty last cells; only where the file stops is a short row a cut one.
        fits = not any(cells[width:]) and (len(cells) >= named or last < unfinished_line)
        yield cells + [""] * (width - len(cells)) if fits else None, first, last


def _rejoined(rows: Iterable[_Row], columns: list[str]) -> list[_Row]:
    """The rows that are not blank. A spreadsheet makes a row, with no id, of each further line of a cell."""
    key = next((columns.index(name) for name in ("id", "datasheet_id") if name in columns), None)

    def has_id(cells: list[str]) -> bool:
        return key is not None and key < len(cells) and cells[key].strip().removesuffix(".0").isdecimal()

    joined: list[_Row] = []
    for cells, first, last in rows:
        if not any(cell.strip() for cell in cells):
            continue
        if joined and has_id(joined[-1][0]) and not has_id(cells):
            before, after = _unpadded(joined[-1][0]), _unpadded(cells)
            if len(before) + len(after) - 1 <= len(columns):
                padding = cells[len(after) :]
                cells = [*before[:-1], f"{before[-1]}\n{after[0]}", *after[1:], *padding]
                first = joined.pop()[1]
        joined.append((cells, first, last))
    return joined


def _unpadded(cells: list[str]) -> list[str]:
    return cells[: max(at for at, cell in enumerate(cells) if cell.strip()) + 1]


def _one_row_a_line(lines: list[str], header: Header) -> list[Cells]:
    """The rows, if each line is a whole one with its closing bar. The longest tables are so."""
    rows = [line.split("|") for line in (lines if any(lines[-1:]) else lines[:-1])]
    if header.columns[-1] or set(map(len, rows)) != {len(header.columns)}:
        return []
    if any(map(itemgetter(-1), rows)) or not all(map(str.strip, map(itemgetter(0), rows))):
        return []
    return list(zip(rows, count(header.line + 1), count(header.line + 1)))


def _pipe_separated_rows(lines: list[tuple[str, int, int]], header: Header) -> Iterator[Cells]:
    """Rows of unquoted cells. A cell can hold line breaks, so lines are joined until the bars add up."""
    wanted, has_closing_bar = len(header.columns) - 1, not header.columns[-1]
    index = 0
    while index < len(lines):
        text, first, last = lines[index]
        index += 1
        bars = text.count("|")
        if not text.strip("| \t\u00a0"):
            continue
        is_whole = bars == wanted and has_closing_bar
        while not is_whole and index < len(lines) and _continues(lines[index][0], bars, header):
            more, _, end = lines[index]
            index += 1
            text, bars = f"{text}\n{more}", bars + more.count("|")
            last = end if more.strip() else last
        values = text.split("|")
        fits = bars == wanted and not (has_closing_bar and values[-1].strip())
        yield values if fits else None, first, last


def _continues(line: str, bars: int, header: Header) -> bool:
    """Whether a line belongs to the row before it, which has `bars` so far."""
    wanted = len(header.columns) - 1
    if bars < wanted:
        # A stray line is not the start of the next row's id.
        is_open = bars > 0 or "|" not in line or not header.columns[0].endswith("id")
        return is_open and bars + line.count("|") <= wanted
    # Without a closing bar, only the next row's bars show where the last cell ends.
    return bool(header.columns[-1]) and wanted > 0 and "|" not in line
