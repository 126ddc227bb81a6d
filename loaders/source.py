"""The last step of every loader: checked rows become a source."""

from dataclasses import replace

import polars as pl

from kb.errors import InputError
from kb.model import Source, SourceKind
from loaders.sheet import Layout, Sheet

# Neo4j indexes keys of up to about 8,000 bytes, and a key may join a predicate and two types.
LONGEST = {
    **dict.fromkeys(("subject", "object", "term"), 7_000),
    **dict.fromkeys(("predicate", "premise", "hypothesis"), 2_000),
    **dict.fromkeys(("subject_type", "object_type", "type_x", "type_y", "type", "class"), 500),
}


def usable_rows(sheet: Sheet, layout: Layout) -> tuple[Sheet, dict[str, int]]:
    """The rows that can be stored, and how many cannot, by reason."""
    faults = {f"no {name}": pl.col(name).is_null() for name in layout.required} | {
        f"{name} over {LONGEST[name]:,} bytes": pl.col(name).str.len_bytes() > LONGEST[name]
        for name in layout.names
        if name in LONGEST
    }
    cells, skipped = sheet.cells, {}
    for reason, is_faulty in faults.items():
        if count := cells.filter(is_faulty).height:
            cells, skipped[reason] = cells.remove(is_faulty), count
    if cells.is_empty():
        cause = f"it has no usable row{''.join(f' ({reason})' for reason in skipped)}"
        raise InputError(sheet.path, cause, f"Give rows of {', '.join(layout.required)}")
    return replace(sheet, cells=cells), skipped


def make_source(
    sheet: Sheet, kind: SourceKind, rows: pl.DataFrame, skipped: dict[str, int]
) -> Source:
    name = sheet.path if isinstance(sheet.path, str) else str(sheet.path.resolve())
    return Source(kind, name, rows, sheet.cells.height, skipped)
