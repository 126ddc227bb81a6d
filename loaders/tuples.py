"""Tuple files: subject, predicate and object, with optional count, confidence, types, sentence."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import polars as pl

from kb.language.predicates import attach_preposition
from kb.language.wordnet import WordNet
from kb.model import Source
from loaders.labels import type_name
from loaders.source import LONGEST_NAME, LONGEST_TERM, complete_rows, make_source, refuse_long
from loaders.table import Layout, Sheet, read_sheet

LAYOUT = Layout(
    required={
        "subject": ("subj", "head", "arg1", "argument1", "entity1", "source", "from", "s", "x"),
        "predicate": ("relation", "relationship", "rel", "pred", "verb", "edge", "type", "p"),
        "object": ("obj", "tail", "arg2", "argument2", "entity2", "target", "to", "o", "y"),
    },
    optional={
        "count": ("frequency", "freq", "n"),
        "confidence": ("conf", "probability"),
        "subject_type": ("typex", "headtype", "sourcetype", "subjtype", "arg1type", "type1"),
        "object_type": ("typey", "tailtype", "targettype", "objtype", "arg2type", "type2"),
        "sentence": ("text", "context", "evidence"),
    },
)


def read_tuples(path: Path, wordnet: WordNet, columns: Sequence[str] | None = None) -> Source:
    sheet, skipped = complete_rows(_name_numbers(read_sheet(path, LAYOUT, columns)), LAYOUT)
    refuse_long(sheet, LONGEST_TERM, "subject", "object")
    refuse_long(sheet, LONGEST_NAME, "predicate", "subject_type", "object_type")
    facts = sheet.cells.with_columns(
        type_name("subject_type"),
        type_name("object_type"),
        count=sheet.numbers("count", 0, 1e15, "a number of 0 or more").fill_null(1),
        confidence=sheet.numbers("confidence", 0, 1, "between 0 and 1"),
    )
    pairs = facts.select("predicate", "object").iter_rows()
    spellings, objects = zip(*(attach_preposition(*pair, wordnet) for pair in pairs), strict=True)
    facts = facts.with_columns(
        start="subject", spelling=pl.Series(spellings), end=pl.Series(objects)
    )
    same = ("start", "spelling", "end", "confidence", "subject_type", "object_type", "sentence")
    return make_source(sheet, "tuples", facts.group_by(same).agg(pl.sum("count")), skipped)


def _name_numbers(sheet: Sheet) -> Sheet:
    """With no header, whole numbers are counts and fractions are confidences."""
    cells, taken = sheet.cells, set()
    for column in (name for name in cells.columns if name.startswith("column ")):
        numbers = cells[column].drop_nulls().cast(pl.Float64, strict=False)
        name = "count" if (numbers == numbers.round()).all() else "confidence"
        is_fraction = numbers.is_between(0, 1).all()
        if numbers.null_count() or name in taken or (name == "confidence" and not is_fraction):
            remedy = (
                f"Add a header line, or give --columns with names from {','.join(LAYOUT.names)}"
            )
            sheet.refuse(pl.col(column).is_not_null(), column, "has no name", remedy)
        taken.add(name)
        cells = cells.drop(name).rename({column: name})
    return replace(sheet, cells=cells)
