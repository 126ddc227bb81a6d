"""Reads a delimited, JSON Lines or Parquet file, gzipped or not, into named text columns."""

import csv
import gzip
import io
import json
import re
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

import polars as pl

from kb.errors import InputError

IGNORED = "-"
_SEPARATORS = ("\t", ",", ";", "|")
_LINES_TO_SNIFF = 50
_BATCH_ROWS = 100_000
_QUOTED = r'^"((?:[^"]|"")*)"$'
_TRUE, _FALSE = ("true", "t", "yes", "y", "1"), ("false", "f", "no", "n", "0")

Record = tuple[int, list[str]]


@dataclass(frozen=True)
class Layout:
    """The columns of one kind of file, each with the other names that it goes by."""

    required: Mapping[str, Sequence[str]]
    optional: Mapping[str, Sequence[str]] = field(default_factory=dict)
    # What follows the required columns in a file with no header.
    positional: Sequence[str] = ()

    @property
    def names(self) -> list[str]:
        return [*self.required, *self.optional]

    def recognise(self, headings: Sequence[str]) -> list[str]:
        """The column that each heading names; its own name outranks another one."""
        plain = [re.sub(r"[\W_]+", "", heading.casefold()) for heading in headings]
        found = [IGNORED] * len(plain)
        for name, others in {**self.required, **self.optional}.items():
            for option in (name.replace("_", ""), *others):
                if option in plain and found[plain.index(option)] == IGNORED:
                    found[plain.index(option)] = name
                    break
        return found

    def missing(self, columns: Sequence[str]) -> list[str]:
        return [name for name in self.required if name not in columns]


@dataclass(frozen=True)
class Sheet:
    """A file's cells as trimmed text, null where empty, with each row's `line` for messages."""

    path: Path
    cells: pl.DataFrame
    unit: str = "line"

    def refuse(self, is_bad: pl.Expr, column: str, cause: str, remedy: str) -> None:
        """Stop at the first bad row. `cause` follows the column's name and its value."""
        for line, value in self.cells.filter(is_bad).select("line", column).head(1).rows():
            shown = f" {value[:40]!r}" if value else ""
            place = f"{self.unit} {line}"
            raise InputError(self.path, f"the {column}{shown} {cause}", remedy, place)

    def numbers(self, column: str, low: float, high: float, wanted: str) -> pl.Expr:
        number = pl.col(column).cast(pl.Float64, strict=False)
        is_fine = (number.is_between(low, high) & number.is_not_nan()).fill_null(False)
        is_bad = pl.col(column).is_not_null() & ~is_fine
        self.refuse(is_bad, column, f"is not {wanted}", "Correct it, with a dot for decimals")
        return number

    def flags(self, column: str) -> pl.Expr:
        word = pl.col(column).str.to_lowercase()
        self.refuse(~word.is_in(_TRUE + _FALSE), column, "is no flag", "Write true or false")
        return word.is_in(_TRUE).fill_null(False)


def read_sheet(path: Path, layout: Layout, columns: Sequence[str] | None = None) -> Sheet:
    """Read a file. Unnamed columns of a file with no header are called `column N`."""
    _check_columns(path, layout, columns)
    with _open(path) as stream:
        opening = stream.read(4)
        stream.seek(0)
        if opening == b"PAR1":
            cells, unit = _parquet(path, stream, layout, columns), "row"
        else:
            cells, unit = _text(path, _lines(path, stream), layout, columns), "line"
    text = pl.exclude("line").str.replace_all(r"\s+", " ").str.strip_chars().replace("", None)
    cells = cells.with_columns(text).filter(pl.any_horizontal(pl.exclude("line").is_not_null()))
    absent = (pl.lit(None, pl.String).alias(name) for name in layout.names if name not in cells)
    return Sheet(path, cells.with_columns(absent), unit)


def _check_columns(path: Path, layout: Layout, columns: Sequence[str] | None) -> None:
    named = [name for name in columns or () if name != IGNORED]
    if columns and (layout.missing(named) or len(set(named) & set(layout.names)) < len(named)):
        raise InputError(
            path,
            f"--columns {','.join(columns)} does not describe it",
            f"Name {', '.join(layout.required)} once each, and any of "
            f"{', '.join(layout.optional)}; write {IGNORED} for a column to ignore",
        )


