"""Records a curator's decisions in a draft, and withdraws them."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, fields, replace
from datetime import UTC, datetime

import polars as pl

from kb import schema
from kb.errors import ContradictionError, KbError
from kb.findings import Decision, Outcome
from kb.language.matching import PredicateMatcher
from kb.language.wordnet import WordNet
from kb.learn.decisions import refuse_contradiction
from kb.model import Pair, Rule
from kb.pipeline.curation import Curation, instances
from kb.pipeline.draft import Draft
from kb.progress import Progress
from kb.settings import SolverSettings

_FIELDS = [field.name for field in fields(Decision)]


def record(
    draft: Draft, wanted: Sequence[Decision], wordnet: WordNet, progress: Progress
) -> Outcome:
    """Each decision replaces an earlier one on just the same rule. They name stored predicates."""
    stored = follow_renaming(draft)
    now = datetime.now(UTC).isoformat(timespec="seconds")
    made: dict[Pair, Decision] = {}
    for decision in wanted:
        if decision.premise == decision.hypothesis and not decision.swapped:
            raise KbError(f"{decision.pair} always holds. Give --swapped if you mean symmetry.")
        if made.get(decision.pair, decision).verdict != decision.verdict:
            raise ContradictionError(f"{decision.pair} is both accepted and rejected. Keep one.")
        old = stored.get(decision.pair)
        if old and old.verdict == decision.verdict:
            made[decision.pair] = replace(old, note=decision.note or old.note)
        else:
            made[decision.pair] = replace(decision, decided=decision.decided or now)
    refuse_contradiction(list((stored | made).values()))
    withdrawn = [old for pair, old in stored.items() if made.get(pair, old).verdict != old.verdict]
    return _change(draft, list(made.values()), withdrawn, wordnet, progress)


def withdraw(
    draft: Draft, pair: Pair, names: Mapping[str, str], wordnet: WordNet, progress: Progress
) -> Outcome:
    """`names` are the stored names of the pair's spellings; an unloaded predicate has none."""
    stored = follow_renaming(draft)
    known = (
        {"name": name, "normal_form": name, "spellings": [spelling], "support": 0}
        for end in ("premise", "hypothesis")
        for name, spelling in draft[schema.DECISION].select(end, f"{end}_spelling").iter_rows()
    )
    matcher = PredicateMatcher(known, wordnet)
    ends = [names.get(s) or matcher.match(s) or s for s in (pair.premise, pair.hypothesis)]
    pair = replace(pair, premise=ends[0], hypothesis=ends[1])
    if pair not in stored:
        near = "; ".join(str(d) for d in stored.values() if {d.premise, d.hypothesis} == set(ends))
        remedy = f"Name one of these exactly: {near}" if near else "`kb decisions` lists them"
        raise KbError(f"There is no decision on {pair}. {remedy}.")
    return _change(draft, [], [stored[pair]], wordnet, progress)


def follow_renaming(draft: Draft) -> dict[Pair, Decision]:
    """The decisions. A predicate that other input has renamed is found again by its spelling."""
    table = draft[schema.DECISION]
    names = pl.concat(table["premise", "hypothesis"]).unique()
    if table.height and draft.predicates(names).height < len(names):
        predicates = draft[schema.PREDICATE]
        spellings = predicates.select("name", "spellings").explode("spellings")
        for end in ("premise", "hypothesis"):
            found = pl.col(f"{end}_spelling").replace_strict(
                spellings["spellings"], spellings["name"], default=pl.col(end)
            )
            is_gone = ~pl.col(end).is_in(predicates["name"].implode())
            table = table.with_columns(pl.when(is_gone).then(found).otherwise(end).alias(end))
        table = _with_ids(table).sort("decided", "verdict").unique("id", keep="last")
        draft[schema.DECISION] = table
    decisions = (Decision(*row) for row in draft[schema.DECISION].select(_FIELDS).iter_rows())
    return {decision.pair: decision for decision in decisions}


def _change(
    draft: Draft,
    made: list[Decision],
    withdrawn: list[Decision],
    wordnet: WordNet,
    progress: Progress,
) -> Outcome:
    new, changed = _rows(draft, made), _rows(draft, [*made, *withdrawn])
    kept = draft[schema.DECISION].join(changed, on="id", how="anti")
    draft[schema.DECISION] = kept.vstack(new)
    before, nodes = draft[schema.GRAPH_RULE], draft[schema.TYPED_PREDICATE]
    for run in draft[schema.RUN].filter(step="graph").iter_rows(named=True):
        parameters, figures = json.loads(run["parameters"]), json.loads(run["report"])
        solver = {
            f.name: parameters[f.name] for f in fields(SolverSettings) if f.name in parameters
        }
        Curation(
            draft,
            lambda ids: draft.query("scores", ids=ids),
            figures["offset"],
            parameters["background"],
            SolverSettings(**solver),
            wordnet,
            progress,
        ).apply(changed)
    after, live = draft[schema.GRAPH_RULE], set(instances(nodes, new)["id"])
    dormant = [d for d, key in zip(made, new["id"], strict=True) if key not in live]
    return Outcome(
        made, withdrawn, dormant, _only(after, before, nodes), _only(before, after, nodes)
    )


def _rows(draft: Draft, decisions: Iterable[Decision]) -> pl.DataFrame:
    rows = pl.DataFrame(list(map(asdict, decisions)), schema.DECISION.schema)
    predicates = draft.predicates(pl.concat(rows["premise", "hypothesis"]))
    spellings = predicates["name"], predicates["spellings"].list.first()
    ends = pl.col("premise", "hypothesis")
    return _with_ids(rows).with_columns(
        ends.replace_strict(*spellings, default=None).cast(schema.TEXT).name.suffix("_spelling")
    )


def _with_ids(decisions: pl.DataFrame) -> pl.DataFrame:
    key = schema.joined_key("premise", "hypothesis", "swapped", "type_x", "type_y")
    return decisions.with_columns(decisions.fill_null("").select(id=key))


def _only(rules: pl.DataFrame, others: pl.DataFrame, nodes: pl.DataFrame) -> list[Rule]:
    rows = (
        rules.join(others, on=["start", "end", "swapped"], how="anti")
        .join(nodes.select("type_x", "type_y", start="id", premise="predicate"), on="start")
        .join(nodes.select(end="id", hypothesis="predicate"), on="end")
        .sort(-pl.col("score"), "start", "end", "swapped")
    )
    return [Rule(*row) for row in rows.select(field.name for field in fields(Rule)).iter_rows()]
