"""Adds sources to a draft and removes them, and derives its terms, types and predicates."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

import polars as pl

from kb import schema
from kb.errors import KbError
from kb.language.predicates import is_identifier, name_predicates
from kb.language.terms import find_heads, term_key
from kb.language.wordnet import WordNet
from kb.learn.labels import assign_types, given
from kb.model import Loaded, Source, SourceKind
from kb.pipeline.draft import Draft
from kb.progress import Progress, track
from kb.schema import Table, joined_key

# A source with fewer predicates like `WORKS_FOR` is running text that sometimes shouts.
_SCHEMA_SHARE = 0.1
_TABLE_OF: dict[SourceKind, Table] = {
    "tuples": schema.FACT,
    "text": schema.FACT,
    "graph": schema.FACT,
    "types": schema.HAS_TYPE,
    "classes": schema.MEMBER_OF,
    "rules": schema.LISTED_RULE,
}


def add_sources(
    draft: Draft, sources: Sequence[Source], wordnet: WordNet, progress: Progress
) -> list[Loaded]:
    """Each source replaces what it gave before."""
    loaded = [_add(draft, source) for source in sources]
    if any(source.changed and source.kind != "rules" for source in loaded):
        _index(draft, wordnet, progress)
    return loaded


def remove_source(draft: Draft, name: str, wordnet: WordNet, progress: Progress) -> str:
    """Remove a source, given by its path or by a file name that only one source has."""
    sources = draft[schema.SOURCE]
    names = sources["name"].unique().sort().to_list()
    path = str(Path(name).expanduser().resolve())
    exact = [known for known in names if known in (name, path)]
    matches = exact or [known for known in names if Path(known).name == name]
    if len(matches) != 1:
        choices = ", ".join(matches or names) or "nothing is loaded"
        raise KbError(f"{name} does not name one loaded source. Give one of: {choices}.")
    _remove(draft, sources.filter(name=matches[0]))
    _index(draft, wordnet, progress)
    return str(matches[0])


def _add(draft: Draft, source: Source) -> Loaded:
    table = _TABLE_OF[source.kind]
    parts = {table: source.rows} | ({} if source.types is None else {schema.HAS_TYPE: source.types})
    if source.relationships is not None:
        parts[schema.RELATIONSHIP] = source.relationships
    digest = hashlib.sha256(source.kind.encode())
    for rows in parts.values():
        for batch in rows.sort(pl.all()).iter_slices():
            digest.update(batch.write_csv().encode())
    key = f"{table}:{source.name}"
    changed = draft[schema.SOURCE].filter(id=key, digest=digest.hexdigest()).is_empty()
    if changed:
        _remove(draft, draft[schema.SOURCE].filter(id=key))
        for table, rows in parts.items():
            rows = rows.with_columns(source=pl.lit(source.name))
            if table is schema.FACT:
                rows = rows.with_columns(predicate="spelling")
            elif table is schema.LISTED_RULE:
                rows = (
                    rows.sort(pl.all())
                    .with_row_index()
                    .with_columns(id=joined_key("source", "index"))
                )
            draft[table] = draft[table].vstack(table.conform(rows))
        counts = source.rows_read, sum(source.skipped.values())
        entry = schema.SOURCE.frame([(key, source.kind, source.name, digest.hexdigest(), *counts)])
        draft[schema.SOURCE] = draft[schema.SOURCE].vstack(entry)
    return Loaded(source.kind, source.name, source.rows_read, source.skipped, changed)


def _remove(draft: Draft, sources: pl.DataFrame) -> None:
    for key, kind, name in sources.select("id", "kind", "name").iter_rows():
        table = _TABLE_OF[kind]
        beside = (schema.HAS_TYPE, schema.RELATIONSHIP) if table is schema.FACT else ()
        for affected in (table, *beside):
            draft[affected] = draft[affected].remove(source=name)
        draft[schema.SOURCE] = draft[schema.SOURCE].remove(id=key)


def _index(draft: Draft, wordnet: WordNet, progress: Progress) -> None:
    for index in track([_index_predicates, _index_terms], "Normalising", progress):
        index(draft, wordnet)
    # Rules outlive a load, marked as stale, but not their own predicates or types.
    draft[schema.TYPED_PREDICATE] = draft[schema.TYPED_PREDICATE].filter(
        pl.col("predicate").is_in(draft[schema.PREDICATE]["name"].implode()),
        pl.col("type_x").is_in(draft[schema.TYPE]["name"].implode()),
        pl.col("type_y").is_in(draft[schema.TYPE]["name"].implode()),
    )


def _index_predicates(draft: Draft, wordnet: WordNet) -> None:
    facts = draft[schema.FACT].drop("predicate")
    spellings = facts["spelling"].unique()
    looks_named = pl.col("spelling").is_in(list(filter(is_identifier, spellings)))
    is_in_graph = pl.col("source").is_in(
        draft[schema.SOURCE].filter(kind="graph")["name"].implode()
    )
    is_named = looks_named & (looks_named.mean().over("source") > _SCHEMA_SHARE)
    of_schema = facts.select("spelling", "source").filter(is_named | is_in_graph)
    named = name_predicates(spellings, set(of_schema["spelling"].unique()), wordnet)
    names = pl.DataFrame(
        [(spelling, *predicate) for spelling, predicate in named.items()],
        schema=dict.fromkeys(("spelling", "predicate", "normal_form"), schema.TEXT),
        orient="row",
    )
    draft[schema.FACT] = facts = facts.join(names, on="spelling")
    commonest_first = facts.sort(pl.len().over("spelling"), "spelling", descending=[True, False])
    draft[schema.PREDICATE] = commonest_first.group_by(name="predicate").agg(
        pl.first("normal_form"),
        spellings=pl.col("spelling").unique(maintain_order=True),
        support=pl.struct("start", "end").n_unique(),
    )


def _index_terms(draft: Draft, wordnet: WordNet) -> None:
    facts, types, classes = draft[schema.FACT], draft[schema.HAS_TYPE], draft[schema.MEMBER_OF]
    mentions = facts["start"], facts["end"], given(types)["start"], given(classes)["start"]
    names = pl.concat(mentions).unique().to_list()
    heads = find_heads(names, wordnet)
    draft[schema.TERM] = terms = schema.TERM.frame(
        [(name, term_key(name), *heads.get(name, (None, None))) for name in names]
    )
    draft[schema.HAS_TYPE] = types = assign_types(terms, facts, given(types), wordnet)
    draft[schema.TYPE] = types.select(name="end").unique()
    draft[schema.CLASS] = classes.filter(pl.col("start").is_in(names)).select(name="end").unique()
