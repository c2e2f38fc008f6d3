"""From a file that holds a table to its rows of cells, whatever program or person wrote it."""

from __future__ import annotations

import codecs
import csv
import io
import re
import zipfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from typing import Any, NamedTuple

from digitizer.errors import DigitizerError, InputError, LimitError
from digitizer.export.delimited import unguarded
from digitizer.limits import MAX_FILE_BYTES
from digitizer.model import Value

_DELIMITERS = ("\t", ";", ",", "|")  # the earlier wins a tie: decimal commas look like delimiters
_LINES_SNIFFED = 200
_MOST_COLUMNS = 2_000
_MARKDOWN_RULE = re.compile(r"(?=.*\|)(?=.*-)[\s|:+-]+")
_BOMS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}


class Line(NamedTuple):
    number: int
    cells: list[Value]  # an empty cell is "", and there is none at the end


@dataclass(frozen=True)
class Grid:
    """`titles` are what the file says of the grid outside it: a sheet's name, or headings."""

    lines: list[Line]
    titles: tuple[str, ...] = ()
    delimiter: str | None = None


def grids_of(content: bytes) -> list[Grid]:
    if content.startswith(b"PK\x03\x04"):
        return _sheets(content)
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError("an old or encrypted Excel file; save it as XLSX or CSV")
    text = re.sub(r"\r+\n?", "\n", _decoded(content))
    if "\0" in text:
        raise InputError("not a table; give CSV, TSV, XLSX or Markdown")
    if text.lstrip().startswith('{"') or text.startswith("{\n"):
        raise InputError("JSON, not a table; save the result as CSV to check against it")
    lines = text.split("\n")
    if any(_MARKDOWN_RULE.fullmatch(line) for line in lines if "--" in line or ":-" in line):
        return list(_markdown_tables(lines))
    return [_delimited(lines)]


def _decoded(content: bytes) -> str:
    encoding = next((name for bom, name in _BOMS.items() if content.startswith(bom)), None)
    head = content[:200]
    if encoding is None and head.count(0) > len(head) / 4:
        encoding = "utf-16-le" if head[1::2].count(0) > head[::2].count(0) else "utf-16-be"
    try:
        text = content.decode(encoding or "utf-8")
    except UnicodeDecodeError:
        text = content.decode(encoding or "cp1252", "replace")
    return text.replace("\ufeff", "").rstrip("\x1a\0")


def _line(number: int, cells: list[Any]) -> Line:
    kept = [cell.strip() if isinstance(cell, str) else cell for cell in cells]
    while kept and kept[-1] == "":
        kept.pop()
    return Line(number, kept)


def _delimited(lines: list[str]) -> Grid:
    if declared := re.fullmatch(r'"?sep=(.)"?\s*', lines[0], re.IGNORECASE):
        delimiter, lines = declared[1], ["", *lines[1:]]
    else:
        delimiter = max(_DELIMITERS, key=lambda each: _regular_lines(lines, each))
    if _regular_lines(lines, delimiter) < min(sum(1 for line in lines if line.strip()) / 4, 20):
        return _aligned(lines)
    rows = _rows(lines, delimiter)
    try:
        found = [_line(rows.line_num, [unguarded(cell) for cell in row]) for row in rows]
    except csv.Error as error:
        raise InputError(f"line {rows.line_num}: {error}") from None
    return Grid(found, delimiter=delimiter)


def _rows(lines: list[str], delimiter: str) -> Any:
    ended = (line + "\n" for line in lines)
    return csv.reader(ended, delimiter=delimiter, skipinitialspace=delimiter != "\t")


def _regular_lines(lines: list[str], delimiter: str) -> int:
    """How many lines the delimiter cuts into as many cells as some other line."""
    try:
        widths = Counter(len(row) for row in _rows(lines[:_LINES_SNIFFED], delimiter))
    except (csv.Error, ValueError):
        return 0
    return sum(count for width, count in widths.items() if width > 1 and count > 1) or int(
        max(widths, default=0) > 1
    )


def _aligned(lines: list[str]) -> Grid:
    """Columns that are set apart by runs of spaces or, where there are none, by single ones."""
    gap = r"\s{2,}" if any("  " in line.strip() for line in lines) else r"\s"
    return Grid([_line(at, re.split(gap, line.strip())) for at, line in enumerate(lines, 1)])


def _markdown_tables(lines: list[str]) -> Iterator[Grid]:
    headings: dict[int, str] = {}
    before = ""  # the line of prose above a table may be its title
    rows: list[Line] = []
    for number, line in enumerate([*lines, ""], 1):
        heading = re.match(r"(#{1,6}) +(.*)", line)
        cells = re.split(r"(?<!\\)\|", line.strip().replace("\\\\", "\0"))
        if len(cells) > 1 and not heading:
            if not _MARKDOWN_RULE.fullmatch(line):
                cells = cells[1:] if line.lstrip().startswith("|") else cells
                rows.append(_line(number, [_plain(cell.replace("\0", "\\\\")) for cell in cells]))
            continue
        if re.fullmatch(r"\s*\+[-=+]+\s*", line):  # the border of a table drawn in characters
            continue
        if len(rows) > 1:
            yield Grid(rows, (*headings.values(), _plain(before)))
        rows = []
        if heading:
            level = len(heading[1])
            headings = {above: text for above, text in headings.items() if above < level}
            headings[level], before = _plain(heading[2]), ""
        else:
            before = line.strip() or before


def _plain(markdown: str) -> str:
    text = markdown.strip()
    if stressed := re.fullmatch(r"(\*\*|__|\*|`)(.+)\1", text):
        text = stressed[2]
    return re.sub(r"\\([!-/:-@\[-`{-~])", r"\1", text)


def _sheets(content: bytes) -> list[Grid]:
    import openpyxl

    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_FILE_BYTES:
                raise LimitError("the workbook is too large when unpacked")
        book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
        return [_sheet(sheet) for sheet in book.worksheets if sheet.sheet_state == "visible"]
    except DigitizerError:
        raise
    except Exception as error:  # openpyxl answers damage with almost any type of exception
        raise InputError(f"not an XLSX workbook, or a damaged one ({error})") from error


def _sheet(sheet: Any) -> Grid:
    sheet.reset_dimensions()  # some programs state a wrong size
    lines = [
        _line(number, [_cell_value(cell) for cell in row[:_MOST_COLUMNS]])
        for number, row in enumerate(sheet.iter_rows(), 1)
    ]
    first = lines[0].cells if lines else []
    return Grid(lines, (sheet.title, str(first[0])) if len(first) == 1 else (sheet.title,))


def _cell_value(cell: Any) -> Value:
    value = cell.value
    if isinstance(value, int | float) and not isinstance(value, bool):
        # A cell that shows 85% holds 0.85.
        is_percent = "%" in re.sub(r'"[^"]*"|\\.', "", cell.number_format or "")
        return float(f"{value * 100:.15g}") if is_percent else float(value)
    if isinstance(value, date):
        return value
    return "" if value is None else str(value)
