"""Learns the typed entailment graphs, and writes them to a draft."""

from typing import Any

import numpy as np
import polars as pl

from kb import schema
from kb.learn.corpus import Corpus
from kb.learn.graph import learn_graphs
from kb.learn.scorers import make_scorer
from kb.learn.typed import type_predicates
from kb.pipeline.draft import Draft
from kb.progress import Progress
from kb.schema import joined_key
from kb.settings import Settings


def learn_graph_step(
    draft: Draft, corpus: Corpus, settings: Settings, progress: Progress
) -> dict[str, Any]:
    typed = type_predicates(corpus, draft[schema.HAS_TYPE], settings.graph.max_typed_predicates)
    graphs = learn_graphs(typed, make_scorer(typed, settings, progress), settings, progress)
    nodes = typed.nodes.with_columns(predicate=corpus.predicates["name"][typed.predicate_of])
    nodes = nodes.with_columns(id=joined_key("predicate", "type_x", "type_y"))
    draft[schema.TYPED_PREDICATE] = nodes
    draft[schema.OF] = nodes.select(start="id", end="predicate")
    draft[schema.ARGUMENT] = pl.concat(
        nodes.select(start="id", end=f"type_{slot}", slot=pl.lit(slot)) for slot in "xy"
    )
    draft[schema.GRAPH_RULE] = graphs.edges.with_columns(
        start=nodes["id"][graphs.edges["premise"]],
        end=nodes["id"][graphs.edges["hypothesis"]],
        method=pl.lit("graph"),
        premise_size=None,
        hypothesis_size=None,
    )
    types = nodes.select("type_x", "type_y").to_numpy()
    return {
        "predicates": corpus.predicates.height,
        "predicates_left_out": draft[schema.PREDICATE].height - corpus.predicates.height,
        "typed_predicates": nodes.height,
        "typed_predicates_left_out": typed.left_out,
        "graphs": len(set(map(tuple, np.sort(types)))),
        **graphs.figures,
        "rules": graphs.edges.height,
    }