@contextmanager
def _open(path: Path) -> Iterator[IO[bytes]]:
    try:
        opener: Any = gzip.open if path.suffix.lower() == ".gz" else open
        with opener(path, "rb") as stream:
            yield stream if path.is_file() else io.BytesIO(stream.read())
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(path, f"it is not a whole gzip file ({error})", "Copy it again") from None
    except OSError as error:
        raise InputError(path, str(error.strerror).lower(), "Give a file to read") from None


def _lines(path: Path, stream: IO[bytes]) -> Iterator[str]:
    text = io.TextIOWrapper(stream, encoding="utf-8-sig", errors="surrogateescape", newline="")
    undecoded = re.compile("[\0\udc80-\udcff]")
    for number, line in enumerate(text, start=1):
        if undecoded.search(line):
            remedy = "Save it as UTF-8: TSV, CSV or JSON Lines"
            raise InputError(path, "this is not UTF-8 text", remedy, f"line {number}")
        yield line


def _text(
    path: Path, lines: Iterator[str], layout: Layout, columns: Sequence[str] | None
) -> pl.DataFrame:
    opening = list(islice(lines, _LINES_TO_SNIFF))
    filled = [line.strip() for line in opening if line.strip()]
    if not filled:
        raise InputError(path, "it is empty", f"Give rows of {', '.join(layout.required)}")
    lines = chain(opening, lines)
    if {".json", ".jsonl", ".ndjson"} & set(path.suffixes) or re.match(r'\{\s*"', filled[0]):
        return _frame(_json_records(path, lines, layout, columns), layout.names)
    separator = max(_SEPARATORS, key=lambda s: _fit(opening, s, len(layout.required)))
    records = _delimited_records(path, lines, separator)
    names, records = _find_header(path, records, layout, columns)
    cells = _frame(_fitted(path, records, names, layout), names)
    if separator != "\t":
        return cells
    # Extractors leave stray quotes in TSV and spreadsheets add real ones: only whole ones count.
    return cells.with_columns(
        pl.coalesce(pl.col(name).str.extract(_QUOTED).str.replace_all('""', '"'), name)
        for name in cells.columns[1:]
    )


def _fit(lines: list[str], separator: str, width: int) -> tuple[bool, float]:
    """How well a separator splits the lines. Tabs are never text, so any that fit win."""
    share = sum(line.count(separator) >= width - 1 for line in lines) / len(lines)
    widths = [len(next(csv.reader([line[:10_000]], delimiter=separator), [])) for line in lines]
    fitting = [count for count in widths if count >= width]
    return separator == "\t" and share >= 0.5, max(map(fitting.count, fitting), default=0)


def _delimited_records(path: Path, lines: Iterator[str], separator: str) -> Iterator[Record]:
    quoting: Any = csv.QUOTE_NONE if separator == "\t" else csv.QUOTE_MINIMAL
    reader = csv.reader(
        lines, delimiter=separator, quoting=quoting, strict=True, skipinitialspace=True
    )
    line = 1
    try:
        for cells in reader:
            if any(map(str.strip, cells)):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        remedy = 'Shorten the field, or close its quotes and write a quote inside it as ""'
        raise InputError(path, f"a field is malformed ({error})", remedy, f"line {line}") from None


def _find_header(
    path: Path, records: Iterator[Record], layout: Layout, columns: Sequence[str] | None
) -> tuple[list[str], Iterator[Record]]:
    """The columns' names and the records below the header, which a title may precede."""
    opening = list(islice(records, _LINES_TO_SNIFF))
    width = len(layout.required)
    for index, (line, cells) in enumerate(opening):
        found = layout.recognise(cells)
        known = len(found) - found.count(IGNORED)
        if not layout.missing(found) or (columns and known >= 2):
            return list(columns or found), chain(opening[index + 1 :], records)
        if known >= 2:
            raise _no_such_column(path, layout, cells, f"line {line}")
        if sum(bool(cell.strip()) for cell in cells) >= width:
            break
    names = list(columns or [*layout.required, *layout.positional])
    if not columns and opening:
        used = max(index for index, cell in enumerate(opening[0][1]) if cell.strip()) + 1
        names += [f"column {index + 1}" for index in range(len(names), used)]
    return names, chain(opening, records)


def _fitted(
    path: Path, records: Iterator[Record], names: list[str], layout: Layout
) -> Iterator[Record]:
    """Records as wide as the names. Editors drop empty fields from a line's end, and add some."""
    needed = max(map(names.index, layout.required)) + 1
    for line, cells in records:
        if len(cells) != len(names):
            if len(cells) < needed or any(map(str.strip, cells[len(names) :])):
                cause = f"it has {len(cells)} field(s), not {len(names)} ({', '.join(names)})"
                remedy = "Separate fields by one tab or comma, and quote any that holds a comma"
                raise InputError(path, cause, remedy, f"line {line}")
            cells = [*cells, *[""] * len(names)][: len(names)]
        yield line, cells


def _json_records(
    path: Path, lines: Iterator[str], layout: Layout, columns: Sequence[str] | None
) -> Iterator[Record]:
    names_of: dict[tuple[str, ...], Sequence[str]] = {}
    for number, line in enumerate(lines, start=1):
        if not line.strip():
            continue
        place, remedy = f"line {number}", "Write one flat JSON object on each line"
        try:
            record = json.loads(line, parse_int=str, parse_float=str, parse_constant=str)
        except (ValueError, RecursionError) as error:
            cause = f"this is not JSON ({getattr(error, 'msg', 'nested too deeply')})"
            raise InputError(path, cause, remedy, place) from None
        if not isinstance(record, dict):
            raise InputError(path, "this is not a JSON object", remedy, place)
        if (keys := tuple(record)) not in names_of:
            names_of[keys] = _name_columns(path, layout, keys, columns, place)
        values = dict(zip(names_of[keys], record.values(), strict=False))
        cells = [values.get(name) for name in layout.names]
        if any(isinstance(cell, dict | list) for cell in cells):
            raise InputError(path, "a value is a list or an object, not text", remedy, place)
        yield number, ["" if cell is None else str(cell) for cell in cells]


def _parquet(
    path: Path, stream: IO[bytes], layout: Layout, columns: Sequence[str] | None
) -> pl.DataFrame:
    try:
        frame = pl.read_parquet(stream.read())
        names = _name_columns(path, layout, frame.columns, columns, None)
        pairs = zip(frame.get_columns(), names, strict=False)
        kept = {name: column.cast(pl.String) for column, name in pairs if name != IGNORED}
    except pl.exceptions.PolarsError as error:
        cause = f"it cannot be read as Parquet ({str(error).splitlines()[0]})"
        raise InputError(path, cause, "Write it again, with flat columns") from None
    return pl.DataFrame(kept).with_row_index("line", offset=1)


def _name_columns(
    path: Path,
    layout: Layout,
    headings: Sequence[str],
    columns: Sequence[str] | None,
    place: str | None,
) -> Sequence[str]:
    names = (columns or layout.recognise(headings))[: len(headings)]
    if layout.missing(names):
        raise _no_such_column(path, layout, headings, place)
    return names


def _no_such_column(
    path: Path, layout: Layout, headings: Sequence[str], place: str | None
) -> InputError:
    missing = " or ".join(layout.missing(layout.recognise(headings)))
    cause = f"none of the columns ({', '.join(headings)[:200]}) is the {missing}"
    return InputError(path, cause, f"Name the columns {', '.join(layout.required)}", place)


def _frame(records: Iterator[Record], names: Sequence[str]) -> pl.DataFrame:
    kept = {name: index for index, name in enumerate(names) if name != IGNORED}
    schema = {"line": pl.Int64, **dict.fromkeys(kept, pl.String)}
    frames = [pl.DataFrame(schema=schema)]
    while batch := list(islice(records, _BATCH_ROWS)):
        data = {name: [cells[index] for _, cells in batch] for name, index in kept.items()}
        frames.append(pl.DataFrame({"line": [line for line, _ in batch], **data}, schema=schema))
    return pl.concat(frames)
